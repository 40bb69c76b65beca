"""An LMS that has registered the site: one `[[site.lms]]` of `course.toml`."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta, Struct

_Given = Annotated[str, Meta(min_length=1)]
_PORTS = {"http": 80, "https": 443}


class Platform(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What is left out is as Moodle has it."""

    url: _Given
    """Where people open the LMS."""
    client_id: _Given
    deployment_id: _Given | int
    courses: tuple[_Given | int, ...] = ()
    """The LMS's ids of the courses that may use the site. Other teachers share the registration."""
    issuer: str = ""
    login_url: str = ""
    token_url: str = ""
    keys_url: str = ""
    token_audience: str = ""
    other_urls: tuple[str, ...] = ()
    """Further addresses of the same LMS."""

    @property
    def name(self) -> str:
        """As its messages are signed."""
        return self.issuer or self._base

    @property
    def login(self) -> str:
        return self.login_url or f"{self._base}/mod/lti/auth.php"

    @property
    def tokens(self) -> str:
        return self.token_url or f"{self._base}/mod/lti/token.php"

    @property
    def keys(self) -> str:
        return self.keys_url or f"{self._base}/mod/lti/certs.php"

    @property
    def addresses(self) -> tuple[str, ...]:
        return self.url, *self.other_urls, self.login, self.tokens, self.keys

    @property
    def pages(self) -> list[str]:
        """The origins that may show the site in a frame."""
        return [origin(each) for each in (self.url, *self.other_urls)]

    def owns(self, address: str) -> bool:
        return origin(address) in set(map(origin, self.addresses)) - {""}

    def admits(self, course: str) -> bool:
        return course in map(str, self.courses)

    @property
    def _base(self) -> str:
        return self.url.rstrip("/")


def origin(address: str) -> str:
    """Such as `https://lms.example.edu`. Empty if two programs could read the host differently."""
    found = re.match(
        r"(?ai)(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?([/?]|\Z)", address
    )
    if not found:
        return ""
    scheme, host = found[1].lower(), found[2].lower()
    port = int(found[3] or _PORTS[scheme])
    return f"{scheme}://{host}" + (f":{port}" if port != _PORTS[scheme] else "")


def host_of(address: str) -> str:
    try:
        return urlsplit(origin(address)).hostname or ""
    except ValueError:
        return ""
