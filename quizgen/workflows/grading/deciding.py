"""Record decisions, and then bring `grades/` up to date."""

from collections.abc import Callable, Iterable

from quizgen.exchange.results.files import update_results
from quizgen.grading.changes import Move, change, follow_rules
from quizgen.grading.state import QuizState
from quizgen.model.decisions import AnyDecision
from quizgen.model.progress import Progress, silent


def apply(
    state: QuizState,
    record: Callable[[QuizState], object],
    *,
    dry_run: bool = False,
    backup: str = "",
    progress: Progress = silent,
) -> list[Move]:
    moves = change(state, record, dry_run=dry_run, backup=backup, progress=progress)
    if not dry_run:
        update_results(state, progress)
    return moves


def by_current_rules(state: QuizState, progress: Progress = silent) -> QuizState:
    """Before marks leave the course, follow any edit of the due time or the penalties."""
    followed = follow_rules(state, progress)
    if followed.rules != state.rules:
        update_results(followed, progress)
    return followed


def decide(
    state: QuizState, decisions: Iterable[AnyDecision], *, dry_run: bool = False, backup: str = ""
) -> list[Move]:
    return apply(state, lambda state: state.decide(decisions), dry_run=dry_run, backup=backup)
