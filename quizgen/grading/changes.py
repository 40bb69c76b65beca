"""Make a change to the records in one step, and report whose marks it moves."""

import getpass
import logging
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from quizgen.course.storage.records import RULES
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.work.late_rules import described
from quizgen.model.decisions import Decision
from quizgen.model.marks import Mark, Sheet, format_points
from quizgen.model.progress import Progress, silent

D = TypeVar("D", bound=Decision)

signed_in: ContextVar[str] = ContextVar("signed_in", default="")
"""Whose request the site is serving. They decide, not the account that runs the server."""

_log = logging.getLogger(__name__)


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


def change(
    state: QuizState,
    record: Callable[[QuizState], object],
    *,
    dry_run: bool = False,
    backup: str = "",
    progress: Progress = silent,
) -> list[Move]:
    """Call `record` in a transaction. The caller brings `grades/` up to date afterwards."""
    if not dry_run:
        follow_rules(state, progress)
    return _moves(state, record, dry_run, backup, progress)


def follow_rules(state: QuizState, progress: Progress = silent, trial: bool = False) -> QuizState:
    """Record an edit of the due time, a penalty, the weight or the zone, and say what it moves.

    In a `trial`, the caller rolls this back.
    """
    course, quiz = state.course, state.quiz
    state = quiz_state(course, quiz)
    if not state.rules_edited:
        return state
    old, new = state.rules, state.stated_rules
    moves = _moves(state, _record_rules, False, "", progress)
    lines = (
        f"  {m.after.student.id}  {m.after.student.name}  "
        f"{total_of(m.before)} -> {total_of(m.after)}"
        for m in moves
    )
    changes, moved = ("would change", "would move") if trial else ("change", "moves")
    outcome = f"That {moved} these marks:" if moves else f"That {moved} no mark."
    told = f"{quiz.name}: the rules {changes} from {described(old)} to {described(new)}. {outcome}"
    _log.warning("\n".join([told, *lines]))
    return quiz_state(course, quiz)


def moves_by_edited_rules(state: QuizState) -> list[Move]:
    """What `follow_rules` would move. Nothing is recorded."""
    return change(state, _record_rules, dry_run=True) if state.rules_edited else []


def _record_rules(state: QuizState) -> None:
    """Whoever is signed in to the site has only come upon the edit."""
    rules = signed(state.stated_rules, _account())
    state.course.records.add(state.quiz.id, RULES, [rules])


def total_of(sheet: Sheet) -> str:
    score = f"{format_points(sheet.score)}/{format_points(sheet.max_score)}"
    if sheet.score is None:
        return sheet.status
    return score if sheet.status == "graded" else f"{score} so far"


def _moves(
    state: QuizState,
    record: Callable[[QuizState], object],
    dry_run: bool,
    backup: str,
    progress: Progress,
) -> list[Move]:
    course, quiz = state.course, state.quiz
    with course.records.trial() if dry_run else course.records.transaction():
        if backup and not dry_run:
            course.records.back_up(backup)
        state = quiz_state(course, quiz)
        before = {sheet.student.id: sheet for sheet in state.sheets(progress)}
        state.remember_class()
        record(state)
        after = quiz_state(course, quiz).sheets(progress)
    moves = (
        Move(before.get(s.student.id) or Sheet(student=s.student, status="missing"), s)
        for s in after
        if s is not before.get(s.student.id)
    )
    return [move for move in moves if _outcome(move.before) != _outcome(move.after) or move.parts]


def signed(decision: D, marker: str | None = None, reason: str = "") -> D:
    return replace(decision, marker=marker_name(marker), reason=reason)


def marker_name(given: str | None) -> str:
    """Who is deciding: by default, whoever is logged in."""
    return given or signed_in.get() or _account()


def _account() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"


def _outcome(sheet: Sheet) -> tuple[object, ...]:
    return sheet.status, sheet.score, sheet.score is not None and sheet.max_score
