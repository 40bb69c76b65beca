"""Random draws that give the same numbers with every version of Python and NumPy."""

import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import numpy as np

T = TypeVar("T")


class Rejected(Exception):
    """This draw will not do; another is made."""


def require(condition: object) -> None:
    """Draw again unless the condition holds."""
    if not condition:
        raise Rejected


class Rng:
    """A seeded source of exact values. Every range includes both of its ends."""

    def __init__(self, seed: int) -> None:
        # `random()` is the one method whose sequence Python promises to keep.
        self._uniform = random.Random(seed).random

    def integer(self, low: int, high: int) -> int:
        require(low <= high)
        return low + int(self._uniform() * (high - low + 1))

    def integers(self, low: int, high: int, size: int) -> tuple[int, ...]:
        return tuple(self.integer(low, high) for _ in range(size))

    def decimal(self, low: float | Fraction, high: float | Fraction, step: float = 0.1) -> Fraction:
        """One of `low`, `low + step`, ... up to `high`, exactly."""
        start, stop, stride = (Fraction(str(value)) for value in (low, high, step))
        return start + stride * self.integer(0, (stop - start) // stride)

    def choice(self, values: Sequence[T]) -> T:
        return values[self.integer(0, len(values) - 1)]

    def sample(self, values: Sequence[T], size: int) -> tuple[T, ...]:
        """Draw without replacement."""
        left = list(values)
        return tuple(left.pop(self.integer(0, len(left) - 1)) for _ in range(size))

    def shuffled(self, values: Iterable[T]) -> tuple[T, ...]:
        pool = list(values)
        return self.sample(pool, len(pool))

    def binomial(self, trials: int, chance: float | Fraction) -> int:
        threshold = float(chance)
        return sum(self._uniform() < threshold for _ in range(trials))

    def pmf(self, size: int, denominator: int = 20) -> tuple[Fraction, ...]:
        """Positive multiples of `1/denominator` that add up to one."""
        cuts = [0, *sorted(self.sample(range(1, denominator), size - 1)), denominator]
        return tuple(Fraction(right - left, denominator) for left, right in pairwise(cuts))

    def numpy(self) -> "np.random.Generator":
        """A generator for an audit's simulations. Its stream may change with NumPy's version."""
        import numpy as np

        return np.random.default_rng(self.integer(0, 2**52))
