"""What every view needs: the course, the quiz in the address, and a way to render."""

import os
import re
import secrets
from datetime import datetime
from html import escape
from pathlib import Path
from typing import NamedTuple, cast
from urllib.parse import quote

import msgspec
from flask import Response, abort, current_app, g, request, url_for

from quizgen.course.storage.records import Entry
from quizgen.course.zones import computer_zone
from quizgen.grading.decisions.actions import COURSE, actions_of, undone_actions
from quizgen.grading.decisions.conflicts import SeenPart
from quizgen.grading.review.review_queue import tally
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.actions import Action
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Sheet
from quizgen.render.course_look import look_of
from quizgen.render.feedback import outcome
from quizgen.render.html.pages import html_page
from quizgen.web.desk.guard import DOCUMENT_POLICY
from quizgen.web.desk.open_course import OpenCourse
from quizgen.web.desk.wording import for_the_desk


class Change(NamedTuple):
    """An action as a page shows it."""

    entry: Entry[Action]
    state: QuizState | None
    """Of its quiz, unless it belongs to the course."""
    undone: bool


def changes_to(state: QuizState | None, number: int = 0) -> list[Change]:
    """All of a quiz's or of the course's own, or only the one with this number."""
    records, quiz = open_course().course.records, state.quiz.id if state else COURSE
    undone = undone_actions(records, quiz)
    found = (each for each in actions_of(records, quiz) if number in (0, each.number))
    return [Change(each, state, each.number in undone) for each in found]


def open_course() -> OpenCourse:
    return cast(OpenCourse, current_app.config["OPEN_COURSE"])


def on_site() -> bool:
    return "SITE" in current_app.config


def quiz_file(name: str) -> Path:
    """Only a file in `quizzes/` can be named."""
    paths = {path.stem: path for path in open_course().course.quiz_files}
    return paths.get(name) or abort(404, f"This course has no quiz '{name}'.")


def named_quiz(name: str) -> QuizState:
    return quiz_state(open_course().course, quiz_file(name))


def fragment(template: str, **context: object) -> str:
    return html_page(
        look_of(open_course().course),
        f"desk/{template}.html",
        url=url_for,
        quote=quote,
        csrf=g.csrf,
        root=request.script_root,
        posted=request.method == "POST",
        # The site mounts the marking pages alone, under a home page of its own.
        whole_desk=not on_site(),
        home=url_for("staff.home" if on_site() else "overview.course"),
        outcome=outcome,
        packed=packed,
        short=short,
        when=when,
        **context,
    )


def page(template: str, state: QuizState | None = None, **context: object) -> str:
    """A whole page. With `state`, it has that quiz's tabs."""
    number = request.args.get("done", 0, int)
    # The site's staff see no change to the course's own files.
    owners = [state] if on_site() else [state, None]
    told = (each for of in owners if number for each in changes_to(of, number))
    frame = {
        "course": open_course().course.settings.title or open_course().course.root.name,
        "here": request.endpoint,
        "is_course": open_course().is_course,
        "awaited": {key: job for key, job in open_course().jobs.items() if not job.seen},
        # The form whose typed text has been saved, though not by an action.
        "saved_once": request.args.get("saved", ""),
        "trouble": list(open_course().trouble.values()),
        "state": state,
        "tally": state and tally(state),
        "error": "",
        # With these, a form is acted on once, and not over a change that this page did not show.
        "once": secrets.token_urlsafe(12),
        "since": open_course().course.records.last_entry() if state else "",
        "done": next(told, None),
    }
    return fragment(template, **frame | context)


def document(html: str, back: str = "") -> Response:
    """A self-contained page, with a way back to the desk."""
    if back:
        link = f'<nav><p><a href="{escape(back)}">← Back to the desk</a></p></nav>'
        html = html.replace("<body>", f"<body>{link}", 1)
    return Response(html, headers={"Content-Security-Policy": DOCUMENT_POLICY})


def sheet_named(state: QuizState, student: str) -> Sheet:
    if student not in state.everyone:
        abort(404, f"{state.quiz.name} has no student '{student}'.")
    return state.sheet(state.everyone[student])


def packed(seen: SeenPart) -> str:
    return msgspec.json.encode(seen).decode()


def posted_parts() -> list[SeenPart]:
    try:
        seen_parts = [
            msgspec.json.decode(each, type=SeenPart) for each in request.form.getlist("seen")
        ]
    except msgspec.DecodeError:
        seen_parts = []
    return seen_parts or abort(400, "The form was damaged. Load the page again.")


def when(state: QuizState | None, at: str) -> str:
    """A time in the records, in the course's zone."""
    zone = state.stated_rules.late.zone if state else open_course().course.settings.timezone
    return LateRule(zone=zone or computer_zone()).written(datetime.fromisoformat(at))


def short(text: str) -> str:
    """A message without commands, or the folders that lead to the course or to a dropped file."""
    text = for_the_desk(text).replace(f"{open_course().course.root}{os.sep}", "")
    return re.sub(r"build[/\\][^/\\]+[/\\]uploads[/\\][\w-]+[/\\]dropped[/\\]", "", text)
