"""The contents of `course.toml`."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

from quizgen.course.online import SiteSettings
from quizgen.course.zones import zone_named


class PaperSize(StrEnum):
    LETTER = "letter"
    A4 = "a4"

    @classmethod
    def _missing_(cls, value: object) -> "PaperSize | None":
        return next((size for size in cls if size == str(value).lower()), None)


class MailSettings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    host: Annotated[str, Meta(min_length=1)]
    port: Annotated[int, Meta(ge=1, le=65535)] = 587
    tls: Literal["starttls", "implicit"] | None = None
    """By default, implicit on port 465 alone."""
    ca_file: str = ""
    sender: str = field(name="from")
    reply_to: str = ""
    user: str = ""
    token_command: str | list[str] = ""
    """Prints an OAuth access token, which is used in place of a password."""
    address: str = ""
    """For students with none on the roster, such as `{login}@example.edu`."""
    pause: Annotated[float, Meta(ge=0, le=3600)] = 0
    """Seconds between letters."""


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    id: str = ""
    """Ties the course to its records."""
    title: str = ""
    paper: PaperSize = PaperSize.LETTER
    timezone: str = ""
    """Of every time that names no zone of its own."""
    roster: str | list[str] = "roster.csv"
    """Further files add other identities, such as Moodle's participant numbers."""
    large_print: list[str] | dict[str, Annotated[float, Meta(ge=12, le=24)]] = []
    """Students' ids, or a size in points for each."""
    macros: dict[str, str] = {}
    mail: MailSettings | None = None
    site: SiteSettings = field(default_factory=SiteSettings)

    def __post_init__(self) -> None:
        if self.timezone:
            force_setattr(self, "timezone", zone_named(self.timezone))
