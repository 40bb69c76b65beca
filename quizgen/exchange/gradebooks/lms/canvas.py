"""Canvas: Grades, Export."""

import re
from collections.abc import Iterator

from quizgen.exchange.gradebooks.lms.base import Column, Gradebook, NewColumn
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
            if not _TOTAL.search(title) and (not worth or worth[0].isdecimal()):
                yield Column(index, re.sub(r"\s*\(\d+\)$", "", title), self.maximum(worth))

    def why_closed(self, row: Row, column: Column) -> str:
        return "Canvas has not assigned it to" if row.get(column.index).upper() == "N/A" else ""

    def new_column(self, title: str, maximum: float) -> NewColumn | None:
        # Canvas is reported to ignore any new column with "Final" in its title.
        if _TOTAL.search(title) or re.search(r"\bfinal\b", title, re.IGNORECASE):
            return None
        title = re.sub(r"\((\d+)\)\s*$", r"\1", title)  # It would be an assignment's id.
        totals = (index for index, each in self.titles() if _TOTAL.search(each))
        cells: dict[int, Cell] = {self.header.row.number: title}
        if points := self._points_row():
            cells[points.number] = self.cell(maximum)
        advice = f"On import, tell Canvas that it is a new assignment, out of {maximum:g}."
        return NewColumn(next(totals, self.header.row.width), cells, advice)

    def _points_row(self) -> Row | None:
        rows = self.table.below(self.header)
        return next((row for row in rows if "pointspossible" in map(plain, row.cells)), None)
