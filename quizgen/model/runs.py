"""Doing one step for several students before the next step begins."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
_RUN = 16


def in_runs(steps: Iterable[T]) -> Iterator[T]:
    """The same values, worked out several at a time, while that code is in the processor."""
    waiting = iter(steps)
    while run := list(islice(waiting, _RUN)):
        yield from run
