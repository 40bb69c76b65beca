"""QR codes going into a paper, and positions coming out of it."""

import re
import threading
from math import isqrt

import msgspec
import pypdfium2
import zxingcpp

from quizgen.model.layout import Layout, Stamp
from quizgen.render.pdf.fitting import Sizes

_DARK = re.compile(b"\x00+")
PDFIUM = threading.RLock()
"""PDFium may be used by only one thread of a process at a time."""


def qr_svg(stamp: Stamp) -> str:
    """One stroke for each run of dark modules."""
    code = zxingcpp.create_barcode(stamp.text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
    pixels = bytes(memoryview(code.to_image(add_quiet_zones=False)))  # type: ignore[arg-type]
    side = isqrt(len(pixels))
    matrix = [pixels[start : start + side] for start in range(0, len(pixels), side)]
    runs = "".join(
        f"M{run.start()} {y}.5H{run.end()}"
        for y, row in enumerate(matrix)
        for run in _DARK.finditer(row)
    )
    box = f"viewBox='0 0 {len(matrix)} {len(matrix)}'"
    return f"<svg xmlns='http://www.w3.org/2000/svg' {box}><path stroke='#000' d='{runs}'/></svg>"


def find_layout(pdf: bytes) -> Layout | None:
    return read_record(pdf)[0]


def read_record(pdf: bytes) -> tuple[Layout | None, Sizes | None]:
    """What `scanning.typ` and `fitting.typ` leave in a PDF. A course's template may leave none."""
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        places, sizes = map(document.get_metadata_value, ("Keywords", "Subject"))
    return (
        msgspec.json.decode(places, type=Layout) if places.startswith("{") else None,
        msgspec.json.decode(sizes, type=Sizes) if sizes.startswith('{"top"') else None,
    )
