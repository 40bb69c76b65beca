"""What the rows of a review sheet propose: for whom, on which part, and on what basis."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from quizgen.course.records import Issue, Kind
from quizgen.exchange.review.spreadsheets import GridRow, ItemRow, read_score
from quizgen.grading.history import StudentHistory
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Paper
from quizgen.model.paper_codes import tidy_code
from quizgen.model.review_rows import ReviewItem
from quizgen.model.student import Student

REVIEW_ITEMS: Kind[ReviewItem] = Kind("review item", ReviewItem)
_MOST_FAULTS = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    place: str
    student: Student
    code: str
    slot: str
    part: str
    points: float
    score: float
    comment: str
    marker: str
    since: int
    """The marker cannot have known of entries in the records after this one."""
    item: ReviewItem | None = None
    """What the marker was shown; None if they marked the paper itself."""


def export_stamp(state: QuizState) -> str:
    """Names the quiz and the last entry that bears on its marks."""
    last = max(map(last_entry, state.history.by_student.values()), default=0)
    return f"{state.quiz.id} #{last}"


def last_entry(own_history: StudentHistory) -> int:
    """The number in the records of the student's latest mark or submission."""
    return max(
        [0, *(e.number for e in own_history.marks), *(a.number for a in own_history.attempts)]
    )


def printed_paper(state: QuizState, student: Student) -> Issue | None:
    """The paper that a student wrote on, if it can be only one."""
    sheet, history = state.sheet(student), state.history
    shared = [issue for issue in history.shared if issue.series != "pool"]
    issues = [*history.by_student[student.id].papers, *shared]
    if sheet.marks and sheet.code:
        newer = (i for i in issues if i.series == "makeup" and i.code != sheet.code)
        return None if any(newer) else history.issues[sheet.code]
    return issues[0] if len(issues) == 1 else None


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
            faults.append(str(error) if row.place in str(error) else f"{row.place}: {error}")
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
            f"{state.quiz.name} has no item '{row.item}'. Check that the sheet is this quiz's, "
            "and that the column `item` is as it was exported."
        )
    score = read_score(row.score, item.points, row.place)
    for each in item.answerers:
        yield Proposal(
            place=row.place,
            student=state.directory.require(each.student),
            code=each.code,
            slot=item.slot,
            part=item.part,
            points=item.points,
            score=score,
            comment=row.comment,
            marker=row.marker,
            since=each.manual,
            item=item,
        )


def _from_grid(state: QuizState, row: GridRow) -> Iterator[Proposal]:
    quiz, _, since = row.export.rpartition("#")
    if row.export and (
        quiz.strip().casefold() != state.quiz.id.casefold() or not since.isdecimal()
    ):
        raise QuizgenError(f"it was exported for '{row.export}', not for {state.quiz.id}.")
    student = state.directory.require(row.student)
    paper = _paper(state, student, row.paper)
    parts = {item.label: (variant, item) for variant, item in paper.parts()}
    for label, text in row.scores:
        comment = row.comments.get(label, "")
        if label not in parts and f"{label}a" in parts and f"{label}b" not in parts:
            label += "a"
        if label not in parts:
            raise QuizgenError(f"paper {paper.code} has no part {label}, only {', '.join(parts)}.")
        variant, item = parts[label]
        yield Proposal(
            place=row.place,
            student=student,
            code=paper.code,
            slot=variant.slot,
            part=item.name,
            points=item.points,
            score=read_score(text, item.points, f"{row.place}, part {label}"),
            comment=comment,
            marker=row.marker,
            since=int(since or 0),
        )


def _paper(state: QuizState, student: Student, typed: str) -> Paper:
    if not typed:
        if issue := printed_paper(state, student):
            return state.papers[issue.code]
        raise QuizgenError(f"put the code or version of {student.id}'s paper in the column paper.")
    code = tidy_code(typed)
    if code in state.papers:
        paper = state.papers[code]
    else:
        paper = state.paper_of(student, typed.upper().removeprefix("VERSION "))
    if paper.student not in (None, student.id) and paper.code != state.sheet(student).code:
        raise QuizgenError(f"paper {paper.code} is {paper.student}'s, not {student.id}'s.")
    return paper
