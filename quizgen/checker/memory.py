"""Bounded caches for what depends only on an answer's content, which many papers share."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar, cast

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

_MOST = 20_000
_MISSING: Any = object()
_known: dict[Hashable, Any] = {}
_clearers: list[Callable[[], None]] = [_known.clear]


def remembered(question: Hashable, find: Callable[[], T]) -> T:
    known: T = _known.get(question, _MISSING)
    if known is _MISSING:
        if len(_known) >= _MOST:
            _known.clear()
        known = _known[question] = find()
    return known


def remembering(function: Function, most: int = 4096) -> Function:
    """Keep a pure function's latest results."""
    cached = lru_cache(maxsize=most)(function)
    _clearers.append(cached.cache_clear)
    return cast(Function, cached)


def remembering_briefly(function: Function) -> Function:
    """Keep a few results: enough that a text is read once for a key and all its mistakes."""
    return remembering(function, 32)


def forget() -> None:
    """Drop every key, answer and value, as a benchmark must."""
    for clear in _clearers:
        clear()
