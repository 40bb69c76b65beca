"""What a student may see of a paper. These types hold no key, and are never stored.

Code that makes something for a student before the keys are released takes these, not a `Paper`.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert

from quizgen.checker import Form
from quizgen.model.data_table import DataTable
from quizgen.model.figure import Figure
from quizgen.model.paper import Cell, Option, Paper, Series


class ShownPart(Struct, frozen=True, kw_only=True):
    """An `IssuedPart` without its key, or anything else that tells of the answer."""

    label: str
    prompt: str
    instructions: str
    on_paper: str
    points: float
    space: int
    kind: str
    by_hand: bool
    options: tuple[Option, ...]
    form: Form
    """For `quizgen.checker.preview`."""
    table: tuple[tuple[Cell, ...], ...] = ()
    """The rows of a table to fill in, header first. Its answer is `A = 2; B = 15`."""

    @property
    def lead_in(self) -> str:
        """The prompt without the table at its end, for a page that draws the table itself."""
        return self.prompt.rpartition("\n\n")[0] if self.table else self.prompt


class ShownExercise(Struct, frozen=True, kw_only=True):
    """A `Variant` without its parameters, or the author's names for it, which can be hints."""

    number: int
    title: str
    question: str
    figure: Figure | None
    data: dict[str, Any]
    tables: tuple[DataTable, ...]
    points: float
    items: tuple[ShownPart, ...]


class ShownPaper(Struct, frozen=True, kw_only=True):
    """A `Paper` without its keys, or what an amendment removed."""

    quiz: str
    code: str
    series: Series
    holder: str
    student: str | None
    attempt: int
    points: float
    variants: tuple[ShownExercise, ...]

    def parts(self) -> Iterator[tuple[ShownExercise, ShownPart]]:
        for exercise in self.variants:
            for part in exercise.items:
                yield exercise, part

    def data_files(self, stem: str) -> dict[str, bytes]:
        """Each table of data as a CSV, by a file name that starts with the stem."""
        return {
            # Without the mark, Excel would misread letters beyond ASCII.
            stem + table.file_ending(exercise.number): table.csv.encode(
                "ascii" if table.csv.isascii() else "utf-8-sig"
            )
            for exercise in self.variants
            for table in exercise.tables
        }


def shown(paper: Paper) -> ShownPaper:
    """What a student may see of it. A new field of a paper stays hidden until it is named here."""
    return convert(paper, ShownPaper, from_attributes=True)
