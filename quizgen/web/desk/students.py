"""A page for each student: the term, their marks, every file of theirs, and the history."""

from contextlib import suppress

from flask import Blueprint, request

from quizgen.grading.state import quiz_state
from quizgen.grading.student_history import events_of, share_of
from quizgen.model.errors import QuizgenError
from quizgen.web.desk.pages import named_quiz, page, sheet_named

views = Blueprint("students", __name__)


@views.get("/quiz/<name>/student")
def student(name: str) -> str:
    state = named_quiz(name)
    sheet, term = sheet_named(state, request.args["id"]), []
    who = sheet.student.id
    for path in state.course.quiz_files:
        # The overview says what is wrong with a quiz.
        with suppress(QuizgenError):
            other = quiz_state(state.course, path)
            if who in other.everyone:
                term.append((other.quiz, other.sheet(other.everyone[who])))
    return page(
        "student",
        state,
        sheet=sheet,
        term=term,
        attempts=state.history.by_student[who].attempts[::-1],
        share_of=share_of,
        events=events_of(state, who),
    )
