"""Exact probability on finite sets."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import TypeVar

from quizgen import Rng

T = TypeVar("T")
Exact = int | Fraction
Pmf = tuple[Fraction, ...]
Table = tuple[Pmf, ...]
"""A pmf of the outcomes for each value of the parameter."""


def pmf_table(rng: Rng, rows: int, outcomes: int, denominator: int = 20) -> Table:
    return tuple(rng.pmf(outcomes, denominator) for _ in range(rows))


def expectation(values: Iterable[Exact], pmf: Iterable[Exact]) -> Fraction:
    return Fraction(sum(value * mass for value, mass in zip(values, pmf, strict=True)))


def normalized(weights: Sequence[Exact]) -> Pmf:
    total = sum(weights)
    return tuple(Fraction(weight) / total for weight in weights)


def joint(prior: Pmf, table: Table, outcome: int) -> Pmf:
    """The chance of each parameter value together with the outcome in this column."""
    return tuple(mass * row[outcome] for mass, row in zip(prior, table, strict=True))


def maximizers(scores: Mapping[T, Exact]) -> set[T]:
    best = max(scores.values())
    return {name for name, score in scores.items() if score == best}


def minimizers(scores: Mapping[T, Exact]) -> set[T]:
    return maximizers({name: -score for name, score in scores.items()})


def urn(values: Iterable[T], pmf: Pmf, size: int | None = None) -> list[T]:
    """Equally likely tickets that follow this pmf, so that an audit can simply count."""
    size = size or lcm(*(mass.denominator for mass in pmf))
    return [value for value, mass in zip(values, pmf, strict=True) for _ in range(int(mass * size))]
