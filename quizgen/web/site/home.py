"""A student's home page."""

import math
from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint
from werkzeug.exceptions import ServiceUnavailable

from quizgen.grading.online.offers import Offer, Stage
from quizgen.grading.online.sittings import Refused, seat_of
from quizgen.grading.online.tries import progress
from quizgen.model.sitting import Sitting
from quizgen.render.feedback import standing
from quizgen.web.site import marks, pages
from quizgen.web.site.access import site

views = Blueprint("home", __name__)


class Row(NamedTuple):
    offer: Offer
    stage: Stage
    sitting: Sitting | None
    due: float | None
    released: bool
    score: str
    so_far: str
    """How homework that is under way stands."""


@views.get("/")
def page() -> str:
    who, now, rows = pages.student().id, site().clock(), []
    for offer in site().offers.values():
        if offer.listed and (seat := seat_of(pages.store(), offer, who)):
            sitting, released = seat.sitting, offer.released(now)
            stage = offer.stage(who, sitting, now)
            due = offer.end_of(sitting) if sitting and stage == "running" else offer.due_for(who)
            score, so_far = _score(offer) if released else "", ""
            if sitting and offer.tries and stage == "running":
                so_far = progress(site().shelf.shown(offer, seat.code), sitting).words
            rows.append(Row(offer, stage, sitting, due, released, score, so_far))
    rows.sort(key=lambda row: (row.due or math.inf, row.offer.quiz.name))
    return pages.page("home", rows=rows, practice=bool(site().settings.practice))


def _score(offer: Offer) -> str:
    """Nothing while the records are busy: the page must not wait for them."""
    student, scores = pages.student(), site().scores
    known_for, score = scores.get((offer.quiz.name, student.id), (None, ""))
    if known_for is offer:
        return score
    with suppress(ServiceUnavailable, Refused), site().turn(patient=False) as course:
        score = standing(marks.released(course, offer)[1])[0]
        scores[offer.quiz.name, student.id] = offer, score
        return score
    return ""
