"""What every view needs: the course, the quiz in the address, and a way to render."""

import os
import re
from typing import cast
from urllib.parse import quote

import msgspec
from flask import Response, abort, current_app, request, url_for

from quizgen.desk.guard import DOCUMENT_POLICY
from quizgen.desk.office import Office
from quizgen.model.marks import Sheet
from quizgen.render.feedback import outcome
from quizgen.render.html import html_page
from quizgen.workflows.appearance import look_of
from quizgen.workflows.issued import IssuedQuiz, issued
from quizgen.workflows.live_marks import Sight
from quizgen.workflows.queue import tally

_MATH = re.compile(r"\$\$([^$]+)\$\$|\$([^$\s](?:[^$]*[^$\s])?)\$")


def office() -> Office:
    return cast(Office, current_app.config["OFFICE"])


def quiz_state(name: str) -> IssuedQuiz:
    """Only a file in `quizzes/` can be named."""
    course = office().course
    paths = {path.stem: path for path in course.quiz_files}
    return issued(course, paths.get(name) or abort(404, f"This course has no quiz '{name}'."))


def fragment(template: str, **context: object) -> str:
    return html_page(
        look_of(office().course),
        f"desk/{template}.html",
        url=url_for,
        quote=quote,
        csrf=current_app.config["GUARD"].form_token,
        outcome=outcome,
        packed=packed,
        prose=_prose,
        short=short,
        **context,
    )


def page(template: str, state: IssuedQuiz | None = None, **context: object) -> str:
    """A whole page. With `state`, it has that quiz's tabs."""
    frame = {
        "course": office().course.settings.title or office().course.root.name,
        "here": request.endpoint,
        "drafted": len(office().draft),
        "trouble": list(office().trouble.values()),
        "state": state,
        "tally": state and tally(state),
        "error": "",
    }
    return fragment(template, **frame | context)


def document(html: str) -> Response:
    return Response(html, headers={"Content-Security-Policy": DOCUMENT_POLICY})


def sheet_named(state: IssuedQuiz, student: str) -> Sheet:
    if student not in state.everyone:
        abort(404, f"{state.quiz.name} has no student '{student}'.")
    return state.sheet(state.everyone[student])


def packed(sight: Sight) -> str:
    return msgspec.json.encode(sight).decode()


def posted_sights() -> list[Sight]:
    try:
        sights = [msgspec.json.decode(each, type=Sight) for each in request.form.getlist("sight")]
    except msgspec.DecodeError:
        sights = []
    return sights or abort(400, "The form was damaged. Load the page again.")


def short(text: str) -> str:
    """A message without the folders that lead to the course or to a dropped file."""
    text = text.replace(f"{office().course.root}{os.sep}", "")
    return re.sub(r"build[/\\][^/\\]+[/\\]uploads[/\\][\w-]+[/\\]dropped[/\\]", "", text)


def _prose(text: str) -> list[tuple[str, str]]:
    """A student's proof as pairs: plain text, and the LaTeX that follows it."""
    pieces = [*_MATH.split(text), "", ""]
    return [(pieces[n], pieces[n + 1] or pieces[n + 2]) for n in range(0, len(pieces), 3)]
