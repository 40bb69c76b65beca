"""Sufficiency by brute force, for audits."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any


def sufficient_among(
    statistics: Mapping[str, Callable[[Sequence[Any]], object]],
    likelihood: Callable[[Any, Sequence[Any]], Any],
    parameters: Sequence[Any],
    values: Sequence[Any],
    n: int = 3,
) -> list[str]:
    """The statistics whose value fixes the likelihood's shape, over all samples from `values`."""
    shapes = {}
    for sample in product(values, repeat=n):
        curve = [float(likelihood(theta, sample)) for theta in parameters]
        if peak := max(curve):
            shapes[sample] = tuple(round(value / peak, 9) for value in curve)
    return [
        name
        for name, statistic in statistics.items()
        if len({(statistic(sample), shape) for sample, shape in shapes.items()})
        == len({statistic(sample) for sample in shapes})
    ]
