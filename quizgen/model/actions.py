"""What one press of a button did. Stored in the records, after the entries that it made."""

from msgspec import Struct


class Moved(Struct, frozen=True, array_like=True):
    """One student's standing before and after, in words."""

    student: str
    before: str
    after: str


class Action(Struct, frozen=True, omit_defaults=True, kw_only=True):
    token: str
    """The same request, sent again, has the same token."""
    marker: str
    words: str
    after: int
    """Its entries are those of its quiz between the one of this number and itself."""
    moved: tuple[Moved, ...] = ()
    place: str = ""
    """The address of the page that shows what it was about."""
    final: bool = False
    """Whether it cannot be undone, as when papers were issued."""
    undoes: int = 0
    """The number of the action that it takes back."""
