"""Assemble a quiz file from the bank."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from quizgen.course.quiz import QuizFile, QuizProblem
from quizgen.grading.scores import read_score
from quizgen.model.errors import QuizgenError
from quizgen.model.quiz_question import MOST_POINTS
from quizgen.web.desk.pages import open_course, page
from quizgen.workflows.authoring.new_quiz import write_quiz

views = Blueprint("draft", __name__, url_prefix="/new")


@views.get("")
def show() -> str:
    return _page()


@views.post("/add")
def add() -> ResponseReturnValue:
    form = request.form
    exercise, parts = open_course().course.bank()[form["id"]], form.getlist("part")
    if not parts:
        raise QuizgenError("No part was ticked. Go back, and tick those that the quiz should set.")
    case = form.get("case") or None
    whole = str(len(parts)) == form.get("parts")
    open_course().draft.append(
        QuizProblem(id=exercise.id, case=case, parts=None if whole else parts)
    )
    seed, words = form.get("seed"), form.get("q") or None
    back = url_for("bank.browse", chosen=exercise.id, case=case, seed=seed, q=words, added=1)
    return redirect(back, 303)


@views.post("")
def change() -> ResponseReturnValue:
    draft, form = open_course().draft, request.form
    try:
        if form.getlist("id") != [entry.id for entry in draft]:
            raise QuizgenError("The exercises were changed in another tab. Here they are now.")
        draft[:] = map(_worth, draft, form.getlist("points") or [""] * len(draft))
        if form.get("action", "write") == "write":
            path = write_quiz(open_course().course, form["name"], _quiz(draft))
            draft.clear()
            return page("written", path=path, text=path.read_text(encoding="utf-8"))
    except QuizgenError as error:
        return _page(str(error)), 400
    for place in range(len(draft)):
        if form["action"] == f"remove {place}":
            del draft[place]
        elif form["action"] == f"raise {place}" and place:
            draft.insert(place - 1, draft.pop(place))
    return _page()


def _page(error: str = "") -> str:
    bank = open_course().course.bank()
    known = [entry for entry in open_course().draft if entry.id in bank.paths]
    titles = {entry.id: bank[entry.id or ""].title for entry in known}
    return page(
        "draft", entries=open_course().draft, titles=titles, typed=request.form, error=error
    )


def _worth(entry: QuizProblem, points: str) -> QuizProblem:
    if not points.strip():
        return replace(entry, points=None)
    worth = read_score(points.strip(), MOST_POINTS, entry.id or "")
    if not worth:
        raise QuizgenError(f"{entry.id}: its points must be above 0, or empty.")
    return replace(entry, points=int(worth) if worth.is_integer() else worth)


def _quiz(entries: list[QuizProblem]) -> QuizFile:
    if not entries:
        raise QuizgenError("Add an exercise from the bank first.")
    typed = {name: request.form.get(name, "").strip() for name in ("title", "date", "instructions")}
    return QuizFile(
        title=typed["title"] or None,
        date=typed["date"] or None,
        instructions="\n".join(typed["instructions"].splitlines()),
        versions=request.form.get("versions", type=int),
        problem=entries,
    )
