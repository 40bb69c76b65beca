"""The contents of `course.toml`."""

from enum import StrEnum

from msgspec import Struct


class PaperSize(StrEnum):
    LETTER = "letter"
    A4 = "a4"

    @classmethod
    def _missing_(cls, value: object) -> "PaperSize | None":
        return next((size for size in cls if size == str(value).lower()), None)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    paper: PaperSize = PaperSize.LETTER
    roster: str | list[str] = "roster.csv"
    """Further files add other identities, such as Moodle's participant numbers."""
    macros: dict[str, str] = {}
