"""The method of moments by computer algebra, for audits."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any


@cache
def matching(
    law: Any, orders: tuple[int, ...], unknowns: tuple[Any, ...]
) -> list[Callable[..., float]]:
    """For each unknown of a SymPy law, its estimator from these moments: the largest solution."""
    import sympy
    from sympy.stats import E

    targets = sympy.symbols(f"m:{len(orders)}", positive=True)
    equations = [sympy.expand(E(law**r)) - m for r, m in zip(orders, targets, strict=True)]
    solutions = sympy.solve(equations, unknowns, dict=True)

    def estimator(unknown: Any) -> Callable[..., float]:
        roots = sympy.lambdify(targets, [each[unknown] for each in solutions], "math")

        def estimate(X: Sequence[Any]) -> float:
            return float(max(roots(*(sum(x**r for x in X) / len(X) for r in orders))))

        return estimate

    return [estimator(unknown) for unknown in unknowns]
