"""Knowing the files that quizgen writes for staff. None of them is ever a student's work."""

import re
from collections.abc import Sequence
from contextlib import suppress

from quizgen.model.paper_codes import PATTERN
from quizgen.tables.cells import Row, plain
from quizgen.tables.table import Table, table_bytes

_KEY_COLUMN, _KEY_MARK = "source", "quizgen key"
"""Every row of a table of keys has this cell, which outlasts sorting, pasting and saving again."""

_OUTPUTS = re.compile(
    r"(?:.*/)?(?:keys/[^/]+\.(?:jsonl|pdf|html)|grades/(?:feedback/)?[^/]+\.(?:html|pdf)"
    r"|scans/[0-9a-f]{32}\.jpg|feedback/[^/]+\.html|print\.pdf|records[^/]*\.sqlite[^/]*"
    r"|course\.toml|quizzes/[^/]+\.toml|roster\.\w+)"
)
_PDF_BANNER = re.compile(rf"(?:Key to paper|Keys:|Feedback on paper) {PATTERN.pattern}")
_PAGE_POLICY = b"default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:"
"""Every page of ours opens with this, and no export of a notebook does."""


def key_table(rows: Sequence[Sequence[str]]) -> bytes:
    """A long table of answers, marked as keys."""
    return table_bytes([[*rows[0], _KEY_COLUMN], *([*row, _KEY_MARK] for row in rows[1:])])


def is_key_row(row: Row) -> bool:
    return any("quizgen" in cell.lower() and plain(_KEY_MARK) in plain(cell) for cell in row.cells)


def lies_among_keys(names: Sequence[str]) -> bool:
    """The first release's table of keys had no mark, so only its place tells."""
    return tuple(names[-2:]) == ("keys", "answers.csv")


def is_course_file(names: Sequence[str]) -> bool:
    return bool(_OUTPUTS.fullmatch("/".join(names)))


def is_issued_data(name: str, data: bytes) -> bool:
    """An exercise's data, which a student may hand back beside their notebook."""
    titles = data[:2000].partition(b"\n")[0]
    answers = re.search(rb"(?i)answer|response|\b\d+[a-z]\b", titles)
    return bool(re.search(r"-\d+-data\b.*\.csv$", name)) and not answers


def why_table_is_ours(table: Table) -> str:
    if table.header("item", "score", "out_of") or table.header_where(
        lambda header: (
            header.has("student_id")
            and (
                {"marker", "export"} <= set(header.names)
                or any(re.fullmatch(r"\d+[a-z]*outof\d.*", name) for name in header.names)
            )
            and "percent" not in header.names
        )
    ):
        return "this is a marking sheet. Record its marks with `quizgen review merge`."
    marks = ("student_id", "status", "max_score"), ("part", "verdict"), ("percent", "in_review")
    if any(table.header(*titles) for titles in marks):
        return "this table holds marks. Name the students' work."
    return ""


def why_file_is_ours(data: bytes) -> str:
    """For the files that are neither tables nor notebooks."""
    if data.startswith(b"SQLite format 3"):
        return "a course's records; `quizgen review merge` takes the marks in a copy"
    if re.match(rb'\{"student_id":.*"parameters":', data[:2000]):
        return "a list of keys"
    if _PAGE_POLICY in data[:1000]:
        return "a feedback page or a class report"
    typeset = data.startswith(b"%PDF") and (b"Typst" in data or b"(PDFium)" in data)
    if typeset and _PDF_BANNER.search(_banner(data)):
        return "a worked key or a student's feedback"
    return ""


def _banner(pdf: bytes) -> str:
    """The text of a first page that is not one of a student's paper."""
    import pypdfium2

    from quizgen.render.pdf.layout import PDFIUM

    with suppress(pypdfium2.PdfiumError), PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        if not document.get_metadata_value("Keywords"):
            return str(document[0].get_textpage().get_text_range())
    return ""
