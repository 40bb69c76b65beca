"""Correct whose a submission is, and whether it counts."""

from functools import partial

from quizgen.course.folder import Course, QuizName
from quizgen.grading.changes import Move, signed
from quizgen.grading.decisions.assigning import assign_submission, withdrawals
from quizgen.grading.state import quiz_state
from quizgen.workflows.grading.deciding import apply, decide


def assign(
    course: Course,
    quiz: QuizName,
    submission: str,
    student: str,
    *,
    paper: str | None = None,
    page: int | None = None,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Say whose a submission is, and so settle doubts about that. Name it by its id or file.

    `page` says which page a scan is, where its code could not be read; without that, it is kept
    as a loose sheet. The other pages of a scanned copy go with the one that is assigned.
    """
    record = partial(assign_submission, name=submission, student=student, paper=paper, page=page)
    return apply(quiz_state(course, quiz), partial(record, marker=marker, reason=reason))


def withdraw(
    course: Course,
    quiz: QuizName,
    submission: str,
    *,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Stop a submission, or all the pages or rows of a file, from counting. Nothing is erased."""
    state = quiz_state(course, quiz)
    decisions = withdrawals(state, submission, undo)
    return decide(state, [signed(each, marker, reason) for each in decisions])
