"""Samples from the usual distributions, made from `random()` alone.

That is the one method whose sequence Python promises to keep; NumPy promises nothing of its own.
Changing a method here would change the numbers that a seed gives.
"""

import math
import random
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from numbers import Real
from statistics import NormalDist
from typing import Any, TypeAlias

from quizgen.authoring.data import MOST_COLUMNS, MOST_ROWS

Size: TypeAlias = int | tuple[int, ...] | None
_NORMAL_QUANTILE = NormalDist().inv_cdf
_LARGEST_MEAN = 1e7


class Simulator:
    """Each method gives a number or, with `size` or an array as a parameter, a NumPy array."""

    def __init__(self, seed: int) -> None:
        self._uniform = random.Random(seed).random

    def uniform(self, low: Any = 0, high: Any = 1, size: Size = None) -> Any:
        return self._sample(lambda a, b: a + (b - a) * self._uniform(), size, low, high)

    def normal(self, mean: Any = 0, sd: Any = 1, size: Size = None) -> Any:
        _positive(sd=sd)
        return self._sample(lambda m, s: m + s * self._normal(), size, mean, sd)

    def lognormal(self, meanlog: Any = 0, sdlog: Any = 1, size: Size = None) -> Any:
        _positive(sdlog=sdlog)
        return self._sample(lambda m, s: math.exp(m + s * self._normal()), size, meanlog, sdlog)

    def exponential(
        self, *unnamed: Any, rate: Any = None, scale: Any = None, size: Size = None
    ) -> Any:
        scale = _scale("exponential(", unnamed, rate, scale)
        return self._sample(lambda s: -s * math.log(self._inside()), size, scale)

    def gamma(
        self, shape: Any, *unnamed: Any, rate: Any = None, scale: Any = None, size: Size = None
    ) -> Any:
        _positive(shape=shape)
        scale = _scale("gamma(shape, ", unnamed, rate, scale)
        return self._sample(lambda a, s: s * self._gamma(a), size, shape, scale)

    def weibull(self, shape: Any, scale: Any = 1, size: Size = None) -> Any:
        _positive(shape=shape, scale=scale)
        return self._sample(
            lambda k, s: s * (-math.log(self._inside())) ** (1 / k), size, shape, scale
        )

    def beta(self, a: Any, b: Any, size: Size = None) -> Any:
        def one(a: float, b: float) -> float:
            first = self._gamma(a)
            return first / (first + self._gamma(b))

        _positive(a=a, b=b)
        return self._sample(one, size, a, b)

    def chisquare(self, df: Any, size: Size = None) -> Any:
        _positive(df=df)
        return self._sample(lambda df: 2 * self._gamma(df / 2), size, df)

    def t(self, df: Any, size: Size = None) -> Any:
        _positive(df=df)
        return self._sample(
            lambda df: self._normal() / math.sqrt(2 * self._gamma(df / 2) / df), size, df
        )

    def bernoulli(self, chance: Any, size: Size = None) -> Any:
        return self._sample(lambda p: int(self._uniform() < _chance(p)), size, chance)

    def binomial(self, trials: Any, chance: Any, size: Size = None) -> Any:
        def one(n: float, p: float) -> int:
            first, totals = _binomial_totals(n, _chance(p))
            return first + self._place(totals)

        if size is None and isinstance(trials, int) and isinstance(chance, Real):
            threshold = float(chance)
            return sum(self._uniform() < threshold for _ in range(trials))
        return self._sample(one, size, trials, chance)

    def geometric(self, chance: Any, size: Size = None) -> Any:
        """The number of trials up to and including the first success."""

        def one(p: float) -> int:
            return 1 if _chance(p) == 1 else math.ceil(math.log(self._inside()) / math.log1p(-p))

        _positive(chance=chance)
        return self._sample(one, size, chance)

    def poisson(self, mean: Any, size: Size = None) -> Any:
        def one(mean: float) -> int:
            first, totals = _poisson_totals(mean)
            return first + self._place(totals)

        _positive(mean=mean)
        return self._sample(one, size, mean)

    def _sample(self, one: Callable[..., Any], size: Size, *parameters: Any) -> Any:
        if size is None and all(isinstance(each, Real) for each in parameters):
            return one(*map(float, parameters))
        import numpy as np

        arrays = [np.asarray(each, dtype=float) for each in parameters]
        shape = np.broadcast_shapes(*(a.shape for a in arrays), () if size is None else size)
        count = math.prod(shape)
        if max(shape, default=0) > MOST_ROWS or count > MOST_ROWS * MOST_COLUMNS:
            raise ValueError(
                f"a sample has at most {MOST_ROWS:,} rows and {MOST_COLUMNS} columns' worth of "
                "values. In an audit, rng.numpy() gives more"
            )
        columns = [np.broadcast_to(each, shape).ravel().tolist() for each in arrays]
        values = list(map(one, *columns)) if columns else [one() for _ in range(count)]
        return np.array(values).reshape(shape)

    def _inside(self) -> float:
        """Uniform, and neither 0 nor 1."""
        return self._uniform() or 2.0**-54

    def _normal(self) -> float:
        return _NORMAL_QUANTILE(self._inside())

    def _gamma(self, shape: float) -> float:
        """By Marsaglia and Tsang's method."""
        if shape < 1:
            return float(self._gamma(shape + 1) * self._inside() ** (1 / shape))
        d = shape - 1 / 3
        while True:
            z = self._normal()
            v = (1 + z / math.sqrt(9 * d)) ** 3
            if v > 0 and math.log(self._inside()) < z * z / 2 + d - d * v + d * math.log(v):
                return d * v

    def _place(self, totals: Sequence[float]) -> int:
        """A place in a list of running totals of weights."""
        return bisect_right(totals, self._uniform() * totals[-1], hi=len(totals) - 1)


