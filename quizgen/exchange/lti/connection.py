"""Calls to one registration in an LMS. No call goes to an address that is not that LMS's."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import requests
from pylti1p3.exception import LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from quizgen.course.online import is_loopback
from quizgen.course.platforms import Platform, host_of, origin
from quizgen.exchange.lti.keys import ToolKey
from quizgen.model.errors import QuizgenError

_PATIENCE_SECONDS = 10
_KEYS_LAST, _KEYS_AT_MOST_EVERY = 3600, 10


class CallFailed(QuizgenError):
    """The LMS did not take one request."""


class Unreachable(CallFailed):
    """It would take no other request just now either."""


class _Session(requests.Session):
    def __init__(self, platform: Platform) -> None:
        super().__init__()
        self._platform = platform
        self.headers["User-Agent"] = "quizgen"
        self.trust_env = not is_loopback(host_of(platform.url))
        self.auth = lambda request: request  # Or a .netrc would replace the access token.

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        """Every request passes here, and so does each redirect and each further page."""
        address = request.url or ""
        if not self._platform.owns(address):
            raise CallFailed(
                f"{origin(address) or address[:80]} is not an address of this LMS, so it was not "
                "called. If it is one, add it to `other_urls` in [[site.lms]]."
            )
        options |= {"timeout": _PATIENCE_SECONDS, "allow_redirects": False}
        response = super().send(request, **options)
        # Followed, a redirect to a sign-in page would pass for a score that arrived.
        if 300 <= response.status_code < 400:
            raise Unreachable(
                f"{address} redirects elsewhere. Check the addresses in [[site.lms]]."
            )
        return response


class Connection(ServiceConnector):
    """It keeps its own access tokens: the library shares them among an issuer's registrations."""

    def __init__(self, platform: Platform, key: ToolKey) -> None:
        self.platform, self._session = platform, _Session(platform)
        self.registration = (
            Registration()
            .set_issuer(platform.name)
            .set_client_id(platform.client_id)
            .set_auth_token_url(platform.tokens)
            .set_auth_audience(platform.token_audience)
            .set_tool_public_key(key.public)
            # PyJWT also takes a loaded key, and then need not check it for each signature.
            .set_tool_private_key(cast(str, key.private))
        )
        super().__init__(self.registration, self._session)
        self._tokens: dict[str, tuple[str, float]] = {}
        self._keys: list[dict[str, Any]] = []
        self._keys_asked, self._asking = float("-inf"), threading.Lock()

    def close(self) -> None:
        self._session.close()

    def key_set(self, key_id: object) -> dict[str, Any]:
        """The LMS's public keys. A class that starts at once asks for them once."""
        known = any(key.get("kid") == key_id for key in self._keys)
        if self._asking.acquire(blocking=not known):
            try:
                age = time.monotonic() - self._keys_asked
                if age > (_KEYS_LAST if known else _KEYS_AT_MOST_EVERY):
                    self._fetch_keys(needed=not known)
            finally:
                self._asking.release()
        if not self._keys:
            raise Unreachable(f"{self.platform.keys} has given no keys.")
        return {"keys": self._keys}

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Turns whatever goes wrong with a call into a sentence for the instructor."""
        try:
            yield
        except LtiServiceException as error:
            status = error.response.status_code
            if status == 401:
                self._tokens.clear()
            if error.response.url == self.platform.tokens:
                raise Unreachable(
                    f"The LMS gave no access token (HTTP {status}). Check that it has the key "
                    "and allows the services that `quizgen lti setup` prints."
                ) from error
            kind = Unreachable if status in (429, 502, 503, 504) else CallFailed
            raise kind(f"The LMS answered HTTP {status}{_MEANINGS.get(status, '')}.") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Unreachable("The LMS's reply could not be read.") from error
        except requests.RequestException as error:
            why = type(error).__name__
            raise Unreachable(f"{self.platform.url} could not be reached ({why}).") from error

    def _fetch_keys(self, needed: bool) -> None:
        try:
            with self.calling():
                self._keys = list(map(dict, self._session.get(self.platform.keys).json()["keys"]))
        except CallFailed:
            if needed:
                raise
        finally:
            self._keys_asked = time.monotonic()

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, until = self._tokens.get(scope_key, ("", 0.0))
        return token if time.time() < until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.time() + float(expires_in) - 30


_MEANINGS = {
    400: ": the student may have left its course",
    401: ": it may not allow this service",
    403: ": it does not allow this",
    404: ": the link or the course may have been deleted",
    409: ": it holds a newer score",
    422: ": the student may have left its course, or the assignment may be closed",
}
