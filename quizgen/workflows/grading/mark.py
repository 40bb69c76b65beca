"""Marks that a person gives."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from quizgen.course.folder import Course, QuizName
from quizgen.course.records import Entry
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.decisions import ManualMark
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points
from quizgen.model.part_names import find_part
from quizgen.model.student import Student
from quizgen.workflows.grading.changes import Move, decide, marker_name


def mark(
    course: Course,
    quiz: QuizName,
    student: str,
    part: str,
    score: float | None = None,
    *,
    retype: str | None = None,
    comment: str | None = None,
    reason: str = "",
    marker: str | None = None,
    paper: str | None = None,
) -> list[Move]:
    """Give a part a score, or an answer for the checker to judge in place of the student's.

    With no score, answer or comment, the checker's own mark stands again.
    The student sees the comment, but not the reason.
    """
    state = quiz_state(course, quiz)
    who = state.directory.require(student)
    decision = manual_mark(
        state,
        who,
        part,
        score,
        retype=retype,
        comment=comment,
        reason=reason,
        marker=marker,
        paper=paper,
    )
    if score is None and retype is None and comment is not None:
        decision = _keeping_score(decision, state.history.by_student[who.id].marks)
    return decide(state, [decision])


def _keeping_score(comment: ManualMark, earlier: Sequence[Entry[ManualMark]]) -> ManualMark:
    """A comment alone leaves the standing mark as it is."""
    for old in (entry.value for entry in reversed(earlier)):
        if (old.code, old.slot, old.part) == (comment.code, comment.slot, comment.part):
            if old.score is not None or old.retyped is not None:
                return replace(
                    old, comment=comment.comment, marker=comment.marker, reason=comment.reason
                )
            break
    return comment


def manual_mark(
    state: QuizState,
    student: Student,
    part: str,
    score: float | None,
    *,
    retype: str | None = None,
    comment: str | None = None,
    rubric: Sequence[int] = (),
    reason: str = "",
    marker: str | None = None,
    paper: str | None = None,
) -> ManualMark:
    """A checked decision, ready to record. With no comment, the one that stands is kept."""
    theirs = state.paper_of(student, paper)
    sheet = state.sheet(student)
    if theirs.student not in (None, student.id) and theirs.code != sheet.code:
        raise QuizgenError(f"Paper {theirs.code} is {theirs.student}'s, not {student.id}'s.")
    ((variant, item),) = find_part([theirs], part)
    # Points such as 2/3 are printed, and so typed, to four places.
    if score is not None and math.isclose(score, item.points, abs_tol=1e-4):
        score = item.points
    if score is not None and not 0 <= score <= item.points:
        raise QuizgenError(
            f"Part {item.label} is worth {format_points(item.points)}, so {student.id}'s score "
            f"must be from 0 to that, not {score:g}."
        )
    standing = sheet.mark_on(theirs.code, item.label)
    return ManualMark(
        student=student.id,
        code=theirs.code,
        slot=variant.slot,
        part=item.name,
        seen=standing.seen if standing else "",
        score=score,
        out_of=item.points,
        retyped=retype,
        comment=(standing.comment if standing else "") if comment is None else comment,
        rubric=tuple(rubric),
        reason=reason,
        marker=marker_name(marker),
    )
