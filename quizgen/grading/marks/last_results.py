"""The results that were last written, and how today's marks differ from them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Sheet, format_points
from quizgen.tables.table import read_table

Written = Mapping[str, str]
"""A row of a table of results, by the columns' titles."""


def written_rows(path: Path) -> list[Written]:
    with suppress(OSError, QuizgenError):
        titles, *rows = read_table(path.read_bytes(), path.name).rows
        if "student_id" in titles.cells and "score" in titles.cells:
            return [{t: row.get(n) for n, t in enumerate(titles.cells)} for row in rows]
    return []


def differences(grades: Sequence[Written], sheets: Sequence[Sheet]) -> Iterator[str]:
    written = {row["student_id"]: row for row in grades}
    for sheet in sheets:
        old = written.get(sheet.student.id, {"status": "missing"})
        now = {mark.label: format_points(mark.score) for mark in sheet.marks}
        now |= {"score": format_points(sheet.score), "status": sheet.status}
        if changes := [
            f"{title} {said(old.get(title, ''))} -> {said(value)}"
            for title, value in now.items()
            if old.get(title, "") != value and (sheet.marks or sheet.student.id in written)
        ]:
            yield f"  {sheet.student.id}: {', '.join(changes)}"


def said(score: str) -> str:
    return score or "open"
