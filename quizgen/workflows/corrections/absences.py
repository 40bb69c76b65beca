"""Excuses, extensions and make-ups."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.exchange.results.files import update_results
from quizgen.grading.changes import Move, signed
from quizgen.grading.decisions.extensions import extension
from quizgen.grading.state import MAKEUP_FOLDER, QuizState, quiz_state
from quizgen.model.decisions import Excusal
from quizgen.model.progress import Progress, silent
from quizgen.workflows.grading.deciding import decide


def excuse(
    course: Course,
    quiz: QuizName,
    student: str,
    *,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Leave this quiz out of a student's grades, unless they later sit a make-up."""
    state = quiz_state(course, quiz)
    who = state.directory.require(student).id
    return decide(state, [signed(Excusal(student=who, undone=undo), marker, reason)])


def extend(
    course: Course,
    quiz: QuizName,
    student: str,
    due: str | date | None = None,
    *,
    handed_in: str | date | None = None,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Give a student their own due date, or say when their work came. Neither waives lateness."""
    state = quiz_state(course, quiz)
    return decide(state, [signed(extension(state, student, due, handed_in), marker, reason)])


def makeup(
    course: Course, quiz: QuizName, students: Sequence[str], *, progress: Progress = silent
) -> Path:
    """Draw a paper with fresh numbers for each of these students. Returns the folder it is in."""
    from quizgen.workflows.building.paper_files import print_makeups

    with course.records.transaction():
        state = quiz_state(course, quiz)
        draw_makeups(state, [students] if isinstance(students, str) else students, progress)
    print_makeups(state, progress)
    update_results(state, progress)
    return state.folder / MAKEUP_FOLDER


def draw_makeups(state: QuizState, students: Sequence[str], progress: Progress = silent) -> None:
    """Call it inside a transaction."""
    from quizgen.workflows.building.build import unchanged_plan
    from quizgen.workflows.building.new_papers import deal

    holders = list(dict.fromkeys(state.directory.require(each).id for each in students))
    plan = unchanged_plan(state.course, state.quiz, state.edition)
    state.remember_class()
    deal(state.course, state.quiz, plan, "makeup", holders, state.edition.drawing, progress)
