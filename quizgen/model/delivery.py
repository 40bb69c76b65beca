"""The log of what was mailed. Stored in the records."""

from typing import Literal

from msgspec import Struct

Mailing = Literal["paper", "makeup", "class-notebook", "feedback", "link"]


class Delivery(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One step in sending one letter. `begun` with nothing after it means that it may have gone."""

    letter: str
    """Its Message-ID."""
    student: str
    what: Mailing
    address: str
    code: str
    content: str
    """A digest of what the student is shown, which outlives a change of layout."""
    formats: tuple[str, ...]
    outcome: Literal["begun", "sent", "refused"]
    detail: str = ""
    """The server's words in refusing it."""
