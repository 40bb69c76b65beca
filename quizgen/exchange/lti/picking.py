"""Deep linking: the signed reply with which the LMS makes a link to a quiz, and its column."""

from typing import Any, cast

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from quizgen.exchange.lti.errors import BadLaunch
from quizgen.exchange.lti.launches import Launch
from quizgen.exchange.lti.tool import Tool
from quizgen.grading.state import QuizState


def return_address(launch: Launch) -> str:
    if not launch.staff:
        raise BadLaunch("Only the course's staff can pick a quiz.")
    address = str((launch.picking or {}).get("deep_link_return_url"))
    if not launch.platform.owns(address):
        raise BadLaunch(
            f"The LMS wants the reply at {address[:200]}, which is not one of its addresses. "
            "If it is one, add it to `other_urls` in [[site.lms]]."
        )
    return address


def reply_for(tool: Tool, launch: Launch, state: QuizState, launch_url: str) -> str:
    quiz = state.quiz
    link = DeepLinkResource().set_title(quiz.title).set_url(launch_url)
    link.set_custom_params({"quiz": quiz.id})
    # Scores carry their own maximum, so the LMS scales them if this one is changed.
    column = LineItem().set_label(quiz.title).set_resource_id(quiz.id)
    link.set_lineitem(column.set_score_maximum(_points(state) or 1))
    registration = tool.connection(launch.platform).registration
    reply = DeepLink(registration, launch.place.deployment, cast(Any, launch.picking))
    claims = reply.get_message_jwt([link]).items()
    signed: str = cast(Any, reply).encode_jwt({k: v for k, v in claims if v is not None})
    return signed


def _points(state: QuizState) -> float:
    issues = [*state.current("own").values(), *state.current("version").values()]
    parts = state.papers[issues[0].code].parts() if issues else ()
    return round(sum(part.points for _, part in parts), 9)
