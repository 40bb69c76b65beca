"""Where to look when an answer brings numbers of its own, as min(n, 30) or I(x*y < 50) does."""

from collections.abc import Iterable

from quizgen.checker.evaluation.arrays import np
from quizgen.checker.evaluation.points import Points, literals
from quizgen.checker.evaluation.space import Space
from quizgen.checker.notation.tree import Node


def own_numbers(key: Iterable[Node], answer: Iterable[Node]) -> list[float]:
    """The answer's numbers that are not the key's, nor those that any algebra brings."""
    return sorted(literals(answer) - literals(key) - {0.25, 0.5, 1, 2, 3, 4})


def corners(space: Space, points: Points) -> Points:
    """Points at which all the names are far out at once, in the same direction."""
    base = points.take(np.arange(6) % points.count)
    columns = dict(base.columns)
    for name, domain in space.domains.items():
        column = columns[name]
        if domain.integer:
            far = np.array([0, 0, 1, 1, 10, -1 if domain.low < 0 else 10]) * 10_000
            columns[name] = np.minimum(column + far + (far != 0) * np.arange(6), domain.high)
        elif domain.high == 1:
            columns[name] = abs(column * np.tile([1e-3, 1e-5, 1e-8], 2) - np.repeat([0, 1], 3))
        else:
            signs = [1, 1, 1, 1, -1, -1] if domain.low < 0 else 1
            columns[name] = abs(column) * [1e-4, 1e-8, 1e3, 1e7, 1e4, 1e7] * signs
    found = Points(columns, 6)
    return found.take(np.flatnonzero(space.allows(found)))
