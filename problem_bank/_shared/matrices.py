"""Exact algebra on small matrices, each a tuple of rows."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from quizgen import Rng, require

Vector = Sequence[int | Fraction]
Rows = Sequence[Vector]
Exact = tuple[tuple[Fraction, ...], ...]


def dot(left: Vector, right: Vector) -> Fraction:
    return Fraction(sum(a * b for a, b in zip(left, right, strict=True)))


def transpose(rows: Rows) -> Rows:
    return tuple(zip(*rows, strict=True))


def product(*factors: Rows) -> Rows:
    def times(left: Rows, right: Rows) -> Rows:
        columns = transpose(right)
        return tuple(tuple(dot(row, column) for column in columns) for row in left)

    return reduce(times, factors)


def bilinear(left: Vector, rows: Rows, right: Vector) -> Fraction:
    """The number left' M right."""
    return dot(left, [dot(row, right) for row in rows])


def inverse(rows: Rows) -> Exact:
    """The inverse of a positive definite matrix, whose pivots are never zero."""
    size = len(rows)
    work = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(rows)]
    for i in range(size):
        pivot = [Fraction(entry, work[i][i]) for entry in work[i]]
        work = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in work]
        work[i] = [*pivot]
    return tuple(tuple(map(Fraction, row[size:])) for row in work)


def positive_definite(rng: Rng, largest: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """A symmetric positive definite 2 by 2 matrix of integers, none of them zero."""
    first, second = rng.integers(1, largest, 2)
    cross = rng.choice((-2, -1, 1, 2))
    require(first * second > cross**2)
    return (first, cross), (cross, second)
