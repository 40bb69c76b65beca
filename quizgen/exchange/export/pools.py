"""What every format is given: pools of draws, from each of which a student gets one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from msgspec.structs import replace

from quizgen.authoring.drawing import Request
from quizgen.checker import Number, from_data
from quizgen.checker.memory import forget
from quizgen.course.quizzes.plan import Plan, Seeds, Slot
from quizgen.course.quizzes.points import with_round_points
from quizgen.exchange.export.margins import is_ordinary
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading, IssuedPart, Variant
from quizgen.model.progress import Progress
from quizgen.render.look import Look

_MOST_REPEATS = 30
"""After so many repeats in a row, a case is taken to have no further draws."""


@dataclass(frozen=True)
class Draw:
    """One question in the LMS. Its parts share their numbers."""

    variant: Variant
    graded: tuple[IssuedPart, ...]
    """Numbers and choices, which the LMS grades."""
    essays: tuple[IssuedPart, ...]


@dataclass(frozen=True)
class Pool:
    name: str
    draws: tuple[Draw, ...]

    @property
    def graded_points(self) -> float:
        return round(sum(part.points for part in self.draws[0].graded), 6)

    @property
    def essay_points(self) -> float:
        return round(sum(part.points for part in self.draws[0].essays), 6)

    @property
    def has_box(self) -> bool:
        """Whether an essay question follows it, for its written parts. No LMS's question has both
        kinds, and a second pool would give other numbers, so that question is only a box."""
        return bool(self.graded_points and self.essay_points)


class Format(ABC):
    """To add one, subclass this and add a line to `formats.py`."""

    suffix: str
    one_part_each = False
    """Whether a question holds one part only, so that each part has a pool of its own."""

    @abstractmethod
    def takes(self, number: Number) -> bool:
        """Whether a student can type this number."""

    @abstractmethod
    def write(self, heading: Heading, pools: Sequence[Pool], look: Look) -> bytes: ...

    @abstractmethod
    def notes(self, pools: Sequence[Pool]) -> Iterator[str]:
        """What to do with the file, and what is lost in this format alone."""


def pools_of(plan: Plan, to: Format, seeds: Seeds, draws: int, progress: Progress) -> list[Pool]:
    """A problem that picks several exercises is split, so that nobody gets one of them twice."""
    shares = []
    for slot in plan.slots:
        ids = list(dict.fromkeys(each.exercise.id for each in slot.requests))
        requests = list(enumerate(slot.requests))
        if slot.pick <= len(ids):
            requests = [(ids.index(each.exercise.id), each) for each in slot.requests]
        shares += [
            (slot, [each for at, each in requests if at % slot.pick == share])
            for share in range(slot.pick)
        ]
    pools = []
    for number, (slot, share) in enumerate(progress(shares, "Drawing"), 1):
        drawn: list[Draw] = []
        for id in dict.fromkeys(each.exercise.id for each in share):
            cases = [each for each in share if each.exercise.id == id]
            drawn += _draws(slot, list(islice(cycle(cases), draws)), number, to, seeds)
            forget()  # The next exercise has other keys.
        titles = " or ".join(dict.fromkeys(each.variant.title for each in drawn))
        whole = Pool(f"{number:02} {titles}"[:120], tuple(drawn))
        for pool in _by_part(whole, number) if to.one_part_each else [whole]:
            _require_equal(pool, number)
            pools.append(pool)
    return pools


def _by_part(pool: Pool, number: int) -> Iterator[Pool]:
    """Any part may be set alone, so each one repeats the question above it."""
    if len({len(draw.variant.items) for draw in pool.draws}) > 1:
        raise QuizgenError(
            f"Problem {number} cannot be one pool: its exercises have different numbers of parts. "
            "Use `parts` to make them alike, or set one of them."
        )
    for place, first in enumerate(pool.draws[0].variant.items):
        draws = []
        for draw in pool.draws:
            alone = (draw.variant.items[place],)
            graded, essays = (alone, ()) if alone[0] in draw.graded else ((), alone)
            draws.append(Draw(replace(draw.variant, items=alone), graded, essays))
        yield Pool(f"{pool.name}, part {first.label}", tuple(draws))


def _draws(
    slot: Slot, requests: Sequence[Request], number: int, to: Format, seeds: Seeds
) -> Iterator[Draw]:
    """Of one exercise. A part is typed in all of them or in none, and no two are equal."""
    drawn: dict[str, tuple[Variant, Request, Seeds]] = {}
    spent: set[str] = set()
    for turn, request in enumerate(requests):
        for again in range(0 if request.case in spent else _MOST_REPEATS):
            own = Seeds(seeds.secret, seeds.quiz, seeds.series, f"{seeds.holder} {turn}", again)
            variant = own.variant(request, slot.name_of(request), number)
            variant = variant if request.points is None else with_round_points(variant, None)
            if (numbers := repr((variant.case, variant.parameters))) not in drawn:
                drawn[numbers] = variant, request, own
                break
        else:
            spent.add(request.case)
    variants = [variant for variant, _, _ in drawn.values()]
    made = [part for v in variants for part in v.items if not (part.options or part.by_hand)]
    untyped = {part.name for part in made if not _is_typed(part, to)}
    typed = {part.name for part in made} - untyped
    for variant, request, own in drawn.values():
        if untyped or (slot.choices and typed):
            leaving = slot.unfit_parts(request) | (set() if slot.choices else typed)
            variant = slot.converted(variant, request, own, leaving)
        graded = tuple(part for part in variant.items if part.options or part.name in typed)
        yield Draw(variant, graded, tuple(part for part in variant.items if part not in graded))


def _is_typed(part: IssuedPart, to: Format) -> bool:
    answer = from_data(part.answer)
    return isinstance(answer, Number) and is_ordinary(answer) and to.takes(answer)


def _require_equal(pool: Pool, number: int) -> None:
    """An LMS gives every question of a pool the same points."""
    first = pool.draws[0]
    for draw in pool.draws:
        alone = Pool("", (draw,))
        if (alone.graded_points, alone.essay_points) != (pool.graded_points, pool.essay_points):
            names = [f"{x.variant.problem} {x.variant.case}".strip() for x in (first, draw)]
            raise QuizgenError(
                f"Problem {number} cannot be one pool: the LMS would grade {pool.graded_points:g} "
                f"points of {names[0]} and {alone.graded_points:g} of {names[1]}, and a person "
                "the rest. Use `parts` to make them alike, or set one of them."
            )
