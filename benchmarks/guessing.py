"""How well can a student who knows nothing do on `answers = "choices"`?

    python benchmarks/guessing.py [DRAWS] [SEED]

Every case of every shipped exercise is drawn with options. Each strategy sees only what is printed,
and shares no code with what chose the options. A tie is settled by lot.
"""

import math
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from fractions import Fraction
from functools import cache
from statistics import fmean

from quizgen.authoring.bank import Bank
from quizgen.authoring.drawing import Request
from quizgen.course.quizzes.plan import Plan, Seeds, Slot
from quizgen.model.paper import Variant

NUMBER = r"\d+(?:\.\d+)?"


@dataclass(frozen=True)
class Seen:
    options: Sequence[str]
    question: str
    elsewhere: Sequence[str]
    """The options of the exercise's other parts."""


@cache
def numbers(text: str) -> list[float]:
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", lambda m: f"{int(m[1]) / int(m[2]):.6f}", text)
    text = re.sub(rf"({NUMBER}) *\\(?:times|cdot) *10\^\{{(-?\d+)\}}", r"\1e\2", text)
    return [float(each) for each in re.findall(rf"-?{NUMBER}(?:e-?\d+)?", text)]


def size(text: str) -> float:
    return fmean(numbers(text) or [0])


def symbols(text: str) -> Counter[str]:
    return Counter(re.findall(rf"\\[a-zA-Z]+|{NUMBER}|[^\s{{}}$]", text))


@cache
def alike(a: str, b: str) -> float:
    return SequenceMatcher(None, a, b).ratio()


def related(a: str, b: str, factors: Iterable[float] = (1,)) -> bool:
    if not len(numbers(a)) == len(numbers(b)) == 1 or not (x := size(a)) or not (y := size(b)):
        return False
    made = [-y, 1 - y, 1 / y, y * y, math.sqrt(abs(y)), *(k * y for k in factors)]
    return any(math.isclose(x, each, rel_tol=0.005) for each in made)


def rest(text: str, seen: Seen) -> list[str]:
    return [each for each in seen.options if each != text]


def given(seen: Seen) -> list[float]:
    return numbers(seen.question) or [0]


def denominator(x: float) -> int:
    fits = (q for q in range(1, 21) if abs(Fraction(round(x * q), q) - x) <= abs(x) / 400)
    return next(fits, 21)


# Each measure makes a strategy for each rank, from the least to the greatest.
MEASURES: dict[str, Callable[[str, Seen], float]] = {
    "position": lambda x, seen: seen.options.index(x),
    "value": lambda x, _: size(x),
    "absolute value": lambda x, _: abs(size(x)),
    "first number": lambda x, _: (numbers(x) or [0])[0],
    "length": lambda x, _: len(x),
    "symbols": lambda x, _: symbols(x).total(),
    "operations": lambda x, _: len(re.findall(r"[-+^]|\\frac|\\sqrt", x)),
    "digits that are not 0": lambda x, _: len(re.findall("[1-9]", x)),
    "simplest fraction": lambda x, _: sum(map(denominator, numbers(x))),
    "whole numbers": lambda x, _: sum(each.is_integer() for each in numbers(x)),
    "minus signs": lambda x, _: x.count("-"),
    "between 0 and 1": lambda x, _: all(0 <= each <= 1 for each in numbers(x)),
    "adds up to 1": lambda x, _: abs(sum(numbers(x)) - 1) < 0.01,
    "in the question's range": lambda x, s: min(given(s)) <= size(x) <= max(given(s)),
    "the question's numbers": lambda x, s: len({*map(abs, numbers(x))} & {*given(s)}),
    "foreign numbers": lambda x, s: len({*map(abs, numbers(x))} - {*given(s), 1, 2}),
    "distance from the mean": lambda x, s: abs(size(x) - fmean(map(size, s.options))),
    "distance from a neighbour": lambda x, s: min(abs(size(x) - size(y)) for y in rest(x, s)),
    "likeness to the rest": lambda x, s: sum(alike(x, y) for y in rest(x, s)),
    "likeness to one other": lambda x, s: max(alike(x, y) for y in rest(x, s)),
    "commonest symbols": lambda x, s: sum(
        (symbols(x) & symbols(y)).total() / (symbols(x) | symbols(y)).total() for y in rest(x, s)
    ),
    "double, inverse or complement": lambda x, s: sum(related(x, y, (2, 0.5)) for y in rest(x, s)),
    "made from another part's": lambda x, s: any(related(x, y) for y in s.elsewhere),
    "likeness to another part's": lambda x, s: max((alike(x, y) for y in s.elsewhere), default=0),
    "mean of another part's": lambda x, s: sum(
        math.isclose(size(x), size(y), rel_tol=0.005) for y in s.elsewhere
    ),
    "another part's numbers": lambda x, s: len(
        {*numbers(x)} & {n for y in s.elsewhere for n in numbers(y)}
    ),
}


