"""What a student was asked. These types are stored: a change to them needs a migration."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from quizgen import checker
from quizgen.checker import Form, blank_name, form_of
from quizgen.model.data_table import DataTable
from quizgen.model.figure import Figure


class Option(Struct, frozen=True):
    """One option of a choice, under the letter that this paper shows."""

    id: str
    letter: str
    text: str


class Cell(Struct, frozen=True):
    """One cell of a table to fill in: given Markdown, or the name of a blank."""

    text: str
    blank: bool = False


class Criterion(Struct, frozen=True):
    """One step of a rubric, and its share of the part's points."""

    text: str
    share: float


class IssuedPart(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One part of an exercise as it was issued, with its key. A student sees a `ShownPart`."""

    name: str
    label: str
    """What the student sees, such as `1b`. An amendment never changes it."""
    prompt: str
    instructions: str
    """How to type an answer, in Markdown: the names allowed, the form, the precision."""
    points: float
    space: int
    """Room to work, in handwritten lines."""
    options: tuple[Option, ...] = ()

    answer: dict[str, Any]
    """The checker's `Answer.to_data()`: `kind`, `key`, `vars`, `options`."""
    key: str
    """A right answer as a student would type it; empty for a written part."""
    key_shown: str
    """The same in Markdown, with typeset math."""
    offered: tuple[str, ...] = ()
    """If its options were made from a key, each as a key, so that an amendment can judge it."""
    mistakes: tuple[dict[str, Any], ...] = ()
    """The checker's `Mistake.to_data()`, and its key in Markdown as `shown`."""
    follow: dict[str, Any] | None = None
    rubric: tuple[Criterion, ...] = ()
    solution: str = ""
    figure: Figure | None = None
    """Shown with the solution."""

    @property
    def kind(self) -> str:
        return str(self.answer["kind"])

    @property
    def form(self) -> Form:
        return form_of(self.answer)

    @property
    def on_paper(self) -> str:
        """What `instructions` says, for someone with a pen."""
        return checker.on_paper(self.answer) or self.instructions

    @property
    def table(self) -> tuple[tuple[Cell, ...], ...]:
        """The rows of a table to fill in, header first. The prompt ends with it in Markdown."""
        rows = self.answer.get("options", {}).get("rows", ()) if self.kind == "table" else ()
        return tuple(
            tuple(Cell(blank_name(cell) or cell, bool(blank_name(cell))) for cell in row)
            for row in rows
        )

    @property
    def by_hand(self) -> bool:
        """Whether only a person can mark it."""
        return self.kind == "written"


class Variant(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One draw of an exercise. All texts are Markdown with LaTeX math."""

    slot: str
    """Its place in the quiz. It outlives reordering, and marks attach to it."""
    number: int
    problem: str
    case: str
    title: str
    parameters: dict[str, Any]
    """In their lossless JSON form. They may include values that the student must not see."""
    data: dict[str, Any] = {}
    """What a notebook offers to compute with: numbers, text and lists of them, by Python name."""
    tables: tuple[DataTable, ...] = ()
    """The student's tables of data. The question shows them, or says where they are."""
    question: str
    figure: Figure | None = None
    items: tuple[IssuedPart, ...]
    retired: tuple[IssuedPart, ...] = ()
    """Parts that an amendment removed. Their labels stay theirs, in case they return."""
    choices: bool = False
    """Whether the quiz asked for its parts as multiple choice."""

    @property
    def points(self) -> float:
        return sum(part.points for part in self.items)


Series = Literal["own", "makeup", "version", "pool", "sample"]


class Paper(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The variants that one student, or one shared version, gets for one quiz."""

    quiz: str
    code: str
    """Printed on every page; see `quizgen.model.paper_codes`."""
    series: Series
    holder: str
    """A student's id (`own`, `makeup`), a letter (`version`) or a number (`pool`, `sample`)."""
    attempt: int = 0
    """Grows with each redraw or make-up."""
    variants: tuple[Variant, ...]
    retired: tuple[Variant, ...] = ()
    """Exercises that an amendment removed. Their numbers stay theirs, in case they return."""
    added: dict[str, int] = {}
    """The labels that an amendment added, each with the last submission that may predate it."""

    @property
    def labels(self) -> set[str]:
        """All that ever stood on it."""
        variants = *self.variants, *self.retired
        return {part.label for variant in variants for part in (*variant.items, *variant.retired)}

    @property
    def student(self) -> str | None:
        return self.holder if self.series in ("own", "makeup") else None

    @property
    def points(self) -> float:
        return sum(variant.points for variant in self.variants)

    def parts(self) -> Iterator[tuple[Variant, IssuedPart]]:
        for variant in self.variants:
            for part in variant.items:
                yield variant, part


class Heading(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What stands above the exercises of a quiz."""

    title: str
    course: str = ""
    date: str = ""
    instructions: str = ""
    """Markdown. The other fields are plain text."""
