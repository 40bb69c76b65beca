"""An action happens once, falls only on what was shown, says what it changed, and can be undone.

Each belongs to a quiz, by its id, or else to `COURSE`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from quizgen.course.storage.records import (
    ACTIONS,
    DECISIONS,
    EDITIONS,
    REGRADINGS,
    REOPENINGS,
    SUBMISSIONS,
    Entry,
    Kind,
    Records,
)
from quizgen.grading.changes import (
    Move,
    change,
    follow_rules,
    marker_name,
    moves_by_edited_rules,
    total_of,
)
from quizgen.grading.decisions.conflicts import Conflict, require_no_rival, require_same_file
from quizgen.grading.decisions.undoing import changes_nothing, made_by, put_back
from quizgen.grading.decisions.undoing_papers import drawn_by
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.work.late_rules import described
from quizgen.model.actions import Action, Moved
from quizgen.model.decisions import ManualMark, Recall
from quizgen.model.errors import QuizgenError

COURSE = ""
Record = Callable[[QuizState], str]
"""Makes the change in the state that it is given, and returns a sentence that says what it did."""

_UNDONE = "Undone: "
_UNDOABLE: Sequence[Kind[Any]] = DECISIONS, SUBMISSIONS, EDITIONS, REGRADINGS, REOPENINGS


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


class Pending:
    """An action from the moment at which it begins. Keep one transaction open until `done`."""

    def __init__(self, records: Records, quiz: str, request: Request) -> None:
        self._records, self._quiz, self._request = records, quiz, request
        self.after, self._last_paper = records.last_entry(), records.last_paper()

    @property
    def papers(self) -> tuple[int, int] | None:
        """As an `Action` has them, if any were drawn or amended meanwhile."""
        last = self._records.last_paper()
        return (self._last_paper, last) if last > self._last_paper else None

    def done(self, words: str, **more: Any) -> Entry[Action]:
        """`more` holds other fields of the `Action`. One that left nothing to undo is final."""
        lasts = (self._records.entries(self._quiz, kind)[-1:] for kind in _UNDOABLE)
        made = any(each.number > self.after for last in lasts for each in last)
        action = Action(
            token=self._request.token,
            marker=marker_name(None),
            words=words,
            after=self.after,
            papers=self.papers or (0, 0),
            place=self._request.place,
            final=not (made or self.papers or more.get("files")),
        )
        self._records.add(self._quiz, ACTIONS, [replace(action, **more)])
        return actions_of(self._records, self._quiz)[-1]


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
    records, quiz = state.course.records, state.quiz.id
    apply_rules(state, Request(f"rules {request.token}", place=request.place))
    with records.transaction():
        if done := already_done(records, quiz, request.token):
            return done
        state, pending, said = (
            quiz_state(state.course, state.quiz),
            Pending(records, quiz, request),
            [],
        )
        moves = change(state, lambda state: said.append(record(state)), backup=backup)
        _require_news(state, request, pending)
        moved = tuple(moved_by(moves))
        if ask(moves):
            raise Unconfirmed(said[0], moved)
        return pending.done(said[0], moved=moved, undoes=undoes)


def apply_rules(state: QuizState, request: Request) -> Entry[Action] | None:
    """Follow rules that were edited in the files themselves, where alone that can be undone."""
    state, records = quiz_state(state.course, state.quiz), state.course.records
    if not state.rules_edited:
        return already_done(records, state.quiz.id, request.token)
    moved = tuple(moved_by(moves_by_edited_rules(state)))
    with records.transaction():
        rules = follow_rules(state).rules
        words = f"The marks follow the rules as they were edited in the file: {described(rules)}."
        return Pending(records, state.quiz.id, request).done(
            words, moved=moved, marker=rules.marker
        )


def undo(
    state: QuizState,
    number: int,
    token: str,
    ask: Callable[[Sequence[Move]], bool] = lambda moves: False,
) -> Entry[Action]:
    """Put back what stood before this action. That is an action too, and can itself be undone."""
    records, quiz = state.course.records, state.quiz.id

    def record(state: QuizState) -> str:
        entry = to_undo(records, quiz, number)
        put_back(state, entry)
        return words_for_undoing(entry.value)

    found = action_numbered(records, quiz, number)
    request = Request(token, place=found.value.place if found else "")
    return act(state, request, record, ask=ask, undoes=number)


def to_undo(records: Records, quiz: str, number: int) -> Entry[Action]:
    entry = action_numbered(records, quiz, number)
    if entry is None or entry.value.final:
        raise QuizgenError("That cannot be undone.")
    if number in undone_actions(records, quiz):
        raise Conflict("That was undone already.")
    return entry


def words_for_undoing(action: Action) -> str:
    words = action.words.splitlines()[0]
    return words.removeprefix(_UNDONE) if words.startswith(_UNDONE) else _UNDONE + words


def actions_of(records: Records, quiz: str) -> Sequence[Entry[Action]]:
    """Oldest first."""
    return records.entries(quiz, ACTIONS)


def action_numbered(records: Records, quiz: str, number: int) -> Entry[Action] | None:
    return next((e for e in reversed(actions_of(records, quiz)) if e.number == number), None)


def already_done(records: Records, quiz: str, token: str) -> Entry[Action] | None:
    return next((each for each in actions_of(records, quiz) if each.value.token == token), None)


def undone_actions(records: Records, quiz: str) -> set[int]:
    undone: set[int] = set()
    for number, _, _, action in reversed(actions_of(records, quiz)):
        if action.undoes and number not in undone:
            undone.add(action.undoes)
    return undone


def changed_since(records: Records, quizzes: Iterable[str], number: int) -> bool:
    """Whether a person has changed one of these quizzes, or the course, after this entry."""
    kinds: Sequence[Kind[Any]] = ACTIONS, DECISIONS, EDITIONS, REGRADINGS
    lasts = (records.entries(quiz, kind)[-1:] for quiz in (COURSE, *quizzes) for kind in kinds)
    return any(each.number > number for last in lasts for each in last)


def only_marks(state: QuizState, entry: Entry[Action]) -> bool:
    """Whether it gave marks by hand, and did nothing else."""
    made = made_by(state, entry, DECISIONS)
    return bool(made) and all(isinstance(each.value, ManualMark) for each in made)


def changes_papers(state: QuizState, entry: Entry[Action]) -> bool:
    """Whether the files to hand out must follow it."""
    recalls = (isinstance(each.value, Recall) for each in made_by(state, entry, DECISIONS))
    return any(entry.value.papers) or any(recalls) or bool(made_by(state, entry, EDITIONS))


def gave_papers(state: QuizState, entry: Entry[Action]) -> bool:
    """Whether it drew any, or brought any back."""
    made = (each.value for each in made_by(state, entry, DECISIONS))
    back = any(isinstance(each, Recall) and each.undone for each in made)
    return back or bool(drawn_by(state, entry.value))


def moved_by(moves: Sequence[Move]) -> list[Moved]:
    return [Moved(m.after.student.id, total_of(m.before), total_of(m.after)) for m in moves]


def lowers_a_score(moves: Sequence[Move]) -> bool:
    return any((move.after.score or 0) < (move.before.score or 0) for move in moves)


def _require_news(state: QuizState, request: Request, pending: Pending) -> None:
    """Marks have a finer check of their own, which knows the answer that was shown."""
    records, quiz = state.course.records, state.quiz.id
    decisions = records.entries(quiz, DECISIONS)
    made = [each.value for each in decisions if each.number > pending.after]
    others = [each for each in made if not isinstance(each, ManualMark)]
    if not others:
        return
    earlier = [each for each in decisions if each.number <= pending.after]
    for unseen in earlier:
        if request.since is not None and unseen.number > request.since:
            for wanted in others:
                require_no_rival(unseen.value, wanted)
                require_same_file(unseen.value, wanted)
    came = any(each.number > pending.after for each in records.entries(quiz, SUBMISSIONS))
    if changes_nothing(earlier, made) and not came:
        raise Conflict("Nothing was changed: that is how it stands already.")
