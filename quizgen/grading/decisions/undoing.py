"""Records only grow, so a decision is undone by a later one that says what stood before."""

from collections.abc import Sequence

from msgspec.structs import replace

from quizgen.course.storage.records import DECISIONS, Entry
from quizgen.grading.changes import signed
from quizgen.grading.decisions.conflicts import Conflict, matter_of, says
from quizgen.grading.state import QuizState
from quizgen.model.decisions import UNDO, AnyDecision, ManualMark, RegradeRequest, Withdrawal
from quizgen.model.submission import Submission

Decisions = Sequence[Entry[AnyDecision]]


def opposites(
    state: QuizState, made: Decisions, work: Sequence[Entry[Submission]]
) -> list[AnyDecision]:
    """What takes back these decisions and submissions, unless that would override a later one."""
    everything = state.course.records.entries(state.quiz.id, DECISIONS)
    now = _standing(everything)
    before = _standing([each for each in everything if made and each.number < made[0].number])
    restored = {}
    for matter, decision in _standing(made).items():
        # By content, so that undoing a later decision first lets this one be undone too.
        if says(now[matter]) != says(decision):
            whose = getattr(decision, "student", "")
            what = f"marked {whose}'s part" if isinstance(decision, ManualMark) else "changed that"
            raise Conflict(f"Not undone: {now[matter].marker} has {what} since.")
        restored[matter] = before.get(matter) or _nothing(decision)
    for entry in work:
        withdrawal = Withdrawal(submission=entry.value.id)
        restored[matter_of(withdrawal)] = withdrawal
    return [signed(each, reason=UNDO) for each in restored.values()]


def changes_nothing(earlier: Decisions, made: Sequence[AnyDecision]) -> bool:
    before = _standing(earlier)
    return all(says(before.get(matter_of(each)) or _nothing(each)) == says(each) for each in made)


def _standing(decisions: Decisions) -> dict[object, AnyDecision]:
    return {matter_of(each.value): each.value for each in decisions}


def _nothing(decision: AnyDecision) -> AnyDecision:
    """Says the same as no decision on this matter."""
    if isinstance(decision, ManualMark):
        return replace(decision, score=None, retyped=None, comment="", rubric=())
    if isinstance(decision, RegradeRequest):
        raise Conflict("A student's request is settled by marking the part.")
    return replace(decision, undone=True)
