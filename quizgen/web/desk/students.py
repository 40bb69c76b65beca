"""A page for each student: the term, their marks, every file of theirs, and the history."""

import time
from contextlib import closing, suppress
from dataclasses import replace

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.course.links import open_store
from quizgen.grading.decisions.actions import act
from quizgen.grading.online.attendance import Attendance, attendance
from quizgen.grading.online.offers import Offer, moment
from quizgen.grading.online.sittings import reopen
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.student_history import events_of, share_of
from quizgen.model.errors import QuizgenError
from quizgen.web.desk.acting import posted, show
from quizgen.web.desk.pages import named_quiz, open_course, page, sheet_named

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
        online=_attendance(state, who),
        now=time.time(),
        moment=moment,
    )


@views.post("/quiz/<name>/reopen")
def add_time(name: str) -> ResponseReturnValue:
    state, minutes = named_quiz(name), request.form.get("minutes", 0.0, float)
    who = sheet_named(state, request.form["id"]).student

    def record(state: QuizState) -> str:
        with closing(open_store(state.course)) as store:
            end = moment(reopen(state, store, who.id, minutes, time.time()))
        return f"{who.name or who.id} can work online until {state.timing.rule.written(end)}."

    # A sitting cannot be rolled back with the records, so nothing may refuse this afterwards.
    asked = replace(posted(url_for(".student", name=name, id=who.id)), since=None)
    done = act(state, asked, record)
    open_course().owe_grades(state)
    return show(done)


def _attendance(state: QuizState, student: str) -> Attendance | None:
    if not state.quiz.file.online:
        return None
    with closing(open_store(state.course)) as store:
        rows = attendance(Offer(state), store, time.time())
    return next((row for row in rows if row.student.id == student), None)
