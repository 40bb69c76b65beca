"""Write a quiz or edit one, beside a sample paper. `?quiz=` names it, unless it is new."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BytesIO

from flask import Blueprint, Response, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from quizgen.course.quiz_drafts import Draft, as_quiz, draft_of, free_name, keep, kept_in, path_of
from quizgen.course.quizzes import quiz_form
from quizgen.course.quizzes.quiz import QuizProblem
from quizgen.grading.decisions.file_edits import require_nobody_cut_off
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import IssuedPart
from quizgen.render.course_look import look_of
from quizgen.web.desk.acting import edit
from quizgen.web.desk.pages import open_course, page, quiz_file
from quizgen.workflows.authoring.new_quiz import Trial, save_draft, try_quiz
from quizgen.workflows.authoring.samples import sample

views = Blueprint("draft", __name__, url_prefix="/write")


def named_draft() -> Draft:
    name = request.args.get("quiz", "")
    return draft_of(open_course().course, name and quiz_file(name).stem)


@views.get("")
def show() -> str:
    return _page({})


@views.get("/sample.pdf")
def pdf() -> Response:
    made = _trial(named_draft()).pdf()
    return send_file(BytesIO(made), as_attachment=True, download_name="sample.pdf")


@views.post("/add")
def add() -> ResponseReturnValue:
    course, draft, form = open_course().course, named_draft(), request.form
    exercise, parts = course.bank()[form["id"]], form.getlist("part")
    if not parts:
        raise QuizgenError("No part was ticked. Go back, and tick those that the quiz should set.")
    whole = str(len(parts)) == form.get("parts")
    case = form.get("case") or None
    text = quiz_form.with_problem(draft.text, exercise.id, case, None if whole else parts)
    # A form that is sent again finds its exercise at the end of a draft that it did not see.
    added = text.removeprefix(draft.text.strip("\n")).lstrip()
    if form.get("version") == version_of(draft) or not draft.text.endswith(added):
        keep(course, draft, text)
    return redirect(url_for(".show", quiz=draft.name or None), 303)


@views.post("")
def change() -> ResponseReturnValue:
    course, draft, form = open_course().course, named_draft(), request.form
    action, _, place = form.get("action", "").partition(" ")
    if form.get("version") != version_of(draft):
        error = "The quiz has changed since that page was shown. Check it, and go on from here."
        # What was typed for an exercise could now fall on another.
        typed = {
            n: value for n, value in form.items() if not n.startswith(("points", "with_parts"))
        }
        return _page(typed | {"online": form.get("online", "")}, error), 409
    try:
        if action == "discard":
            with suppress(QuizgenError):
                draft = _with_typing(draft)
            return _cut(replace(draft, new_name=""), draft.original, "Discarded the changes to")
        draft = _with_typing(draft)
        if action == "raise" and place.isdecimal():
            keep(course, draft, quiz_form.rearranged(draft.text, int(place), int(place) - 1))
        if action == "remove" and place.isdecimal():
            text = quiz_form.rearranged(draft.text, int(place), None)
            return _cut(draft, text, f"Removed exercise {int(place) + 1} from")
        if action == "save":
            return _save(draft)
    except QuizgenError as error:
        return _page(form.to_dict() | {"online": form.get("online", "")}, str(error)), 400
    if action == "browse":
        return redirect(url_for("bank.browse", quiz=draft.name or None, saved=form["once"]), 303)
    seed = request.args.get("seed", 1, int) + (action == "draw")
    as_text = action == "text" or ("text" in form and action != "form")
    address = url_for(
        ".show", quiz=draft.name or None, seed=seed, text=as_text or None, saved=form["once"]
    )
    return redirect(address, 303)


def _with_typing(draft: Draft) -> Draft:
    named = replace(draft, new_name=request.form.get("name", draft.new_name))
    return keep(open_course().course, named, _typed_into(draft.text))


def _cut(draft: Draft, text: str, words: str) -> ResponseReturnValue:
    """What takes something out of a draft is an action, so that no typing is lost by it."""
    course = open_course().course

    def write() -> str:
        keep(course, draft, text)
        return f"{words} the draft of {draft.name or 'the new quiz'}."

    return edit([kept_in(course, draft.name)], write, url_for(".show", quiz=draft.name or None))


def _save(draft: Draft) -> ResponseReturnValue:
    course = open_course().course
    name = draft.name or free_name(course, draft.new_name)

    def write() -> str:
        if draft.name:
            require_nobody_cut_off(course, path_of(course, name), draft.text)
        save_draft(course, draft)
        return f"Saved {'your changes to' if draft.name else 'the new quiz'} {name}."

    return edit([path_of(course, name)], write, url_for("overview.quiz", name=name))


def _typed_into(text: str) -> str:
    form = request.form
    if "text" in form:
        return form["text"].replace("\r\n", "\n")
    parts: dict[int, Sequence[str] | None] = {}
    for place in form.getlist("with_parts", int):
        ticked = form.getlist(f"parts.{place}")
        if ticked != form.getlist(f"ticked.{place}"):
            parts[place] = ticked
    typed = form.to_dict() | {"online": form.get("online", "")}
    return quiz_form.with_boxes(text, typed, parts, open_course().course.settings.timezone)


def _page(typed: Mapping[str, str], error: str = "") -> str:
    course, draft, trial, fault = open_course().course, named_draft(), None, ""
    file = quiz_form.file_in(draft.text)
    try:
        trial = _trial(draft) if file is None or file.problem else None
    except QuizgenError as found:
        fault = str(found)
    boxes = quiz_form.boxes_of(file, course.settings.timezone) if file else {}
    name = typed.get("name") or draft.new_name or free_name(course, "")
    return page(
        "draft",
        draft=draft,
        version=version_of(draft),
        file=None if "text" in request.values else file,
        refused=request.form if "version" in typed and "with_parts" in typed else None,
        boxes={**boxes, "text": draft.text, **typed, "name": name},
        described=_described,
        trial=trial,
        fault=fault if fault != error else "",
        seed=request.args.get("seed", 1, int),
        zone=course.settings.timezone,
        error=error,
    )


def _described(problem: QuizProblem) -> tuple[str, Sequence[IssuedPart]]:
    """Its title, and the parts to choose from, if it is one exercise of the bank."""
    course = open_course().course
    if problem.id and not isinstance(problem.case, list):
        with suppress(QuizgenError):
            variant = sample(course.bank()[problem.id], problem.case, 1, look_of(course)).variants[
                0
            ]
            known = {*(problem.parts or ())} <= {item.name for item in variant.items}
            return problem.title or variant.title, variant.items if known else ()
    kind = "A choice of exercises" if problem.among else "Your own question"
    return problem.title or problem.id or kind, ()


def _trial(draft: Draft) -> Trial:
    course = open_course().course
    quiz = as_quiz(course, draft.name or free_name(course, ""), draft.text)
    return try_quiz(course, quiz, request.args.get("seed", 1, int))


def version_of(draft: Draft) -> str:
    return hashlib.sha256(draft.text.encode()).hexdigest()[:16]
