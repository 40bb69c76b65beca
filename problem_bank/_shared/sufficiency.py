"""Sufficiency by brute force, for audits."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from quizgen import LikelihoodRatio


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


def ratio_criterion(
    density: Callable[[Any, Any], float], parameters: Sequence[Any], values: Sequence[Any]
) -> LikelihoodRatio:
    """The criterion for independent draws with this `density(parameter, x)`."""
    table = {(k, x): density(theta, x) for k, theta in enumerate(parameters) for x in values}
    return LikelihoodRatio(
        lambda k, sample: prod(table[k, x] for x in sample), range(len(parameters)), values=values
    )
