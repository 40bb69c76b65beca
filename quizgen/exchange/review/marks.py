"""What the rows of a review spreadsheet propose: for whom, on which part, and on what basis."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from quizgen.course.storage.records import Kind
from quizgen.exchange.review.spreadsheets import GridRow, ItemRow
from quizgen.grading.decisions.conflicts import SeenPart
from quizgen.grading.decisions.hand_marks import HandMark
from quizgen.grading.marks.scores import read_score
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.model.review_rows import ReviewItem

REVIEW_ITEMS: Kind[ReviewItem] = Kind("review item", ReviewItem)
_MOST_FAULTS = 20


@dataclass(frozen=True, slots=True)
class Proposal:
    """A mark that a row of a spreadsheet gives."""

    place: str
    seen: SeenPart
    mark: HandMark


def export_stamp(state: QuizState) -> str:
    """Names the quiz and the last entry that bears on its marks."""
    last = max((each.last_entry for each in state.history.by_student.values()), default=0)
    return f"{state.quiz.id} #{last}"


def proposals(
    state: QuizState, rows: Iterable[ItemRow | GridRow]
) -> tuple[list[Proposal], list[str]]:
    """What the rows propose, and notes on them. Any bad row is an error, which lists them all."""
    entries = state.course.records.entries(state.quiz.id, REVIEW_ITEMS)
    items = {entry.value.reference: entry.value for entry in entries}
    found: list[Proposal] = []
    notes, faults = [], []
    for row in rows:
        try:
            if isinstance(row, GridRow):
                found += _from_grid(state, row)
            elif row.score:
                found += _from_item(state, row, items)
            else:
                notes.append(f"{row.place}: a comment with no score is not recorded.")
        except QuizgenError as error:
            faults.append(str(error if error.place else error.at(row.place)))
    if faults:
        more = [f"and {len(faults) - _MOST_FAULTS:,} more"] if len(faults) > _MOST_FAULTS else []
        lines = "Nothing was merged. Mend this, then merge again:", *faults[:_MOST_FAULTS], *more
        raise QuizgenError("\n  ".join(lines))
    return found, notes


def _from_item(
    state: QuizState, row: ItemRow, items: Mapping[str, ReviewItem]
) -> Iterator[Proposal]:
    item = items.get(row.item)
    if item is None:
        raise QuizgenError(
            f"{state.quiz.name} has no item '{row.item}'. Check that the file is this quiz's, "
            "and that the column `item` is as it was exported."
        )
    score = read_score(row.score, item.points, row.place)
    for each in item.answerers:
        variants = (paper := state.papers[each.code]).variants + paper.retired
        parts = (part for v in variants if v.slot == item.slot for part in v.items + v.retired)
        label = next(part.label for part in parts if part.name == item.part)
        student, key = state.directory.require(each.student).id, (item.group, item.points)
        seen = SeenPart(student, each.code, label, each.manual, item.seen, open=True, key=key)
        yield _proposal(row, seen, score, row.comment)


def _proposal(row: ItemRow | GridRow, seen: SeenPart, score: float, comment: str) -> Proposal:
    reason = f"From {Path(row.place).name}"
    mark = HandMark(score, comment=comment or None, marker=row.marker or None, reason=reason)
    return Proposal(row.place, seen, mark)


def _from_grid(state: QuizState, row: GridRow) -> Iterator[Proposal]:
    quiz, _, since = row.export.rpartition("#")
    if row.export and (
        quiz.strip().casefold() != state.quiz.id.casefold() or not since.isdecimal()
    ):
        raise QuizgenError(f"it was exported for '{row.export}', not for {state.quiz.id}.")
    student = state.directory.require(row.student)
    printed = None if row.paper else state.printed_paper(student)
    if not (printed or row.paper):
        raise QuizgenError(f"put the code or version of {student.id}'s paper in the column paper.")
    paper = printed or state.issue_to_mark(student, row.paper)
    parts = {key.label: key for key in state.markbook.outline(paper.code)}
    for label, text in row.scores:
        comment = row.comments.get(label, "")
        if label not in parts and f"{label}a" in parts and f"{label}b" not in parts:
            label += "a"
        if label not in parts:
            raise QuizgenError(f"paper {paper.code} has no part {label}, only {', '.join(parts)}.")
        score = read_score(text, parts[label].points, f"{row.place}, part {label}")
        yield _proposal(
            row, SeenPart(student.id, paper.code, label, int(since or 0)), score, comment
        )
