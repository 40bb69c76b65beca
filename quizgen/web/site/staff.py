"""Staff pages: the quizzes, who is sitting them, and reopening a sitting."""

from collections import Counter
from contextlib import suppress

from flask import Blueprint, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.grading.online.attendance import attendance
from quizgen.grading.online.sittings import reopen
from quizgen.grading.state import quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.web.site import pages
from quizgen.web.site.access import site

views = Blueprint("staff", __name__, url_prefix="/staff")
instructor_views = Blueprint("sittings", __name__, url_prefix="/staff")

_ROWS = 200


@views.get("")
def home() -> str:
    with site().turn() as course:
        built, quizzes = set(course.records.quizzes()), []
        for path in course.quiz_files:
            with suppress(QuizgenError):
                quizzes += [quiz for quiz in [course.quiz(path)] if quiz.id in built]
    troubles = list(site().troubles.values()) if g.person.role == "instructor" else []
    return pages.page("staff", quizzes=quizzes, offers=site().offers, troubles=troubles)


@instructor_views.get("/sittings/<name>")
def live(name: str) -> str:
    offer, now, find = pages.offer_named(name), site().clock(), request.args.get("find", "")
    rows = attendance(offer, site().store, now)
    wanted = find.strip().casefold()
    found = [r for r in rows if wanted in f"{r.student.id} {r.student.name} {r.status}".casefold()]
    return pages.page(
        "live",
        offer=offer,
        name=name,
        counts=Counter(row.status for row in rows),
        rows=found[:_ROWS],
        more=len(found) - _ROWS,
        find=find,
        now=now,
        done=offer.students.get(request.args.get("done", "")),
    )


@instructor_views.post("/sittings/<name>")
def add_time(name: str) -> ResponseReturnValue:
    offer, minutes = pages.offer_named(name), request.form.get("minutes", 0.0, float)
    with site().turn() as course:
        state = quiz_state(course, offer.quiz)
        who = state.directory.require(request.form["student"]).id
        reopen(state, site().store, who, minutes, site().clock())
    return redirect(url_for(".live", name=name, done=who), 303)


@instructor_views.get("/view")
def view_as() -> ResponseReturnValue:
    """Begin afresh from what the student really has."""
    site().trial, g.student = None, pages.student()
    return redirect(url_for("home.page"), 303)
