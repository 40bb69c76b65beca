"""Corrections that bear on the whole class: void a part, or accept a further answer."""

from quizgen.course.folder import Course, QuizName
from quizgen.grading.changes import Move, signed
from quizgen.grading.decisions.acceptance import acceptance, voiding
from quizgen.grading.state import quiz_state
from quizgen.workflows.grading.deciding import decide


def void(
    course: Course,
    quiz: QuizName,
    part: str,
    *,
    full_credit: bool = False,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
    dry_run: bool = False,
) -> list[Move]:
    """Take a part out of everyone's total, or give everyone its points."""
    state = quiz_state(course, quiz)
    decision = signed(voiding(state, part, full_credit=full_credit, undo=undo), marker, reason)
    return decide(state, [decision], dry_run=dry_run, backup="void")


def accept(
    course: Course,
    quiz: QuizName,
    part: str,
    answer: str,
    *,
    student: str | None = None,
    credit: float = 1.0,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
    dry_run: bool = False,
) -> list[Move]:
    """Accept an answer, and whatever equals it, on every paper that it applies to.

    A formula in the exercise's parameters applies to all papers. Any other answer applies to
    the papers that share `student`'s key, who need not be named if there is just one key.
    """
    state = quiz_state(course, quiz)
    decision = acceptance(state, part, answer, student=student, credit=credit, undo=undo)
    decision = signed(decision, marker, reason)
    return decide(state, [decision], dry_run=dry_run, backup="accept")
