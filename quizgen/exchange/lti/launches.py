"""The second half of a launch: checking the LMS's signed message, and reading it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, cast

import jwt
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.tool_config.dict import ToolConfDict

from quizgen.course.platforms import Platform
from quizgen.exchange.lti.errors import BadLaunch
from quizgen.exchange.lti.logins import AGAIN, LOGIN_SECONDS, Login
from quizgen.exchange.lti.store import Account, ClassList, Column, Place
from quizgen.exchange.lti.tool import Tool, platform_of

SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_PICKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
_STAFF = {"Instructor", "Administrator", "ContentDeveloper"}


@dataclass(frozen=True)
class Launch:
    platform: Platform
    place: Place
    account: Account
    learner: bool
    staff: bool
    quiz: str
    """The id of the quiz that the link was made for."""
    picking: Mapping[str, Any] | None
    """The LMS's settings, if it asks for a quiz to be picked."""


class _Message(MessageLaunch[Any, Any, Any, Any]):
    """The library's checks of the token. State and nonce are ours, as it lets both be reused."""

    def __init__(self, token: str, config: ToolConfDict) -> None:
        super().__init__(None, config, session_service=object(), cookie_service=object())
        self._token = token

    def _get_request_param(self, key: str) -> str:
        return self._token


def accept(
    tool: Tool, registered: Sequence[Platform], login: Login, token: str, now: float
) -> Launch:
    """The launch, once. It notes where the LMS keeps the class list and the quiz's scores."""
    claims = _verified(tool, login.platforms(registered), token)
    audience = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    if claims.get("azp", login.client if len(audience) == 1 else None) != login.client:
        raise BadLaunch("This launch was meant for another tool.")
    if claims["nonce"] != login.nonce:
        raise BadLaunch(f"This launch answers another sign-in. {AGAIN}")
    if not tool.store.spend(login.nonce, now, login.began + 2 * LOGIN_SECONDS):
        raise BadLaunch(f"This launch has been used already. {AGAIN}")

    course = _text(claims, _CLAIM + "context", "id")
    place = Place(login.issuer, login.client, claims[_CLAIM + "deployment_id"], course)
    roles = course_roles(claims[_CLAIM + "roles"])
    platform = platform_of(place, registered)
    if platform is None:
        mend = f'To connect it, add "{course}" to `courses` in [[site.lms]] of course.toml.'
        told = mend if course and roles & _STAFF else "Tell your instructor."
        raise BadLaunch(f"This course of the LMS is not connected to this site yet. {told}")

    kind = claims[_CLAIM + "message_type"]
    if kind not in ("LtiResourceLinkRequest", "LtiDeepLinkingRequest"):
        raise BadLaunch("This site does not offer what the LMS asked for.")
    picking = claims[_PICKING] if kind == "LtiDeepLinkingRequest" else None
    quiz = _text(claims, _CLAIM + "custom", "quiz")
    if members := _text(claims, _MEMBERS, "context_memberships_url"):
        tool.store.put(ClassList(place, members))
    if quiz and not picking and (column := _text(claims, _GRADES, "lineitem")):
        tool.store.put(Column(place, column, quiz))
    number = _text(claims, _CLAIM + "lis", "person_sourcedid")
    account = account_of(place, claims["sub"], claims, number)
    return Launch(platform, place, account, "Learner" in roles, bool(roles & _STAFF), quiz, picking)


def course_roles(roles: Iterable[object] | None) -> set[str]:
    """A role at the institution says nothing of this course, so it keeps its long name."""
    return {str(role).removeprefix(_IN_COURSE) for role in roles or ()}


def account_of(place: Place, subject: str, told: Mapping[str, Any], number: str) -> Account:
    halves = f"{_text(told, 'given_name')} {_text(told, 'family_name')}"
    return Account(
        issuer=place.issuer,
        subject=subject,
        name=" ".join((_text(told, "name") or halves).split()),
        email=_text(told, "email"),
        # Canvas leaves a variable's name where it has no value.
        number="" if number.startswith("$") else number.strip(),
        places=(place,),
    )


def _verified(tool: Tool, platforms: Sequence[Platform], token: str) -> dict[str, Any]:
    platform = platforms[0]
    try:
        key_set = tool.connection(platform).key_set(jwt.get_unverified_header(token).get("kid"))
        registration = {
            "client_id": platform.client_id,
            "auth_login_url": platform.login,
            "auth_token_url": platform.tokens,
            "key_set": key_set,
            "deployment_ids": [str(each.deployment_id) for each in platforms],
        }
        message = _Message(token, ToolConfDict(cast(Any, {platform.name: [registration]})))
        # A clock that runs a second ahead must not refuse a class. The login has its own limit.
        options = {"verify_aud": False, "verify_iat": False, "require": ["exp", "sub", "nonce"]}
        message.set_auto_validation(False).set_jwt_verify_options(cast(Any, options))
        claims = cast(dict[str, Any], message.validate_jwt_format().get_launch_data())
        if claims["iss"] != platform.name or message.get_client_id() != platform.client_id:
            raise BadLaunch("This launch was meant for another tool.")
        message.validate_registration().validate_jwt_signature()
        message.validate_deployment().validate_message()
    except (jwt.PyJWTError, LtiException) as error:
        raise BadLaunch(f"This launch is not valid ({str(error)[:200]}). {AGAIN}") from error
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise BadLaunch(f"This launch is not valid. {AGAIN}") from error
    return claims


def _text(claims: object, *path: str) -> str:
    for name in path:
        claims = claims.get(name) if isinstance(claims, Mapping) else None
    return str(claims).strip() if isinstance(claims, str | int) else ""
