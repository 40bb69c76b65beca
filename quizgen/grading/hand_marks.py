"""A mark by hand: the one rule behind the command, Python, spreadsheets and the web pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from quizgen.course.records import DECISIONS, Entry
from quizgen.grading.changes import signed
from quizgen.grading.conflicts import Conflict, SeenPart, content_of, require_no_conflict
from quizgen.grading.scores import score_within
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.decisions import ManualMark
from quizgen.model.errors import QuizgenError
from quizgen.model.part_names import find_part


@dataclass(frozen=True)
class HandMark:
    """What a marker says of a part. Whatever they leave as None stays as it is."""

    score: float | None = None
    rubric: Sequence[int] = ()
    """The steps that the score was given for."""
    comment: str | None = None
    retype: str | None = None
    """What the student meant. The checker's verdict on it replaces an earlier score."""
    remove: bool = False
    """Whether the checker's verdict on the student's own text is to stand again."""
    marker: str | None = None
    reason: str = ""


def decision_for(state: QuizState, seen: SeenPart, given: HandMark) -> ManualMark:
    """The entry that would record this mark."""
    student = state.everyone.get(seen.student)
    if student is None or seen.code not in state.papers:
        raise QuizgenError(f"{state.quiz.name} has no paper {seen.code} for {seen.student}.")
    ((variant, part),) = find_part([state.paper_to_mark(student, seen.code)], seen.label)
    mark = state.sheet(student).mark_on(seen.code, part.label)
    made = state.history.by_student[student.id].marks_on(seen.code, variant.slot, part.name)
    score, place = given.score, f"{student.id}, part {part.label}"
    decision = ManualMark(
        student=student.id,
        code=seen.code,
        slot=variant.slot,
        part=part.name,
        seen=mark.seen if mark else "",
        score=None if score is None else score_within(score, part.points, place),
        out_of=part.points,
        retyped=mark.retyped if mark and not given.remove else None,
        comment=mark.comment if mark else "",
        rubric=tuple(given.rubric),
    )
    if given.retype is not None:
        decision = replace(decision, retyped=given.retype)
    elif score is None and not given.remove and made and made[-1].value.settles:
        decision = made[-1].value
    if given.comment is not None:
        decision = replace(decision, comment=given.comment)
    return signed(decision, given.marker, given.reason)


def give_marks(state: QuizState, parts: Sequence[SeenPart], given: HandMark) -> int:
    """Mark all of these alike, or none of them. Returns the batch, for `undo_marks`."""

    def checked(state: QuizState) -> list[ManualMark]:
        decisions = [decision_for(state, seen, given) for seen in parts]
        for seen, decision in zip(parts, decisions, strict=True):
            try:
                require_no_conflict(state, seen, decision)
            except Conflict as conflict:
                raise Conflict(f"Not saved: {conflict}") from None
        return decisions

    return _record(state, checked)


def marks_in(state: QuizState, batch: int) -> list[Entry[ManualMark]]:
    """The marks that were recorded together."""
    everyone = state.history.by_student.values()
    return [entry for each in everyone for entry in each.marks if entry.batch == batch]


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
                state.decide(decisions)
                return records.entries(state.quiz.id, DECISIONS)[-1].batch


def _restored(state: QuizState, entry: Entry[ManualMark]) -> ManualMark:
    made = entry.value
    history = state.history.by_student[made.student].marks_on(made.code, made.slot, made.part)
    # By content, so that undoing a later mark first lets this one be undone too.
    last = history[-1].value
    if (content_of(last), last.seen) != (content_of(made), made.seen):
        raise Conflict(f"Not undone: {last.marker} has marked {made.student}'s part since.")
    earlier = [each.value for each in history if each.number < entry.number]
    nothing = replace(made, score=None, retyped=None, comment="", rubric=())
    return signed(earlier[-1] if earlier else nothing, reason="Undo")
