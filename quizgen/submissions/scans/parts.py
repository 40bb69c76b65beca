"""The response to each part on a straightened page."""

from collections.abc import Callable, Iterator, Mapping

from quizgen.model.layout import Layout, Region
from quizgen.model.paper import IssuedPart
from quizgen.model.submission import Doubt, Response
from quizgen.submissions.scans.bubbles import State, chosen
from quizgen.submissions.scans.ink import Ink
from quizgen.submissions.scans.straightening import pixels

_EDGE = 20
"""Points along the edge of the paper, where scanners leave shadows."""
_WRITTEN = Doubt("handwritten", "It is written by hand.")
_NEARBY = Doubt("handwritten", "The answer's place looks empty, but there is writing near it.")
_HIDDEN = Doubt("handwritten", "Its box is cut off, covered or washed out in this scan.")
_POOR = Doubt("handwritten", "It looks empty, but faint writing would not show in this scan.")

Crop = Callable[[tuple[slice, slice]], str]
"""Keeps a piece of the page, and gives its name."""


def parts_on(layout: Layout, number: int) -> dict[str, list[Region]]:
    """Each part's answer box or bubbles, from the top of the page down."""
    parts: dict[str, list[Region]] = {}
    for region in sorted(layout.regions, key=lambda region: region.y):
        if region.page == number and region.label:
            parts.setdefault(region.label, []).append(region)
    return parts


def responses(
    ink: Ink,
    layout: Layout,
    number: int,
    bubbles: Mapping[Region, State],
    parts: Mapping[str, IssuedPart],
    crop: Crop,
) -> Iterator[Response]:
    width = layout.width - 2 * _EDGE
    for label, regions, top, bottom in _bands(layout, number):
        first, band = regions[0], pixels(_EDGE, top, width, bottom - top)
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
        elif ink.faint(pixels(first.x, first.y, first.w, first.h)):
            doubt = _WRITTEN
        elif not ink.shows_frame(first):
            doubt = _HIDDEN
        if not (text or doubt):
            doubt = _NEARBY if ink.faint(band) else None if ink.shows_faint else _POOR
        yield Response(label, text, doubt, crop(band) if text or doubt else "")


def _bands(layout: Layout, number: int) -> Iterator[tuple[str, list[Region], float, float]]:
    """Each part with its top and bottom. Together they cover the page below its heading."""
    heading = [r.y + r.h for r in layout.regions if r.page == number and not r.label]
    top = max([layout.qr.y + layout.qr.h, *heading]) + 6
    parts = list(parts_on(layout, number).items())
    for index, (label, regions) in enumerate(parts):
        end = regions[-1].y + regions[-1].h
        if index + 1 == len(parts):
            bottom = layout.height - _EDGE
        else:
            # The room to work stands above an answer box, but below options.
            below = parts[index + 1][1][0].y - 8
            bottom = max(below, end + 6) if regions[0].kind == "option" else end + 14
        yield label, regions, min(top, regions[0].y - 2), bottom
        top = end + 5
