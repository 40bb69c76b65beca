"""One bounded cache for what depends only on an answer's content, which many papers share."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_MOST = 20_000
_known: dict[Hashable, Any] = {}


def remembered(question: Hashable, find: Callable[[], T]) -> T:
    try:
        known: T = _known[question]
    except KeyError:
        if len(_known) >= _MOST:
            forget()
        known = _known[question] = find()
    return known


def forget() -> None:
    _known.clear()
