"""What quizgen needs to know of an LMS's gradebook file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points
from quizgen.tables.cells import Cell, Row
from quizgen.tables.table import Header, Table

_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_OUT_OF = re.compile(r"(.*?) *[(\[](?:out of|max\.?|/) *(\d[\d.,]*)[)\]]", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """A column that can take a quiz's scores."""

    index: int
    title: str
    """Without what the LMS puts around it."""
    maximum: float | None = None
    trouble: str = ""
    """Why points cannot go in it, and the mend."""
    other_title: str = ""
    """Where it is not sure how much of the heading is the LMS's."""


@dataclass(frozen=True)
class NewColumn:
    index: int
    cells: dict[int, Cell]
    """Its title and the like, by row number."""
    advice: str = ""
    """What to do on uploading it."""
    maximum: float | None = None
    """What the LMS will make it worth, if that cannot be the quiz's own points."""


class Gradebook:
    """A downloaded file. This base is a person's own table; each LMS says where it differs."""

    name: ClassVar[str] = "plain"
    excused: ClassVar[str | None] = "EX"
    """What marks an excused student, if an upload can say so."""
    single: ClassVar[bool] = False
    """Whether the file is for one assignment, which it does not name."""
    groups_digits: ClassVar[bool] = True
    """Whether it may write a thousand as 1,000."""

    def __init__(self, table: Table, header: Header) -> None:
        self.table, self.header = table, header
        cells = [cell for row in table.rows[:200] for cell in row.cells if len(cell) < 12]
        cells = [cell for cell in cells if not (self.groups_digits and _is_unsure(cell))]
        marks = {found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d+", cell))}
        self._point = marks == {"."} or not self.groups_digits
        self._comma = marks == {","} or (not marks and table.separator == ";")

    @staticmethod
    def recognises(header: Header) -> bool:
        return True

    def columns(self) -> Iterator[Column]:
        for index, title in self.titles():
            found = _OUT_OF.fullmatch(title)
            yield Column(index, found[1], self.maximum(found[2])) if found else Column(index, title)

    def why_closed(self, row: Row, column: Column) -> str:
        """Why the LMS would ignore a grade in this cell."""
        return ""

    def new_column(self, title: str, maximum: float) -> NewColumn | None:
        """Where and how a column is added, if an upload can create one."""
        return NewColumn(max(row.width for row in self.table.rows), {self.header.row.number: title})

    def titles(self) -> Iterator[tuple[int, str]]:
        return ((index, title.strip()) for index, title in enumerate(self.header.row.cells))

    def cell(self, points: float) -> Cell:
        """A number as this file writes them."""
        text = format_points(points)
        if self.table.separator is None:
            return float(text)
        return text.replace(".", ",") if self._comma else text

    def maximum(self, text: str) -> float | None:
        """None if the text is empty, or could be either of two numbers."""
        number = self.number(text)
        if number is None and text.strip() and not _is_unsure(text):
            raise QuizgenError(
                f"{self.table.source}: cannot read '{text}' as the points that a column is worth. "
                "Download the file again."
            )
        return number

    def number(self, text: str) -> float | None:
        """The last point or comma is the decimal mark, unless it sets off thousands."""
        text = re.sub(r"[\s'’]", "", text)
        if self.groups_digits and re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*", text):
            if not _is_unsure(text) or ("," in text) != self._comma:
                return float(re.sub("[.,]", "", text))
            if not (self._comma or self._point):
                return None
        found = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", text)
        return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None


def _is_unsure(text: str) -> bool:
    return bool(_THOUSANDS_OR_DECIMALS.fullmatch(text.strip()))
