"""Whether two conditions pick out the same values of one variable."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.breakpoints import Lines, switches
from quizgen.checker.evaluation.extremes import corners, own_numbers
from quizgen.checker.evaluation.floats import SnappingFloats
from quizgen.checker.evaluation.points import Domain, Points
from quizgen.checker.evaluation.space import Space
from quizgen.checker.notation.tree import Node, names_in, walk

_LINES, _MOST_SWITCHES, _FAR = 12, 2000, 1e300


class Piece(NamedTuple):
    """An interval or a point; of a discrete variable, a run of neighbouring values."""

    low: float
    high: float
    closed: tuple[bool, bool] = (True, True)


class Slice(NamedTuple):
    """Two sets at one setting of the other names."""

    base: Points
    line: int
    wanted: list[Piece]
    given: list[Piece]


def holds(condition: Node, points: Points) -> Array:
    return np.asarray(SnappingFloats(points.columns, points.count).array(condition) == 1)


@dataclass(frozen=True)
class Universe:
    """The values that a set's variable can take."""

    space: Space
    var: str
    domain: Domain
    support: tuple[float, ...] | None = None

    @property
    def discrete(self) -> bool:
        return self.domain.integer or self.support is not None

    def slices(self, key: Node, answer: Node) -> Iterator[Slice]:
        trees = (key, answer, *self.space.constraints)
        others = set().union(*map(names_in, trees)) - {self.var}
        functions = switches(trees, _MOST_SWITCHES)
        stepped = any(part.op in ("floor", "ceil") for part in walk(*trees))
        batches = self.space.batches
        for batch in batches[:4] if others else batches[:1]:
            count = min(batch.count, (2 * _LINES if len(batches) == 1 else _LINES) if others else 1)
            base = batch.take(np.arange(count))
            if others and any(part.op in ("min", "max", "abs") for part in walk(answer)):
                base = (
                    base.join(corners(self.space, batch)) if own_numbers([key], [answer]) else base
                )
            lines, count = Lines(base, self.var, self.domain), base.count
            if self.support is None:
                inner = len(functions) < 40 and any(
                    part.op not in ("add", "neg", "name", "num")
                    for part in walk(*functions)
                    if self.var in names_in(part)
                )
                marks = [self._marks(roots, stepped) for roots in lines.roots(functions, 1 + inner)]
            else:
                marks = [list(self.support)] * count
            origins = np.repeat(np.arange(count), [len(row) for row in marks])
            points = lines.at(origins, np.concatenate(marks))
            possible = self.space.allows(points)
            wanted, given = (holds(tree, points) & possible for tree in (key, answer))
            for line, row in enumerate(marks):
                here = origins == line
                pieces = (self._pieces(row, inside[here]) for inside in (wanted, given))
                yield Slice(lines.base, line, *pieces)

    def _marks(self, roots: list[float], stepped: bool) -> list[float]:
        """Where to test. If continuous: a value inside each stretch, with the roots in between."""
        low, high, integer = self.domain
        if integer or stepped:
            centres = {round(root) for root in (*roots, max(low, 0)) if abs(root) < _FAR}
            centres |= {2 * centre for centre in centres if abs(centre) > 1e15}  # steps are lost
            near = {float(centre + step) for centre in centres for step in range(-6, 7)}
            if integer:
                return sorted(x for x in near if low <= x <= high)
            roots = sorted(near.union(roots))
        roots = [root for root in roots if low < root < high and abs(root) < _FAR]
        roots[1:] = [b for a, b in pairwise(roots) if b - a > 1e-12 * abs(b)]
        first, last = (roots[0], roots[-1]) if roots else (max(low, 0.0),) * 2
        low = low if math.isfinite(low) else first - 1 - abs(first)
        high = high if math.isfinite(high) else last + 1 + abs(last)
        return [x for a, b in pairwise([low, *roots, high]) for x in (a + 0.47 * (b - a), b)][:-1]

    def _pieces(self, marks: list[float], inside: Array) -> list[Piece]:
        steps = enumerate(pairwise([False, *inside.tolist(), False]))
        changes = [place for place, (before, here) in steps if before != here]
        runs = [(first, end - 1) for first, end in zip(changes[::2], changes[1::2], strict=True)]
        if self.discrete:
            return [Piece(marks[first], marks[last]) for first, last in runs]
        edges = [self.domain.low, *marks, self.domain.high]
        return [
            Piece(
                edges[first + first % 2], edges[last + 2 - last % 2], (first % 2 > 0, last % 2 > 0)
            )
            for first, last in runs
        ]


def ends(pieces: Sequence[Piece]) -> list[float]:
    return [float(end) for piece in pieces for end in (piece.low, piece.high)]


def stray(
    wanted: Sequence[Piece], given: Sequence[Piece], discrete: bool
) -> tuple[float, bool] | None:
    """A value in just one of two sets, and whether that one is the given set."""
    edges = sorted({end for end in ends([*wanted, *given]) if math.isfinite(end)}) or [0.0]
    # Wide stretches first, since a narrow one may be no more than the floats' noise.
    stretches = sorted(pairwise(edges), key=lambda pair: pair[0] - pair[1])
    middles = [(a + b) / 2 for a, b in stretches]
    beyond = [edges[0] - 1 - abs(edges[0]) / 1e6, edges[-1] + 1 + abs(edges[-1]) / 1e6]
    trials = [*edges, *middles] if discrete else [*map(round, beyond), *middles, *edges]
    for value in trials:
        in_key, in_answer = (any(p.low <= value <= p.high for p in s) for s in (wanted, given))
        if in_key != in_answer:
            return float(value), in_answer
    return None
