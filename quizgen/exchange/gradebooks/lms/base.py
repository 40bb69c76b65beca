"""What quizgen needs to know of an LMS's gradebook file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points
from quizgen.tables.cells import Cell
from quizgen.tables.table import Header, Table


@dataclass(frozen=True)
class Column:
    """A column that can take a quiz's scores."""

    index: int
    title: str
    """Without what the LMS puts around it."""
    maximum: float | None = None
    trouble: str = ""
    """Why points cannot go in it, and the mend."""


@dataclass(frozen=True)
class NewColumn:
    index: int
    cells: dict[int, Cell]
    """Its title and the like, by row number."""
    advice: str = ""
    """What to do on uploading it."""


class Gradebook:
    """A downloaded file. This base is a person's own table; each LMS says where it differs."""

    name: ClassVar[str] = "plain"
    excused: ClassVar[str | None] = "EX"
    """What marks an excused student, if an upload can say so."""
    single: ClassVar[bool] = False
    """Whether the file is for one assignment, which it does not name."""

    def __init__(self, table: Table, header: Header) -> None:
        self.table, self.header = table, header
        cells = [cell for row in table.rows[:200] for cell in row.cells if len(cell) < 12]
        marks = {found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d+", cell))}
        self._comma = marks == {","} or (not marks and table.separator == ";")

    @staticmethod
    def recognises(header: Header) -> bool:
        return True

    def columns(self) -> Iterator[Column]:
        return (Column(index, title) for index, title in self.titles())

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
        number = read_number(text)
        if number is None and text.strip():
            raise QuizgenError(
                f"{self.table.source}: cannot read '{text}' as the points that a column is worth. "
                "Download the file again."
            )
        return number


def read_number(text: str) -> float | None:
    """An LMS's number, in which the last point or comma is the decimal mark."""
    found = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", re.sub(r"[\s']", "", text))
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None
