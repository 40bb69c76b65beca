"""Make a change to the records in one step, and report whose marks it moves."""

import getpass
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

from quizgen.course.records import DECISIONS
from quizgen.exchange.results.files import write_results
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.decisions import AnyDecision
from quizgen.model.marks import Mark, Sheet
from quizgen.model.progress import Progress, silent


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


_writes_results = ContextVar("writes_results", default=True)


@contextmanager
def results_postponed() -> Iterator[None]:
    """Changes in this block leave `grades/` alone. The caller brings it up to date afterwards."""
    before = _writes_results.set(False)
    try:
        yield
    finally:
        _writes_results.reset(before)


def change(
    state: QuizState,
    record: Callable[[QuizState], object],
    *,
    dry_run: bool = False,
    backup: str = "",
    progress: Progress = silent,
) -> list[Move]:
    """Call `record` in a transaction, then bring `grades/` up to date."""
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
    begun = any(sheet.status != "missing" for sheet in after) or (state.folder / "grades").exists()
    if begun and not dry_run and _writes_results.get():
        write_results(state, progress)
    moves = (
        Move(before.get(s.student.id) or Sheet(student=s.student, status="missing"), s)
        for s in after
    )
    return [move for move in moves if _outcome(move.before) != _outcome(move.after) or move.parts]


def decide(
    state: QuizState, decisions: Iterable[AnyDecision], *, dry_run: bool = False, backup: str = ""
) -> list[Move]:
    def record(state: QuizState) -> None:
        state.course.records.add(state.quiz.id, DECISIONS, decisions)

    return change(state, record, dry_run=dry_run, backup=backup)


def marker_name(given: str | None) -> str:
    """Who is deciding: by default, whoever is logged in."""
    with suppress(OSError, KeyError):
        return given or getpass.getuser()
    return "unknown"


def _outcome(sheet: Sheet) -> tuple[object, ...]:
    return sheet.status, sheet.score, sheet.score is not None and sheet.max_score
