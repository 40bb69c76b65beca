from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng


@dataclass(frozen=True)
class LongRunVariance(Problem):
    """The mean of a dependent series."""

    tags = ("dependence", "autocovariance", "time-series")
    given = ("b", "v")
    moving: bool
    b: Fraction
    v: int

    @classmethod
    def draw(
        cls, rng: Rng, case: Literal["moving-average", "autoregression"] = "moving-average"
    ) -> Self:
        b = rng.choice((-1, 1)) * rng.decimal(0.2, 0.8)
        return cls(case == "moving-average", b, rng.integer(2, 12))

    question = r"""
        A stationary series follows
        <% if moving %>$$Y_t = \mu + e_t + <<b>> e_{t-1},$$
        <% else %>$$Y_t - \mu = <<b>> (Y_{t-1} - \mu) + e_t,$$<% endif %>
        where the $e_t$ are independent and identically distributed, with mean 0 and variance <<v>>.
        Write $\Gamma_j = \Cov(Y_t, Y_{t-j})$, and $\bar Y_n$ for the mean of $Y_1, \dots, Y_n$.
    """

    def parts(self) -> Iterator[Part]:
        b, v = self.b, self.v
        if self.moving:
            variance, lagged, total = v * (1 + b**2), b * v, v * (1 + b) ** 2
        else:
            variance, lagged, total = v / (1 - b**2), b * v / (1 - b**2), v / (1 - b) ** 2
        yield Part(
            "variance",
            prompt=r"Find $\Gamma_0$.",
            answer=Number(variance),
            mistakes=[Mistake(v, "Earlier noise adds to the variance of $Y_t$ too.")],
            solution=r"""
                <% if moving %>The two noise terms are independent, so
                $\Gamma_0 = <<v>> (1 + <<b>>^2)$.
                <% else %>$e_t$ is independent of $Y_{t-1}$, so by stationarity
                $\Gamma_0 = <<b>>^2 \Gamma_0 + <<v>>$.<% endif %>
            """,
            space=2,
        )
        yield Part(
            "lagged",
            prompt=r"Find $\Gamma_1$.",
            answer=Number(lagged),
            mistakes=[Mistake(lagged / variance, "That is the correlation, not the covariance.")],
            follow=None if self.moving else FollowThrough(f"({b})*g", bind={"g": "variance"}),
            solution=r"""
                <% if moving %>$Y_t$ and $Y_{t-1}$ share only $e_{t-1}$, so
                $\Gamma_1 = <<b>> \cdot <<v>>$.
                <% else %>Take the covariance of each side with $Y_{t-1}$:
                $\Gamma_1 = <<b>> \Gamma_0$.<% endif %> By symmetry $\Gamma_{-1}$ is the same.
            """,
            space=2,
        )
        mistakes = [
            Mistake(variance, r"That is $\Gamma_0$, which is right only for uncorrelated data."),
            Mistake((variance + total) / 2, "Negative lags count too, so each lag enters twice."),
        ]
        if not self.moving:
            mistakes.append(Mistake(variance + 2 * lagged, "The covariances go on past lag 1."))
        yield Part(
            "avar",
            prompt=r"Find the variance of the limiting law of $\sqrt n (\bar Y_n - \mu)$.",
            answer=Number(total),
            mistakes=mistakes,
            follow=FollowThrough(
                "g + 2*h" if self.moving else f"g + 2*h/({1 - b})",
                bind={"g": "variance", "h": "lagged"},
            ),
            solution=r"""
                It is the sum of $\Gamma_j$ over all lags, negative ones included.
                <% if moving %>Beyond lag 1 they vanish, which leaves
                $\Gamma_0 + 2\Gamma_1 = <<v>> (1 + <<b>>)^2$.
                <% else %>Here $\Gamma_j = <<b>>^{|j|} \Gamma_0$, and the geometric series adds up
                to $<<v>>/(1 - <<b>>)^2$.<% endif %>
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Feed one shock through the recursion, and see how the variance of a long sum grows."""
        import numpy as np
        from scipy.signal import lfilter

        b, shock = float(self.b), np.eye(1, 200)[0] * self.v**0.5
        effect = lfilter([1, b], [1], shock) if self.moving else lfilter([1], [1, -b], shock)
        shorter, longer = (np.convolve(effect, np.ones(n)) for n in (200, 201))
        return {
            "variance": effect @ effect,
            "lagged": effect[1:] @ effect[:-1],
            "avar": longer @ longer - shorter @ shorter,
        }
