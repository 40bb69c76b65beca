"""Joining PDFs into one."""

import hashlib
import io
import re
from collections.abc import Iterable

import pypdfium2

from quizgen.render.layout import PDFIUM


def merge(pdfs: Iterable[bytes], *, duplex: bool = False) -> bytes:
    """With `duplex`, each PDF starts on a new sheet."""
    output, identity = io.BytesIO(), hashlib.sha256()
    with PDFIUM, pypdfium2.PdfDocument.new() as merged:
        for pdf in pdfs:
            identity.update(pdf)
            with pypdfium2.PdfDocument(pdf) as document:
                merged.import_pages(document)
                if duplex and len(document) % 2:
                    merged.new_page(*document.get_page_size(0)).close()
        merged.save(output)
    content = output.getvalue()
    content = re.sub(rb"/CreationDate\(D:\d+\)", lambda m: b" " * len(m[0]), content, count=1)
    name = identity.hexdigest()[:32].upper().encode()
    return re.sub(rb"/ID\[<\w{32}><\w{32}>\]", b"/ID[<%s><%s>]" % (name, name), content)
