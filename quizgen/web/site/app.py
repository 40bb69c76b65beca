"""The Flask application: which role may open which pages, and what a refusal says."""

import logging
from typing import Any

from flask import Flask, Response, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from quizgen.course.storage.site_store import Role
from quizgen.grading.changes import signed_in
from quizgen.grading.decisions.conflicts import Conflict
from quizgen.grading.online.photos import MOST_BYTES
from quizgen.grading.online.sittings import Ended, Refused
from quizgen.model.errors import QuizgenError
from quizgen.web.serving import asset, with_safe_headers
from quizgen.web.site import access, home, lti, marking, marks, pages, practice, staff, work
from quizgen.web.site.bundles import bundle
from quizgen.web.site.open_site import OpenSite

_STUDENTS_PAGES = "home", "work", "marks", "practice"
ROLES: dict[str, tuple[Role, ...]] = {
    **dict.fromkeys(_STUDENTS_PAGES, ("student", "instructor")),
    **dict.fromkeys(("staff", *marking.BLUEPRINTS), ("ta", "instructor")),
    "sittings": ("instructor",),
    "access": ("student", "ta", "instructor"),
}
"""By blueprint. One that is not named here is open to nobody."""
PUBLIC = {"asset", "bundle", "access.link", *lti.PUBLIC}

_TOO_LARGE = f"That is too large. Send up to {MOST_BYTES >> 20} MB at a time."
_OUR_FAULT = "The site cannot do that just now. Your saved answers are safe. Tell your instructor."


def create_app(site: OpenSite) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(
        SITE=site,
        OPEN_COURSE=site.marking,
        MAX_CONTENT_LENGTH=MOST_BYTES,
        MAX_FORM_MEMORY_SIZE=2**20,
        MAX_FORM_PARTS=2000,
    )
    app.before_request(_admit)
    app.after_request(with_safe_headers)
    app.url_defaults(_keep_viewing_as)
    app.teardown_request(_sign_off)
    for module in (access, home, work, marks, practice, staff):
        app.register_blueprint(module.views)
    app.register_blueprint(staff.instructor_views)
    marking.mount(app)
    lti.mount(app)
    app.add_url_rule("/assets/<path:name>", "asset", asset)
    app.add_url_rule("/static/<version>/<name>", "bundle", bundle)
    for kind in (QuizgenError, OSError, HTTPException):
        app.register_error_handler(kind, _explain)
    return app


def _admit() -> None:
    if request.endpoint is None or request.endpoint in PUBLIC:
        return
    # Catching up reads the records, which a save must never wait for.
    if request.endpoint not in ("work.save", "work.clock", "work.post"):
        access.site().catch_up()
    roles = ROLES.get(request.blueprint or "", ())
    if request.blueprint in _STUDENTS_PAGES and pages.VIEW_AS not in request.args:
        roles = ("student",)
    access.admit(roles)
    signed_in.set(g.person.id)
    if request.blueprint in _STUDENTS_PAGES:
        g.student = pages.student()


def _sign_off(error: BaseException | None) -> None:
    signed_in.set("")


def _keep_viewing_as(endpoint: str, values: dict[str, Any]) -> None:
    if "student" in g and pages.on_trial() and endpoint.partition(".")[0] in _STUDENTS_PAGES:
        values.setdefault(pages.VIEW_AS, g.student.id)


def _explain(error: Exception) -> ResponseReturnValue:
    retry = getattr(error, "retry_after", None)
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = {413: _TOO_LARGE, 500: _OUR_FAULT}.get(status, error.description or error.name)
    elif isinstance(error, Refused):
        status, message = 410 if isinstance(error, Ended) else 400, str(error)
    elif "person" in g and g.person.role != "student":
        status, message = 409 if isinstance(error, Conflict) else 400, str(error)
    else:
        # An exercise's error may quote its key.
        logging.getLogger(__name__).warning(str(error))
        status, message = 500, _OUR_FAULT
    headers = {"Retry-After": str(retry)} if retry else {}
    if request.headers.get("Sec-Fetch-Dest") == "empty" or "X-Script" in request.headers:
        return Response(message, status, headers, mimetype="text/plain")
    if retry and request.method == "GET":
        headers["Refresh"] = str(retry)
    return pages.page("error", message=message, status=status), status, headers
