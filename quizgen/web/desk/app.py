"""The Flask application: its pages, limits and errors."""

import time

from flask import Flask, Response, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from quizgen.grading.decisions.conflicts import Conflict
from quizgen.heap import release_unused
from quizgen.model.errors import QuizgenError, UnusableRecords
from quizgen.render.html.pages import html_page
from quizgen.render.look import Look
from quizgen.web.desk import (
    answers,
    bank,
    changes,
    corrections,
    doubts,
    giving_back,
    gradebook,
    grid,
    handing_out,
    lms,
    new_quiz,
    overview,
    restoring,
    review,
    setting_up,
    students,
    transfers,
    waiting,
)
from quizgen.web.desk.guard import Guard
from quizgen.web.desk.open_course import OpenCourse
from quizgen.web.desk.pages import short
from quizgen.web.serving import asset

_MOST_BYTES = 2 * 2**30
_MOST_FILES = 5000
_LONG_SECONDS = 0.3
_TOO_LARGE = (
    f"The desk takes up to {_MOST_FILES:,} files and {_MOST_BYTES >> 30} GB at a time. "
    "Send fewer at a time."
)


def create_app(opened: OpenCourse, guard: Guard) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(
        OPEN_COURSE=opened,
        MAX_CONTENT_LENGTH=_MOST_BYTES,
        MAX_FORM_PARTS=_MOST_FILES + 10,
        MAX_FORM_MEMORY_SIZE=4 * 2**20,
    )
    for views in (
        overview,
        transfers,
        review,
        grid,
        doubts,
        changes,
        answers,
        students,
        bank,
        new_quiz,
        setting_up,
        handing_out,
        corrections,
        giving_back,
        gradebook,
        lms,
        restoring,
        waiting,
    ):
        app.register_blueprint(views.views)
    app.register_blueprint(changes.course_views)
    app.add_url_rule("/assets/<path:name>", "asset", asset)
    app.before_request(guard.admit)
    app.after_request(guard.seal)
    for kind in (QuizgenError, OSError, HTTPException):
        app.register_error_handler(kind, _explain)

    @app.before_request
    def take_turn() -> ResponseReturnValue | None:
        if request.endpoint in ("asset", "waiting.progress"):
            return None
        g.has_turn, g.began = opened.turn.acquire(), time.thread_time()
        opened.follow_settings()
        if opened.records_trouble() and request.blueprint != restoring.views.name:
            return _to_the_backups()
        start = url_for("setting_up.settings")
        return None if opened.is_course or request.path == start else redirect(start)

    @app.errorhandler(UnusableRecords)
    def found_damaged(error: UnusableRecords) -> ResponseReturnValue:
        if request.blueprint == restoring.views.name:
            return _explain(error)
        opened.damage = str(error)
        return _to_the_backups()

    @app.teardown_request
    def end_turn(error: BaseException | None) -> None:
        if g.pop("has_turn", False):
            # Such a request has gone through the class, and leaves a copy of its marks behind.
            if time.thread_time() - g.began > _LONG_SECONDS:
                release_unused()
            opened.turn.release()

    return app


def _to_the_backups() -> ResponseReturnValue:
    if _from_a_script():
        return Response("Not saved: the records must be restored. Reload the page.", 409)
    return redirect(url_for("restoring.copies"), 303)


def _from_a_script() -> bool:
    return request.headers.get("Sec-Fetch-Dest") == "empty"


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = _TOO_LARGE if status == 413 else error.description or error.name
    else:
        status, message = 409 if isinstance(error, Conflict) else 400, short(str(error))
    if status == 403 or _from_a_script():
        return Response(message, status, mimetype="text/plain")
    # The course's own settings or templates may be what is wrong.
    frame = {"root": "", "home": "/", "posted": request.method == "POST"}
    return html_page(Look(), "desk/error.html", message=message, **frame), status
