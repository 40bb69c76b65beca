"""A paper as it was printed, whatever has been amended since. A scan is compared with that."""

from collections.abc import Iterable, Sequence
from dataclasses import replace as changed
from itertools import product
from typing import TypeVar

from msgspec.structs import replace

from quizgen.course.storage.records import EDITIONS, ENROLMENTS
from quizgen.files import file_stem
from quizgen.grading.state import MAKEUP_FOLDER, QuizState
from quizgen.model.layout import Fit, Layout
from quizgen.model.shown import shown
from quizgen.model.student import Student
from quizgen.render.course_look import in_course

T = TypeVar("T")
_BETWEEN_A4_AND_LETTER = 604
"""A page's width in points."""


def printed_pdf(state: QuizState, layout: Layout, at: str) -> bytes:
    """`at` is when the layout was recorded."""
    issue = state.history.issues[layout.code]
    folder = state.folder / MAKEUP_FOLDER if issue.series == "makeup" else state.folder
    stem = file_stem(issue.student) if issue.student else f"{issue.series}-{issue.holder}"
    path = folder / "students" / f"{stem}.pdf"
    # The file that was handed out saves typesetting, and is right even after an upgrade.
    if path.is_file() and _is_printing(pdf := path.read_bytes(), layout):
        return pdf
    return _typeset_again(state, layout, at)


def _typeset_again(state: QuizState, layout: Layout, at: str) -> bytes:
    from quizgen.render.pdf.documents import scannable_pdf

    records, quiz = state.course.records, state.quiz.id
    holder = state.history.issues[layout.code].student
    issues = _standing(records.states_of(quiz, layout.code), at)
    headings = _standing(((e.at, e.value.heading) for e in records.entries(quiz, EDITIONS)), at)
    rolls = records.entries(quiz, ENROLMENTS)
    names = _standing(((e.at, s) for e in rolls for s in e.value.students if s.id == holder), at)
    look = changed(
        state.look,
        paper="a4" if layout.width < _BETWEEN_A4_AND_LETTER else "letter",
        id_digits=len({region.column for region in layout.regions if region.kind == "digit"}),
    )
    made = []
    students: Sequence[Student | None] = [*names] if names else [None]
    for student, heading, issue in product(students, headings, issues):
        paper, heading = shown(records.paper(issue)), in_course(heading, state.course)
        pdf, found = scannable_pdf(look, heading, paper, student, fit=layout.fit or Fit())
        if found and found.regions == layout.regions and found.edition == layout.edition:
            return pdf
        made.append((not (found and found.regions == layout.regions), pdf))
    return min(made, key=lambda each: each[0])[1]


def _standing(timed: Iterable[tuple[str, T]], at: str) -> list[T]:
    """What stood in that second, the latest first. Give them oldest first."""
    standing: list[T] = []
    for since, value in timed:
        if since < at or not standing:
            standing = [value]
        elif since == at and value not in standing:
            standing.insert(0, value)
    return standing


def _is_printing(pdf: bytes, layout: Layout) -> bool:
    from pypdfium2 import PdfiumError

    from quizgen.render.pdf.layout import find_layout

    try:
        # Someone may have written on the file since.
        found = b"Typst" in pdf and pdf.count(b"%%EOF") == 1 and find_layout(pdf)
        return found == replace(layout, fit=None)
    except PdfiumError:
        return False
