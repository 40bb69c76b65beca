"""Which parts of a paper stand side by side, and how much room to work each row asks for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from quizgen.model.layout import Fit
from quizgen.model.shown import ShownExercise, ShownPart

_LEAST_WRITTEN = 3
"""The lines that the box of a written answer has before any room is added."""
_SHORT = 170
"""About how many printed characters fill four lines of half a page."""
_WIDE = re.compile(r"\$\$|\\\[|\\begin|!\[|\n\s*\n|```|\|\s*:?-")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_UNSEEN = re.compile(r"[${}^_\\]")


class Row(NamedTuple):
    items: tuple[ShownPart, ...]
    lines: int
    elastic: bool
    """Whether the room may shrink or grow to suit the page. What a quiz sets is kept."""


def rows(exercise: ShownExercise, fit: Fit, *, paired: bool) -> Iterator[Row]:
    chosen = dict(fit.space).get(exercise.number)
    waiting = list(exercise.items)
    while waiting:
        count = 2 if paired and all(map(_is_short, waiting[:2])) else 1
        items, waiting = tuple(waiting[:count]), waiting[count:]
        yield Row(items, max(_lines(item, chosen) for item in items), chosen is None)


def _lines(part: ShownPart, chosen: int | None) -> int:
    if part.by_hand:
        return max(0, max(part.space, chosen or 0) - _LEAST_WRITTEN)
    return part.space if chosen is None else chosen


def _is_short(part: ShownPart) -> bool:
    if part.options or part.table or part.by_hand or _WIDE.search(part.prompt):
        return False
    return len(_UNSEEN.sub("", _COMMAND.sub("x", part.prompt))) <= _SHORT
