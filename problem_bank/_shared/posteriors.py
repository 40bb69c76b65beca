"""A posterior found by quadrature from prior times likelihood, for audits."""

from collections.abc import Callable
from math import inf


class Posterior:
    """The law whose density is proportional to `kernel`, with all its mass in `low` to `high`."""

    def __init__(self, kernel: Callable[[float], float], low: float, high: float) -> None:
        self._kernel, self._low, self._high = kernel, low, high
        # Quadrature can step over a narrow peak unless it is told where the peak is.
        self._peak = max((low + (high - low) * i / 400 for i in range(1, 400)), key=kernel)
        self._total = self._integral(lambda _: 1, inf)

    def _integral(self, function: Callable[[float], float], limit: float) -> float:
        from scipy.integrate import quad

        end, scale = min(max(limit, self._low), self._high), self._kernel(self._peak)
        value, *_ = quad(
            lambda theta: function(theta) * self._kernel(theta) / scale,
            self._low,
            end,
            points=[self._peak] if self._peak < end else None,
            epsabs=1e-12,
            epsrel=1e-10,
            limit=200,
        )
        return float(value)

    def cdf(self, x: float) -> float:
        return self._integral(lambda _: 1, float(x)) / self._total

    def expect(self, function: Callable[[float], float] = lambda theta: theta) -> float:
        return self._integral(function, inf) / self._total
