"""How long work reports its progress."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, steps: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
        """Yield the steps, showing how far along they are."""


def silent(steps: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    return steps
