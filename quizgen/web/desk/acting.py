"""How a form becomes an action, and the list of recent changes from which one is undone."""

import hashlib
from collections.abc import Callable, Sequence
from urllib.parse import urlencode

from flask import Blueprint, abort, current_app, g, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from quizgen.course.storage.records import Entry
from quizgen.grading.changes import Move
from quizgen.grading.decisions import actions
from quizgen.grading.state import QuizState
from quizgen.model.actions import Action, Moved
from quizgen.web.desk.pages import named_quiz, open_course, page

views = Blueprint("changes", __name__, url_prefix="/quiz/<name>/changes")

_SHOWN = 50


def perform(
    state: QuizState,
    record: actions.Record,
    place: str,
    *,
    ask: Callable[[Sequence[Move]], bool] = lambda moves: False,
    backup: str = "",
) -> Entry[Action]:
    """Do what the posted form asks. `place` is the page that shows what it is about.

    Where `ask` says so, the answer is a page of the moves, whose button posts the form again.
    """

    def unseen(moves: Sequence[Move]) -> bool:
        return ask(moves) and request.form.get("confirmed") != as_shown(moves)

    place = place.removeprefix(request.script_root)
    asked = actions.Request(form_token(), request.form.get("since", type=int), place)
    try:
        done = actions.act(state, asked, record, ask=unseen, backup=backup)
    except actions.Unconfirmed as waiting:
        abort(Response(_question(state, waiting.words, waiting.moved, place), mimetype="text/html"))
    open_course().owe_grades(state)
    return done


def show(done: Entry[Action], address: str = "") -> Response:
    """Go to a page of the quiz, by default the action's own, which will say what was done."""
    address = address or request.script_root + done.value.place
    return redirect(address + "?&"["?" in address] + urlencode({"done": done.number}), 303)


def as_shown(moves: Sequence[Move]) -> str:
    """For the field `confirmed` of a form whose own page has shown these moves."""
    return _digest(actions.moved_by(moves))


def form_token() -> str:
    """The same whenever one showing of a page sends the same form."""
    fields = [pair for pair in request.form.items(multi=True) if pair[0] != "confirmed"]
    files = [each.filename for _, each in request.files.items(multi=True)]
    once = request.form.get("once") or abort(400, "The form was damaged. Load the page again.")
    return f"{once[:40]} {_digest([request.path, fields, files])}"


@views.get("")
def listing(name: str) -> str:
    state, before = named_quiz(name), request.args.get("before", 2**62, int)
    found = [each for each in actions.actions_of(state) if each.number < before and _ours(each)]
    return page(
        "changes",
        state,
        changes=found[: -_SHOWN - 1 : -1],
        more=len(found) > _SHOWN,
        undone=actions.undone_actions(state),
    )


@views.post("/<int:number>/undo")
def undo(name: str, number: int) -> ResponseReturnValue:
    return show(take_back(named_quiz(name), number))


def take_back(state: QuizState, number: int) -> Entry[Action]:
    entry = actions.action_numbered(state, number) or abort(404, "There is no such change.")
    if not _ours(entry) or (_on_site() and not actions.only_marks(state, entry)):
        abort(403, "Here you can undo only the marks that you gave.")
    done = actions.undo(state, number, form_token())
    open_course().owe_grades(state)
    return done


def _on_site() -> bool:
    return "SITE" in current_app.config


def _ours(entry: Entry[Action]) -> bool:
    return not _on_site() or entry.value.marker == g.person.id


def _question(state: QuizState, words: str, moved: Sequence[Moved], place: str) -> str:
    fields = [pair for pair in request.form.items(multi=True) if pair[0] != "confirmed"]
    fields.append(("confirmed", _digest(list(moved))))
    state = named_quiz(state.quiz.name)
    back = request.script_root + place
    return page(
        "confirm", state, words=words, moved=moved, fields=fields, to=request.url, back=back
    )


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
