"""Finding a page in a picture: its corner marks, its QR code, and the map from points to pixels."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from quizgen.model.layout import Box, Layout, Stamp
from quizgen.submissions.scans.pictures import Picture, fitted

_MOST_SQUARES = 9
_QR_MARGIN = 12
_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)


class Sighting(NamedTuple):
    stamp: Stamp | None
    corners: Picture | None
    """The centres of four corner marks, in the layout's order if there is a stamp."""


def sight(picture: Picture, shapes: Iterable[Layout]) -> Sighting:
    """`shapes` has a layout for each size of paper. A code where the marks put it confirms them."""
    frames = [(layout, frame) for layout in shapes for frame in _frames(picture, layout)]
    for thorough in (False, True):
        for layout, corners in frames:
            patch = _qr_patch(picture, mapping(layout, corners), layout.qr)
            for version in _retouched(patch) if thorough else [patch]:
                if stamps := _stamps(version):
                    return Sighting(stamps.pop(), corners)
    # A code that is cut off from its marks. Of two pages in one picture, neither can be read.
    for version in _retouched(picture) if picture.size < 1_500_000 else [picture]:
        if stamps := _stamps(version):
            return Sighting(stamps.pop() if len(stamps) == 1 else None, None)
    return Sighting(None, frames[0][1] if frames else None)


def mapping(layout: Layout, corners: Picture) -> Picture:
    """From points on the paper to pixels of the picture."""
    centres = [(mark.x + mark.w / 2, mark.y + mark.h / 2) for mark in layout.marks]
    return cv2.getPerspectiveTransform(np.array(centres, np.float32), corners.astype(np.float32))


def mapping_by_print(picture: Picture, printed: Picture, scale: float) -> Picture | None:
    """The same from the printed words, which is slower but needs no marks and no code."""
    small = fitted(picture, 1600)
    finder = cv2.SIFT.create(3000)
    ours, our_looks = finder.detectAndCompute(cv2.GaussianBlur(printed, (0, 0), 0.8), None)
    theirs, their_looks = finder.detectAndCompute(small, None)
    if min(len(ours), len(theirs)) < 20:
        return None
    nearest = cv2.BFMatcher().knnMatch(our_looks, their_looks, k=2)
    pairs = [best for best, second in nearest if best.distance < 0.8 * second.distance]
    if len(pairs) < 20:
        return None
    points = (np.array([ours[pair.queryIdx].pt for pair in pairs]) + 0.5) / scale
    pixels = np.array([theirs[pair.trainIdx].pt for pair in pairs]) * len(picture) / len(small)
    found, agreeing = cv2.findHomography(points, pixels, cv2.USAC_MAGSAC, 4.0)
    return found if found is not None and agreeing.sum() >= 20 else None


def cut_out(picture: Picture, to_pixels: Picture, box: Box, scale: float) -> Picture:
    """This box of the paper, seen straight on. What the picture does not show is black."""
    step = 1 / scale
    to_points = np.array([[step, 0, box.x + step / 2], [0, step, box.y + step / 2], [0, 0, 1]])
    size = int(np.ceil(box.w * scale)), int(np.ceil(box.h * scale))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, to_pixels @ to_points, size, flags=flags)


def _qr_patch(picture: Picture, to_pixels: Picture, qr: Box) -> Picture:
    margin = _QR_MARGIN
    around = Box(qr.x - margin, qr.y - margin, qr.w + 2 * margin, qr.h + 2 * margin)
    return cut_out(picture, to_pixels, around, 3)


def _retouched(picture: Picture) -> Iterator[Picture]:
    yield picture
    for radius, amount in ((2, 1.5), (3, 3), (1.2, 1)):
        blurred = cv2.GaussianBlur(picture, (0, 0), radius)
        yield cv2.addWeighted(picture, 1 + amount, blurred, -amount, 0)


def _stamps(picture: Picture) -> set[Stamp]:
    codes = zxingcpp.read_barcodes(picture, _QR, try_invert=False)
    inked = (code for code in codes if _is_inked(picture, code.position))
    return {stamp for code in inked if (stamp := Stamp.parse(code.text))}


def _is_inked(picture: Picture, place: zxingcpp.Position) -> bool:
    """Whether a code is printed on this side, and is not the other side's showing through."""
    corners = place.top_left, place.top_right, place.bottom_right, place.bottom_left
    x, y, w, h = cv2.boundingRect(np.array([(each.x, each.y) for each in corners], np.int32))
    dark, light = np.percentile(picture[max(y, 0) : y + h, max(x, 0) : x + w], [10, 90])
    return bool(dark < 0.7 * light)


def _frames(picture: Picture, layout: Layout) -> Iterator[Picture]:
    """Four squares that could be the marks, the largest frame first, each way up."""
    squares = _squares(picture)
    mark, far = layout.marks[0], layout.marks[2]
    share = mark.w * mark.h / ((far.x - mark.x) * (far.y - mark.y))
    frames = []
    for four in map(np.array, combinations(squares, 4)):
        offsets = four[:, :2] - four[:, :2].mean(axis=0)
        corners = four[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0])), :2].astype(np.float32)
        area = cv2.contourArea(corners)
        sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
        sized = (four[:, 2] > 0.35 * share * area) & (four[:, 2] < 2.2 * share * area)
        if sized.all() and cv2.isContourConvex(corners) and sides.max() < 2 * sides.min():
            lying = int(sides[0] + sides[2] > sides[1] + sides[3])
            frames.append((area, np.roll(corners, lying, axis=0)))
    for _, corners in sorted(frames, key=lambda frame: -frame[0])[:3]:
        yield from (np.roll(corners, turn, axis=0) for turn in (0, 2, 1, 3))


def _squares(picture: Picture) -> list[tuple[float, float, float]]:
    """The centre and area of solid squares that stand alone, the outermost first."""
    small = fitted(picture, max(1100, (max(picture.shape) + 1) // 2))
    factor = len(picture) / len(small)
    paper = cv2.dilate(cv2.blur(small, (3, 3)), np.ones((25, 25), np.uint8))
    dark = cv2.compare(small, cv2.convertScaleAbs(paper, alpha=0.6), cv2.CMP_LT)
    solid = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    found = []
    for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(outline)
        sides = cv2.minAreaRect(outline)[1]
        if not 4 < min(sides) <= max(sides) < min(1.6 * min(sides), 40):
            continue
        area = cv2.countNonZero(solid[y : y + h, x : x + w])
        around = cv2.countNonZero(
            dark[max(y - h // 2, 0) : y + h * 3 // 2, max(x - w // 2, 0) : x + w * 3 // 2]
        )
        if cv2.contourArea(outline) > 0.75 * sides[0] * sides[1] and around < 1.4 * area:
            weight = cv2.moments(dark[max(y - 1, 0) : y + h + 1, max(x - 1, 0) : x + w + 1])
            across = max(x - 1, 0) + weight["m10"] / weight["m00"] + 0.5
            down = max(y - 1, 0) + weight["m01"] / weight["m00"] + 0.5
            found.append((across * factor - 0.5, down * factor - 0.5, area * factor**2))
    if len(found) <= 4:
        return found
    outer = cv2.convexHull(np.array(found, np.float32)[:, :2].copy(), returnPoints=False).ravel()
    inner = sorted(set(range(len(found))) - set(outer), key=lambda index: -found[index][2])
    return [found[index] for index in (*outer, *inner)][:_MOST_SQUARES]
