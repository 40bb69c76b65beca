"""Exact summaries of a sample."""

from collections.abc import Sequence
from fractions import Fraction

Sample = Sequence[int | Fraction]


def moment(data: Sample, order: int) -> Fraction:
    """The mean of the observations' powers."""
    return Fraction(sum(x**order for x in data), len(data))


def mean(data: Sample) -> Fraction:
    return moment(data, 1)


def sum_of_squares(data: Sample) -> Fraction:
    """The sum of squared deviations from the sample mean."""
    return len(data) * (moment(data, 2) - mean(data) ** 2)


def sample_variance(data: Sample) -> Fraction:
    """With divisor n - 1."""
    return sum_of_squares(data) / (len(data) - 1)
