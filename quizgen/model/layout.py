"""Where things stand on a printed paper. Stored in the records, for reading scans.

Lengths are in points (1/72 inch) from a page's top left corner, and pages count from 1.
"""

import re
from typing import Literal, NamedTuple, Self

from msgspec import Struct

_STAMP = re.compile(r"QZ1:([0-9A-Z-]+):([0-9]+):([0-9]+):([0-9A-Z]+)(?::([0-9]{1,9}))?")


class Stamp(NamedTuple):
    """What the QR code on a page says."""

    code: str
    page: int
    pages: int
    edition: str
    copy: int = 0
    """Tells the printed copies of a shared version apart."""

    @property
    def text(self) -> str:
        copy = f":{self.copy}" if self.copy else ""
        return f"QZ1:{self.code}:{self.page}:{self.pages}:{self.edition}{copy}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if match := _STAMP.fullmatch(text):
            return cls(match[1], int(match[2]), int(match[3]), match[4], int(match[5] or 0))
        return None


class Box(Struct, frozen=True, array_like=True):
    x: float
    y: float
    w: float
    h: float


class Region(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A place to write in. A bubble is the circle that fills its region."""

    kind: Literal["answer", "option", "digit", "name", "id"]
    """An answer box, an option's bubble, a bubble of the id grid, or an unnamed paper's line."""
    label: str = ""
    """The part's, for an answer box or an option."""
    option: str = ""
    """The option's letter."""
    column: int | None = None
    """In the id grid, from 0 at the left."""
    digit: int | None = None
    page: int
    x: float
    y: float
    w: float
    h: float


DESIGN = 2
"""Grows when the shipped templates move a paper's print. The earlier ones stay, for its scans."""


class Fit(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The choices that a paper was printed with, by which it can be typeset again."""

    design: int = 1
    zoom: float = 1.0
    """How many times its usual size everything is."""
    space: tuple[tuple[int, int], ...] = ()
    """An exercise's number and its lines of room to work, where the quiz sets them."""


USUAL_FIT = Fit(design=DESIGN)


class Layout(Struct, frozen=True, omit_defaults=True, kw_only=True):
    code: str
    edition: str
    """Differs between two printings of one paper whose positions may differ."""
    width: float
    height: float
    pages: int
    marks: tuple[Box, ...]
    """The black squares on every page: top left, top right, bottom right, bottom left."""
    qr: Box
    """The QR code on every page, without its quiet zone."""
    regions: tuple[Region, ...]
    fit: Fit | None = None
    """None for the first design, which had no choices."""
