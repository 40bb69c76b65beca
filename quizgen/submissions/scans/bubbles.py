"""Reading bubbles. Whatever is neither clearly empty nor clearly marked is left to a person."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import cv2
import numpy as np

from quizgen.model.layout import Region
from quizgen.submissions.scans.ink import Ink
from quizgen.submissions.scans.straightening import SCALE, pixels

State = Literal["empty", "filled", "stroked", "unclear"]
"""A tick or a cross is `stroked`."""

_RIM = 2.0
"""Points inside a bubble's outline that a blurred scan still darkens."""
_REACH: dict[State, float] = {"filled": 1.5, "stroked": 2.7}
"""How far from a bubble's centre its mark may go, in radii. More may be a crossing out."""
_STRAY = 5
"""Pixels."""


class _Look(NamedTuple):
    """The inside of one bubble."""

    depth: float
    """How dark its mark is, as a share of the page's black."""
    traced: float
    covered: float
    """The shares of it with any trace, and with the mark."""
    span: float
    """How far the mark stretches, as a share of the width."""
    framed: bool
    """Whether the printed circle is where it should be."""


def states(ink: Ink, bubbles: Sequence[Region]) -> dict[Region, State]:
    """All the bubbles of a page at once, since an erasure is pale only beside the other marks."""
    looks = {bubble: _look(ink, bubble) for bubble in bubbles}
    pen = max((look.depth for look in looks.values() if look.covered > 0.8), default=0.0)
    return {bubble: _state(look, pen) for bubble, look in looks.items()}


def chosen(ink: Ink, options: Mapping[Region, State], several: bool) -> tuple[list[str], str]:
    """The letters that seem marked, and why a person must look, if one must."""
    marked = {bubble: state for bubble, state in options.items() if state != "empty"}
    letters = [bubble.option for bubble in marked]
    if "unclear" in marked.values():
        return letters, "A bubble is faint, erased or only partly marked."
    if len(marked) > 1 and not several:
        return letters, "More than one bubble is marked."
    if len(marked) > 1 and "stroked" in marked.values():
        return letters, "There are ticks or crosses, and a cross may mean no."
    if marked and _written_beside(ink, list(options), marked):
        return letters, "A mark is crossed out, or something is written beside the options."
    return letters, ""


def gridded_id(grid: Mapping[Region, State]) -> str:
    """The digits in the id grid; nothing unless every one of them is clear."""
    columns: dict[int, str] = {}
    for bubble, state in grid.items():
        column = bubble.column or 0
        columns[column] = columns.get(column, "") + (str(bubble.digit) if state != "empty" else "")
    digits = "".join(columns[column] or " " for column in sorted(columns))
    clear = len(digits) == len(columns) and "unclear" not in grid.values()
    return digits.strip() if clear and digits.strip().isdecimal() else ""


def _distances(where: tuple[slice, slice], bubble: Region) -> np.ndarray:
    """From the bubble's centre to each pixel, in points."""
    rows, columns = ((np.arange(each.start, each.stop) + 0.5) / SCALE for each in where)
    return np.asarray(
        np.hypot(rows[:, None] - bubble.y - bubble.h / 2, columns - bubble.x - bubble.w / 2)
    )


def _look(ink: Ink, bubble: Region) -> _Look:
    where = pixels(bubble.x - 2, bubble.y - 2, bubble.w + 4, bubble.h + 4)
    darkness, distances, radius = ink.darkness[where], _distances(where, bubble), bubble.w / 2
    inside = distances < radius - _RIM
    core = np.sort(darkness[inside])
    depth = float(core[-len(core) // 8])
    mark = inside & (darkness > max(depth / 2, ink.trace))
    outline = darkness[np.abs(distances - radius) < 0.5]
    return _Look(
        depth=depth / ink.black,
        traced=float(np.mean(core > max(1.3 * ink.trace, 0.05 * ink.black))),
        covered=np.count_nonzero(mark) / len(core),
        span=max(cv2.boundingRect(mark.astype(np.uint8))[2:]) / (2 * SCALE * (radius - _RIM)),
        framed=bool(np.mean(outline > ink.trace) > 0.9),
    )


def _state(look: _Look, pen: float) -> State:
    if not look.framed:
        return "unclear"
    if look.traced < 0.06:
        return "empty"
    if look.covered > 0.62:
        return "filled" if look.depth > max(0.45, 0.7 * pen) else "unclear"
    is_stroke = look.covered > 0.2 and look.span > 0.8
    return "stroked" if is_stroke and look.depth > max(0.28, 0.45 * pen) else "unclear"


def _written_beside(ink: Ink, options: Sequence[Region], marked: Mapping[Region, State]) -> bool:
    top, bottom = min(r.y for r in options) - 10, max(r.y + r.h for r in options) + 18
    left, right = 24, ink.darkness.shape[1] / SCALE - 24
    where = pixels(left, top, right - left, min(bottom, len(ink.darkness) // SCALE) - top)
    rows, columns = np.nonzero(ink.firm(where))
    y, x = (rows + where[0].start + 0.5) / SCALE, (columns + where[1].start + 0.5) / SCALE
    stray = np.ones(len(rows), bool)
    for bubble, state in marked.items():
        radius = bubble.w / 2
        stray &= np.hypot(x - bubble.x - radius, y - bubble.y - radius) > _REACH[state] * radius
    return bool(np.count_nonzero(stray) >= _STRAY)
