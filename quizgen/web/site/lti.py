"""The addresses that an LMS knows. Their rules are in `exchange/lti`, which is imported late."""

import logging
from typing import TYPE_CHECKING, Any

from flask import Blueprint, Flask, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.course.platforms import origin
from quizgen.course.storage.site_store import Person
from quizgen.exchange.lti.accounts import handle, meet
from quizgen.exchange.lti.errors import BadLaunch
from quizgen.exchange.lti.store import KEY_FILE
from quizgen.grading.state import quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.web.site import pages
from quizgen.web.site.access import IN_A_FRAME, signed_in, site
from quizgen.web.site.lms import Lms, lms, with_frames_allowed

if TYPE_CHECKING:
    from quizgen.exchange.lti.launches import Launch
    from quizgen.exchange.lti.logins import Login

views = Blueprint("lti", __name__, url_prefix="/lti")
PUBLIC = {f"lti.{name}" for name in ("keys", "login", "onward", "launch")}
_COOKIE: dict[str, Any] = {"path": "/", "httponly": True, **IN_A_FRAME}


def mount(app: Flask) -> None:
    app.config["LMS"] = Lms(app.config["SITE"])
    app.register_blueprint(views)
    app.after_request(with_frames_allowed)


@views.before_request
def _only_where_set_up() -> None:
    site().catch_up()
    if not (site().settings.lms or (lms().root / KEY_FILE).exists()):
        abort(404, "This site is not connected to an LMS.")
    lms().tool  # noqa: B018 (without the extra, this says so)


@views.errorhandler(QuizgenError)
def _refuse(error: QuizgenError) -> ResponseReturnValue:
    if isinstance(error, BadLaunch):
        return pages.page("error", message=str(error), status=400), 400
    logging.getLogger(__name__).warning(f"A launch from the LMS failed: {error}")
    message = "The site cannot check this launch just now. Try again, or tell your instructor."
    return pages.page("error", message=message, status=503), 503


@views.get("/keys")
def keys() -> ResponseReturnValue:
    return lms().tool.key.key_set


@views.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    from quizgen.exchange.lti.logins import LOGIN_SECONDS, begin

    begun, secret = begin(lms().tool.key, site().settings.lms, _asked(), site().clock())
    response = redirect(url_for(".onward", state=begun.state, **_asked()), 303)
    response.set_cookie(_cookie(begun), secret, max_age=LOGIN_SECONDS, **_COOKIE)
    return response


@views.get("/onward")
def onward() -> ResponseReturnValue:
    """See that the cookie was kept before the LMS is asked, since Moodle answers only once."""
    from quizgen.exchange.lti.logins import address_at_lms

    begun, ours = _login(request.args.get("state", ""))
    if not ours:
        framed = request.headers.get("Sec-Fetch-Dest") != "document"
        return pages.page("lti/window", again=url_for(".login", **_asked()), framed=framed)
    platform = begun.platforms(site().settings.lms)[0]
    return redirect(address_at_lms(begun, platform, _asked(), _launch_url()), 303)


@views.post("/launch")
def launch() -> ResponseReturnValue:
    from quizgen.exchange.lti.launches import accept
    from quizgen.exchange.lti.logins import AGAIN

    if "id_token" not in request.form:
        abort(400, f"The LMS did not sign you in. {AGAIN}")
    begun, ours = _login(request.form.get("state", ""))
    if not ours:
        abort(400, f"This launch began in another browser, or has been used already. {AGAIN}")
    token = request.form["id_token"]
    launched = accept(lms().tool, site().settings.lms, begun, token, site().clock())
    if launched.picking is not None:
        return _picker(launched)
    offers = (each for each in site().offers.values() if each.listed)
    offer = next((each for each in offers if each.quiz.id == launched.quiz), None)
    if not launched.learner:
        return pages.page("lti/staff", offer=offer, launch=launched)
    (account,) = meet(lms().tool.store, [launched.account], lms().students)
    student = lms().students.student_of(account)
    if student is None:
        return pages.page("lti/waiting", account=account, code=handle(account)), 403
    address = url_for("work.paper", name=offer.quiz.name) if offer else url_for("home.page")
    response = signed_in(Person("student", student.id), address, framed=True)
    response.delete_cookie(_cookie(begun), **_COOKIE)
    return response


def _picker(launched: "Launch") -> str:
    from quizgen.exchange.lti.picking import reply_for, return_address

    address = return_address(launched)
    with site().turn() as course:
        replies = [
            (offer, reply_for(lms().tool, launched, quiz_state(course, offer.quiz), _launch_url()))
            for offer in site().offers.values()
            if offer.listed
        ]
    g.posts_to = " ".join(sorted({origin(address), *launched.platform.pages}))
    return pages.page("lti/pick", replies=replies, address=address)


def _login(state: str) -> tuple["Login", bool]:
    """The login, and whether it began in this browser."""
    from quizgen.exchange.lti.logins import resume

    begun = resume(lms().tool.key, state, site().clock())
    return begun, begun.began_in(request.cookies.get(_cookie(begun), ""))


def _asked() -> dict[str, Any]:
    names = "iss", "client_id", "login_hint", "lti_message_hint"
    return {name: request.values[name] for name in names if name in request.values}


def _cookie(begun: "Login") -> str:
    """Each tab has its own. The prefix keeps other hosts of the university from setting it."""
    return f"__Host-quizgen-login-{begun.browser[:12]}"


def _launch_url() -> str:
    return f"{site().settings.address}/lti/launch"
