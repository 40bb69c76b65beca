"""What a student added to a page, judged by that page's own black, white and noise."""

from dataclasses import dataclass

import cv2
import numpy as np

from quizgen.model.layout import Layout, Region
from quizgen.submissions.scans.pictures import Picture, fitted
from quizgen.submissions.scans.straightening import evenly_lit, pixels

_SHORTEST = 8
"""Pixels. A shorter stroke, about the size of a full stop, is dust."""
_FAINTEST = 6
_TOO_NOISY = 14
"""Grey levels: the least that counts as a trace, and the most at which none could hide."""
_SHIFTS = np.linspace(-2, 2, 9)


@dataclass(frozen=True)
class Ink:
    darkness: Picture
    """From 0, for paper, to 255."""
    black: float
    """The darkness of the corner marks."""
    trace: float
    """The least darkness that is not noise."""
    printed: Picture
    """The page as it was printed."""
    unprinted: Picture
    """The darkness away from anything printed, and 0 elsewhere."""
    ghosts: Picture
    """At half the size: where the paper is darker than its noise explains, however slightly."""
    shows_faint: bool
    """Whether faint pencil would be seen in this scan."""

    def faint(self, where: tuple[slice, slice], shortest: int = _SHORTEST) -> bool:
        """Whether anything at all is written there."""
        halved = tuple(slice(each.start // 2, each.stop // 2) for each in where)
        plain = self.unprinted[where] > 1.5 * self.trace
        return _has_stroke(plain, shortest) or _has_stroke(self.ghosts[halved], shortest - 1)

    def crosses(self, box: Region) -> bool:
        """Whether something is written over an end of the box, whose line hides part of it."""
        ends = (pixels(x - 10, box.y + 3, 20, box.h - 6) for x in (box.x, box.x + box.w))
        if any(self.faint(end, _SHORTEST // 2) for end in ends):
            return True
        # Words are printed left of the box, and its label at the top of its left end.
        starts = (box.x - 2, min(0.42 * box.h, 26)), (box.x + box.w - 6, 4)
        beside = (pixels(x, box.y + top, 11, min(box.h - top - 4, 50)) for x, top in starts)
        return any(_has_stroke(self._beside_line(at), 3) for at in beside)

    def _beside_line(self, where: tuple[slice, slice]) -> Picture:
        """Where a strip along an upright line is darker than that line and its blur explain."""
        strip = self.darkness[where].astype(np.float32)
        # The line may be jagged, so each row gets the shift of its profile that fits best.
        usual, across = np.median(strip, axis=0), np.arange(strip.shape[1])
        shifted = np.array([np.interp(across + by, across, usual) for by in _SHIFTS], np.float32)
        line = shifted[np.abs(strip[:, None] - shifted).sum(axis=2).argmin(axis=1)]
        blur = cv2.dilate(line, np.ones((1, 3), np.uint8))
        # A table's rules run up to the line.
        printed = self.printed[where]
        rules = (printed < np.median(printed, axis=0) - 30).astype(np.uint8)
        away = cv2.dilate(rules, np.ones((9, 9), np.uint8)) == 0
        return np.asarray((strip - line > 0.8 * self.trace + 0.4 * blur) & away)

    def shows_frame(self, box: Region) -> bool:
        """Whether all four sides of a printed box can be seen. A fold or glare hides them."""
        across = (pixels(box.x, y - 3, box.w, 6) for y in (box.y, box.y + box.h))
        down = (pixels(x - 3, box.y, 6, box.h) for x in (box.x, box.x + box.w))
        sides = [*(self.darkness[at] for at in across), *(self.darkness[at].T for at in down)]
        return all(np.mean(side.max(axis=0) > 0.1 * self.black) > 0.95 for side in sides)

    def firm(self, where: tuple[slice, slice]) -> Picture:
        """The pixels that are too dark to be the other side showing through."""
        return self.unprinted[where] > max(self.trace, 0.12 * self.black)


def ink_on(page: Picture, printed: Picture, layout: Layout, *, has_greys: bool) -> Ink:
    darkness, white, trace = _darkness(page)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))
    away = cv2.erode(cv2.threshold(printed, 225, 255, cv2.THRESH_BINARY)[1], disc)
    for mark in layout.marks:  # So much black leaves a halo.
        away[pixels(mark.x - 8, mark.y - 8, mark.w + 16, mark.h + 16)] = 0
    blacks = [darkness[pixels(m.x + 3, m.y + 3, m.w - 6, m.h - 6)].mean() for m in layout.marks]
    return Ink(
        darkness=darkness,
        black=max(float(sorted(blacks)[-2]), 150.0),
        trace=trace,
        printed=printed,
        unprinted=cv2.bitwise_and(darkness, away),
        ghosts=_ghosts(page, away, white, trace),
        shows_faint=has_greys and trace <= _TOO_NOISY,
    )


def has_greys(picture: Picture) -> bool:
    """A scan in pure black and white has dropped whatever was faint."""
    sample = picture[::5, ::5]
    return bool(np.count_nonzero((sample > 40) & (sample < 215)) > sample.size / 2000)


def is_blank(picture: Picture) -> bool:
    """Whether a page that is not one of ours has nothing on it, apart from its edges."""
    picture = fitted(picture, 1600)
    if min(picture.shape) < 100 or np.median(picture[::8, ::8]) < 60:
        return False
    darkness, _, trace = _darkness(evenly_lit(picture))
    paper = cv2.morphologyEx(cv2.blur(picture, (5, 5)), cv2.MORPH_CLOSE, np.ones((31, 31), "u1"))
    inside = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, np.ones((21, 21), "u1")) < 30
    # In a photo, the noise of a dark table would look like writing once the light is evened.
    inside &= paper > 0.45 * np.percentile(paper[::8, ::8], 90)
    written = darkness > 1.5 * trace
    rim, corner = min(picture.shape) // 30, min(picture.shape) // 10
    # Punched holes are solid, and staples are in corners.
    holes = cv2.morphologyEx(written.astype(np.uint8), cv2.MORPH_OPEN, np.ones((15, 15), "u1"))
    holes[corner:-corner, corner:-corner] = 0
    written &= inside & (cv2.dilate(holes, np.ones((21, 21), "u1")) == 0)
    ends = np.r_[:corner, -corner:0]
    written[np.ix_(ends, ends)] = False
    return trace <= 2 * _TOO_NOISY and not _has_stroke(written[rim:-rim, rim:-rim], 2 * _SHORTEST)


def _darkness(page: Picture) -> tuple[Picture, float, float]:
    """Each pixel's darkness, the paper's own grey level, and the least darkness that is a trace."""
    smooth = cv2.GaussianBlur(page, (5, 5), 0.9)
    dark, white, light = map(float, np.percentile(smooth[::7, ::7], [30, 50, 84]))
    spread = max(light - white, 2 * (white - dark))
    return cv2.subtract(np.full_like(smooth, white), smooth), white, max(_FAINTEST, 3.5 * spread)


def _ghosts(page: Picture, away: Picture, white: float, trace: float) -> Picture:
    """Averaging brings out pencil that single pixels do not show. Shadows have more noise."""
    size = page.shape[1] // 2, page.shape[0] // 2
    free = cv2.resize(away, size) == 255
    level = np.clip(white - cv2.resize(page, size).astype(np.float32), -trace, 1.5 * trace) * free
    # A small, dense word is lost in the finer view, where it passes for the paper around it.
    return np.asarray(_stands_out(level, free, 1, 3.3, 2.1) | _stands_out(level, free, 3, 4.5, 1.8))


def _stands_out(level: Picture, free: Picture, blur: int, times: float, least: float) -> Picture:
    """Where the blurred darkness is so many `times` its noise, and at `least` so many levels."""
    near, far = (20 * blur + 1,) * 2, (40 * blur + 1,) * 2
    share = cv2.blur(free.astype(np.float32), near) + 1e-3
    level = cv2.GaussianBlur((level - cv2.blur(level, near) / share) * free, (0, 0), blur)
    noise = np.sqrt(np.abs(2 * cv2.blur(np.minimum(level, 0) ** 2, far) / share))
    return np.asarray((level > np.maximum(times * noise, least)) & free)


def _has_stroke(mask: Picture, shortest: int) -> bool:
    """Whether these pixels form a stroke so long, even in pieces, and are not just dust."""
    if np.count_nonzero(mask) < shortest:
        return False
    joined = cv2.dilate(mask.astype(np.uint8), np.ones((2, 2), np.uint8))
    count, pieces, boxes, _ = cv2.connectedComponentsWithStats(joined)
    lengths = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) - 1
    sizes = np.bincount(pieces[mask], minlength=count)
    return bool(((lengths >= shortest) & (sizes >= 1.5 * shortest)).any())
