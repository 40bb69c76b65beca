"""Marks, comments and solutions once they are released, and asking for a regrade."""

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.course.folder import Course
from quizgen.exchange.results.feedback import Feedback, Held, sheet_to_return
from quizgen.files import file_stem
from quizgen.grading.online.offers import Offer, moment
from quizgen.grading.online.sittings import Refused
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.work import regrade_requests
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Sheet
from quizgen.model.shown import shown
from quizgen.render.feedback import marked_exercises, standing
from quizgen.web.site import pages
from quizgen.web.site.access import site
from quizgen.web.site.work import data_file

views = Blueprint("marks", __name__, url_prefix="/work/<name>/marks")


class _NoMarks(Refused):
    """They are released, but this student has none to see."""


@views.get("")
def page(name: str) -> str:
    offer = pages.offer_named(name)
    with site().turn() as course:
        try:
            state, sheet = released(course, offer)
        except _NoMarks as why:
            return pages.page("no_marks", offer=offer, why=why)
        paper, returned = Feedback(state, moment(site().clock())).released(sheet)
    own = state.history.by_student[sheet.student.id]
    return pages.page(
        "marks",
        offer=offer,
        name=name,
        stem=file_stem(name),
        exercises=marked_exercises(paper, returned),
        standing=standing(returned),
        sheet=returned,
        may_ask={m.label for m in sheet.marks if regrade_requests.may_ask(own, sheet, m)},
        longest_reason=regrade_requests.LONGEST_REASON,
    )


@views.post("")
def ask(name: str) -> ResponseReturnValue:
    offer, label = pages.offer_named(name), request.form["label"]
    if pages.on_trial():
        raise Refused("A view as a student records nothing.")
    with site().turn() as course:
        state, sheet = released(course, offer)
        own = state.history.by_student[sheet.student.id]
        try:
            asked = regrade_requests.regrade_request(own, sheet, label, request.form["reason"])
        except QuizgenError as error:
            raise Refused(str(error)) from None
        state.decide([asked])
    return redirect(url_for(".page", name=name, _anchor=f"part-{label}"), 303)


@views.get("/<label>.jpg")
def picture(name: str, label: str) -> Response:
    """Their photos, or the scan of their answer."""
    with site().turn() as course:
        _, sheet = released(course, pages.offer_named(name))
    mark = sheet.mark_on(sheet.code or "", label)
    image = (mark and mark.image) or abort(404)
    return Response(site().scans.get(image), mimetype="image/jpeg")


@views.get("/data/<file>")
def data(name: str, file: str) -> Response:
    """They may have sat it on paper, and so have no sitting."""
    with site().turn() as course:
        state, sheet = released(course, pages.offer_named(name))
        paper, _ = Feedback(state, moment(site().clock())).released(sheet)
    return data_file(shown(paper), file_stem(name), file)


def released(course: Course, offer: Offer) -> tuple[QuizState, Sheet]:
    student = pages.student()
    if student.id not in offer.students or not offer.released(site().clock()):
        raise Refused("Marks and solutions have not been released yet.")
    if any(each.unrecorded for each in site().store.of_student(offer.quiz.id, student.id)):
        raise Refused("Your work is being marked. Look again in a moment.")
    state = quiz_state(course, offer.quiz)
    try:
        return state, sheet_to_return(state, student, in_review=True)
    except Held:
        sheet = state.sheet(student)
        waiting = sheet.marks or sheet.doubts
        raise _NoMarks("Awaiting review." if waiting else f"{standing(sheet)[0]}.") from None
