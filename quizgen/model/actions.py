"""What one press of a button did. Stored in the records, after the entries that it made."""

from msgspec import Struct


class Moved(Struct, frozen=True, array_like=True):
    """One student's standing before and after, in words."""

    student: str
    before: str
    after: str


class FileEdit(Struct, frozen=True, array_like=True):
    """One of the course's files before and after. None means that there was no such file."""

    name: str
    before: bytes | None
    after: bytes | None


class Action(Struct, frozen=True, omit_defaults=True, kw_only=True):
    token: str
    """The same request, sent again, has the same token."""
    marker: str
    words: str
    after: int
    """Its entries are those of its quiz between the one of this number and itself."""
    papers: tuple[int, int] = (0, 0)
    """The number of the last paper before it and after it, if it drew or amended any."""
    files: tuple[FileEdit, ...] = ()
    moved: tuple[Moved, ...] = ()
    place: str = ""
    """The address of the page that shows what it was about."""
    final: bool = False
    """Whether the records cannot undo it, as when mail has gone."""
    way_back: str = ""
    """For a final one, the address of a page on which it can be reversed all the same."""
    undoes: int = 0
    """The number of the action that it takes back."""
