"""Records only grow, so whatever an action recorded is undone by recording what stood before."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from quizgen.course.storage.records import (
    DECISIONS,
    REGRADINGS,
    REOPENINGS,
    SUBMISSIONS,
    Entry,
    Kind,
)
from quizgen.grading.changes import signed
from quizgen.grading.decisions.conflicts import (
    Conflict,
    matter_of,
    name_of,
    require_sittings_go_on,
    says,
)
from quizgen.grading.decisions.undoing_papers import drawn_by, put_papers_back
from quizgen.grading.decisions.undoing_sittings import put_sitting_back
from quizgen.grading.marks.recorded_verdicts import in_force
from quizgen.grading.site_work import at_work
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.actions import Action
from quizgen.model.decisions import (
    UNDO,
    AnyDecision,
    ManualMark,
    Recall,
    RegradeRequest,
    Regrading,
    Withdrawal,
)

T = TypeVar("T")
Decisions = Sequence[Entry[AnyDecision]]


def put_back(state: QuizState, entry: Entry[Action]) -> None:
    """Raises `Conflict` if that would override what came later. Call it inside a transaction."""
    decisions, working = _opposites(state, entry), at_work(state)
    put_papers_back(state, entry, [each for each in decisions if isinstance(each, Recall)])
    _put_verdicts_back(state, entry)
    state.decide(signed(each, reason=UNDO) for each in decisions)
    after, reopenings = quiz_state(state.course, state.quiz), made_by(state, entry, REOPENINGS)
    if not reopenings:
        require_sittings_go_on(working, after)
    # Sittings lie outside the records' transaction, so nothing that can fail may follow.
    for reopening in reopenings:
        put_sitting_back(after, reopening.value)


def made_by(state: QuizState, entry: Entry[Action], kind: Kind[T]) -> list[Entry[T]]:
    entries = state.course.records.entries(state.quiz.id, kind)
    return [each for each in entries if entry.value.after < each.number < entry.number]


def changes_nothing(earlier: Decisions, made: Sequence[AnyDecision]) -> bool:
    before = _standing(earlier)
    return all(says(before.get(matter_of(each)) or _nothing(each)) == says(each) for each in made)


def _opposites(state: QuizState, entry: Entry[Action]) -> list[AnyDecision]:
    """What takes back its decisions, the work that it took in, and the papers that it drew."""
    everything = state.course.records.entries(state.quiz.id, DECISIONS)
    now = _standing(everything)
    before = _standing([each for each in everything if each.number <= entry.value.after])
    restored = {}
    for matter, decision in _standing(made_by(state, entry, DECISIONS)).items():
        # By content, so that undoing a later decision first lets this one be undone too.
        if says(now[matter]) != says(decision):
            whose = name_of(state, getattr(decision, "student", ""))
            what = f"marked {whose}'s part" if isinstance(decision, ManualMark) else "changed that"
            raise Conflict(f"Not undone: {now[matter].marker} has {what} since.")
        restored[matter] = before.get(matter) or _nothing(decision)
    work = (Withdrawal(submission=each.value.id) for each in made_by(state, entry, SUBMISSIONS))
    papers = (Recall(code=code) for code in drawn_by(state, entry.value))
    gone: list[AnyDecision] = [*work, *papers]
    return list((restored | {matter_of(each): each for each in gone}).values())


def _put_verdicts_back(state: QuizState, entry: Entry[Action]) -> None:
    if not made_by(state, entry, REGRADINGS):
        return
    entries = state.course.records.entries(state.quiz.id, REGRADINGS)
    then = [each.value for each in entries if each.number < entry.number]
    if in_force(then) != in_force([each.value for each in entries]):
        raise Conflict("Not undone: the quiz was regraded again since. Undo that first.")
    back = Regrading(checker=then[-1].checker, back_to=len(then) - 1)
    state.course.records.add(state.quiz.id, REGRADINGS, [signed(back, reason=UNDO)])


def _standing(decisions: Decisions) -> dict[object, AnyDecision]:
    return {matter_of(each.value): each.value for each in decisions}


def _nothing(decision: AnyDecision) -> AnyDecision:
    """Says the same as no decision on this matter."""
    if isinstance(decision, ManualMark):
        return replace(decision, score=None, retyped=None, comment="", rubric=())
    if isinstance(decision, RegradeRequest):
        raise Conflict("A student's request is settled by marking the part.")
    return replace(decision, undone=True)