def _positive(**parameters: Any) -> None:
    for name, value in parameters.items():
        if not all(0 < float(each) < math.inf for each in _members(value)):
            raise ValueError(f"`{name}` must be above 0")


def _members(value: Any) -> Any:
    if isinstance(value, Real):
        return [value]
    import numpy as np

    return np.ravel(value).tolist()


def _chance(value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"a chance lies between 0 and 1, and {value:g} does not")
    return value


def _scale(call: str, unnamed: tuple[Any, ...], rate: Any, scale: Any) -> Any:
    """R takes a rate and NumPy a scale, so a bare number is refused."""
    if unnamed or (rate is None) == (scale is None):
        raise ValueError(f"write {call}rate=...) or {call}scale=...), and name `size` too")
    if rate is None:
        _positive(scale=scale)
        return scale
    _positive(rate=rate)
    import numpy as np

    return 1 / rate if isinstance(rate, Real) else 1 / np.asarray(rate, dtype=float)


@lru_cache(maxsize=256)
def _poisson_totals(mean: float) -> tuple[int, list[float]]:
    return _totals(mean, mean, math.inf, lambda k: mean / (k + 1))


@lru_cache(maxsize=256)
def _binomial_totals(n: float, p: float) -> tuple[int, list[float]]:
    if n < 0 or n != int(n):
        raise ValueError(f"the number of trials must be a whole number, not {n:g}")
    if p in (0, 1):
        return int(n * p), [1.0]
    return _totals(n * p, n * p * (1 - p), n, lambda k: (n - k) / (k + 1) * p / (1 - p))


def _totals(
    mean: float, variance: float, largest: float, ratio: Callable[[int], float]
) -> tuple[int, list[float]]:
    """The first count that can occur in practice, and running totals of weights from it on."""
    if mean > _LARGEST_MEAN:
        raise ValueError(f"the mean of a count may be at most {_LARGEST_MEAN:,.0f}")
    reach = 9 * math.sqrt(variance) + 12
    first, last = max(0, int(mean - reach)), int(min(largest, mean + reach))
    weights = accumulate(map(ratio, range(first, last)), lambda w, r: w * r, initial=1.0)
    return first, list(accumulate(weights))
