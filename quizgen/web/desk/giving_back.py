"""Feedback as PDFs or as an LMS's zip, and whatever goes by mail."""

from functools import partial
from typing import cast

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.exchange.results.feedback import Feedback
from quizgen.model.delivery import Mailing
from quizgen.submissions.lms_names import Lms
from quizgen.web.desk import work
from quizgen.web.desk.acting import posted
from quizgen.web.desk.jobs import Job
from quizgen.web.desk.overview import week_page
from quizgen.web.desk.pages import named_quiz
from quizgen.web.desk.uploads import save
from quizgen.web.desk.waiting import begin

views = Blueprint("giving_back", __name__, url_prefix="/quiz/<name>")

_MAIL = "/mail/<any(paper, makeup, 'class-notebook', link, feedback):what>"


@views.get("/give-back")
def ways(name: str) -> str:
    state = named_quiz(name)
    return week_page("give_back", state, cautions=Feedback(state).cautions)


@views.post("/give-back")
def pack(name: str) -> ResponseReturnValue:
    state, lms = named_quiz(name), request.form.get("lms")
    job = Job("Making the feedback", url_for(".ways", name=name), name)
    if not lms:
        out = state.folder / f"{name}-feedback.zip"
        return begin(job, partial(work.feedback, state.quiz.path, out))
    upload = request.files.get("worksheet")
    worksheet = save(upload, state.folder / "uploads") if upload else None
    return begin(job, partial(work.feedback_zip, state.quiz.path, cast(Lms, lms), worksheet))


@views.get(_MAIL)
def letters(name: str, what: Mailing) -> str:
    from quizgen.workflows.delivery.send import send

    state = named_quiz(name)
    planned = send(state.course, state.quiz.path, what)
    mail = state.course.settings.mail
    return week_page("mail", named_quiz(name), what=what, planned=planned, mail=mail)


@views.post(_MAIL)
def send_letters(name: str, what: Mailing) -> ResponseReturnValue:
    students = request.form.getlist("student") or abort(400, "Nothing was sent: tick a student.")
    password, asked = request.form.get("password", ""), posted(request.path)
    sending = partial(work.mail, named_quiz(name).quiz.path, what, students, password, asked)
    return begin(Job("Sending the mail", request.path, name), sending)
