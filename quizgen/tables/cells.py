"""What a table is made of, whatever file it came from."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from typing import Self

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


def plain(title: str) -> str:
    """Letters and digits only, without case or accents: `Student_ID ` gives `studentid`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", title).casefold())
