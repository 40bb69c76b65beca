"""QR codes going into a paper, and positions coming out of it."""

import re
import threading

import msgspec
import pypdfium2
import segno

from quizgen.model.layout import Layout, Stamp

_DARK = re.compile(b"\x01+")
PDFIUM = threading.RLock()
"""PDFium may be used by only one thread of a process at a time."""


def qr_svg(stamp: Stamp) -> str:
    """One stroke for each run of dark modules. Choosing a mask would cost five times as much."""
    matrix = segno.make_qr(stamp.text, error="q", mask=2, boost_error=False).matrix
    runs = "".join(
        f"M{run.start()} {y}.5H{run.end()}"
        for y, row in enumerate(matrix)
        for run in _DARK.finditer(bytes(row))
    )
    box = f"viewBox='0 0 {len(matrix)} {len(matrix)}'"
    return f"<svg xmlns='http://www.w3.org/2000/svg' {box}><path stroke='#000' d='{runs}'/></svg>"


def find_layout(pdf: bytes) -> Layout | None:
    """`scanning.typ` leaves the positions in the PDF's keywords. A course's template may not."""
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        keywords = document.get_metadata_value("Keywords")
    return msgspec.json.decode(keywords, type=Layout) if keywords.startswith("{") else None
