"""Marks that a person gives."""

from quizgen.course.folder import Course, QuizName
from quizgen.grading.changes import Move
from quizgen.grading.decisions.conflicts import seen_now
from quizgen.grading.decisions.hand_marks import HandMark, give_marks
from quizgen.grading.state import quiz_state
from quizgen.model.part_names import find_part
from quizgen.workflows.grading.deciding import apply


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
    theirs = state.paper_to_mark(who, paper)
    ((_, found),) = find_part([theirs], part)
    seen = seen_now(state, state.sheet(who), theirs.code, found.label)
    remove = score is None and retype is None and comment is None
    given = HandMark(score, (), comment, retype, remove, marker, reason)
    return apply(state, lambda state: give_marks(state, [seen], given))
