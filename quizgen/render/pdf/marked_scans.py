"""A student's scanned pages, with the marks beside them, at the end of their feedback."""

import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pypdfium2

from quizgen.render.pdf.layout import PDFIUM

FRAME = (0.025, 0.1, 0.76, 0.76)
"""Where a scan stands: left, top, width and height, as shares of the page."""


class ScannedPage(NamedTuple):
    jpeg: bytes
    places: Mapping[str, float]
    """How far down it each part's answer is, as a share, by label."""


def with_scans(pdf: bytes, scans: Sequence[ScannedPage]) -> bytes:
    """Put the pictures on the last pages, which `returned.typ` leaves room on."""
    left, top, wide, high = FRAME
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        for index, scan in enumerate(scans, len(document) - len(scans)):
            page, image = document[index], pypdfium2.PdfImage.new(document)
            image.load_jpeg(io.BytesIO(scan.jpeg), inline=True)
            (width, height), (across, down) = page.get_size(), image.get_px_size()
            scale = min(wide * width / across, high * height / down)
            size = across * scale, down * scale
            place = pypdfium2.PdfMatrix().scale(*size)
            image.set_matrix(place.translate(left * width, (1 - top) * height - size[1]))
            page.insert_obj(image)
            page.gen_content()
        document.save(whole := io.BytesIO())
    return whole.getvalue()
