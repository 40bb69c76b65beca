"""Canvas: Grades, Export."""

import re
from collections.abc import Iterator

from quizgen.exchange.gradebooks.lms.base import Column, Gradebook, NewColumn, read_number
from quizgen.tables.cells import Cell, Row, plain
from quizgen.tables.table import Header

# Canvas takes a column with such a title for a total, and drops it.
_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)", re.IGNORECASE)


class Canvas(Gradebook):
    name = "Canvas"

    @staticmethod
    def recognises(header: Header) -> bool:
        return header.has("ID") and header.has("SIS Login ID", "SIS User ID")

    def columns(self) -> Iterator[Column]:
        points = self._points_row()
        for index, title in self.titles():
            worth = points.get(index) if points else ""
            if not _TOTAL.search(title) and (not worth or read_number(worth) is not None):
                yield Column(index, re.sub(r"\s*\(\d+\)$", "", title), read_number(worth))

    def new_column(self, title: str, maximum: float) -> NewColumn | None:
        if _TOTAL.search(title):
            return None
        totals = (index for index, each in self.titles() if _TOTAL.search(each))
        cells: dict[int, Cell] = {self.header.row.number: title}
        if points := self._points_row():
            cells[points.number] = self.cell(maximum)
        advice = "On import, tell Canvas that it is a new assignment."
        return NewColumn(next(totals, self.header.row.width), cells, advice)

    def _points_row(self) -> Row | None:
        rows = self.table.below(self.header)
        return next((row for row in rows if "pointspossible" in map(plain, row.cells)), None)
