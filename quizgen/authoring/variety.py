"""How well an exercise's draws differ, and so how little copying or guessing earns."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from quizgen.authoring.drawing import Request, unchecked_draw
from quizgen.authoring.parameters import record
from quizgen.authoring.rng import Rejected, Rng
from quizgen.checker import Answer, from_data
from quizgen.model.paper import Variant

ENOUGH_DRAWS = 500
# Of 500 possible draws, 100 would hold a repeat in all but one run in 40,000.
_CONVINCING_RUN = 100
_MOST_DRAWS = 4000
_MOST_TRIES = 200_000
_STOCK_ANSWERS = (
    *("0", "1", "2", "-1", "1/2", "n", "none", "N(0, 1)"),
    *("mean(X)", "sum(X)", "max(X)", "min(X)"),
)


class Copying(NamedTuple):
    """What someone who does no work gets on one typed part."""

    neighbour: float
    """How often another draw's key is right."""
    stock: str
    """An answer that is right on most draws, if one of the usual guesses is."""


def copying(variants: Sequence[Variant]) -> dict[str, Copying]:
    """By the part's name. Choices are left out, since their letters are shuffled."""
    by_name: dict[str, list[tuple[Answer, str]]] = defaultdict(list)
    for part in (part for variant in variants for part in variant.items):
        if not (part.options or part.by_hand):
            by_name[part.name].append((from_data(part.answer), part.key))
    return {name: _copying(keys) for name, keys in by_name.items() if len(keys) > 1}


def _copying(keys: Sequence[tuple[Answer, str]]) -> Copying:
    answers = [answer for answer, _ in keys]
    right = sum(answer.is_right(keys[place - 1][1]) for place, answer in enumerate(answers))
    # An answer that most draws accept would also show as a neighbour's.
    guesses = _STOCK_ANSWERS if right else ()
    passing = (g for g in guesses if sum(a.is_right(g) for a in answers) > len(answers) / 2)
    return Copying(right / len(keys), next(passing, ""))


def different_draws(request: Request) -> int:
    """How many different sets of parameters turn up, counting no further than `ENOUGH_DRAWS`."""
    seen = set()
    for count, parameters in enumerate(_parameters(request), 1):
        seen.add(parameters)
        if len(seen) == ENOUGH_DRAWS or len(seen) == count == _CONVINCING_RUN:
            return ENOUGH_DRAWS
        if count == _MOST_DRAWS:
            break
    return len(seen)


def _parameters(request: Request) -> Iterator[bytes]:
    rng = Rng(0)
    for _ in range(_MOST_TRIES):
        with request.exercise.blamed(), suppress(Rejected):
            problem = unchecked_draw(request, rng)
            fields = dataclasses.fields(problem)  # type: ignore[arg-type]
            drawn = record({field.name: getattr(problem, field.name) for field in fields})
            yield msgspec.json.encode(drawn)
