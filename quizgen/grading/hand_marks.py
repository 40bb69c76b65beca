"""Record marks as they are made, unless what the marker saw has changed; and take them back.

These are quick because they leave `grades/` alone. The caller brings it up to date afterwards.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from quizgen.course.records import DECISIONS, Entry
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.decisions import ManualMark
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Mark, Sheet, format_points
from quizgen.workflows.grading.changes import marker_name
from quizgen.workflows.grading.mark import manual_mark


class Conflict(QuizgenError):
    """Something else was recorded while the marker was looking."""


class Sight(Struct, frozen=True, array_like=True):
    """One part of one student's paper, as it stood when it was shown to a marker."""

    student: str
    code: str
    label: str
    wording: str
    """The paper's digest, which an amendment changes."""
    counted: str
    """The paper that the student's score rested on, if any."""
    manual: int
    seen: str


@dataclass(frozen=True)
class Judgement:
    """What a marker says of a part. With no score, the checker's stands."""

    score: float | None = None
    rubric: Sequence[int] = ()
    comment: str | None = None
    """None keeps the one that stands."""
    retype: str | None = None
    """None keeps the one that stands, and an empty text drops it."""


def sight_of(state: QuizState, sheet: Sheet, code: str, label: str) -> Sight:
    mark = sheet.mark_on(code, label)
    counted = (sheet.code or "") if sheet.marks else ""
    wording = state.history.issues[code].digest
    manual, seen = (mark.manual, mark.seen) if mark else (0, "")
    return Sight(sheet.student.id, code, label, wording, counted, manual, seen)


def give_marks(state: QuizState, sights: Sequence[Sight], judgement: Judgement) -> int:
    """Mark all of these alike, or none of them. Returns the batch, for `undo_marks`."""
    return _record(state, lambda state: [_decision(state, each, judgement) for each in sights])


def marks_in(state: QuizState, batch: int) -> list[Entry[ManualMark]]:
    """The marks that were recorded together."""
    by_student = state.history.by_student.values()
    return [
        entry for own_history in by_student for entry in own_history.marks if entry.batch == batch
    ]


def undo_marks(state: QuizState, batch: int) -> list[ManualMark]:
    """Put back what stood before these marks. Returns the marks that were taken back."""
    made = marks_in(state, batch)
    _record(state, lambda state: [_restored(state, entry) for entry in made])
    return [entry.value for entry in made]


def _record(state: QuizState, decide: Callable[[QuizState], list[ManualMark]]) -> int:
    records = state.course.records
    while True:
        # A refusal comes before the transaction, since a rollback would empty every cache.
        decisions = decide(state)
        if not decisions:
            raise QuizgenError("There is no mark to record. Load the page again.")
        with records.transaction():
            before, state = state, quiz_state(state.course, state.quiz)
            if state is before:
                state.remember_class()
                records.add(state.quiz.id, DECISIONS, decisions)
                return records.entries(state.quiz.id, DECISIONS)[-1].batch


def _decision(state: QuizState, sight: Sight, judgement: Judgement) -> ManualMark:
    student = state.everyone.get(sight.student)
    if student is None or sight.code not in state.papers:
        raise QuizgenError(f"{state.quiz.name} has no paper {sight.code} for {sight.student}.")
    sheet = state.sheet(student)
    if trouble := _change_since(state, sheet, sight):
        raise Conflict(f"Not saved: {trouble} Look again, and mark it again if need be.")
    if trouble := _futility(state, sheet, sight.code):
        raise QuizgenError(f"Not saved: {trouble}")
    mark = sheet.mark_on(sight.code, sight.label)
    kept = mark.retyped if mark else None
    return manual_mark(
        state,
        student,
        sight.label,
        judgement.score,
        retype=kept if judgement.retype is None else judgement.retype or None,
        comment=judgement.comment,
        rubric=judgement.rubric,
        paper=sight.code,
    )


def _change_since(state: QuizState, sheet: Sheet, sight: Sight) -> str:
    now, name = sight_of(state, sheet, sight.code, sight.label), _name(sheet)
    if now.counted not in ("", sight.counted, sight.code):
        return f"the paper that counts for {name} is now {now.counted}."
    if now.seen != sight.seen:
        return f"{name}'s answer to {sight.label} has changed since you opened it."
    if now.wording != sight.wording:
        return "the quiz was amended since you opened it."
    # Marks on a paper that does not count are out of sight, and nobody's score rests on them.
    mark = sheet.mark_on(sight.code, sight.label)
    if mark and mark.manual != sight.manual and (sight.manual or _says_anything(mark)):
        made = {entry.number: entry.value for entry in state.history.by_student[now.student].marks}
        marker = made[mark.manual].marker if mark.manual in made else "someone"
        outcome = "no score" if mark.open else format_points(mark.score)
        return f"{marker} has meanwhile marked {name}'s {sight.label}, which now has {outcome}."
    return ""


def _says_anything(mark: Mark) -> bool:
    return not mark.open or bool(mark.comment) or mark.retyped is not None


def _futility(state: QuizState, sheet: Sheet, code: str) -> str:
    """Why a mark on this paper would not count, if it would not."""
    own_history = state.history.by_student[sheet.student.id]
    if own_history.excusal and state.history.issues[code].series != "makeup":
        return f"{_name(sheet)} is excused. Run `quizgen excuse --undo` if this is to count."
    answered = (each.submission for each in own_history.attempts if not each.withdrawn)
    if sheet.code != code and any(each.code == code and each.responses for each in answered):
        return f"{_name(sheet)}'s later work on {sheet.code} counts. Withdraw that first."
    return ""


def _restored(state: QuizState, entry: Entry[ManualMark]) -> ManualMark:
    made = entry.value
    history = [
        each
        for each in state.history.by_student[made.student].marks
        if (each.value.code, each.value.slot, each.value.part) == (made.code, made.slot, made.part)
    ]
    # By content, so that undoing a later mark first lets this one be undone too.
    last = history[-1].value
    if replace(last, marker=made.marker, reason=made.reason) != made:
        raise Conflict(f"Not undone: {last.marker} has marked {made.student}'s part since.")
    earlier = [each.value for each in history if each.number < entry.number]
    nothing = replace(made, score=None, retyped=None, comment="", rubric=())
    return replace(earlier[-1] if earlier else nothing, marker=marker_name(None), reason="Undo")


def _name(sheet: Sheet) -> str:
    return sheet.student.name or sheet.student.id
