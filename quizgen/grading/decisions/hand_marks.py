"""A mark by hand: the one rule behind the command, Python, spreadsheets and the web pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from quizgen.grading.changes import signed
from quizgen.grading.decisions.acceptance import acceptance
from quizgen.grading.decisions.conflicts import Conflict, SeenPart, require_no_conflict
from quizgen.grading.marks.scores import score_within
from quizgen.grading.state import QuizState
from quizgen.grading.student_history import mark_in_words
from quizgen.model.decisions import ManualMark
from quizgen.model.errors import QuizgenError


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
    further_comment: str = ""
    """Goes after the comment that each student has already."""


def decision_for(state: QuizState, seen: SeenPart, given: HandMark) -> ManualMark:
    """The entry that would record this mark."""
    student = state.everyone.get(seen.student)
    if student is None or seen.code not in state.papers:
        raise QuizgenError(f"{state.quiz.name} has no paper {seen.code} for {seen.student}.")
    outline = state.markbook.outline(state.issue_to_mark(student, seen.code).code)
    part = next((each for each in outline if each.label == seen.label), None)
    if part is None:
        raise QuizgenError(f"Paper {seen.code} has no part '{seen.label}'.")
    mark = state.sheet(student).mark_on(seen.code, part.label)
    made = state.history.by_student[student.id].marks_on(seen.code, part.slot, part.name)
    score, place = given.score, f"{student.id}, part {part.label}"
    decision = ManualMark(
        student=student.id,
        code=seen.code,
        slot=part.slot,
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
    if given.further_comment:
        comment = with_their_note(given.further_comment, "", decision.comment)
        decision = replace(decision, comment=comment)
    return signed(decision, given.marker, given.reason)


def give_marks(state: QuizState, parts: Sequence[SeenPart], given: HandMark) -> str:
    """Mark all of these alike, or none of them, and say so. Call it within `changes.change`."""
    decisions = [decision_for(state, seen, given) for seen in parts]
    for seen, decision in zip(parts, decisions, strict=True):
        try:
            require_no_conflict(state, seen, decision)
        except Conflict as conflict:
            raise Conflict(f"Not saved: {conflict}") from None
    state.decide(decisions)
    noted = given.score is None and given.retype is None and not given.remove
    what = "a note" if noted else mark_in_words(decisions[0])
    return f"Saved {parts[0].label} for {_whom(state, parts)}: {what}."


def accept_answers(state: QuizState, parts: Sequence[SeenPart]) -> str:
    """Accept what each of these students gave, on every paper that has the same key as theirs."""
    decisions = []
    for seen in parts:
        student = state.directory.require(seen.student)
        mark = state.sheet(student).mark_on(seen.code, seen.label)
        if mark is None or mark.seen != seen.answer:
            raise Conflict(f"Not saved: {student.name}'s answer has changed since it was shown.")
        if not (text := mark.read_as or mark.retyped or mark.answer.strip()):
            raise QuizgenError(f"Not saved: {student.name} typed no answer. Give a score instead.")
        made = acceptance(state, seen.label, text, student=student.id, credit=1, undo=False)
        decisions.append(signed(made))
    state.decide(dict.fromkeys(decisions))
    return f"Accepted the answers to {parts[0].label} of {_whom(state, parts)}."


def with_their_note(typed: str, shown: str, standing: str) -> str:
    """What a marker typed, after the lines that another has added since `shown` was shown."""
    known = {*shown.splitlines(), *typed.splitlines()}
    theirs = [line for line in standing.splitlines() if line not in known]
    return "\n".join([*theirs, *typed.splitlines()])


def _whom(state: QuizState, parts: Sequence[SeenPart]) -> str:
    first = state.everyone[parts[0].student]
    return (first.name or first.id) + (f" and {len(parts) - 1} more" if parts[1:] else "")
