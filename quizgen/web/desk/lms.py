"""A quiz's scores in a connected LMS: what has gone, sending the rest, and matching accounts."""

from functools import partial

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.exchange.lti.extra import require_extra
from quizgen.grading.decisions.actions import Pending, already_done
from quizgen.web.desk import work
from quizgen.web.desk.acting import posted, show
from quizgen.web.desk.jobs import Job
from quizgen.web.desk.overview import week_page
from quizgen.web.desk.pages import named_quiz
from quizgen.web.desk.waiting import begin

views = Blueprint("lms", __name__, url_prefix="/quiz/<name>/lms")
views.before_request(require_extra)


@views.get("")
def scores(name: str) -> str:
    from quizgen.exchange.lti.accounts import handle
    from quizgen.workflows.online import lms

    state = named_quiz(name)
    status = lms.status(state.course, state.quiz.path)
    matched = (cell.account for cell in status.cells if cell.account)
    accounts = {handle(each): each for each in (*status.waiting, *matched)}
    return week_page("lms", named_quiz(name), status=status, accounts=accounts, asked=request.args)


@views.post("")
def send(name: str) -> ResponseReturnValue:
    place = url_for(".scores", name=name)
    sending = partial(work.scores, named_quiz(name).quiz.path, posted(place))
    return begin(Job("Sending the scores", place, name), sending)


@views.post("/match")
def match(name: str) -> ResponseReturnValue:
    from quizgen.exchange.lti.accounts import handle
    from quizgen.workflows.online import lms

    state, asked = named_quiz(name), posted(url_for(".scores", name=name))
    records, named = state.course.records, request.form["account"]
    if done := already_done(records, state.quiz.id, asked.token):
        return show(done)
    cells = lms.status(state.course, state.quiz.path).cells
    former = next(
        (c.account.student for c in cells if c.account and handle(c.account) == named), ""
    )
    account = lms.match(state.course, named, request.form["student"] or None)
    who = state.everyone.get(account.student)
    words = f"{account.name or named} in the LMS is now {who.name or who.id if who else 'nobody'}."
    way_back = url_for(".scores", name=name, account=named, student=former) + "#match"
    return show(Pending(records, state.quiz.id, asked).done(words, way_back=way_back))
