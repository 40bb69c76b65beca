"""Laying a scanned page exactly over what was printed on it."""

import cv2
import numpy as np
import pypdfium2

from quizgen.model.layout import Box, Layout
from quizgen.render.pdf.layout import PDFIUM, find_layout
from quizgen.submissions.scans.locating import cut_out
from quizgen.submissions.scans.pictures import Picture, rendered

SCALE = 2
"""Pixels to a point, on a straightened page."""
_PATCH = 20
_SEARCH = 7
"""Half the side of a patch of print, and how far it may have strayed, in points."""


def pixels(x: float, y: float, w: float, h: float) -> tuple[slice, slice]:
    rows = slice(max(round(y * SCALE), 0), max(round((y + h) * SCALE), 0))
    return rows, slice(max(round(x * SCALE), 0), max(round((x + w) * SCALE), 0))


def printed_page(pdf: bytes, layout: Layout, number: int) -> Picture:
    """The page with nothing written on it.

    If its words have moved since, only the frames are known. The words then count as writing,
    so that a person looks at every part.
    """
    regions = [region for region in layout.regions if region.page == number]
    now = find_layout(pdf)
    if (
        now
        and (now.width, now.height) == (layout.width, layout.height)
        and number <= now.pages
        and regions == [region for region in now.regions if region.page == number]
    ):
        with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
            return rendered(document[number - 1], SCALE)
    page = np.full(np.ceil([layout.height * SCALE, layout.width * SCALE]).astype(int), 255, "u1")
    for mark in layout.marks:
        page[pixels(mark.x, mark.y, mark.w, mark.h)] = 0
    for region in regions:
        rows, columns = pixels(region.x, region.y, region.w, region.h)
        if region.kind == "answer":
            cv2.rectangle(page, (columns.start, rows.start), (columns.stop, rows.stop), (0,))
        elif region.kind in ("option", "digit"):
            centre = (columns.start + columns.stop) // 2, (rows.start + rows.stop) // 2
            cv2.circle(page, centre, round(region.w * SCALE / 2), (0,))
    return page


def straighten(picture: Picture, to_pixels: Picture, printed: Picture) -> Picture | None:
    """The page in even light, or None if it does not lie over the print."""
    height, width = printed.shape
    page = cut_out(picture, to_pixels, Box(0, 0, width / SCALE, height / SCALE), SCALE)
    page = evenly_lit(page)
    places, shifts, tried = _shifts(page, printed)
    if len(places) < max(4, 0.6 * tried):
        return None
    if np.percentile(np.abs(shifts), 90) < 0.6:
        return page
    # Paper curls, so the corners do not settle where the middle is.
    across, down = np.meshgrid(np.arange(0.5, 16) * width / 16, np.arange(0.5, 20) * height / 20)
    grid = np.column_stack([across.ravel(), down.ravel()]) / SCALE
    flow = _smoothed(places, shifts, grid).reshape(20, 16, 2).astype(np.float32) * SCALE
    moves, way = cv2.resize(flow, (width, height)), cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    return cv2.remap(page, moves, None, way, borderValue=(255,))


def evenly_lit(page: Picture) -> Picture:
    """Divided by the brightness of the paper, which takes out shadows and keeps faint strokes."""
    height, width = page.shape
    half = cv2.resize(page, (-(-width // 2), -(-height // 2)))
    small = cv2.blur(cv2.resize(half, (-(-width // 4), -(-height // 4))), (3, 3))
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8))
    return cv2.divide(page, cv2.resize(paper, (width, height)), scale=255)


def _shifts(page: Picture, printed: Picture) -> tuple[Picture, Picture, int]:
    """Where patches of print were found, how far each had strayed, and how many were sought."""
    size = page.shape[1] // SCALE, page.shape[0] // SCALE
    page, printed = (
        cv2.blur(cv2.resize(each[: size[1] * SCALE, : size[0] * SCALE], size), (2, 2))
        for each in (page, printed)
    )
    places, shifts, sought = [], [], _landmarks(printed)
    for x, y in sought:
        reach = _PATCH + _SEARCH
        patch = printed[y - _PATCH : y + _PATCH, x - _PATCH : x + _PATCH]
        window = page[y - reach : y + reach, x - reach : x + reach]
        fits = cv2.matchTemplate(window, patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (column, row) = cv2.minMaxLoc(fits)
        if best > 0.55 and 0 < min(column, row) <= max(column, row) < 2 * _SEARCH:
            places.append((x, y))
            shifts.append((_peak(fits[row], column), _peak(fits[:, column], row)))
    return np.array(places), np.array(shifts) - _SEARCH, len(sought)


def _landmarks(printed: Picture) -> list[tuple[int, int]]:
    """Well-spread places where the print has edges both ways."""
    coarse = cv2.resize(printed, None, fx=0.5, fy=0.5)
    allowed = np.zeros_like(coarse)
    edge = (_PATCH + _SEARCH) // 2 + 1
    allowed[edge:-edge, edge:-edge] = 1
    found = cv2.goodFeaturesToTrack(coarse, 60, 0.01, 26, mask=allowed, blockSize=5)
    return [(2 * int(x), 2 * int(y)) for x, y in found.reshape(-1, 2)]


def _peak(fits: Picture, index: int) -> float:
    before, at, after = fits[index - 1 : index + 2]
    return float(index + (after - before) / (2 * (2 * at - before - after) + 1e-9))


def _smoothed(places: Picture, shifts: Picture, grid: Picture) -> Picture:
    """Kernel ridge regression, twice: the second time nearly without the patches that disagree."""

    def kernel(points: Picture) -> Picture:
        return np.asarray(np.exp(-((points[:, None] - places) ** 2).sum(axis=2) / (2 * 160**2)))

    among, noise = kernel(places), np.full(len(places), 0.02)
    missed = np.linalg.norm(
        shifts - among @ np.linalg.solve(among + np.diag(noise), shifts), axis=1
    )
    noise[missed > 1] = 10
    return np.asarray(kernel(grid) @ np.linalg.solve(among + np.diag(noise), shifts))
