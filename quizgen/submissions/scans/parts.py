"""The response to each part on a straightened page."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from quizgen.model.layout import Box, Layout, Region
from quizgen.model.paper import IssuedPart
from quizgen.model.submission import Doubt, Response
from quizgen.submissions.scans.bubbles import State, chosen
from quizgen.submissions.scans.ink import Ink
from quizgen.submissions.scans.straightening import pixels

_EDGE = 20
"""Points along the edge of the paper, where scanners leave shadows."""
_SPILL = 30
"""Points of its neighbour that a marker is shown with a part, since writing runs over."""
_WRITTEN = Doubt("handwritten", "It is written by hand.")
_NEARBY = Doubt("handwritten", "The answer's place looks empty, but there is writing near it.")
_HIDDEN = Doubt("handwritten", "Its box is cut off, covered or washed out in this scan.")
_POOR = Doubt("handwritten", "It looks empty, but faint writing would not show in this scan.")

Crop = Callable[[tuple[slice, slice]], str]
"""Keeps a piece of the page, and gives its name."""


def parts_on(layout: Layout, number: int) -> dict[str, list[Region]]:
    """Each part's answer box or bubbles, in reading order."""
    parts: dict[str, list[Region]] = {}
    for region in layout.regions:
        if region.page == number and region.label:
            parts.setdefault(region.label, []).append(region)
    return {label: parts[label] for row in _rows(parts) for label in row}


def _rows(parts: Mapping[str, list[Region]]) -> list[list[str]]:
    """The labels of the parts that stand side by side, from the left."""
    rows: list[list[str]] = []
    end = 0.0
    for label in sorted(parts, key=lambda label: parts[label][0].y):
        if not rows or parts[label][0].y >= end:
            rows.append([])
        rows[-1].append(label)
        end = max(end, _end(parts[label]))
    return [sorted(row, key=lambda label: parts[label][0].x) for row in rows]


def _end(regions: list[Region]) -> float:
    return max(region.y + region.h for region in regions)


def responses(
    ink: Ink,
    layout: Layout,
    number: int,
    bubbles: Mapping[Region, State],
    parts: Mapping[str, IssuedPart],
    crop: Crop,
) -> Iterator[Response]:
    tables = {label for label, part in parts.items() if part.kind == "table"}
    for label, regions, zone in _zones(layout, number, tables):
        first, band = regions[0], pixels(zone.x, zone.y, zone.w, zone.h)
        left, right = (
            max(_EDGE, zone.x - _SPILL),
            min(layout.width - _EDGE, zone.x + zone.w + _SPILL),
        )
        shown = pixels(left, zone.y, right - left, zone.h)
        text, doubt = "", None
        if first.kind == "option":
            options = {region: bubbles[region] for region in regions}
            part = parts.get(label)
            letters, why = chosen(ink, options, several=bool(part and part.kind != "choice"))
            if part and part.key == "none" and not letters:
                why = "No bubble is marked, which may mean that none applies."
            if any(r.label == label and r.page != number for r in layout.regions):
                why = "Its options run over two pages."
            text, doubt = ("", Doubt("bubbles", why)) if why else (", ".join(letters), None)
        elif ink.faint(pixels(first.x, first.y, first.w, first.h)) or ink.crosses(first):
            doubt = _WRITTEN
        elif not ink.shows_frame(first):
            doubt = _HIDDEN
        if not (text or doubt):
            doubt = _NEARBY if ink.faint(band) else None if ink.shows_faint else _POOR
        yield Response(label, text, doubt, crop(shown) if text or doubt else "")


def _zones(
    layout: Layout, number: int, tables: set[str]
) -> Iterator[tuple[str, list[Region], Box]]:
    """Each part with its share of the page. Together they cover the page below its heading."""
    heading = [r.y + r.h for r in layout.regions if r.page == number and not r.label]
    top = max([layout.qr.y + layout.qr.h, *heading]) + 6
    parts = parts_on(layout, number)
    rows = _rows(parts)
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        top = min(top, *(parts[label][0].y - 2 for label in row))
        end = max(_end(parts[label]) for label in row)
        if below is None:
            bottom = layout.height - _EDGE
        elif parts[row[0]][0].kind == "option" or row[0] in tables:
            # The room to work stands above an answer box, but below options and tables.
            bottom = max(min(parts[label][0].y for label in below) - 8, end + 6)
        else:
            bottom = end + 14
        cuts = [max(r.x + r.w for r in parts[label]) + 9 for label in row[:-1]]
        sides = pairwise([_EDGE, *cuts, layout.width - _EDGE])
        for label, (left, right) in zip(row, sides, strict=True):
            yield label, parts[label], Box(left, top, right - left, bottom - top)
        top = end + 5
