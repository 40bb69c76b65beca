"""An action happens once, falls only on what was shown, says what it changed, and can be undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from quizgen.course.storage.records import ACTIONS, DECISIONS, SUBMISSIONS, Entry, Kind
from quizgen.grading.changes import Move, change, follow_rules, marker_name, total_of
from quizgen.grading.decisions.conflicts import Conflict, require_no_rival, require_same_file
from quizgen.grading.decisions.undoing import changes_nothing, opposites
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.actions import Action, Moved
from quizgen.model.decisions import ManualMark
from quizgen.model.errors import QuizgenError

T = TypeVar("T")
Record = Callable[[QuizState], str]
"""Makes the change in the state that it is given, and returns a sentence that says what it did."""


@dataclass(frozen=True)
class Request:
    token: str
    since: int | None = None
    """The last entry in the records when the page was shown."""
    place: str = ""


class Unconfirmed(QuizgenError):
    """Nothing was recorded, as a person is to see the moves first."""

    def __init__(self, words: str, moved: Sequence[Moved]) -> None:
        super().__init__(f"Not yet recorded: {words}")
        self.words, self.moved = words, moved


def act(
    state: QuizState,
    request: Request,
    record: Record,
    *,
    ask: Callable[[Sequence[Move]], bool] = lambda moves: False,
    backup: str = "",
    undoes: int = 0,
) -> Entry[Action]:
    """Record all of it or none of it. A request that was met before gets the same action again."""
    records, state = state.course.records, follow_rules(state)
    with records.transaction():
        if done := already_done(state, request.token):
            return done
        state, after, said = quiz_state(state.course, state.quiz), records.last_entry(), []
        moves = change(state, lambda state: said.append(record(state)), backup=backup)
        _require_news(state, request, after)
        moved = tuple(moved_by(moves))
        if ask(moves):
            raise Unconfirmed(said[0], moved)
        issued = records.papers(state.quiz.id).issues != state.history.issues
        made = len(_between(state, DECISIONS, after)) + len(_between(state, SUBMISSIONS, after))
        action = Action(
            token=request.token,
            marker=marker_name(None),
            words=said[0],
            after=after,
            moved=moved,
            place=request.place,
            final=issued or not made,
            undoes=undoes,
        )
        records.add(state.quiz.id, ACTIONS, [action])
        return actions_of(state)[-1]


def undo(state: QuizState, number: int, token: str) -> Entry[Action]:
    """Put back what stood before this action. That is an action too, and can itself be undone."""
    entry = action_numbered(state, number)
    if entry is None or entry.value.final:
        raise QuizgenError("That cannot be undone.")
    action = entry.value

    def record(state: QuizState) -> str:
        if number in undone_actions(state):
            raise Conflict("That was undone already.")
        decisions = _between(state, DECISIONS, action.after, number)
        work = _between(state, SUBMISSIONS, action.after, number)
        state.decide(opposites(state, decisions, work))
        words = action.words.splitlines()[0]
        return (
            words.removeprefix("Undone: ") if words.startswith("Undone: ") else f"Undone: {words}"
        )

    return act(state, Request(token, place=action.place), record, undoes=number)


def actions_of(state: QuizState) -> Sequence[Entry[Action]]:
    """Oldest first."""
    return state.course.records.entries(state.quiz.id, ACTIONS)


def action_numbered(state: QuizState, number: int) -> Entry[Action] | None:
    return next((each for each in reversed(actions_of(state)) if each.number == number), None)


def already_done(state: QuizState, token: str) -> Entry[Action] | None:
    return next((each for each in actions_of(state) if each.value.token == token), None)


def undone_actions(state: QuizState) -> set[int]:
    undone: set[int] = set()
    for number, _, _, action in reversed(actions_of(state)):
        if action.undoes and number not in undone:
            undone.add(action.undoes)
    return undone


def only_marks(state: QuizState, entry: Entry[Action]) -> bool:
    """Whether it gave marks by hand, and did nothing else."""
    made = _between(state, DECISIONS, entry.value.after, entry.number)
    return bool(made) and all(isinstance(each.value, ManualMark) for each in made)


def moved_by(moves: Sequence[Move]) -> list[Moved]:
    return [Moved(m.after.student.id, total_of(m.before), total_of(m.after)) for m in moves]


def lowers_a_score(moves: Sequence[Move]) -> bool:
    return any((move.after.score or 0) < (move.before.score or 0) for move in moves)


def _between(state: QuizState, kind: Kind[T], after: int, before: int = 2**62) -> list[Entry[T]]:
    entries = state.course.records.entries(state.quiz.id, kind)
    return [each for each in entries if after < each.number < before]


def _require_news(state: QuizState, request: Request, after: int) -> None:
    """Marks have a finer check of their own, which knows the answer that was shown."""
    made = [each.value for each in _between(state, DECISIONS, after)]
    others = [each for each in made if not isinstance(each, ManualMark)]
    if not others:
        return
    earlier = _between(state, DECISIONS, 0, after + 1)
    for unseen in earlier:
        if request.since is not None and unseen.number > request.since:
            for wanted in others:
                require_no_rival(unseen.value, wanted)
                require_same_file(unseen.value, wanted)
    if changes_nothing(earlier, made) and not _between(state, SUBMISSIONS, after):
        raise Conflict("Nothing was changed: that is how it stands already.")
