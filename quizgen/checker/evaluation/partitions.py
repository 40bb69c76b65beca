"""The search for two samples that one statistic confuses and another tells apart.

It looks for exact collisions on a lattice, then follows level sets by Gauss-Newton steps from
random pairs. A pair is a witness only once precise arithmetic confirms it.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from functools import lru_cache
from itertools import combinations_with_replacement, product
from typing import Any

from quizgen.checker import limits
from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.floats import Floats
from quizgen.checker.evaluation.points import Domain, Points, literals
from quizgen.checker.evaluation.precise import DEEP, USUAL, Precise, close, context
from quizgen.checker.evaluation.space import Space
from quizgen.checker.evaluation.walker import Walker
from quizgen.checker.notation.tree import Node, names_in

Statistic = Sequence[Node]
Witness = tuple[list[Decimal], list[Decimal]]

_LATTICE_POINTS, _STARTS, _STEPS, _TRIES = 900, 40, 22, 6
_STEP_PRICE = 300  # one step of the interpreter takes about as long as that many float operations


def _lattice_values(domain: Domain) -> tuple[float, ...]:
    """Values whose sums, products and sums of squares often coincide."""
    if domain.integer:
        low = int(max(domain.low, -3))
        return tuple(range(low, int(min(domain.high, low + 9)) + 1))
    if domain.high == 1:
        return (0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 0.8, 0.9)
    return (
        (1, 2, 3, 4, 5, 6, 8, 9, 0.5, 0.25)
        if domain.low == 0
        else (1, 2, 3, 4, 0, -1, -2, -3, -4, 6)
    )


@lru_cache(maxsize=128)
def _lattice(values: tuple[tuple[float, ...], ...], size: int) -> Array:
    """Samples as columns: every small one in some order, and for long ones a random choice."""
    rng = random.Random(size)
    if math.prod(map(len, values)) ** size <= _LATTICE_POINTS:
        return np.array(list(product(*(row for row in values for _ in range(size)))), float).T
    if len(values) == 1 and size <= 6:
        row = values[0][: {3: 12, 4: 9, 5: 7}.get(size, 5)]
        samples = [list(sample) for sample in combinations_with_replacement(row, size)]
    else:
        # Samples that differ in a few places only, so that some of them collide.
        def pick(place: int) -> float:
            row = values[place // size]
            return row[int(rng.random() * len(row))]

        samples = []
        for _ in range(6):
            start = [pick(place) for place in range(size * len(values))]
            places = sorted(range(len(start)), key=lambda _: rng.random())[:3]
            for _ in range(_LATTICE_POINTS // 10):
                samples.append(start.copy())
                for place in sorted(places):
                    samples[-1][place] = pick(place)
    shuffled = [
        sorted(sample[:size], key=lambda _: rng.random()) + sample[size:] for sample in samples
    ]
    return np.array(samples + shuffled[::2], dtype=float).T


@dataclass
class Budget:
    """The work that one search has left. A step past it raises TooLarge."""

    left: int = limits.SEARCH

    @contextmanager
    def paying(self, arithmetic: Walker[Any], price: int) -> Iterator[None]:
        arithmetic.most_steps = min(arithmetic.most_steps, self.left // price)
        yield
        self.left -= arithmetic.steps * price


@dataclass(frozen=True)
class Samples:
    """The samples of one size, as vectors, with any other names held at `known` values."""

    space: Space
    size: int
    known: Mapping[str, float]
    literals: tuple[float, ...]  # numbers in the statistics, near which they may fold or go flat
    budget: Budget = field(default_factory=Budget)

    @property
    def domains(self) -> list[Domain]:
        return [self.space.domains[name] for name in self.space.samples]

    def split(self, vectors: Any) -> dict[str, Any]:
        size = self.size
        return {
            name: vectors[k * size : (k + 1) * size] for k, name in enumerate(self.space.samples)
        }

    def points(self, vectors: Array) -> Points:
        fixed = {name: np.float64(x) for name, x in {**self.known, "n": self.size}.items()}
        return Points(fixed | self.split(vectors), vectors.shape[1])

    def values(self, statistic: Statistic, vectors: Array) -> Array:
        points = self.points(vectors)
        arithmetic = Floats(points.columns, points.count)
        with self.budget.paying(arithmetic, points.count + _STEP_PRICE):
            return arithmetic.rows(statistic)

    def precise(self, statistic: Statistic, vector: Sequence[Decimal]) -> list[Decimal]:
        fixed = {name: Decimal(repr(x)) for name, x in {**self.known, "n": self.size}.items()}
        for digits in (USUAL, DEEP):
            arithmetic = Precise(fixed | self.split(vector), digits)
            with self.budget.paying(arithmetic, _STEP_PRICE * digits // 25):
                values = arithmetic.evaluate_all(statistic)
            if not arithmetic.strained:
                break
        return values

    def possible(self, vectors: Array) -> Array:
        """Which samples lie in the domain and meet the constraints that are not on parameters."""
        points = self.points(vectors)
        usable = [c for c in self.space.constraints if names_in(c) <= points.columns.keys()]
        allowed = points.meet(usable)
        for name in self.space.samples:
            allowed &= self.space.domains[name].holds(points.columns[name]).all(axis=0)
        return allowed

    def lattice(self) -> Array:
        values = [_lattice_values(domain) for domain in self.domains]
        vectors = _lattice(tuple(values), self.size)
        for literal in self.literals if self.size <= 3 else ():
            near = np.array(
                [literal + step for step in (-2, -1, 0, 1, 2)] + [2 * literal, -literal]
            )
            extra = tuple(
                (*row[:3], *near[d.holds(near)])
                for row, d in zip(values, self.domains, strict=True)
            )
            vectors = np.concatenate([vectors, _lattice(extra, self.size)], axis=1)
        return vectors[:, self.possible(vectors)]

    def on_lattice(self, same: Statistic, other: Statistic) -> Witness | None:
        vectors = self.lattice()
        first, second = self.values(same, vectors), self.values(other, vectors)
        defined = np.isfinite(first).all(axis=0) & np.isfinite(second).all(axis=0)
        vectors, first, second = vectors[:, defined], first[:, defined], second[:, defined]
        fractions, exponents = np.frexp(first * 1.0000123)  # off the edges between powers of two
        labels = np.ldexp(np.round(fractions, 11), exponents)
        order = np.lexsort(labels)
        a, b = order[:-1], order[1:]
        places = np.flatnonzero(
            (labels[:, a] == labels[:, b]).all(axis=0) & _apart(second[:, a], second[:, b])
        )
        plainest = np.argsort(abs(vectors[:, a[places]] - 2).sum(axis=0), kind="stable")
        for place in places[plainest][:: 1 + len(places) // _TRIES]:
            x, y = (_decimals(vectors[:, side[place]]) for side in (a, b))
            values = zip(self.precise(same, x), self.precise(same, y), strict=True)
            if all(close(*pair, 32) for pair in values) and self._confirm(same, other, x, y):
                return x, y
        return None

    def on_level_sets(self, same: Statistic, other: Statistic) -> Witness | None:
        if any(domain.integer for domain in self.domains):
            return None
        with np.errstate(all="ignore"):
            starts = (self._starts(), self._across_folds(same))
        # A step costs n^2, so long samples start from fewer pairs.
        some = slice(None, None, 1 + self.size // 16)
        found = (self._follow(same, other, x[:, some], y[:, some]) for x, y in starts if x.size)
        return next(filter(None, found), None)

    def _follow(self, same: Statistic, other: Statistic, x: Array, y: Array) -> Witness | None:
        """Move each y onto the level set of its x, and see whether `other` then differs."""
        with np.errstate(all="ignore"):
            target = self.values(same, x)
            for remaining in reversed(range(_STEPS)):
                residual, inverse, spread = self._linearize(same, y, target)
                settled = (abs(residual) <= 1e-11 * spread).all(axis=0)
                if not remaining or np.mean(settled | ~np.isfinite(residual).all(axis=0)) > 0.9:
                    break
                y = self._move(y, -np.einsum("pdk,kp->dp", inverse, _finite(residual)))
            apart = _apart(self.values(other, x), self.values(other, y), floor=0)
            found = np.flatnonzero(settled & apart & self.possible(x) & self.possible(y))
        for place in found[:: 1 + len(found) // _TRIES]:
            pair = self._polish(same, x[:, place], y[:, place], inverse[place])
            if self._confirm(same, other, *pair):
                return pair
        return None

    def _starts(self) -> tuple[Array, Array]:
        """Pairs of unrelated samples, at ordinary scales and at those of the literals."""
        scales = [1.0, 3.0, 1.0, 0.3, 10.0]
        scales += [x * share for x in self.literals for share in (1, 1 / self.size)]
        scales += [x**power for x in self.literals for power in (1 / 2, 1 / self.size)]
        count = _STARTS + 12 * len(self.literals)
        draws = _uniforms(self.size * len(self.domains), count)
        scale = np.resize(scales, count)
        rows = []
        for k, domain in enumerate(self.domains):
            u = draws[:, k * self.size : (k + 1) * self.size]
            if domain.high == 1:
                rows.append(0.02 + 0.96 * u ** np.clip(scale, 0.3, 3))
            else:
                signed = (domain.low < 0) & (np.arange(count) % 3 > 0)
                rows.append(scale * np.where(signed, 4 * u - 2, 0.05 + 2 * u))
        both = np.concatenate(rows, axis=1)
        digits = 10.0 ** (3 - np.floor(np.log10(scale)))
        first = np.round(both[0] * digits) / digits
        # Some pairs start close together, to land on one step of a staircase such as floor(1000*T).
        nearness = np.resize([1, 1, 1, 1, 1, 1, 1e-3, 1, 1, 1, 1, 1, 2e-5], count)
        return first, first + nearness * (both[1] - first)

    def _across_folds(self, same: Statistic) -> tuple[Array, Array]:
        """Pairs on either side of each turn that a member takes as a sample is scaled up."""
        length = self.size * len(self.domains)
        rays = [np.linspace(1, 3, length), np.linspace(1, 1.2, length)]
        rays += [-ray for ray in rays if all(domain.low < 0 for domain in self.domains)]
        vectors = np.array(rays).T[:, :, None] * 10.0 ** np.arange(-8, 9, 0.125)
        if any(domain.high == 1 for domain in self.domains):
            vectors = vectors / (1 + vectors)
        values = self.values(same, vectors.reshape(length, -1)).reshape(-1, *vectors.shape[1:])
        rises = np.diff(values)
        rises[abs(rises) < 1e-9 * abs(values[..., 1:])] = 0
        member, ray, place = (k[:16] for k in np.nonzero(rises[..., :-1] * rises[..., 1:] < 0))
        # The side nearer the turn has a value that the other side is sure to take.
        nearer = abs(rises[member, ray, place]) < abs(rises[member, ray, place + 1])
        return vectors[:, ray, place + 2 * ~nearer], vectors[:, ray, place + 2 * nearer]

    def _units(self, y: Array) -> Array:
        """For each coordinate, the length of a step that is large but stays in the domain."""
        units = []
        for domain, rows in zip(self.domains, self.split(y).values(), strict=True):
            if domain.low < 0:
                units.append(np.broadcast_to(abs(rows).max(axis=0), rows.shape))
            else:
                units.append(rows * (1 - rows) if domain.high == 1 else rows)
        return np.concatenate(units)

    def _move(self, y: Array, step: Array) -> Array:
        moved: Array = y + step / np.maximum(1, abs(step / self._units(y)).max(axis=0) / 0.8)
        return moved

    def _linearize(self, same: Statistic, y: Array, target: Array) -> tuple[Array, Array, Array]:
        """The residual, a pseudo-inverse of its Jacobian, and how much each member can vary."""
        (length, count), units = y.shape, self._units(y)
        nudged = y[:, None, :] + 1e-7 * units[:, None, :] * np.eye(length, length + 1)[:, :, None]
        values = self.values(same, nudged.reshape(length, -1)).reshape(-1, length + 1, count)
        slopes = (values[:, :-1] - values[:, -1:]) / 1e-7
        slopes[~np.isfinite(slopes)] = 0
        spread = abs(slopes).max(axis=1)
        scale = np.where(spread > 0, spread, 1)
        jacobian = (slopes / scale[:, None, :]).transpose(2, 0, 1)
        gram = jacobian @ jacobian.transpose(0, 2, 1) + 1e-10 * np.eye(len(scale))
        inverse = np.linalg.solve(gram, jacobian).transpose(0, 2, 1)
        inverse = inverse * units.T[:, :, None] / scale.T[:, None, :]
        return values[:, -1] - target, _finite(inverse), spread

    def _polish(self, same: Statistic, x: Array, y: Array, inverse: Array) -> Witness:
        """Carry the solution from float precision to many more digits."""
        first, second = _decimals(x), _decimals(y)
        target = self.precise(same, first)
        with localcontext(context(USUAL)), np.errstate(all="ignore"):
            for _ in range(5):
                gaps = [
                    float(a - b) for a, b in zip(self.precise(same, second), target, strict=True)
                ]
                step = np.nan_to_num(inverse @ np.array(gaps))
                second = [a - Decimal(b) for a, b in zip(second, step.tolist(), strict=True)]
        return first, second

    def _confirm(
        self, same: Statistic, other: Statistic, x: list[Decimal], y: list[Decimal]
    ) -> bool:
        """Whether `same` is equal, on the scale on which it varies, and `other` is not.

        The scale matters: exp(T)/(1 + exp(T)) is nearly equal at any two large T.
        """
        with localcontext(context(DEEP)):
            nearby = [v * (1 - Decimal(k + 2) / 9973) + Decimal("1e-9") for k, v in enumerate(y)]
            for a, b, c in zip(*(self.precise(same, v) for v in (x, y, nearby)), strict=True):
                if not (a.is_finite() and b.is_finite()):
                    return False
                if a != b and not (c.is_finite() and abs(a - b) < abs(b - c) * Decimal("1e-19")):
                    return False
        values = zip(self.precise(other, x), self.precise(other, y), strict=True)
        return any(a.is_finite() and b.is_finite() and not close(a, b, 8) for a, b in values)


@lru_cache(maxsize=64)
def _uniforms(length: int, count: int) -> Array:
    rng = random.Random(length)
    return np.array([rng.random() for _ in range(2 * length * count)]).reshape(2, length, count)


def _finite(values: Array) -> Array:
    """As `nan_to_num`, which is slow to find that there is nothing to replace."""
    return values if np.isfinite(values).all() else np.nan_to_num(values)


def _apart(a: Array, b: Array, floor: float = 1e-13) -> Array:
    return np.asarray((abs(a - b) > 1e-6 * (abs(a) + abs(b)) + floor).any(axis=0))


def _decimals(vector: Array) -> list[Decimal]:
    return [Decimal(repr(x)) for x in vector.tolist()]


def literals_in(trees: Sequence[Node]) -> tuple[float, ...]:
    """The constants that lie beyond the lattice."""
    return tuple(sorted(x for x in literals(trees) if not 0.2 <= x <= 4))[-4:]
