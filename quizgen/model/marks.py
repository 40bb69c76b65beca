"""The checker's verdicts, which are stored, and the marks and scores that are derived."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from quizgen.model.student import Student
from quizgen.model.submission import Doubt

Verdict = Literal["correct", "incorrect", "invalid", "undecided"]
Status = Literal["graded", "review", "missing", "excused"]


class Judgement(Struct, frozen=True, omit_defaults=True):
    """A verdict on one answer, with all that the checker said. Stored in the records."""

    verdict: Verdict
    reason: str
    credit: float = 0.0
    doubtful: bool = False
    """Whether a person must look."""
    message: str = ""
    advice: str = ""
    mistake: str = ""
    read_as: str = ""
    read_latex: str = ""
    checker: str = ""
    """The version that gave it."""


class KeptVerdict(Struct, frozen=True):
    """One student's verdict from before verdicts were recorded. Stored in the records."""

    subject: str
    judgement: Judgement


class Mark(Struct, frozen=True, array_like=True, kw_only=True, gc=False):
    """How one student did on one part."""

    slot: str
    part: str
    label: str
    points: float
    """What the part is worth; 0 if it was voided."""
    score: float | None
    """None while it awaits review."""
    answer: str = ""
    """As the student typed it: never markup."""
    verdict: Verdict
    reason: str
    message: str = ""
    """A sentence about the verdict, in plain text. It may quote the student."""
    advice: str = ""
    """The author's feedback on a named mistake, in Markdown."""
    mistake: str = ""
    """That mistake's name."""
    read_as: str = ""
    read_latex: str = ""
    checker: str = ""
    """The version that judged the answer."""
    image: str = ""
    page: str = ""
    seen: str = ""
    """Identifies the answer under this mark."""
    group: str = ""
    """Shared by marks with the same answer to the same key."""
    manual: int = 0
    """The number in the records of the manual mark that applies, if any."""
    comment: str = ""
    """The marker's, in plain text."""
    retyped: str | None = None
    rubric: tuple[int, ...] = ()

    @property
    def open(self) -> bool:
        return self.score is None


class Sheet(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """How one student did on one quiz."""

    student: Student
    status: Status
    code: str | None = None
    """The paper that counts."""
    marks: tuple[Mark, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    """What needs review apart from single marks."""
    score: float | None = None
    """After any penalty; the settled points so far under `review`; None if missing or excused."""
    max_score: float = 0.0
    penalty: float = 0.0
    """Points taken off for lateness."""
    pages: tuple[str, ...] = ()
    """Their scanned pages."""
    missing_pages: tuple[int, ...] = ()
    withheld: bool = False
    """Whether this is a copy for feedback from which the solutions are left out."""

    def mark_on(self, code: str, label: str) -> Mark | None:
        """The mark for this part, if that paper is the one that counts."""
        marks = self.marks if self.code == code else ()
        return next((mark for mark in marks if mark.label == label), None)


@lru_cache(maxsize=4096)
def format_points(points: float | None) -> str:
    """A score as every output prints it: `2`, `0.6667`, or nothing."""
    return "" if points is None else f"{points + 0.0:.4f}".rstrip("0").rstrip(".")
