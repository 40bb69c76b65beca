"""What a course says of its site: `[site]` in `course.toml`, and `[online]` in a quiz file."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated, Any
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from quizgen.course.platforms import Platform, host_of

DEFAULT_PORT = 8000
MOST_MINUTES = 7 * 24 * 60


class Online(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    opens: Any = None
    minutes: Annotated[float, Meta(gt=0, le=MOST_MINUTES)] | None = None
    tries: Annotated[int, Meta(ge=1, le=100)] | None = None
    """For each part. With it, the quiz is homework and gives verdicts."""
    release: Any = None
    """Holds marks and solutions back until then, though nobody can sit the quiz any more."""


class SiteSettings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    url: str = f"http://127.0.0.1:{DEFAULT_PORT}"
    tas: tuple[Annotated[str, Meta(min_length=1)], ...] = ()
    practice: tuple[str, ...] = ()
    """Exercises and topics."""
    extra_time: dict[str, Annotated[float, Meta(ge=1, le=10)]] = {}
    """What each of these students' `minutes` are multiplied by."""
    lms: tuple[Platform, ...] = ()

    def __post_init__(self) -> None:
        for address in (each for platform in self.lms for each in platform.addresses):
            host = host_of(address)
            if not (host and (address.startswith("https://") or is_loopback(host))):
                raise ValueError(f"in lms, '{address}' is not an address that starts with https://")

    @property
    def address(self) -> str:
        return self.url.strip().rstrip("/")

    @property
    def secure(self) -> bool:
        return urlsplit(self.address).scheme == "https"

    @property
    def folder(self) -> str:
        """The part of the address after the host, such as `/stat410`."""
        return urlsplit(self.address).path

    @property
    def port(self) -> int:
        """Where to listen. The port of an https address is the reverse proxy's."""
        return DEFAULT_PORT if self.secure else urlsplit(self.address).port or 80

    @property
    def trouble(self) -> str:
        """Why students must not be given this address."""
        with suppress(ValueError):
            parts = urlsplit(self.address)
            plain = not (parts.query or parts.fragment or parts.username or parts.port == 0)
            if plain and parts.hostname and parts.scheme in ("http", "https"):
                if self.secure or is_loopback(parts.hostname):
                    return ""
                return (
                    f"{self.url} is not https, so anyone on the network could read students' "
                    "links and answers. Put a reverse proxy with https in front of the site, "
                    "and give its address."
                )
        return f"'{self.url}' is not an address such as https://quiz.example.edu."


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
