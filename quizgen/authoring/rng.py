"""Random draws that give the same numbers with every version of Python and NumPy."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, TypeVar, overload

from quizgen.authoring.simulation import Simulator, Size

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")


class Rejected(Exception):
    """This draw will not do; another is made."""


def require(condition: object) -> None:
    """Draw again unless the condition holds."""
    if not condition:
        raise Rejected


class Rng(Simulator):
    """A seeded source of exact values, and of samples to simulate with.

    Every range includes both of its ends.
    """

    @overload
    def integer(self, low: int, high: int) -> int: ...
    @overload
    def integer(self, low: int, high: int, size: Size) -> "NDArray[Any]": ...
    def integer(self, low: int, high: int, size: Size = None) -> Any:
        require(low <= high)
        if size is not None:
            return self._sample(lambda: self.integer(low, high), size)
        return low + int(self._uniform() * (high - low + 1))

    def integers(self, low: int, high: int, size: int) -> tuple[int, ...]:
        return tuple(self.integer(low, high) for _ in range(size))

    def decimal(self, low: float | Fraction, high: float | Fraction, step: float = 0.1) -> Fraction:
        """One of `low`, `low + step`, ... up to `high`, exactly."""
        start, stop, stride = (Fraction(str(value)) for value in (low, high, step))
        return start + stride * self.integer(0, (stop - start) // stride)

    @overload
    def choice(self, values: Sequence[T], *, weights: Sequence[Any] | None = None) -> T: ...
    @overload
    def choice(
        self, values: Sequence[T], size: Size, *, weights: Sequence[Any] | None = None
    ) -> "NDArray[Any]": ...
    def choice(
        self, values: Sequence[T], size: Size = None, *, weights: Sequence[Any] | None = None
    ) -> Any:
        """One of the values or, with `size`, an array of them drawn with replacement."""
        if weights is None:
            return self._sample(lambda: values[self.integer(0, len(values) - 1)], size)
        if len(weights) != len(values) or min(weights) < 0 or not sum(weights) > 0:
            raise ValueError("`choice` needs one weight for each value, and none below 0")
        totals = list(accumulate(map(float, weights)))
        return self._sample(lambda: values[self._place(totals)], size)

    def sample(self, values: Sequence[T], size: int) -> tuple[T, ...]:
        """Draw without replacement."""
        left = list(values)
        return tuple(left.pop(self.integer(0, len(left) - 1)) for _ in range(size))

    def shuffled(self, values: Iterable[T]) -> tuple[T, ...]:
        pool = list(values)
        return self.sample(pool, len(pool))

    def pmf(self, size: int, denominator: int = 20) -> tuple[Fraction, ...]:
        """Positive multiples of `1/denominator` that add up to one."""
        cuts = [0, *sorted(self.sample(range(1, denominator), size - 1)), denominator]
        return tuple(Fraction(right - left, denominator) for left, right in pairwise(cuts))

    def numpy(self) -> "np.random.Generator":
        """A generator for an audit's simulations. Its stream may change with NumPy's version."""
        import numpy as np

        return np.random.default_rng(self.integer(0, 2**52))