def advice(text: str, seen: Seen) -> float:
    """What guides to taking tests say, all at once: central, like the rest, long, and familiar."""
    signs = {"distance from the mean": -1, "likeness to the rest": 1, "length": 1}
    signs |= {"the question's numbers": 1, "likeness to another part's": 1}
    gaps = (
        sign * (MEASURES[name](text, seen) - MEASURES[name](other, seen))
        for name, sign in signs.items()
        for other in rest(text, seen)
    )
    return sum((gap > 1e-12) - (gap < -1e-12) for gap in gaps)


MEASURES["five rules together"] = advice
RANKS = ("least", "second least", "middle", "upper middle", "second greatest", "greatest")


def gains(variant: Variant) -> Iterator[dict[tuple[str, str], float]]:
    """For each converted part, each strategy's chance of the key, less that of a plain guess."""
    for part in (each for each in variant.items if each.offered):
        texts = [option.text for option in part.options]
        elsewhere = [o.text for p in variant.items if p.offered and p != part for o in p.options]
        seen, last = Seen(texts, f"{variant.question} {part.prompt}", elsewhere), len(texts) - 1
        found = {}
        for name, measure in MEASURES.items():
            scores = [round(measure(text, seen), 12) for text in texts]
            key, ordered = scores[ord(part.key) - ord("A")], sorted(scores)
            for rank, at in zip(
                RANKS, (0, 1, last // 2, (last + 1) // 2, last - 1, last), strict=True
            ):
                found[name, rank] = (key == ordered[at]) / scores.count(key) - 1 / len(texts)
            inner = [score for score in scores if ordered[0] < score < ordered[-1]] or scores
            found[name, "neither end"] = inner.count(key) / scores.count(key) / len(
                inner
            ) - 1 / len(texts)
        yield found


def variants(ids: Iterable[str], draws: int, seed: str) -> Iterator[Variant]:
    bank = Bank()
    for exercise in map(bank.__getitem__, ids):
        cases = tuple(Request(exercise, case) for case in exercise.cases or [""])
        plan = Plan((Slot(exercise.id, cases, 1, picked=False, choices=True),))
        for turn in range(draws):
            yield plan.paper(Seeds(seed.encode(), "q", "own", str(turn), 0, turn), "").variants[0]


def mean_gains(drawn: Iterable[Variant]) -> dict[tuple[str, str], float]:
    """In points, which are hundredths."""
    every = defaultdict(list)
    for found in (each for variant in drawn for each in gains(variant)):
        for strategy, gain in found.items():
            every[strategy].append(gain)
    return {strategy: 100 * fmean(each) for strategy, each in every.items()}


def main(draws: str = "12", seed: str = "1") -> None:
    start = time.process_time()
    drawn = list(variants(Bank().ids, int(draws), seed))
    spent = time.process_time() - start
    parts = [(variant.problem, part) for variant in drawn for part in variant.items]
    sizes = Counter(len(part.offered) for _, part in parts if part.offered)
    left = {f"{id}:{x.name}" for id, x in parts if not (x.options or x.by_hand)}
    print(f"{len({id for id, _ in parts})} exercises; {spent:.0f} CPU seconds to draw them")
    print(f"{len({(id, x.name) for id, x in parts if x.offered})} parts converted")
    print(f"{sizes.total():,} questions, by their number of options: {dict(sizes)}")
    print(f"{len(left)} left written: {', '.join(sorted(left))}")
    found, columns = mean_gains(drawn), (*RANKS, "neither end")
    print(f"\n{'points above chance':32}", *(f"{rank:>15}" for rank in columns))
    for name in MEASURES:
        print(f"{name:32}", *(f"{found[name, rank]:15.1f}" for rank in columns))
    best = max(found, key=found.__getitem__)
    print(f"\nThe best of {len(found)} strategies is {', '.join(best)}: {found[best]:+.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
