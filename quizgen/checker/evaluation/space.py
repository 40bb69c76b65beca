"""Everything that a question declares about its names: domains, constraints, abbreviations, n."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.points import (
    DOMAINS,
    Points,
    draw,
    draw_near,
    literals,
    telling_sizes,
)
from quizgen.checker.notation.reading import read_condition, read_formula
from quizgen.checker.notation.scope import scope_of
from quizgen.checker.notation.tree import Node, apply, names_in, number, substitute

Pairs = tuple[tuple[str, str], ...]

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
SIZES = (2, 3, 4, 5, 8, 13)
_LARGEST_SIZE = 500
_POOLS = (512, 8192)  # candidates drawn when constraints reject some


class Space:
    def __init__(self, variables: Pairs, where: tuple[str, ...], let: Pairs, n: int | None) -> None:
        for name, word in variables:
            if word not in DOMAINS:
                raise KeyProblem(f"{name} has no domain {word!r}; use one of {', '.join(DOMAINS)}.")
        for name, _ in (*variables, *let):
            if not _NAME.fullmatch(name):
                raise KeyProblem(f"{name!r} cannot be a name; spell it in letters, as theta_0.")
        if n is not None and not 1 <= n <= _LARGEST_SIZE:
            raise KeyProblem(f"n must lie between 1 and {_LARGEST_SIZE}, not {n}.")
        self.samples = tuple(name for name, word in variables if word.startswith("sample:"))
        self.n = n
        sized = bool(self.samples) or n is not None
        given = {name for name, _ in let} | ({"n"} if sized else set())
        self.variables = tuple(pair for pair in variables if pair[0] not in given)
        self.domains = {name: DOMAINS[word] for name, word in self.variables}
        scalars = [name for name, _ in (*variables, *let) if name not in self.samples]
        self.scope = scope_of(tuple(dict.fromkeys(scalars + ["n"] * sized)), self.samples)
        self.abbreviations: dict[str, Node] = {} if n is None else {"n": number(n)}
        try:
            meanings = {name: read_formula(text, self.scope) for name, text in let}
            self._resolve(meanings)
            self.constraints = tuple(self.expand(read_condition(t, self.scope)) for t in where)
        except ReadError as error:
            raise KeyProblem(f"`let` or `where` cannot be read. {error}") from None
        if self.samples and "n" in meanings and meanings["n"].text.isdigit():
            self.n = int(meanings["n"].text)

    def _resolve(self, meanings: dict[str, Node]) -> None:
        waiting = dict(meanings)
        while waiting:
            ready = [name for name, tree in waiting.items() if not names_in(tree) & waiting.keys()]
            if not ready:
                raise KeyProblem(f"`let` defines {', '.join(waiting)} in a circle.")
            for name in ready:
                self.abbreviations[name] = self.expand(waiting.pop(name))

    def expand(self, node: Node) -> Node:
        """The tree with abbreviations written out."""
        if not self.abbreviations or names_in(node).isdisjoint(self.abbreviations):
            return node
        return substitute(node, self.abbreviations)

    def sizes(self, usual: Sequence[int] = SIZES) -> Sequence[int | None]:
        if not self.samples:
            return (None,)
        return usual if self.n is None else (self.n,)

    def allows(self, points: Points) -> Array:
        """Which points meet the constraints."""
        return points.meet(self.constraints)

    def points(self, size: int | None) -> Points:
        """The fixed points for one sample size; none if the constraints rule that size out."""
        return self._points(size, self.constraints)

    def _points(self, size: int | None, constraints: tuple[Node, ...]) -> Points:
        count = 24 if self.samples and self.n is None else 48
        return _allowed_points(self.variables, constraints, size, count)

    def _batches(self, constraints: tuple[Node, ...]) -> list[Points]:
        """Points at the usual sample sizes, or else at those that the constraints speak of."""

        def at(sizes: Sequence[int | None]) -> list[Points]:
            return [found for size in sizes if (found := self._points(size, constraints)).count]

        if (usual := at(self.sizes())) or not self.samples or self.n is not None:
            return usual
        return at(telling_sizes(sorted(literals(constraints)), 2 * _LARGEST_SIZE + 2))

    def where_defined(self, formula: Node) -> list[Points]:
        """Points at which a formula has a value, however far out they lie."""
        return self._batches((*self.constraints, apply("eq", formula, formula)))

    @cached_property
    def batches(self) -> list[Points]:
        found = self._batches(self.constraints)
        if not found:
            raise KeyProblem("No point was found that meets `where`; loosen it, or use `let`.")
        return found


@lru_cache(maxsize=1024)
def _allowed_points(
    variables: Pairs, constraints: tuple[Node, ...], size: int | None, count: int
) -> Points:
    if not constraints:
        return draw(variables, size, count)

    def allowed(points: Points) -> Points:
        return points.take(np.flatnonzero(points.meet(constraints))[:count])

    pools = _POOLS if (size or 0) <= SIZES[-1] else (4 * count,)
    for pool in pools:
        found = allowed(draw(variables, size, pool))
        if found.count >= count // 2:
            return found
    marks = tuple(sorted(literals(constraints)))
    if not marks:
        return found
    far = allowed(draw_near(variables, size, min(pools[-1], 2048), marks))
    return found.join(far) if far.count else found


@lru_cache(maxsize=1024)
def space_of(variables: Pairs, where: tuple[str, ...], let: Pairs, n: int | None) -> Space:
    return Space(variables, where, let, n)
