"""What a table is made of, whatever file it came from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from quizgen.model.errors import QuizgenError

MAX_ROWS = 200_000
MAX_CELLS = 2_000_000

Cell = str | int | float | None
"""What can be written. Cells are always read as text."""


class DateCell(str):
    """The text of a workbook's cell that holds a date or a time, whatever was typed there."""

    moment: datetime | None
    """None for a time with no day."""

    def __new__(cls, value: object) -> Self:
        cell = super().__new__(cls, str(value).removesuffix(" 00:00:00"))
        cell.moment = value if isinstance(value, datetime) else None
        return cell


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """Counted from 1 with the empty rows, as a spreadsheet shows it."""
    cells: tuple[str, ...]

    def get(self, column: int | None) -> str:
        """The cell without the spaces around it; empty if there is no such column."""
        if column is None or column >= len(self.cells):
            return ""
        cell = self.cells[column]
        return cell if isinstance(cell, DateCell) else cell.strip()

    @property
    def width(self) -> int:
        """How many cells there are up to the last one that holds anything."""
        width = len(self.cells)
        while width and not self.cells[width - 1].strip():
            width -= 1
        return width


def serial_date(cell: str) -> datetime | None:
    """The time that a spreadsheet saves as this count of days, if it is from 2020 to 2040."""
    if not re.fullmatch(r"[0-9]{5}(?:[.,][0-9]+)?", cell):
        return None
    seconds = round(float(cell.replace(",", ".")) * 86_400)
    moment = datetime(1899, 12, 30) + timedelta(seconds=seconds)
    return moment if 2020 <= moment.year <= 2040 else None


def within_limits(rows: Iterable[Row], source: str) -> Iterator[Row]:
    """The rows that hold anything. Reading stops as soon as there are too many."""
    cells = 0
    for row in rows:
        cells += len(row.cells)
        if row.number > MAX_ROWS or cells > MAX_CELLS:
            most = f"{MAX_ROWS:,} rows and {MAX_CELLS:,} cells, counting empty ones"
            raise QuizgenError(f"a table may have at most {most}. Split it.", source)
        if row.width:
            yield row


def plain(title: str) -> str:
    """Letters and digits only, without case or accents: `Student_ID ` gives `studentid`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", title).casefold())
