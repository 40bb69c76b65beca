"""The first half of a launch, which ties it to one browser and one registration.

The browser keeps a secret in a cookie. The signed `state` holds its hash, and the nonce is the hash
of the state. So nothing is stored for a stranger, and a launch is of no use in another browser.
"""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from itsdangerous import BadData, URLSafeSerializer

from quizgen.course.platforms import Platform
from quizgen.exchange.lti.errors import BadLaunch
from quizgen.exchange.lti.keys import ToolKey

LOGIN_SECONDS = 600
AGAIN = "Go back to your course, reload its page, and click the link again."


class Login(NamedTuple):
    issuer: str
    client: str
    browser: str
    began: float
    state: str = ""

    @property
    def nonce(self) -> str:
        return _hashed(self.state)

    def platforms(self, registered: Sequence[Platform]) -> list[Platform]:
        """One for each deployment."""
        return _registered(registered, self.issuer, self.client)

    def began_in(self, secret: str) -> bool:
        return secrets.compare_digest(_hashed(secret), self.browser)


def begin(
    key: ToolKey, registered: Sequence[Platform], asked: Mapping[str, str], now: float
) -> tuple[Login, str]:
    """The login, and the secret for the browser to keep."""
    found = _registered(registered, asked.get("iss", ""), asked.get("client_id", ""))
    if len({each.client_id for each in found}) > 1 or not asked.get("login_hint"):
        raise BadLaunch(f"The LMS did not say who is coming, or by which registration. {AGAIN}")
    secret = secrets.token_hex(16)
    login = Login(found[0].name, found[0].client_id, _hashed(secret), now)
    return login._replace(state=URLSafeSerializer(key.secret).dumps(login[:4])), secret


def resume(key: ToolKey, state: str, now: float) -> Login:
    try:
        login = Login(*URLSafeSerializer(key.secret).loads(state))._replace(state=state)
    except BadData:
        raise BadLaunch(f"This launch did not begin on this site. {AGAIN}") from None
    if now > login.began + LOGIN_SECONDS:
        raise BadLaunch(f"This launch has expired. {AGAIN}")
    return login


def address_at_lms(login: Login, platform: Platform, asked: Mapping[str, str], back: str) -> str:
    """Where the LMS is asked who this is."""
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": login.client,
        "redirect_uri": back,
        "state": login.state,
        "nonce": login.nonce,
        **{name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked},
    }
    return f"{platform.login}{'&' if '?' in platform.login else '?'}{urlencode(query)}"


def _registered(platforms: Sequence[Platform], issuer: str, client: str) -> list[Platform]:
    found = [each for each in platforms if each.name == issuer and client in ("", each.client_id)]
    if not found:
        raise BadLaunch(
            "This LMS is not registered with this site. Tell your instructor: no [[site.lms]] has "
            "the issuer and the client id that it sent."
        )
    return found


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:40]
