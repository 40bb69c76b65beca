from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log
from typing import Literal, Self

from quizgen import (
    Expression,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    Statistic,
    require,
)

from .._shared.hypotheses import decision, outcome, rejects_from
from .._shared.quantiles import LEVELS, unrounded_normal_point


@dataclass(frozen=True)
class LrtShiftedExponential(Problem):
    """A likelihood ratio test for a shifted exponential."""

    tags = ("likelihood-ratio", "power", "exponential", "moving-support")
    given = ("data", "theta0", "alpha")
    data: tuple[Fraction, ...]
    theta0: int
    theta1: Fraction
    alpha: Fraction

    @classmethod
    def draw(cls, rng: Rng, case: Literal["above", "below"] = "above") -> Self:
        n, theta0, alpha = rng.integer(4, 8), rng.integer(1, 6), rng.choice(LEVELS)
        least = theta0 + (1 if case == "above" else -1) * rng.decimal(0.1, 0.9, 0.01)
        data = rng.shuffled([least, *(least + rng.decimal(0.05, 2, 0.01) for _ in range(n - 1))])
        drawn = cls(data, theta0, theta0 + rng.decimal(0.1, 0.6, 0.05), alpha)
        require(drawn.theta1 < drawn.cutoff - 0.05 and abs(least - drawn.cutoff) > 0.02)
        return drawn

    question = r"""
        Let $X_1, \dots, X_n$ be independent with density $e^{-(x - \theta)}$ for $x \ge \theta$.
        With $n = <<n>>$ you observe $$<<data|dec(2)>>.$$ You test $H_0: \theta \le \theta_0$
        against $H_1: \theta > \theta_0$, where $\theta_0 = <<theta0>>$, by the likelihood ratio
        test of exact size $\alpha = <<alpha>>$. Write $m$ for the maximum likelihood estimator of
        $\theta$, and $\lambda = \sup_{H_0} L / \sup L$.
    """

    @property
    def n(self) -> int:
        return len(self.data)

    @property
    def cutoff(self) -> float:
        return self.theta0 - log(self.alpha) / self.n

    def parts(self) -> Iterator[Part]:
        n, theta0, theta1, least = self.n, self.theta0, self.theta1, min(self.data)
        alpha = float(self.alpha)
        yield Part(
            "mle",
            prompt=r"Find $m$ as a function of $X_1, \dots, X_n$.",
            answer=Statistic("min(X)", {"X": "sample:real"}, n=n),
            mistakes=[
                Mistake("mean(X)", r"The likelihood is zero once $\theta$ passes any observation."),
                Mistake("mean(X) - 1", "That is the method-of-moments estimator."),
            ],
            solution=r"""
                $L(\theta) = e^{n\theta - \sum x_i}$ rises up to $\theta = \min x_i$, and is zero
                beyond it.
            """,
        )
        yield Part(
            "ratio",
            prompt=r"Find $\lambda$ as a function of $m$, for $m > \theta_0$.",
            answer=Expression(
                f"exp(-{n}*(m - {theta0}))",
                {"m": "positive"},
                where=[f"m > {theta0}"],
                let={"n": str(n), "theta0": str(theta0)},
            ),
            mistakes=[
                Mistake(f"exp({theta0} - m)", "Each of the $n$ observations gives a factor.")
            ],
            solution=r"""
                $L$ is still rising at $\theta_0$, so $\lambda = L(\theta_0)/L(m)$, in which
                $\sum x_i$ cancels. That leaves $e^{-n(m - \theta_0)}$.
            """,
        )
        formula = f"exp({float(n * (theta0 - least))})"
        follow = FollowThrough("r", bind={"r": "ratio"}, at={"m": least}, where=["0 < r < 1"])
        yield Part(
            "value",
            prompt=r"Find the observed value of $\lambda$.",
            answer=Number(formula if least > theta0 else 1),
            mistakes=[
                Mistake(f"exp({float(n * theta0 - sum(self.data))})", r"Use $m$, not $\bar x$.")
                if least > theta0
                else Mistake(formula, r"$\lambda$ cannot exceed 1. Here $m$ lies in $H_0$.")
            ],
            solution=r"""
                Here $m = <<min(data)>>$<% if min(data) > theta0 %>, so
                $\lambda = e^{-<<n>>(<<min(data)>> - <<theta0>>)}$.<% else %> lies in $H_0$, so the
                two suprema are equal.<% endif %>
            """,
            follow=follow if least > theta0 else None,
            space=2,
        )
        wilks = theta0 + unrounded_normal_point(self.alpha / 2) ** 2 / (2 * n)
        yield Part(
            "cutoff",
            prompt=r"The test rejects when $m \ge c$. Find $c$.",
            answer=Number(f"{theta0} + log({1 / self.alpha})/{n}"),
            mistakes=[
                Mistake(wilks, r"The $\chi^2_1$ limit fails when the support moves with $\theta$."),
                Mistake(f"{theta0} + log({1 / self.alpha})", r"$m - \theta$ has rate $n$, not 1."),
            ],
            solution=r"""
                For $\theta \le c$, $P_\theta(m \ge c) = P_\theta(X_1 \ge c)^n = e^{-n(c -
                \theta)}$. Over $H_0$ it is largest at $\theta_0$, so solve $e^{-<<n>>(c -
                <<theta0>>)} = <<alpha>>$.
            """,
        )
        yield decision(
            least >= self.cutoff,
            r"It rejects when $m \ge c \approx <<cutoff>>$, and here $m = <<min(data)>>$.",
            follow=rejects_from(str(least), theta0, theta0 + 5, k="cutoff"),
        )
        yield Part(
            "power",
            prompt=r"Find the power of the test at $\theta = <<theta1>>$.",
            answer=Number(f"{alpha}*exp({float(n * (theta1 - theta0))})", probability=True),
            follow=FollowThrough(f"exp(-{n}*(k - {theta1})) if k > {theta1}", bind={"k": "cutoff"}),
            solution=r"""
                This $\theta$ is below $c$, so the power is $e^{-n(c - \theta)} =
                <<alpha>> e^{<<n>>(<<theta1>> - <<theta0>>)}$.
            """,
        )
        far = ceil(self.cutoff + 0.1)
        yield Part(
            "far-power",
            prompt=r"Find the power of the test at $\theta = <<far>>$.",
            answer=Number(1, probability=True),
            mistakes=[
                Mistake(f"{alpha}*exp({n * (far - theta0)})", "A probability cannot exceed 1.")
            ],
            solution=r"Every observation is at least $<<far>> > c$, so the test always rejects.",
            values={"far": far},
            space=1,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Use SciPy's fit and tail probabilities, and solve for the cutoff."""
        import numpy as np
        from scipy.optimize import brentq
        from scipy.stats import expon

        data = np.array(self.data, dtype=float)

        def mle(X: np.ndarray) -> float:
            return float(expon.fit(np.array(X, dtype=float), fscale=1)[0])

        def ratio(sample: np.ndarray) -> float:
            grid = np.append(np.linspace(self.theta0 - 2, self.theta0, 9), sample)
            heights = expon.logpdf(sample, grid[:, None]).sum(axis=1)
            return float(np.exp(heights[grid <= self.theta0].max() - heights.max()))

        def power(c: float, theta: float) -> float:
            return float(expon.sf(c, theta) ** self.n)

        cutoff = brentq(lambda c: power(c, self.theta0) - self.alpha, self.theta0, self.theta0 + 2)
        return {
            "mle": mle,
            "ratio": lambda m: ratio(data - mle(data) + float(m)),
            "value": ratio(data),
            "cutoff": cutoff,
            "decision": outcome(power(mle(data), self.theta0) <= self.alpha),
            "power": power(cutoff, float(self.theta1)),
            "far-power": power(cutoff, ceil(cutoff + 0.1)),
        }
