"""Brightspace: Grades, Export."""

import re
from collections.abc import Iterator

from quizgen.exchange.gradebooks.lms.base import Column, Gradebook, NewColumn
from quizgen.model.marks import format_points
from quizgen.tables.table import Header

_END = "End-of-Line Indicator"
_TITLE = re.compile(r"(.*?) +Points Grade(?: *<(?:.*?(?<!\w)MaxPoints: *([\d.,]+))?.*>)?", re.I)


class Brightspace(Gradebook):
    name = "Brightspace"
    excused = None

    @staticmethod
    def recognises(header: Header) -> bool:
        return header.has(_END, "OrgDefinedId")

    def columns(self) -> Iterator[Column]:
        for index, title in self.titles():
            if found := _TITLE.fullmatch(title):
                yield Column(index, found[1], self.maximum(found[2] or ""))

    def new_column(self, title: str, maximum: float) -> NewColumn:
        end = self.header.column(_END)
        titled = f"{title} Points Grade <Numeric MaxPoints:{format_points(maximum)}>"
        return NewColumn(
            self.header.row.width if end is None else end,
            {self.header.row.number: titled},
            "On import, let Brightspace create a numeric grade item with that maximum.",
        )
