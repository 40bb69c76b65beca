"""What an instructor has decided. Stored in the records, where a later decision overrides."""

from datetime import datetime

from msgspec import Struct

from quizgen.model.late_rule import LateRule

UNDO = "Undo"
"""The reason of a decision that puts back what stood before another."""
NO_MARK = None, None, "", ()
"""The content of a mark that was taken back."""


class Decision(Struct, frozen=True, omit_defaults=True, kw_only=True, tag=True):
    marker: str = ""
    reason: str = ""


class ManualMark(Decision, frozen=True, kw_only=True):
    """A person's mark for one part. With no score, it leaves the mark to the checker."""

    student: str
    code: str
    slot: str
    part: str
    seen: str
    """The `Mark.seen` under it; if that changes, the part returns to review."""
    score: float | None = None
    out_of: float | None = None
    """What the part was worth then."""
    retyped: str | None = None
    """What the student meant, for the checker to judge in place of their text."""
    comment: str = ""
    rubric: tuple[int, ...] = ()
    """The indexes of the rubric's steps that were met."""

    @property
    def content(self) -> tuple[object, ...]:
        """What it says, whoever made it."""
        return self.score, self.retyped, self.comment, self.rubric

    @property
    def settles(self) -> bool:
        """Whether it bears on the score, and is not just a comment or a mark taken back."""
        return self.score is not None or self.retyped is not None


class Assignment(Decision, frozen=True, kw_only=True):
    """Says whose a submission is and which paper it answers, which settles those doubts."""

    submission: str
    student: str
    code: str
    undone: bool = False


class Withdrawal(Decision, frozen=True, kw_only=True):
    submission: str
    undone: bool = False


class HandInTime(Decision, frozen=True, kw_only=True):
    """When an LMS's list says that a submission came, which its file does not tell.

    With no time, a person says that it was not late.
    """

    submission: str
    sent: datetime | None = None
    unread: str = ""
    """What the list gives as that time, if it cannot be read for certain."""
    undone: bool = False


class Void(Decision, frozen=True, kw_only=True):
    """Takes a part out of everyone's total, or gives everyone its points."""

    slot: str
    part: str
    full_credit: bool = False
    undone: bool = False


class Acceptance(Decision, frozen=True, kw_only=True):
    """A further answer for a part, on every paper where that part has the same key."""

    slot: str
    part: str
    key: str | None
    """A digest of that key; or None for a formula in the parameters, which fits every paper."""
    answer: str | tuple[str, ...]
    """Notation, or the ids of options."""
    as_typed: bool = False
    """Whether the checker cannot read it, so that only the same text matches."""
    credit: float = 1.0
    undone: bool = False


class Excusal(Decision, frozen=True, kw_only=True):
    student: str
    undone: bool = False


class Extension(Decision, frozen=True, kw_only=True):
    """A student's own due date. With none, their work is never late."""

    student: str
    due: datetime | None = None
    handed_in: datetime | None = None
    """When their work came, where its file does not say."""
    undone: bool = False
    files: tuple[str, ...] = ()
    """The submissions that `handed_in` is the time of. With none, it is that of all."""
    at_least: bool = False
    """Whether the class's due time holds instead, if that is moved past this one."""

    def due_beside(self, class_due: datetime | None) -> datetime | None:
        return max(self.due, class_due) if self.due and class_due and self.at_least else self.due

    def time_of(self, submission: str) -> datetime | None:
        return self.handed_in if submission in self.files or not self.files else None


class RegradeRequest(Decision, frozen=True, kw_only=True):
    """A student asks for a person to look at one part again, and gives their `reason`."""

    student: str
    code: str
    slot: str
    part: str


class Recall(Decision, frozen=True, kw_only=True):
    """Takes back a paper that was drawn. Work or a mark that names it counts, and revives it."""

    code: str
    undone: bool = False


class QuizRules(Decision, frozen=True, kw_only=True):
    """What the quiz's file and the course's settings say of scores, from now on."""

    late: LateRule
    weight: float = 1


class Regrading(Decision, frozen=True, kw_only=True):
    """Sets aside the verdicts so far, so that every answer is judged afresh."""

    checker: str
    back_to: int | None = None
    """If set, it brings back the verdicts that stood after so many of these entries."""


AnyDecision = (
    ManualMark
    | Assignment
    | Withdrawal
    | Void
    | Acceptance
    | Excusal
    | Extension
    | RegradeRequest
    | HandInTime
    | Recall
)
