"""Write what awaits a person's mark into a spreadsheet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.course.output_paths import OutputFile, output_file
from quizgen.exchange.review.marks import REVIEW_ITEMS, proposals
from quizgen.exchange.review.merging import weigh
from quizgen.exchange.review.rows import grid, open_answers, parts_meant
from quizgen.exchange.review.spreadsheets import read_review
from quizgen.files import file_stem
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Sheet
from quizgen.model.review_rows import ReviewItem
from quizgen.tables.spreadsheet import spreadsheet_bytes


@dataclass(frozen=True)
class ReviewFile:
    path: Path
    rows: int
    doubts: int
    """How many students and files need a decision that is not a score."""


def review_export(
    course: Course,
    quiz: QuizName,
    *,
    parts: Sequence[str] = (),
    sections: Sequence[str] = (),
    pen: bool = False,
    out: str | Path | None = None,
) -> ReviewFile:
    """Write a row for each distinct open answer; or, with `pen`, a grid of students and parts."""
    state = quiz_state(course, quiz)
    name = file_stem("-".join(["pen" if pen else "review", *parts, *sections]))
    path = Path(out or state.folder / f"{name}.xlsx")

    def merged(file: OutputFile) -> bool:
        return (not out or file.was_written_here) and _require_merged(state, path)

    target = output_file(course, path, "review export", replaceable=merged)
    sheets = sorted(_in_sections(state, sections), key=lambda sheet: sheet.student.order)
    standing = (issue.code for issue in state.history.standing)
    papers = state.one_of_each_make(standing) if pen or parts else []
    wanted = {pair for part in parts for pair in parts_meant(papers, part)}
    items: list[ReviewItem] = []
    if pen:
        rows = grid(state, sheets, papers, wanted)
    else:
        items, rows = open_answers(state, sheets, wanted)
    content = spreadsheet_bytes(rows, path)
    known = {entry.value for entry in course.records.entries(state.quiz.id, REVIEW_ITEMS)}
    course.records.add(state.quiz.id, REVIEW_ITEMS, (each for each in items if each not in known))
    target.write(content)
    doubts = sum(bool(sheet.doubts) for sheet in sheets) + len(state.history.unmatched)
    return ReviewFile(path, len(rows) - 1, doubts)


def _require_merged(state: QuizState, path: Path) -> bool:
    """Exporting again must not wipe out someone's marking."""
    with suppress(QuizgenError):
        found, notes = proposals(state, read_review(path.read_bytes(), str(path)))
        outcome = weigh(state, found, replace=False, marker=None)
        if not (notes or outcome.decisions or outcome.conflicts):
            return True
    raise QuizgenError(
        f"{path} holds something that has not been merged. Run `quizgen review merge` on it, "
        "delete it, or give --out another name."
    )


def _in_sections(state: QuizState, sections: Sequence[str]) -> list[Sheet]:
    known = {student.section.casefold(): student.section for student in state.students}
    wanted = {section.strip().casefold() for section in sections}
    if unknown := wanted - known.keys():
        there = ", ".join(sorted(filter(None, known.values()))) or "none"
        raise QuizgenError(f"There is no section '{min(unknown)}'. The roster has: {there}.")
    return [s for s in state.sheets() if not wanted or s.student.section.casefold() in wanted]
