"""The rows of the grid in which marks from paper are entered."""

from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.grading.decisions.conflicts import SeenPart, seen_now
from quizgen.grading.state import QuizState
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import IssuedPart, Paper
from quizgen.model.paper_codes import tidy_code
from quizgen.model.student import Student
from quizgen.tables.cells import plain


@dataclass(frozen=True)
class ScoreBox:
    part: IssuedPart
    mark: Mark | None
    seen: SeenPart


@dataclass(frozen=True)
class StudentRow:
    sheet: Sheet
    paper: Paper | None
    """None until the marker says which of several it is."""
    cells: dict[str, ScoreBox]


def row_of(state: QuizState, student: Student, typed: str = "") -> StudentRow:
    """The student's marks on the paper with this code or version, or else on the likely one."""
    sheet = state.sheet(student)
    if typed.strip():
        paper = state.paper_to_mark(student, typed)
    elif issue := state.printed_paper(student):
        paper = state.papers[issue.code]
    else:
        return StudentRow(sheet, None, {})
    cells = {
        part.label: ScoreBox(
            part,
            sheet.mark_on(paper.code, part.label),
            seen_now(state, sheet, paper.code, part.label),
        )
        for _, part in paper.parts()
    }
    return StudentRow(sheet, paper, cells)


def find_students(state: QuizState, text: str) -> Sequence[Student]:
    """Whom an id, a paper's code or pieces of a name may mean, by section and name."""
    text = text.strip()
    issue = state.history.issues.get(tidy_code(text))
    if student := state.everyone.get((issue and issue.student) or text):
        return [student]
    words = [plain(word) or word for word in text.split()]
    found = [each for each in state.students if all(word in _findable(each) for word in words)]
    return sorted(found or state.directory.candidates(text), key=lambda each: each.order)


def _findable(student: Student) -> str:
    return " ".join(map(plain, f"{student.name} {student.id} {student.login}".split()))
