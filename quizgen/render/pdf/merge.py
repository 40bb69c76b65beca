"""Joining Typst's PDFs into one, with their tags, holding only one in memory at a time.

PDFium would drop the tags and take 200 kB a paper. Typst writes plain numbered objects and one
cross-reference table, so they can be copied under new numbers as they are.
"""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise

_CATALOG, _PAGES, _STRUCTURE, _DOCUMENT = 1, 2, 3, 4
_REFERENCE = re.compile(rb"(\d+) 0 R")
_PARENT_KEY = re.compile(rb"(?<=/StructParent)(s? )(\d+)")
_CELL_ID = re.compile(rb"\((?=U\d+x\d+y\d+\))")


class _Merger:
    def __init__(self) -> None:
        self.offsets = array("Q", [0] * (_DOCUMENT + 1))
        self.size = self.pages = self.parent_keys = 0
        self.kids: list[bytes] = []
        self.parts: list[bytes] = []
        self.parents: list[bytes] = []
        self.cells: list[bytes] = []
        self.roles = self.paper_size = b""
        self.last_pages = 0

    def raw(self, content: bytes) -> bytes:
        self.size += len(content)
        return content

    def put(self, body: bytes, number: int = 0) -> bytes:
        """The object as it goes into the file, under the next number unless one is given."""
        if not number:
            number = len(self.offsets)
            self.offsets.append(0)
        self.offsets[number] = self.size
        return self.raw(b"%d 0 obj\n%s\nendobj\n" % (number, body))

    def copy(self, pdf: bytes) -> Iterator[bytes]:
        shift, first_key = len(self.offsets) - 1, self.parent_keys
        prefix = b"(D%06d" % len(self.parts)
        for body in _objects(pdf):
            head, mark, stream = body.partition(b"\nstream\n")
            head = _REFERENCE.sub(lambda m: b"%d 0 R" % (int(m[1]) + shift), head)
            if b"/StructParent" in head:
                head = _PARENT_KEY.sub(lambda m: b"%s%d" % (m[1], int(m[2]) + first_key), head)
            if b"(U" in head:
                head = _CELL_ID.sub(prefix, head)
            if head.startswith((b"<</Type/Page", b"<</Type/StructTreeRoot")):
                head = self._adopt(head)
            yield self.put(head + mark + stream)

    def _adopt(self, head: bytes) -> bytes:
        """Hang one PDF's trees of pages and of tags under the merged file's own."""
        here = b"%d 0 R" % len(self.offsets)
        if head.startswith(b"<</Type/Page/"):
            self.paper_size = _find(rb"/MediaBox\[(.*?)\]", head)
            return head
        if head.startswith(b"<</Type/Pages"):
            self.last_pages = int(_find(rb"/Count (\d+)", head))
            self.pages += self.last_pages
            self.kids.append(here)
            return b"<</Parent %d 0 R%s" % (_PAGES, head[2:])
        entries = re.findall(rb"(\d+) (\d+ 0 R)", _find(rb"/Nums\[(.*?)\]", head))
        self.parents += [b"%d %s" % (int(key) + self.parent_keys, to) for key, to in entries]
        self.parent_keys += int(_find(rb"/ParentTreeNextKey (\d+)", head))
        self.cells.append(_find(rb"/Names\[(.*?)\]", head))
        self.roles = _find(rb"/RoleMap<<(.*?)>>", head)
        self.parts.append(here)
        return b"<</Type/StructElem/S/Part/P %d 0 R/K[%s]>>" % (
            _DOCUMENT,
            _find(rb"/K\[(.*?)\]", head),
        )

    def blank_page(self) -> bytes:
        self.kids.append(b"%d 0 R" % len(self.offsets))
        self.pages += 1
        page = b"<</Type/Page/Parent %d 0 R/Resources<<>>/MediaBox[%s]>>"
        return self.put(page % (_PAGES, self.paper_size))

    def finish(self) -> Iterator[bytes]:
        kids, parts, parents = map(b" ".join, (self.kids, self.parts, self.parents))
        yield self.put(b"<</Type/Pages/Count %d/Kids[%s]>>" % (self.pages, kids), _PAGES)
        document = b"<</Type/StructElem/S/Document/P %d 0 R/K[%s]>>" % (_STRUCTURE, parts)
        yield self.put(document, _DOCUMENT)
        yield self.put(
            b"<</Type/StructTreeRoot/RoleMap<<%s>>/K[%d 0 R]/ParentTree<</Nums[%s]>>"
            b"/ParentTreeNextKey %d/IDTree<</Names[%s]>>>>"
            % (self.roles, _DOCUMENT, parents, self.parent_keys, b"".join(self.cells)),
            _STRUCTURE,
        )
        yield self.put(
            b"<</Type/Catalog/Pages %d 0 R/StructTreeRoot %d 0 R/MarkInfo<</Marked true>>/Lang(en)"
            b"/ViewerPreferences<</PrintScaling/None>>>>" % (_PAGES, _STRUCTURE),
            _CATALOG,
        )
        count = len(self.offsets)
        yield b"xref\n0 %d\n0000000000 65535 f\r\n" % count
        yield from (b"%010d 00000 n\r\n" % offset for offset in self.offsets[1:])
        trailer = b"trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n"
        yield trailer % (count, _CATALOG, self.size)


def merge(pdfs: Iterable[bytes], *, duplex: bool = False) -> Iterator[bytes]:
    """The joined file, piece by piece. With `duplex`, each PDF starts on a new sheet."""
    merger = _Merger()
    yield merger.raw(b"%PDF-1.7\n%\x80\x80\x80\x80\n")
    for pdf in pdfs:
        yield b"".join(merger.copy(pdf))
        if duplex and merger.last_pages % 2:
            yield merger.blank_page()
    yield from merger.finish()


def _objects(pdf: bytes) -> Iterator[bytes]:
    """The bodies of objects 1, 2, 3 and so on, which Typst writes in that order."""
    table = int(pdf[pdf.rindex(b"startxref") :].split()[1])
    starts = [int(offset) for offset in re.findall(rb"(\d{10}) 00000 n", pdf[table:])]
    for start, end in pairwise([*starts, table]):
        yield pdf[pdf.index(b"obj\n", start) + 4 : pdf.rindex(b"\nendobj", start, end)]


def _find(pattern: bytes, head: bytes) -> bytes:
    match = re.search(pattern, head, re.DOTALL)
    return match[1] if match else b""
