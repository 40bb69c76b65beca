"""Where formulas change their rule. Random points would miss x*I(x > 0.001); these do not."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise

from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.floats import Floats
from quizgen.checker.evaluation.points import Domain, Points, literals
from quizgen.checker.evaluation.solving import solutions
from quizgen.checker.evaluation.space import Space
from quizgen.checker.notation.tree import (
    COMPARISONS,
    Node,
    apply,
    free_indices,
    minus,
    names_in,
    number,
    operations_in,
    rewrite,
    walk,
)
from quizgen.checker.notation.vocabulary import INVERSES

_KINKS = COMPARISONS | {"abs", "sign", "min", "max", "floor", "ceil"}
_SMOOTH = frozenset({"name", "num", "add", "neg", "mul", "div"})  # most parts, passed over quickly
_MOST_SWITCHES, _MOST_BRACKETS, _MOST_DIPS = 40, 600, 48


def has_kinks(trees: Iterable[Node]) -> bool:
    """Whether a formula may change its rule where random points would not show it."""
    for part in walk(*trees):
        if part.op in _SMOOTH:
            continue
        if part.op in _KINKS or (part.op in INVERSES and max(literals([part]), default=0) > 10):
            return True
        is_root = part.op == "sqrt" or (part.op == "pow" and not part.args[1].text.isdigit())
        if (is_root or part.op == "log") and _has_far_number(part.args[0]):  # sqrt(x + 900)
            return True
    return False


def has_own_poles(key: Node, answer: Node) -> bool:
    """Whether the answer alone divides by something like n - 50, which is 0 at a distant value."""
    if not {"add", "neg"} <= operations_in(answer):
        return False
    divisors = [
        part.args[part.op == "div"]
        for part in walk(answer)
        if part.op == "div" or (part.op == "pow" and part.args[1].op == "neg")
    ]
    return any(
        part.op == "add"
        and any(term.op == "neg" for term in part.args)
        and max(literals([part]), default=0) > 4
        and part not in walk(key)
        for part in walk(*divisors)
    )


def _has_far_number(node: Node) -> bool:
    parts = walk(node)
    numbers = (float(part.text) for part in parts if part.op == "num")
    return any(part.op == "add" for part in parts) and any(not 0.1 < x < 10 for x in numbers)


def switches(trees: Iterable[Node], most: int = _MOST_SWITCHES) -> list[Node]:
    """Formulas whose signs decide which rule applies."""
    found: list[Node] = []
    for part in walk(*trees):
        if part.op in COMPARISONS or part.op in ("min", "max"):
            if not any(arg.op == "floor" for arg in part.args) or part.op != "eq":
                found += [minus(a, b) for a, b in combinations(part.args[:5], 2)]
        elif part.op in ("abs", "sign", "sqrt", "log", "pow"):
            found.append(part.args[0])
        elif part.op == "div":
            found.append(part.args[1])
    useful = (_at_first(node) for node in found if node.op != "name" and names_in(node))
    return list(dict.fromkeys(useful))[:most]


def _at_first(node: Node) -> Node:
    """A term of a sum, for the first observation."""
    loose = free_indices(node) if "index" in operations_in(node) else ()

    def rule(part: Node) -> Node | None:
        if part.op == "loop" and not free_indices(part):
            return part
        return number(1) if part.op == "index" and part.text in loose else None

    return rewrite(node, rule) if loose else node


@dataclass(frozen=True)
class Lines:
    """Lines through some points, along which one variable moves. A sample moves as a whole."""

    base: Points
    name: str
    domain: Domain

    def at(self, lines: Array, values: Array) -> Points:
        points = self.base.take(lines)
        column = points.columns[self.name]
        if column.ndim == 1:
            moved = values
        elif self.domain.low < 0 or self.domain.integer:
            moved = column - column[0] + values
        else:
            moved = column / column[0] * values
        return Points({**points.columns, self.name: moved}, points.count)

    def roots(self, functions: Sequence[Node], passes: int = 1) -> list[list[float]]:
        """For each line, the sorted values at which one of the functions changes sign."""
        count, solvable = self.base.count, self.base.columns[self.name].ndim == 1
        solved: list[Node] = []
        others: list[Node] = []
        for node in functions:
            if self.name in names_in(node):
                formulas = solutions(node, self.name) if solvable else None
                solved += formulas or ()
                others += [] if formulas else [node]
        arithmetic = Floats(self.base.columns, count)
        arrays = [arithmetic.array(formula) for formula in dict.fromkeys(solved)]
        exact = np.array(arrays).reshape(len(arrays), count)
        rows: list[list[float]] = exact.T.tolist()
        if others:
            for line, root in zip(*self._searched(others, exact, passes), strict=True):
                rows[line].append(root)
        return list(map(_distinct, rows))

    def _searched(
        self, functions: Sequence[Node], exact: Array, passes: int
    ) -> tuple[list[int], list[float]]:
        """The lines and values at which signs change on a grid, given the roots that are known."""
        grid, count = _grid(self.domain), self.base.count
        lines, values = np.arange(count).repeat(len(grid)), np.concatenate([grid] * count)
        for remaining in reversed(range(passes)):
            crossings = [self._crossings(node, lines, values) for node in functions]
            found_lines, found = (np.concatenate(part) for part in zip(*crossings, strict=True))
            if remaining:  # a narrow piece lies around a root of an inner function
                inside = (exact >= grid[0]) & (exact <= grid[-1])
                near = np.concatenate([found, exact[inside]])
                if not len(near):
                    break
                lines = np.concatenate([lines, *[found_lines, inside.nonzero()[1]] * 3])
                values = np.concatenate([values, near, near * (1 + 1e-9), near * (1 - 1e-9)])
                order = np.lexsort((values, lines))
                lines, values = lines[order], values[order]
        return found_lines.tolist(), found.tolist()

    def _crossings(self, function: Node, lines: Array, values: Array) -> tuple[Array, Array]:
        heights = self.at(lines, values).floats(function)
        lines, values, heights = self._with_dips(function, lines, values, heights)
        signs = np.sign(heights)
        places = np.flatnonzero((signs[:-1] * signs[1:] < 0) & (lines[:-1] == lines[1:]))
        places = places[:_MOST_BRACKETS]
        flat = np.concatenate([[False], signs == 0, [False]])
        zeros = np.flatnonzero(flat[1:-1] & ~(flat[:-2] & flat[2:]))
        ends = (values[places], values[places + 1], heights[places], heights[places + 1])
        roots = self._refine(function, lines[places], *ends) if len(places) else values[places]
        return np.concatenate([lines[places], lines[zeros]]), np.concatenate([roots, values[zeros]])

    def _with_dips(
        self, function: Node, lines: Array, values: Array, heights: Array
    ) -> tuple[Array, Array, Array]:
        """With the places where the function crosses 0 and comes back between two of the values."""
        signs, sizes = np.sign(heights), abs(heights)
        lowest = (sizes[1:-1] < 0.99 * np.maximum(sizes[:-2], sizes[2:])) & (
            sizes[1:-1] <= np.minimum(sizes[:-2], sizes[2:])
        )
        alike = (abs(signs[:-2] + signs[1:-1] + signs[2:]) == 3) & (lines[:-2] == lines[2:])
        dips = np.flatnonzero(lowest & alike)[:_MOST_DIPS] + 1
        if not len(dips):
            return lines, values, heights
        low, high, rows = values[dips - 1], values[dips + 1], np.arange(len(dips))
        origins, sides, steps = lines[dips].repeat(65), signs[dips, None], np.arange(65)
        for _ in range(4):
            trials = steps * ((high - low) / 64)[:, None] + low[:, None]
            found = self.at(origins, trials.ravel()).floats(function).reshape(trials.shape) * sides
            best = np.minimum(np.maximum(np.fmin(found, np.inf).argmin(axis=1), 1), 63)
            low, high = trials[rows, best - 1], trials[rows, best + 1]
        crossed = found[rows, best] < -1e-12 * sizes[dips + 1]  # by more than the floats' noise
        if not crossed.any():
            return lines, values, heights
        dips, where, depth = dips[crossed], trials[rows, best][crossed], found[rows, best][crossed]
        places = dips + (where > values[dips])
        return (
            np.insert(lines, places, lines[dips]),
            np.insert(values, places, where),
            np.insert(heights, places, depth * signs[dips]),
        )

    def _refine(
        self, function: Node, lines: Array, low: Array, high: Array, left: Array, right: Array
    ) -> Array:
        """Close in on sign changes by secant steps, with even splits in case those stall."""
        rows = np.arange(len(lines))
        with np.errstate(all="ignore"):
            for _ in range(16):
                secant = low + (high - low) * (left / (left - right))
                secant = np.where(np.isfinite(secant), secant, low)[:, None]
                trials = np.concatenate(
                    [
                        low[:, None] + (high - low)[:, None] * (np.arange(13) / 13),
                        secant * np.array([1 - 4e-15, 1, 1 + 4e-15]),
                        high[:, None],
                    ],
                    axis=1,
                )
                trials = np.sort(np.clip(trials, low[:, None], high[:, None]), axis=1)
                points = self.at(np.repeat(lines, trials.shape[1]), trials.ravel())
                heights = points.floats(function).reshape(trials.shape)
                after = np.maximum(np.argmax(np.sign(heights) != np.sign(left)[:, None], axis=1), 1)
                low, high = trials[rows, after - 1], trials[rows, after]
                left, right = heights[rows, after - 1], heights[rows, after]
                if ((high - low <= 1e-14 * abs(high)) | (right == 0)).all():
                    break
        return np.where(abs(right) <= abs(left), high, low)


@cache
def _grid(domain: Domain) -> Array:
    """Values across a domain, between which a change of sign is looked for."""
    powers = np.array([-30, -15, -9, -6, *np.arange(-4, 4.1, 0.25), 5, 6, 9, 12, 15])
    decades = 10.0**powers * 1.0137
    if domain.high == 1 and not domain.integer:
        grid = np.concatenate([decades, 1 - decades[2:], np.arange(0.0213, 1, 0.04)])
    else:
        grid = np.concatenate([-decades, [0.0], decades, range(-2, 40) if domain.integer else []])
    return np.array(_distinct(x for x in grid.tolist() if domain.low <= x <= domain.high))


def _distinct(roots: Iterable[float]) -> list[float]:
    ordered = sorted(filter(math.isfinite, roots))
    return ordered[:1] + [b for a, b in pairwise(ordered) if b - a > 1e-13 * abs(b)]


def between(roots: Sequence[float], domain: Domain, shares: Sequence[float]) -> list[float]:
    """Values in each stretch that the roots cut the domain into, and on them if it is discrete."""
    low, high, integer = domain
    if integer:
        return [round(root) + step for root in roots for step in (-2.0, -1.0, 0.0, 1.0, 2.0)]
    inside = [root for root in roots if low < root < high]
    if not inside:
        return []
    first = low if math.isfinite(low) else inside[0] - max(1, abs(inside[0]))
    last = high if math.isfinite(high) else inside[-1] + max(1, abs(inside[-1]))
    return [a + (b - a) * share for a, b in pairwise([first, *inside, last]) for share in shares]


@dataclass(frozen=True)
class Breaks:
    """The breakpoints on each of some lines."""

    lines: Lines
    roots: list[list[float]]
    space: Space

    def around(self, shares: Sequence[float] = (0.47,)) -> tuple[Array, Points]:
        """Points on either side of each, with the base point that each was moved from."""
        return self._points([between(row, self.lines.domain, shares) for row in self.roots])

    def upon(self) -> Points:
        """The breakpoints themselves; exactly so if they are short decimals."""
        return self._points([[float(f"{x:.11g}") for x in row] for row in self.roots])[1]

    def _points(self, values: list[list[float]]) -> tuple[Array, Points]:
        lines = self.lines
        origins = np.array([line for line, row in enumerate(values) for _ in row], dtype=int)
        points = lines.at(origins, np.array([x for row in values for x in row], dtype=float))
        inside = lines.domain.holds(points.columns[lines.name])
        keep = self.space.allows(points) & (inside.all(axis=0) if inside.ndim > 1 else inside)
        places = keep.nonzero()[0]
        return origins[places], points.take(places)


def breaks(
    trees: Sequence[Node], space: Space, base: Points, names: Iterable[str] | None = None
) -> Iterator[Breaks]:
    """For each name, where the trees change their rule as it moves away from the base points."""
    steps = [
        apply("lt", part.args[0], number(step))
        for part in walk(*trees)
        if part.op in ("floor", "ceil")
        for step in (-1, 0, 1, 2)
    ]
    functions = switches([*trees, *steps, *space.constraints])
    inner = any(part.op in _KINKS or part.op == "pow" for part in walk(*functions))
    involved = set().union(*map(names_in, functions)) & space.domains.keys()
    for name in sorted(involved if names is None else involved.intersection(names)):
        lines = Lines(base, name, space.domains[name])
        roots = [row[:24] for row in lines.roots(functions, 1 + inner)]
        if any(map(len, roots)):
            yield Breaks(lines, roots, space)
