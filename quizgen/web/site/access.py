"""Who is asking. A link sets a cookie, and every change also carries a token from the page."""

import hashlib
from collections.abc import Collection
from typing import Any, cast

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from quizgen.course.storage.site_store import Person, Role
from quizgen.web.serving import same_secret
from quizgen.web.site.open_site import OpenSite

views = Blueprint("access", __name__)

IN_A_FRAME: dict[str, Any] = {"secure": True, "samesite": "None", "partitioned": True}
"""A browser that blocks third-party cookies still keeps such a cookie, apart for each LMS."""
_HOMES: dict[Role, str] = {"student": "home.page", "ta": "staff.home", "instructor": "staff.home"}
_SIGNED_OUT = "Open your own link to sign in. If you have none, ask your instructor for it."
_NO_COOKIE = (
    "Your browser did not keep the cookie that signs you in. Open your link in a window of its "
    "own, and allow cookies for this site."
)


def site() -> OpenSite:
    return cast(OpenSite, current_app.config["SITE"])


@views.get("/in/<token>")
def link(token: str) -> ResponseReturnValue:
    """It can be used again and starts nothing, so a mail scanner that opens it does no harm."""
    site().catch_up()
    person = _holder(token) or abort(403, "This link is not valid. Ask your instructor for yours.")
    site().rates.spend(person)
    return signed_in(person, url_for(_HOMES[person.role], new=1))


@views.post("/out")
def sign_out() -> ResponseReturnValue:
    response = redirect(url_for("home.page"), 303)
    response.delete_cookie(_cookie(), path=request.script_root or "/")
    response.delete_cookie(_cookie(), path=request.script_root or "/", **IN_A_FRAME)
    return response


def signed_in(person: Person, address: str, framed: bool = False) -> Response:
    """Send the browser to that address as this person, until it is closed."""
    response = redirect(address, 303)
    alone: dict[str, Any] = {"secure": site().settings.secure, "samesite": "Lax"}
    own, other = (IN_A_FRAME, alone) if framed else (alone, IN_A_FRAME)
    # A browser would keep both kinds, and the other may be the last user's. An LMS's post
    # brings no Lax cookie, so there we cannot tell.
    if framed or _cookie() in request.cookies:
        response.delete_cookie(_cookie(), path=request.script_root or "/", **other)
    response.set_cookie(
        _cookie(),
        site().store.token(person),
        path=request.script_root or "/",
        httponly=True,
        **own,
    )
    return response


def admit(roles: Collection[Role]) -> None:
    """Set `g.person` and `g.csrf`, or refuse."""
    token = request.cookies.get(_cookie(), "")
    person = _holder(token)
    if person is None:
        abort(403, _NO_COOKIE if "new" in request.args and not token else _SIGNED_OUT)
    g.person, g.csrf = person, hashlib.sha256(f"form {token}".encode()).hexdigest()[:32]
    site().rates.spend(person)
    if person.role not in roles:
        if request.endpoint == "home.page":
            abort(redirect(url_for(_HOMES[person.role])))
        abort(403, "Your link does not open this page.")
    if request.method not in ("GET", "HEAD") and not same_secret(request.form.get("csrf"), g.csrf):
        abort(403, "Nothing was changed: that page was opened with another link. Open yours again.")


def _holder(token: str) -> Person | None:
    person = site().store.holder(token) if token.isascii() else None
    return person if person and site().knows(person) else None


def _cookie() -> str:
    # Cookies ignore ports, and one computer may serve two courses.
    return f"quizgen-{site().course_id}"
