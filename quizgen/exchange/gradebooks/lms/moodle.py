"""Moodle: an assignment's grading worksheet, or the course's grades or participants."""

import re
from collections.abc import Iterator

from quizgen.course.students.moodle_columns import EXPORTED, is_participants, is_worksheet
from quizgen.exchange.gradebooks.lms.base import Column, Gradebook, NewColumn
from quizgen.tables.cells import Row, plain
from quizgen.tables.table import Header

_NO = (
    "no nein non nee não nej nei nie ne nem nu ei hayır tidak όχι нет ні не いいえ 否 아니오 לא لا"
)
_NEW_ITEM = 100.0
"""What a new grade item is worth by default."""


class MoodleWorksheet(Gradebook):
    name = "Moodle"
    excused = None
    single = True
    groups_digits = False

    @staticmethod
    def recognises(header: Header) -> bool:
        return is_worksheet(header) and header.has("Grade")

    def why_closed(self, row: Row, column: Column) -> str:
        locked = plain(row.get(self.header.column("Grade can be changed"))) in map(
            plain, _NO.split()
        )
        return "the grade is locked or overridden in Moodle's gradebook for" if locked else ""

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
    groups_digits = False

    @staticmethod
    def recognises(header: Header) -> bool:
        return header.has(EXPORTED) or is_participants(header)

    def columns(self) -> Iterator[Column]:
        """Each is headed `Activity: Title (How it is shown)`, in the user's language."""
        rows = list(self.table.below(self.header))
        for index, title in self.titles():
            item = re.fullmatch(r"((?:[^:：]+[:：] ?)?(.*?)) ?[(（](\D+)[)）]", title)
            if item is None:
                yield Column(index, title)
                continue
            given = [cell for row in rows if (cell := row.get(index)) not in ("", "-")]
            points = not given or any(self.number(cell) is not None for cell in given)
            if points and item[3] not in ("Percentage", "Letter", "Feedback"):
                yield Column(index, item[2], other_title=item[1])

    def new_column(self, title: str, maximum: float) -> NewColumn:
        advice = "In Moodle, add a grade item with this column's maximum, and import it there."
        return NewColumn(self.header.row.width, {self.header.row.number: title}, advice, _NEW_ITEM)
