"""The contents of `course.toml`."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct, field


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
    address: str = ""
    """For students with none on the roster, such as `{login}@example.edu`."""
    pause: Annotated[float, Meta(ge=0, le=3600)] = 0
    """Seconds between letters."""


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    paper: PaperSize = PaperSize.LETTER
    roster: str | list[str] = "roster.csv"
    """Further files add other identities, such as Moodle's participant numbers."""
    macros: dict[str, str] = {}
    mail: MailSettings | None = None
