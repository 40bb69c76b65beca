"""Domains, and the fixed points of them at which formulas are compared."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.floats import Floats
from quizgen.checker.notation.tree import Node, walk

_CONSTANT_PARTS = ("num", "pow", "neg")


class Domain(NamedTuple):
    low: float
    high: float
    integer: bool = False  # an integer domain holds its ends, any other does not

    def holds(self, values: Array) -> Array:
        if self.integer:
            return np.asarray(values == np.clip(np.rint(values), self.low, self.high))
        return (values > self.low) & (values < self.high)


DOMAINS = {
    "real": Domain(-math.inf, math.inf),
    "positive": Domain(0, math.inf),
    "unit": Domain(0, 1),
    "count": Domain(2, math.inf, integer=True),
    "positive_integer": Domain(1, math.inf, integer=True),
    "natural": Domain(0, math.inf, integer=True),
    "integer": Domain(-math.inf, math.inf, integer=True),
    "binary": Domain(0, 1, integer=True),
}
DOMAINS |= {f"sample:{word}": domain for word, domain in DOMAINS.items()}
DOMAINS["sample:count"] = DOMAINS["natural"]


@dataclass(frozen=True, eq=False)
class Points:
    """Points with one sample size. A variable has a value a point, a sample n rows of them."""

    columns: Mapping[str, Any]
    count: int

    def floats(self, node: Node) -> Array:
        return Floats(self.columns, self.count).array(node)

    def meet(self, conditions: Iterable[Node]) -> Array:
        """Which points meet all the conditions."""
        met = np.ones(self.count, dtype=bool)
        for condition in conditions:
            met &= self.floats(condition) == 1
        return met

    def take(self, places: Any) -> "Points":
        columns = {k: v.take(places, -1) if v.ndim else v for k, v in self.columns.items()}
        return Points(columns, len(places))

    def join(self, other: "Points") -> "Points":
        columns = {
            k: np.concatenate([v, other.columns[k]], axis=-1) if v.ndim else v
            for k, v in self.columns.items()
        }
        return Points(columns, self.count + other.count)

    def point(self, place: int) -> dict[str, Any]:
        """One point, exactly, as decimals."""
        point: dict[str, Any] = {}
        for name, column in self.columns.items():
            value = (column[..., place] if column.ndim else column).tolist()
            many = isinstance(value, list)
            point[name] = [Decimal(repr(x)) for x in value] if many else Decimal(repr(value))
        return point


def literals(trees: Iterable[Node]) -> set[float]:
    """The sizes of the numbers in some trees, 10^-6 counted as one."""
    found: set[float] = set()
    parts = list(trees)
    for part in parts:
        if part.op == "num":
            found.add(float(part.text))
        elif part.op == "pow" and all(inner.op in _CONSTANT_PARTS for inner in walk(part)):
            found.add(abs(float(Floats({}, 1).array(part)[0])))
        else:
            parts += part.args
    return {x for x in found if 1e-30 < x < 1e30}


def telling_sizes(numbers: Iterable[float], largest: int) -> list[int]:
    """Sample sizes at which such numbers come into play: as n, as a count or as a share."""
    sizes: set[int] = set()
    for x in list(numbers)[-3:]:
        count = round(1 / min(x, 1 - x) if x < 1 else x)
        sizes |= {count, count + 1, 2 * count + 2}
    return sorted(size for size in sizes if 5 < size <= largest)


def describe(point: Mapping[str, Any]) -> str:
    """A point as a student would read it."""

    def show(value: Any) -> str:
        if isinstance(value, list):
            return f"({', '.join(map(show, value))})"
        return f"{float(value):.7g}"

    return ", ".join(f"{name} = {show(value)}" for name, value in point.items())


@lru_cache(maxsize=256)
def draw(variables: tuple[tuple[str, str], ...], size: int | None, count: int) -> Points:
    """Seeded points. Of each four, three are moderate and the last may be far out."""
    columns: dict[str, Any] = {} if size is None else {"n": np.float64(size)}
    for name, word in variables:
        # Names are told apart by rank, so that questions with like domains share their draws.
        rank = sum(other < name and same == word for other, same in variables)
        columns[name] = _column(rank, word, size, count)
    return Points(columns, count)


@lru_cache(maxsize=64)
def draw_near(
    variables: tuple[tuple[str, str], ...], size: int | None, count: int, marks: tuple[float, ...]
) -> Points:
    """Seeded points around and beyond some numbers, for a domain that lies far out."""
    columns = dict(draw(variables, size, count).columns)
    rng = random.Random(f"near {size} {count}")
    anchors = [*marks, *marks, *(x**power for x in marks for power in (2, 0.5, -1))]
    for name, word in variables:
        domain, usual = DOMAINS[word], columns[name]
        anchor, way, sign = (
            np.array([options[int(len(options) * rng.random())] for _ in range(count)])
            for options in (anchors, range(7), (1, -1) if domain.low < 0 else (1,))
        )
        step, room = abs(usual), np.minimum(anchor, abs(domain.high - anchor))
        share = room * step / (1 + step)
        ways = [anchor + step, anchor - step, anchor + share, anchor - share, anchor + share / 1000]
        moved = sign * np.choose(way, [*ways, anchor * (1 + step), step])
        moved = np.rint(moved) if domain.integer else moved
        columns[name] = np.where(domain.holds(moved) & (abs(moved) < 1e15), moved, usual)
    return Points(columns, count)


@lru_cache(maxsize=256)
def _column(rank: int, word: str, size: int | None, count: int) -> Array:
    # The standard generator's random() is the same in every release, and so is a verdict.
    rng = random.Random(f"{rank} {word} {size} {count}")
    domain = DOMAINS[word]
    if word.startswith("sample:"):
        return np.array([_sample(rng, domain, size or 0, place) for place in range(count)], float).T
    values = [_value(rng, domain, _reach(rng, place)) for place in range(count)]
    if domain.integer:  # where factors such as n - 2 vanish
        for offset, place in enumerate(range(5, 18, 4)):
            values[place] = min(max(domain.low, -1) + offset, domain.high)
    return np.array(values, dtype=float)


def _reach(rng: random.Random, place: int) -> float:
    """How many powers of ten a value may lie from 1."""
    if place % 4 != 3:
        return 0.5 if place % 4 == 0 else 1.0
    return (1.0, 2.0, 4.0)[int(3 * rng.random())]


def _value(rng: random.Random, domain: Domain, reach: float) -> float:
    sign = -1 if domain.low < 0 and rng.random() < 0.5 else 1
    if domain.integer:
        top = min(domain.high + 1, 24 * reach**2 + 4)
        return sign * math.floor(max(domain.low, 0) + (top - max(domain.low, 0)) * rng.random())
    size = 10 ** (reach * (2 * rng.random() - 1))
    if domain.high == 1:
        return round(size / (1 + size), 7)
    return float(f"{sign * size * 1.5:.6g}")


def _sample(rng: random.Random, domain: Domain, size: int, place: int) -> Sequence[float]:
    reach = min(_reach(rng, place), 3.0)
    if domain.integer:
        least = max(domain.low, 0)
        if place in (6, 10, 14):  # all alike, or all but one
            return [least + (place == 10)] + [least + (place == 14)] * (size - 1)
        top = min(domain.high + 1, (3, 8, 5, 40)[place % 4] + least)
        low = -top if domain.low < 0 else domain.low
        return [math.floor(low + (top - low) * rng.random()) for _ in range(size)]
    if place % 2 == 0:
        return [_value(rng, domain, max(reach, 0.8)) for _ in range(size)]
    # A tight cluster: all of one sign, all large or all small, or inside a narrow support.
    centre = _value(rng, domain, reach)
    spread = min(abs(centre), domain.high - centre) * (0.05 + 0.4 * rng.random())
    return [float(f"{centre + spread * (2 * rng.random() - 1):.9g}") for _ in range(size)]
