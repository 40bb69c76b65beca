"""Moments of a statistic of a normal sample, for audits: exact up to degree five in the data."""

from collections.abc import Callable
from functools import cache
from itertools import combinations, product
from typing import Any

# Takes an array with a sample in each row, and gives a value for each row.
Rowwise = Callable[[Any], Any]


@cache
def _rule(n: int) -> tuple[Any, Any]:
    """Samples and weights that share their first five moments with n standard normals."""
    import numpy as np

    axes, on_axis = np.eye(n), {1: 1 / 6 - (n - 1) / 2, 2: 1 / 12}
    nodes = [
        (sign * reach * axis, weight)
        for axis, sign, (reach, weight) in product(axes, (1, -1), on_axis.items())
    ]
    nodes += [
        (s * one + t * other, 1 / 4)
        for (one, other), s, t in product(combinations(axes, 2), (1, -1), (1, -1))
    ]
    nodes.append((np.zeros(n), 1 - sum(weight for _, weight in nodes)))
    samples, weights = zip(*nodes, strict=True)
    return np.array(samples), np.array(weights)


def normal_mean(statistic: Rowwise, n: int, mean: float = 0, variance: float = 1) -> float:
    samples, weights = _rule(n)
    return float(weights @ statistic(float(mean) + float(variance) ** 0.5 * samples))


def normal_variance(statistic: Rowwise, n: int, mean: float = 0, variance: float = 1) -> float:
    centre = normal_mean(statistic, n, mean, variance)
    return normal_mean(lambda x: (statistic(x) - centre) ** 2, n, mean, variance)
