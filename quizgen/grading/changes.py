"""Make a change to the records in one step, and report whose marks it moves."""

import getpass
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.decisions import Decision
from quizgen.model.marks import Mark, Sheet
from quizgen.model.progress import Progress, silent

D = TypeVar("D", bound=Decision)


@dataclass(frozen=True)
class Move:
    """One student's sheet before and after a change."""

    before: Sheet
    after: Sheet

    @property
    def parts(self) -> list[tuple[Mark | None, Mark | None]]:
        """The marks that differ, before and after. A part may be missing on either side."""
        old, new = ({m.label: m for m in sheet.marks} for sheet in (self.before, self.after))
        pairs = ((old.get(label), new.get(label)) for label in old | new)
        return [
            (a, b) for a, b in pairs if (a and (a.score, a.points)) != (b and (b.score, b.points))
        ]


class _Rehearsed(Exception):
    """Rolls a dry run back."""


def change(
    state: QuizState,
    record: Callable[[QuizState], object],
    *,
    dry_run: bool = False,
    backup: str = "",
    progress: Progress = silent,
) -> list[Move]:
    """Call `record` in a transaction. The caller brings `grades/` up to date afterwards."""
    course, quiz = state.course, state.quiz
    with suppress(_Rehearsed), course.records.transaction():
        if backup and not dry_run:
            course.records.back_up(backup)
        state = quiz_state(course, quiz)
        before = {sheet.student.id: sheet for sheet in state.sheets(progress)}
        state.remember_class()
        record(state)
        after = quiz_state(course, quiz).sheets(progress)
        if dry_run:
            raise _Rehearsed
    moves = (
        Move(before.get(s.student.id) or Sheet(student=s.student, status="missing"), s)
        for s in after
    )
    return [move for move in moves if _outcome(move.before) != _outcome(move.after) or move.parts]


def signed(decision: D, marker: str | None = None, reason: str = "") -> D:
    return replace(decision, marker=marker_name(marker), reason=reason)


def marker_name(given: str | None) -> str:
    """Who is deciding: by default, whoever is logged in."""
    with suppress(OSError, KeyError):
        return given or getpass.getuser()
    return "unknown"


def _outcome(sheet: Sheet) -> tuple[object, ...]:
    return sheet.status, sheet.score, sheet.score is not None and sheet.max_score
