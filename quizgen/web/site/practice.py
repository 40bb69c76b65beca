"""Practice. It keeps nothing: a draw is known by the number in its address."""

import secrets

from flask import Blueprint, Response, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.grading.online.practice import opened_exercises
from quizgen.grading.online.sittings import typed_text
from quizgen.grading.online.tries import NoTry, judge_try
from quizgen.grading.work.history import ClassDecisions
from quizgen.model.paper import Paper
from quizgen.model.shown import shown
from quizgen.model.sitting import Draft
from quizgen.web.site import pages
from quizgen.web.site.access import site
from quizgen.web.site.boxes import posted_answer
from quizgen.web.site.limits import SLOW_COST
from quizgen.web.site.work import data_file, part_posted

views = Blueprint("practice", __name__, url_prefix="/practice")

_STEM = "practice"


@views.get("")
def listing() -> str:
    with site().turn() as course:
        bank = site().practice.bank(course)
        exercises = [bank[each] for each in opened_exercises(bank, site().settings.practice)]
    return pages.page("practice_list", exercises=exercises)


@views.get("/new/<path:exercise>")
def fresh(exercise: str) -> ResponseReturnValue:
    return redirect(url_for(".draw", exercise=exercise, number=secrets.randbelow(10**9)), 303)


@views.route("/<int:number>/<path:exercise>", methods=["GET", "POST"])
def draw(exercise: str, number: int) -> str:
    with_keys = _paper(exercise, number)
    paper, drafts, notes = shown(with_keys), {}, {}
    answers = {p.label: posted_answer(p) for _, p in paper.parts()}
    with site().turn():
        for _, part in paper.parts():
            drafts[part.label] = Draft(text=answers[part.label])
            if not part.by_hand and (
                answers[part.label] or part.label == request.form.get("check")
            ):
                try:
                    made = judge_try(with_keys, part, answers, ClassDecisions())
                    drafts[part.label] = Draft(text=made.text, tries=(made,))
                except NoTry as refusal:
                    notes[part.label] = str(refusal)
    solved = {p.label: p for _, p in with_keys.parts() if p.label == request.form.get("solution")}
    return pages.page(
        "practice",
        exercise=exercise,
        number=number,
        paper=paper,
        stem=_STEM,
        drafts=drafts,
        notes=notes,
        solved=solved,
    )


@views.post("/read/<int:number>/<path:exercise>")
def read(exercise: str, number: int) -> ResponseReturnValue:
    part = part_posted(shown(_paper(exercise, number, cost=1)))
    text = typed_text(part, request.form["text"])
    return {"reading": pages.fragment("reading", item=part, text=text)}


@views.get("/data/<file>/<int:number>/<path:exercise>")
def data(exercise: str, number: int, file: str) -> Response:
    return data_file(shown(_paper(exercise, number)), _STEM, file)


def _paper(exercise: str, number: int, cost: int = SLOW_COST) -> Paper:
    site().rates.spend(g.person, cost)
    with site().turn() as course:
        return site().practice.paper(course, exercise, number, site().clock())
