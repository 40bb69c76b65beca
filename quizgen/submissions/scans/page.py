"""One picture of a page, read."""

import hashlib
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import IO

import cv2
import msgspec
import numpy as np

from quizgen.model.layout import Layout
from quizgen.model.submission import Doubt, Response, ScanInfo
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.printed_pages import Prints
from quizgen.submissions.scans import bubbles, ink, locating
from quizgen.submissions.scans.parts import parts_on, responses
from quizgen.submissions.scans.pictures import Picture, fitted, jpeg, pictures
from quizgen.submissions.scans.straightening import SCALE, printed_page, straighten
from quizgen.submissions.work import Work

NO_CODE = Doubt("no_code", "It has writing, but no QR code. It may be a back or a loose sheet.")
_BAD_CODE = Doubt("bad_code", "Its QR code cannot be read. Assign it, with its page number.")
_UNKNOWN_PRINTING = Doubt(
    "unknown_edition", "This printing is not in the records. Assign it, with its page number."
)
_CROOKED = Doubt("handwritten", "The page could not be straightened, so all of it is shown.")

# Its threads cost more than they save on pictures of this size.
cv2.setNumThreads(1)


class PageReader:
    def __init__(self, issued: IssuedPapers, prints: Prints) -> None:
        self._issued, self._prints = issued, prints

    def read_file(self, stream: IO[bytes], source: str) -> Iterator[Work | None]:
        """None for a blank page."""
        for number, picture in enumerate(pictures(stream), 1):
            yield self._read(picture, f"{source}, page {number}")

    def _read(self, picture: Picture, source: str) -> Work | None:
        stamp, corners = locating.sight(picture, self._shapes)
        if stamp is None and corners is None and ink.is_blank(picture):
            return None
        digest = hashlib.sha256(np.ascontiguousarray(picture).data).hexdigest()[:16]
        work = Work(source=source, digest=digest, scan_info=ScanInfo())
        if stamp is None:
            work = replace(work, doubts=(NO_CODE if corners is None else _BAD_CODE,))
        elif stamp.code not in self._issued.papers:
            work = replace(work, codes=(stamp.code,))
        elif (layout := self._layouts.get((stamp.code, stamp.edition))) and (
            1 <= stamp.page <= layout.pages
        ):
            to_pixels = None if corners is None else locating.mapping(layout, corners)
            return self._read_as(work, picture, layout, stamp.page, stamp.copy, to_pixels)
        else:
            work = replace(work, codes=(stamp.code,), doubts=(_UNKNOWN_PRINTING,))
        return replace(work, pages=(self._keep(fitted(picture, 2000)),))

    def read_kept(self, work: Work, name: str, layouts: Sequence[Layout], number: int) -> Work:
        """A stored picture, as the page that a person says it is, in the likeliest printing."""
        picture = next(pictures(io.BytesIO(self._prints.store.get(name))))
        readings = (self._read_as(work, picture, layout, number) for layout in layouts)
        return min(readings, key=_misfit)

    def _read_as(
        self,
        work: Work,
        picture: Picture,
        layout: Layout,
        number: int,
        copy: int = 0,
        to_pixels: Picture | None = None,
    ) -> Work:
        printed = printed_page(self._prints.pdf(layout), layout, number)
        page = None if to_pixels is None else straighten(picture, to_pixels, printed)
        if page is None:
            to_pixels = locating.mapping_by_print(picture, printed, SCALE)
            page = None if to_pixels is None else straighten(picture, to_pixels, printed)
        name = self._keep(fitted(picture, 2000) if page is None else page)
        parts = parts_on(layout, number)
        places = {label: round(each[0].y / layout.height, 3) for label, each in parts.items()}
        scan_info = ScanInfo(number=number, of=layout.pages, copy=copy, places=places)
        work = replace(work, codes=(layout.code,), pages=(name,), scan_info=scan_info)
        if page is None:
            unread = (Response(label, "", _CROOKED, name, name) for label in parts)
            return replace(work, responses=tuple(unread))

        written = ink.ink_on(page, printed, layout, has_greys=ink.has_greys(picture))
        circles = [r for r in layout.regions if r.page == number and r.kind in ("option", "digit")]
        states = bubbles.states(written, circles)
        digits = bubbles.gridded_id({r: state for r, state in states.items() if r.kind == "digit"})
        by_label = {part.label: part for _, part in self._issued.papers[layout.code].parts()}
        found = responses(
            written, layout, number, states, by_label, lambda at: self._keep(page[at])
        )
        return replace(
            work,
            responses=tuple(msgspec.structs.replace(each, page=name) for each in found),
            scan_info=msgspec.structs.replace(scan_info, digits=digits),
        )

    def _keep(self, picture: Picture) -> str:
        return self._prints.store.put(jpeg(picture))

    @cached_property
    def _layouts(self) -> Mapping[tuple[str, str], Layout]:
        return self._prints.layouts()

    @cached_property
    def _shapes(self) -> list[Layout]:
        return list({(each.marks, each.qr): each for each in self._layouts.values()}.values())


def _misfit(read: Work) -> tuple[bool, int]:
    """Against another printing, the words that differ pass for writing."""
    doubts = [response.doubt for response in read.responses if response.doubt]
    return _CROOKED in doubts, len(doubts)
