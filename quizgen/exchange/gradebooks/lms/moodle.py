"""Moodle: an assignment's grading worksheet, or the course's grades or participants."""

import re
from collections.abc import Iterator

from quizgen.exchange.gradebooks.lms.base import Column, Gradebook, NewColumn
from quizgen.tables.table import Header


class MoodleWorksheet(Gradebook):
    name = "Moodle"
    excused = None
    single = True

    @staticmethod
    def recognises(header: Header) -> bool:
        return header.has("Identifier") and header.has("Grade")

    def columns(self) -> Iterator[Column]:
        index, worth = self.header.column("Grade"), self.header.column("Maximum Grade")
        assert index is not None
        stated = (row.get(worth) for row in self.table.below(self.header))
        trouble = "it is graded on a scale. Set the assignment's grade type to Point"
        maximum = self.maximum(next(filter(None, stated), ""))
        yield Column(index, "Grade", maximum, trouble if self.header.has("Scale") else "")

    def new_column(self, title: str, maximum: float) -> None:
        return None


class MoodleGrades(Gradebook):
    name = "Moodle"
    excused = None

    @staticmethod
    def recognises(header: Header) -> bool:
        participants = header.has("Email address") and header.has("Groups")
        return participants or header.has("Last downloaded from this course")

    def columns(self) -> Iterator[Column]:
        for index, title in self.titles():
            item = re.fullmatch(r"(?:(?:Assignment|Quiz): )?(.*) \(Real\)", title)
            yield Column(index, item[1] if item else title)

    def new_column(self, title: str, maximum: float) -> NewColumn:
        advice = "On import, map it to a new grade item, and then set that item's maximum."
        return NewColumn(self.header.row.width, {self.header.row.number: title}, advice)
