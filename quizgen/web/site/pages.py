"""What the site's views share: whose page it is, the quiz in the address, and a way to render."""

from zoneinfo import ZoneInfo

from flask import abort, g, request, url_for

from quizgen.checker import preview
from quizgen.course.storage.site_store import SiteStore
from quizgen.grading.online.offers import Offer, moment
from quizgen.grading.online.sittings import longest
from quizgen.model.student import Student
from quizgen.render.html.pages import html_page
from quizgen.shipped import code_stamp
from quizgen.web.site.access import site
from quizgen.web.site.boxes import cells_of
from quizgen.web.site.symbols import symbols_for

VIEW_AS = "as"
"""In an address, it names the student whom the instructor is viewing as."""


def on_trial() -> bool:
    return bool(g.person.role != "student")


def student() -> Student:
    """Only the instructor can name another."""
    who = request.args.get(VIEW_AS, "") if on_trial() else g.person.id
    return site().students.get(who) or abort(404, "This course has no such student.")


def store() -> SiteStore:
    """For a view as a student, a copy in memory of their sittings."""
    if not on_trial():
        return site().store
    who, trial = student().id, site().trial
    if trial is None or trial[0] != who:
        trial = site().trial = who, SiteStore()
        for offer in site().offers.values():
            for sitting in site().store.of_student(offer.quiz.id, who):
                trial[1].put(sitting)
    return trial[1]


def offer_named(name: str) -> Offer:
    offer = site().offers.get(name)
    if offer is None or not offer.listed:
        abort(404, "There is no such quiz on this site.")
    return offer


def fragment(template: str, **context: object) -> str:
    return html_page(
        site().look,
        f"site/{template}.html",
        url=url_for,
        preview=preview,
        **context,
    )


def page(template: str, **context: object) -> str:
    person = g.get("person")
    frame = {
        "course": site().title,
        "assets": f"{request.script_root}/static/{code_stamp()}",
        "person": person,
        "student": g.get("student"),
        "csrf": g.get("csrf", ""),
        "longest": longest,
        "cells_of": cells_of,
        "symbols": symbols_for,
        "when": when,
    }
    return fragment(template, **frame | context)


def when(offer: Offer, seconds: float) -> str:
    """Such as `Tue 14 Sep, 17:00 EDT`, on the course's clocks."""
    shown = moment(seconds).astimezone(ZoneInfo(offer.rule.zone))
    return f"{shown:%a} {shown.day} {shown:%b, %H:%M %Z}"
