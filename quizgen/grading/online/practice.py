"""Practice on the site: fresh numbers without end, but never what stands on an open paper."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from quizgen.authoring.bank import Bank
from quizgen.authoring.drawing import Request
from quizgen.authoring.exercise import Exercise
from quizgen.course.folder import Course
from quizgen.course.quizzes.plan import Plan, Seeds, Slot
from quizgen.grading.marks.verdicts import key_of
from quizgen.grading.online.offers import Offer
from quizgen.grading.online.sittings import Refused
from quizgen.grading.state import NotBuilt, QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Paper, Variant
from quizgen.shipped import files_stamp

_MOST_DRAWS = 40


@dataclass
class InUse:
    """What the papers of one quiz hold."""

    draws: set[int] = field(default_factory=set)
    keys: defaultdict[tuple[str, str, str], set[str]] = field(
        default_factory=lambda: defaultdict(set)
    )

    def add(self, variant: Variant) -> None:
        self.draws.update(_marks_of(variant))
        for part in variant.items:
            self.keys[variant.problem, variant.case, part.name].add(key_of(part))

    def spared(self, variant: Variant) -> Variant:
        """Without its parts that would give a key away: all, if it is one of these draws.

        A part whose key is the same on every paper is given away by any draw.
        """
        if self.draws & _marks_of(variant):
            return replace(variant, items=())
        place = variant.problem, variant.case
        kept = (p for p in variant.items if self.keys.get((*place, p.name)) != {key_of(p)})
        return replace(variant, items=tuple(kept))


class Practice:
    """Draws that spare every quiz that someone can still sit, whether online or not."""

    def __init__(self) -> None:
        self._bank: tuple[str, Bank] | None = None
        self._known: dict[str, tuple[int, InUse]] = {}
        self._open: tuple[object, list[InUse]] = None, []
        self._drawn: dict[tuple[str, int], Paper] = {}

    def bank(self, course: Course) -> Bank:
        stamp = files_stamp(course.root / "problem_bank")
        if self._bank is None or self._bank[0] != stamp:
            self._bank, self._drawn = (stamp, course.bank()), {}
        return self._bank[1]

    def paper(self, course: Course, exercise: str, number: int, now: float) -> Paper:
        """The same number gives the same draw, for as long as that is on no open paper."""
        bank = self.bank(course)
        if exercise not in opened_exercises(bank, course.settings.site.practice):
            raise Refused("This exercise is not open for practice.")
        stamp = files_stamp(course.records.path, *course.quiz_files), now // 60
        if stamp != self._open[0]:
            self._open, self._drawn = (stamp, self._in_open_quizzes(course, now)), {}
        if (exercise, number) not in self._drawn:
            drawn = _drawn(course.records.secret, bank[exercise], number, self._open[1])
            self._drawn[exercise, number] = drawn
        return self._drawn[exercise, number]

    def _in_open_quizzes(self, course: Course, now: float) -> list[InUse]:
        states = []
        for path in course.quiz_files:
            try:
                states.append(quiz_state(course, path))
            except NotBuilt:
                continue
        return [self._in_use(state) for state in states if _is_open(state, now)]

    def _in_use(self, state: QuizState) -> InUse:
        last = max((issue.number for issue in state.papers.issues.values()), default=0)
        if self._known.get(state.quiz.id, (None,))[0] != last:
            in_use = InUse()
            for paper in state.papers.values():
                for variant in paper.variants:
                    in_use.add(variant)
            self._known[state.quiz.id] = last, in_use
        return self._known[state.quiz.id][1]


def opened_exercises(bank: Bank, names: Iterable[str]) -> list[str]:
    """The ids that `practice` in `[site]` names, directly or by their topic."""
    ids = []
    for name in (each.strip("/ ") for each in names):
        found = [each for each in bank.ids if each == name or each.startswith(f"{name}/")]
        if not found:
            raise QuizgenError(
                f"site, practice: there is no exercise or topic '{name}'. See `quizgen list`."
            )
        ids += found
    return list(dict.fromkeys(ids))


def _drawn(secret: bytes, exercise: Exercise, number: int, in_use: Sequence[InUse]) -> Paper:
    plan = Plan((Slot(exercise.id, (Request(exercise, exercise.case_named(None)),), 1, False),))
    for attempt in range(_MOST_DRAWS):
        seeds = Seeds(secret, "practice", "sample", str(number), attempt)
        paper = plan.paper(seeds, "PRACTICE")
        (variant,) = paper.variants
        for each in in_use:
            variant = each.spared(variant)
        if variant.items:
            return replace(paper, variants=(variant,))
    raise Refused("This exercise is closed for practice for now. Choose another.")


def _is_open(state: QuizState, now: float) -> bool:
    if state.quiz.file.online:
        return not Offer(state).released(now)
    return bool(state.timing.still_sitting())


def _marks_of(variant: Variant) -> set[int]:
    """Two draws are one if they have the same numbers, or would read the same."""
    numbers = variant.problem, variant.case, repr(variant.parameters)
    readings = ((variant.question, part.prompt, key_of(part)) for part in variant.items)
    return {hash(numbers), *map(hash, readings)}
