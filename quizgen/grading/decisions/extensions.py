"""A student's own due date."""

from datetime import date

from msgspec.structs import replace

from quizgen.course.quizzes.quiz import deadline
from quizgen.grading.state import QuizState
from quizgen.model.decisions import Extension
from quizgen.model.errors import QuizgenError


def extension(
    state: QuizState,
    student: str,
    due: str | date | None = None,
    handed_in: str | date | None = None,
) -> Extension:
    """With neither time, the student's work is never late."""
    who = state.directory.require(student).id
    own, rule = state.history.by_student[who], state.timing.rule
    # Giving one of the two times keeps the other.
    granted = own.extension(since=own.makeup.after if own.makeup else 0) or Extension(student=who)
    until = rule.local(deadline(due, "The due date")) if due else None
    if handed_in and own.makeup and not (until or granted.due):
        raise QuizgenError(
            f"{who} has a make-up with no due time, and the class's would end it. Give a due date "
            "here too, which then holds for the make-up and for earlier work."
        )
    if handed_in and not (until := until or granted.due_beside(rule.due) or rule.due):
        raise QuizgenError(f"{state.quiz.path} sets no `due`. Set it, or give a due date here.")
    made = state.timing.extension(who, until)
    if not handed_in:
        return replace(made, handed_in=granted.handed_in, files=granted.files)
    came = rule.local(deadline(handed_in, "--handed-in"))
    return replace(made, handed_in=came, files=tuple(each.id for each in own.attempts))
