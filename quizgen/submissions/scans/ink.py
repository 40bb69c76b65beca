"""What a student added to a page, judged by that page's own black, white and noise."""

from dataclasses import dataclass

import cv2
import numpy as np

from quizgen.model.layout import Layout
from quizgen.submissions.scans.pictures import Picture, fitted
from quizgen.submissions.scans.straightening import evenly_lit, pixels

_SPECK = 12
"""Fewer pixels than this, about the size of a full stop, are dust."""
_FAINTEST = 6
_TOO_NOISY = 18
"""Grey levels: the least that counts as a trace, and the most at which none could hide."""


@dataclass(frozen=True)
class Ink:
    darkness: Picture
    """From 0, for paper, to 255."""
    black: float
    """The darkness of the corner marks."""
    trace: float
    """The least darkness that is not noise."""
    unprinted: Picture
    """The darkness away from anything printed, and 0 elsewhere."""
    shows_faint: bool
    """Whether faint pencil would be seen in this scan."""

    def faint(self, where: tuple[slice, slice]) -> bool:
        """Whether anything at all is written there."""
        return _strokes(self.unprinted[where] > self.trace) > 0

    def firm(self, where: tuple[slice, slice]) -> Picture:
        """The pixels that are too dark to be the other side showing through."""
        return self.unprinted[where] > max(self.trace, 0.12 * self.black)


def ink_on(page: Picture, printed: Picture, layout: Layout, *, has_greys: bool) -> Ink:
    darkness, trace = _darkness(page)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))
    away = cv2.erode(cv2.compare(printed, np.full_like(printed, 225), cv2.CMP_GT), disc)
    for mark in layout.marks:  # So much black leaves a halo.
        away[pixels(mark.x - 8, mark.y - 8, mark.w + 16, mark.h + 16)] = 0
    blacks = [darkness[pixels(m.x + 3, m.y + 3, m.w - 6, m.h - 6)].mean() for m in layout.marks]
    black = max(float(sorted(blacks)[-2]), 150.0)
    shows_faint = has_greys and trace <= _TOO_NOISY
    return Ink(darkness, black, trace, cv2.bitwise_and(darkness, away), shows_faint)


def has_greys(picture: Picture) -> bool:
    """A scan in pure black and white has dropped whatever was faint."""
    sample = picture[::5, ::5]
    return bool(np.count_nonzero((sample > 40) & (sample < 215)) > sample.size / 2000)


def is_blank(picture: Picture) -> bool:
    """Whether a page that is not one of ours has nothing on it, apart from its edges."""
    picture = fitted(picture, 1600)
    if min(picture.shape) < 100 or np.median(picture[::8, ::8]) < 60:
        return False
    darkness, trace = _darkness(evenly_lit(picture))
    paper = cv2.morphologyEx(cv2.blur(picture, (5, 5)), cv2.MORPH_CLOSE, np.ones((31, 31), "u1"))
    edges = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, np.ones((21, 21), "u1")) > 30
    rim = min(picture.shape) // 30
    written = ((darkness > max(trace, 10)) & ~edges)[rim:-rim, rim:-rim]
    return _strokes(written) < 5 * _SPECK


def _darkness(page: Picture) -> tuple[Picture, float]:
    darkness = cv2.bitwise_not(cv2.GaussianBlur(page, (5, 5), 0.9))
    low, middle = np.percentile(darkness[::7, ::7], [16, 50])
    high = np.percentile(darkness[::7, ::7], 70)
    spread = max(middle - low, 2 * (high - middle))
    return cv2.subtract(darkness, np.full_like(darkness, middle)), max(_FAINTEST, 3.5 * spread)


def _strokes(mask: Picture) -> int:
    """How many of these pixels are more than dust. A faint stroke may be in pieces."""
    if np.count_nonzero(mask) < _SPECK:
        return 0
    joined = cv2.dilate(mask.astype(np.uint8), np.ones((4, 4), np.uint8))
    sizes = np.bincount(cv2.connectedComponents(joined)[1][mask])
    return int(sizes[sizes >= _SPECK].sum())
