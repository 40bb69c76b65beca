"""Many PDFs as one file to print."""

import os
import re
from collections.abc import Iterable
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from pypdfium2 import raw

from quizgen.render.pdf.layout import PDFIUM

_AT_ONCE = 200
"""PDFium holds what it has joined in memory, so a large class is added to the file in turns."""


def join(path: Path, pieces: Iterable[Path], *, duplex: bool) -> None:
    """With `duplex`, each piece starts on a new sheet. The result has no accessibility tags."""
    # A rebuild gives the same bytes, so PDFium may add neither the time nor a random id.
    raw.FPDF_SetSandBoxPolicy(raw.FPDF_POLICY_MACHINETIME_ACCESS, False)
    waiting, so_far = iter(pieces), None
    with TemporaryDirectory(dir=path.parent, prefix=".draft-") as drafts:
        for turn in count():
            draft, added = Path(drafts, str(turn % 2)), 0
            with PDFIUM, _opened(so_far) as joined:
                for piece in islice(waiting, _AT_ONCE):
                    _add(joined, piece, duplex)
                    added += 1
                if so_far and not added:
                    break
                joined.save(draft, flags=raw.FPDF_INCREMENTAL if so_far else 0)
            _drop_id(so_far := draft)
        assert so_far
        so_far.replace(path)


def _opened(path: Path | None) -> pypdfium2.PdfDocument:
    return pypdfium2.PdfDocument(path) if path else pypdfium2.PdfDocument.new()


def _add(joined: pypdfium2.PdfDocument, piece: Path, duplex: bool) -> None:
    with pypdfium2.PdfDocument(piece.read_bytes()) as pages:
        joined.import_pages(pages)
        if duplex and len(pages) % 2:
            joined.new_page(*pages.get_page_size(0)).close()


def _drop_id(path: Path) -> None:
    with path.open("r+b") as file:
        trailer = file.seek(-200, os.SEEK_END)
        without_id = re.sub(rb"/ID\[.*?\]", lambda found: b" " * len(found[0]), file.read())
        file.seek(trailer)
        file.write(without_id)
