"""The review queue: what awaits a person, one part at a time, with identical answers together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from quizgen.grading.state import QuizState
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import IssuedPart, Variant
from quizgen.model.part_names import find_part, label_order


@dataclass(frozen=True)
class Group:
    """Students who gave one answer to one key, and stand alike on it."""

    members: Sequence[tuple[Sheet, Mark]]

    @property
    def sheet(self) -> Sheet:
        return self.members[0][0]

    @property
    def mark(self) -> Mark:
        return self.members[0][1]

    def holds(self, student: str) -> bool:
        return any(sheet.student.id == student for sheet, _ in self.members)

    def part(self, state: QuizState) -> tuple[Variant, IssuedPart]:
        (found,) = find_part([state.papers[self.sheet.code or ""]], self.mark.label)
        return found


@dataclass(frozen=True)
class Tally:
    students: int
    """Apart from those who are excused."""
    handed_in: int
    answers: int
    """That await review."""
    doubts: int
    """Students with a doubt about their work, and files that are nobody's."""


_tallies: WeakKeyDictionary[QuizState, Tally] = WeakKeyDictionary()


def tally(state: QuizState) -> Tally:
    if state not in _tallies:
        statuses = Counter(sheet.status for sheet in state.sheets())
        in_review = [sheet for sheet in state.sheets() if sheet.status == "review"]
        _tallies[state] = Tally(
            students=statuses.total() - statuses["excused"],
            handed_in=statuses["graded"] + statuses["review"],
            answers=[mark.score for sheet in in_review for mark in sheet.marks].count(None),
            doubts=sum(bool(sheet.doubts) for sheet in in_review) + len(state.history.unmatched),
        )
    return _tallies[state]


def open_parts(state: QuizState) -> dict[str, int]:
    """How many answers await review under each label that a person has marked or must mark."""
    marks = [m for sheet in state.sheets() for m in sheet.marks if m.manual or m.score is None]
    waiting = Counter(mark.label for mark in marks if mark.score is None)
    labels = sorted({mark.label for mark in marks}, key=label_order)
    return {label: waiting[label] for label in labels}


def groups_of(state: QuizState, label: str) -> list[Group]:
    """The largest first. Those that a person has marked keep their place, to be revisited."""
    alike: dict[object, list[tuple[Sheet, Mark]]] = defaultdict(list)
    for sheet, mark in sorted(_marks(state, label), key=lambda pair: pair[0].student.order):
        if mark.open or mark.manual:
            alike[_standing(mark)].append((sheet, mark))
    groups = map(Group, alike.values())
    return sorted(groups, key=lambda group: (group.mark.slot, -len(group.members)))


def group_of(state: QuizState, label: str, student: str, apart: bool = False) -> Group | None:
    """A student's answer, whether or not it is in the queue, with those that are like it."""
    joined = (each for each in groups_of(state, label) if each.holds(student) and not apart)
    return next(joined, None) or still_alike(state, label, {student})


def still_alike(state: QuizState, label: str, students: Collection[str]) -> Group | None:
    """Of these students and no others, those who still stand alike. Open answers come first."""
    pairs = [pair for pair in _marks(state, label) if pair[0].student.id in students]
    first = next((mark for _, mark in pairs if mark.open), pairs[0][1] if pairs else None)
    if first is None:
        return None
    return Group([pair for pair in pairs if _standing(pair[1]) == _standing(first)])


def first_of(state: QuizState, label: str) -> Group | None:
    """Where to begin with this part, or else with the queue."""
    groups = groups_of(state, label)
    open_first = sorted(groups, key=lambda group: not group.mark.open)
    return open_first[0] if groups else next_open(state)


def next_open(state: QuizState, label: str = "", student: str = "") -> Group | None:
    """The first open answer from this student's on. A part is finished before the next begins."""
    waiting = [each for each, count in open_parts(state).items() if count]
    if not waiting:
        return None
    later = (each for each in waiting if not label or label_order(each) >= label_order(label))
    chosen = next(later, waiting[0])
    groups = groups_of(state, chosen)
    places = (n for n, group in enumerate(groups) if chosen == label and group.holds(student))
    start = next(places, 0)
    return next(group for group in (*groups[start:], *groups[:start]) if group.mark.open)


def lead_up(sheet: Sheet, mark: Mark) -> list[Mark]:
    """The student's earlier parts of the same exercise."""
    same = [each for each in sheet.marks if each.slot == mark.slot]
    return same[: same.index(mark)]


def reusable_comments(state: QuizState, mark: Mark, most: int) -> list[str]:
    """The commonest lines in the comments on this part, in the order of their first use."""
    first_use: dict[str, int] = {}
    uses: Counter[str] = Counter()
    for _, other in _marks(state, mark.label):
        if other.comment and other.slot == mark.slot:
            for line in filter(None, other.comment.splitlines()):
                uses[line] += 1
                first_use[line] = min(other.manual, first_use.get(line, other.manual))
    kept = sorted(uses, key=lambda line: (uses[line], first_use[line]))[-most:]
    return sorted(kept, key=first_use.__getitem__)


def _standing(mark: Mark) -> object:
    return mark.group, mark.points, mark.score, mark.comment, mark.retyped, mark.rubric


def _marks(state: QuizState, label: str) -> list[tuple[Sheet, Mark]]:
    return [(sheet, m) for sheet in state.sheets() for m in sheet.marks if m.label == label]
