"""What a row of an exported review spreadsheet stands for. Stored in the records."""

import hashlib

import msgspec
from msgspec import Struct


class Answerer(Struct, frozen=True, array_like=True):
    student: str
    code: str
    manual: int
    """The `Mark.manual` at the time of the export."""


class ReviewItem(Struct, frozen=True, kw_only=True):
    """One open answer to one key, and everyone who gave it."""

    slot: str
    part: str
    points: float
    seen: str
    group: str
    answerers: tuple[Answerer, ...]

    @property
    def reference(self) -> str:
        """Starts with a letter, so that no spreadsheet takes it for a number."""
        return "r" + hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:11]
