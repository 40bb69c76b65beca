"""How a form becomes an action."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from flask import abort, redirect, request
from werkzeug.wrappers import Response

from quizgen.course.storage.records import Entry
from quizgen.grading.changes import Move
from quizgen.grading.decisions import actions
from quizgen.grading.decisions.file_edits import edit_files
from quizgen.grading.state import QuizState
from quizgen.model.actions import Action
from quizgen.web.desk.pages import named_quiz, open_course, page

Ask = Callable[[Sequence[Move]], bool]


def perform(
    state: QuizState,
    record: actions.Record,
    place: str,
    *,
    ask: Ask = lambda moves: False,
    backup: str = "",
) -> Entry[Action]:
    """Do what the posted form asks. `place` is the page that shows what it is about."""
    with asking(state, ask, place) as unseen:
        done = actions.act(state, posted(place), record, ask=unseen, backup=backup)
    open_course().owe_grades(state)
    return done


def edit(paths: Sequence[Path], write: Callable[[], str], place: str) -> Response:
    """As `perform` and `show`, for a form that changes these files of the course."""
    opened = open_course()
    done = edit_files(opened.course, posted(place), paths, write, opened.owe_grades)
    return show(done) if done else redirect(_with(place, saved=request.form["once"]), 303)


@contextmanager
def asking(state: QuizState, ask: Ask, back: str, caution: str = "") -> Iterator[Ask]:
    """Where `ask` says so, the answer is a page of the moves, whose button posts the form again."""
    try:
        yield lambda moves: ask(moves) and request.form.get("confirmed") != as_shown(moves)
    except actions.Unconfirmed as waiting:
        question = page(
            "confirm",
            named_quiz(state.quiz.name),
            words=waiting.words,
            moved=waiting.moved,
            caution=caution,
            fields=[*_fields(), ("confirmed", _digest(list(waiting.moved)))],
            to=request.url,
            back=back,
        )
        abort(Response(question, mimetype="text/html"))


def posted(place: str) -> actions.Request:
    since = request.form.get("since", type=int)
    return actions.Request(form_token(), since, place.removeprefix(request.script_root))


def show(done: Entry[Action], address: str = "") -> Response:
    """Go to a page, by default the action's own, which will say what was done."""
    return redirect(telling(done.number, address or request.script_root + done.value.place), 303)


def telling(number: int, address: str) -> str:
    return _with(address, done=number)


def as_shown(moves: Sequence[Move]) -> str:
    """For the field `confirmed` of a form whose own page has shown these moves."""
    return _digest(actions.moved_by(moves))


def form_token() -> str:
    """The same whenever one showing of a page sends the same form."""
    files = [each.filename for _, each in request.files.items(multi=True)]
    once = request.form.get("once") or abort(400, "The form was damaged. Load the page again.")
    return f"{once[:40]} {_digest([request.path, _fields(), files])}"


def _fields() -> list[tuple[str, str]]:
    """A password is never kept, even as part of a hash."""
    pairs = request.form.items(multi=True)
    return [pair for pair in pairs if pair[0] not in ("confirmed", "password")]


def _with(address: str, **query: object) -> str:
    return address + "?&"["?" in address] + urlencode(query)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
