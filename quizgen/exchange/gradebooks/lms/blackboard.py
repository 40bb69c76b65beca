"""Blackboard: Grade Center, Work Offline, Download."""

import re
from collections.abc import Iterator

from quizgen.exchange.gradebooks.lms.base import Column, Gradebook
from quizgen.tables.table import Header

_TITLE = re.compile(
    r"(.*?)\s*\[[^\[\]:]*: *(up to )?(\d(?:[\d.,'’]|\s\d)*) *([^\[\]]*)\] *\|\d+", re.I
)
_NOT_POINTS = "percentage", "letter", "text", "complete/incomplete"


class Blackboard(Gradebook):
    name = "Blackboard"
    excused = None

    @staticmethod
    def recognises(header: Header) -> bool:
        graded = any(_TITLE.fullmatch(title.strip()) for title in header.row.cells)
        return graded or (header.has("Last Access") and header.has("Availability"))

    def columns(self) -> Iterator[Column]:
        for index, title in self.titles():
            # Only a calculated total is worth "up to" something.
            if (found := _TITLE.fullmatch(title)) and not found[2]:
                trouble = f"it is shown as {found[4]}. Set its primary display to Score"
                wrong = found[4].casefold() in _NOT_POINTS
                yield Column(index, found[1], self.maximum(found[3]), trouble if wrong else "")

    def new_column(self, title: str, maximum: float) -> None:
        """An uploaded column with no id would become text, worth no points."""
