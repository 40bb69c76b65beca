"""A student's table of data. It is stored as the CSV that they get, so the two cannot differ."""

import csv
import io
from typing import Literal

from msgspec import Struct

ColumnType = Literal["int", "float", "str"]


class DataTable(Struct, frozen=True, kw_only=True):
    name: str
    """What the exercise, and the student's notebook, call it."""
    columns: dict[str, ColumnType]
    csv: str
    """With a row of headings."""

    def cells(self) -> list[list[str]]:
        """Each row below the headings, as it is written."""
        return list(csv.reader(io.StringIO(self.csv)))[1:]

    def file_ending(self, exercise: int) -> str:
        """How its file's name ends, in the exercise of this number."""
        return f"-{exercise}-{self.name}.csv"
