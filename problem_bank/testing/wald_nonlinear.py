from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import (
    Distribution,
    FollowThrough,
    Matrix,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    require,
)

from .._shared.matrices import Exact, bilinear, inverse, positive_definite


@dataclass(frozen=True)
class WaldNonlinear(Problem):
    """A Wald test of a nonlinear hypothesis."""

    tags = ("wald", "delta-method", "matrices")
    n: int
    u: Fraction
    v: Fraction
    information: tuple[tuple[int, ...], ...]
    c: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        u, v = rng.decimal(0.5, 4), rng.decimal(0.5, 4, 0.5)
        c = round(u * v) + rng.integer(-1, 1)
        require(u != v and c > 0 and abs(u * v - c) >= 0.25)
        drawn = cls(50 * rng.integer(1, 8), u, v, positive_definite(rng, 5), c)
        require(0.5 < drawn.n * (u * v - c) ** 2 / bilinear((v, u), drawn.covariance, (v, u)) < 20)
        return drawn

    question = r"""
        From $n = <<n>>$ independent observations, the maximum likelihood estimate of
        $\theta = (\theta_1, \theta_2)$ is $\hat\theta = (<<u>>, <<v>>)$. At $\hat\theta$, the
        Fisher information in one observation is $$I = <<information|matrix>>.$$ The model is
        regular. You test $H_0: a(\theta) = 0$, where $a(\theta) = \theta_1 \theta_2 - <<c>>$.
    """

    @property
    def covariance(self) -> Exact:
        return inverse(self.information)

    def parts(self) -> Iterator[Part]:
        n, u, v, c = self.n, self.u, self.v, self.c
        variance = bilinear((v, u), self.covariance, (v, u))
        uninverted, top = bilinear((v, u), self.information, (v, u)), n * (u * v - c) ** 2
        (first, cross), (_, second) = self.covariance
        invert = r"The asymptotic variance of $\hat\theta$ is $I^{-1}$, not $I$."
        yield Part(
            "jacobian",
            prompt=r"""
                Find the Jacobian $A = (\partial a/\partial\theta_1, \partial a/\partial\theta_2)$
                at $\hat\theta$.
            """,
            answer=Matrix([[float(v), float(u)]], {}),
            mistakes=[
                Mistake([[float(u), float(v)]], r"The derivative in $\theta_1$ is $\theta_2$.")
            ],
            solution=r"$A = (\theta_2, \theta_1)$, evaluated at $\hat\theta$.",
            space=1,
        )
        yield Part(
            "variance",
            prompt=r"""
                Estimate the variance of the limiting law of $\sqrt n (a(\hat\theta) - a(\theta))$.
            """,
            answer=Number(variance),
            mistakes=[
                Mistake(uninverted, invert),
                Mistake(variance / n, r"The factor $\sqrt n$ has already removed the $1/n$."),
            ],
            follow=FollowThrough(
                f"({first})*r^2 + 2*({cross})*r*s + ({second})*s^2",
                bind={"r": "jacobian[0]", "s": "jacobian[1]"},
            ),
            solution=r"""
                By the delta method it is $$A I^{-1} A' =
                <<[[v, u]]|matrix>> <<covariance|matrix>> <<[v, u]|matrix>>.$$
            """,
        )
        yield Part(
            "wald",
            prompt="Find the Wald statistic, in its quadratic (not square-root) form.",
            answer=Number(top / variance),
            mistakes=[
                Mistake(top / uninverted, invert),
                Mistake(top / variance / n, "$I$ is for one observation, so multiply by $n$."),
            ],
            follow=FollowThrough(f"({top})/w", bind={"w": "variance"}),
            solution=r"""
                $W = n \, a(\hat\theta)^2 / (A I^{-1} A') \approx
                <<n>> \cdot <<u * v - c>>^2 / <<variance|sig(5)>>$.
            """,
            values={"variance": variance},
            space=2,
        )
        yield Part(
            "limit",
            prompt="What is the Wald statistic's limiting distribution under $H_0$?",
            answer=Distribution("chi2(1)", {}),
            mistakes=[Mistake("chi2(2)", "Count the restrictions, not the parameters.")],
            solution="There is one degree of freedom for each restriction, and $H_0$ makes one.",
            space=1,
        )
        slope = (Fraction(1), c / v**2)
        spread = bilinear(slope, self.covariance, slope)
        yield Part(
            "rewritten",
            prompt=r"Find the Wald statistic for $H_0$ written as $\theta_1 - <<c>>/\theta_2 = 0$.",
            answer=Number(n * (u - c / v) ** 2 / spread),
            mistakes=[
                Mistake(top / variance, "The Wald statistic depends on how $H_0$ is written.")
            ],
            solution=r"""
                Now $a(\hat\theta) = <<u - c / v>>$ and $A = (1, <<c>>/\hat\theta_2^2) =
                (<<slope>>)$, so $A I^{-1} A' \approx <<spread|sig(5)>>$ and
                $W \approx <<n>> \cdot <<u - c / v>>^2 / <<spread|sig(5)>>$. The hypothesis is the
                same, yet the statistic is not: it depends on how the restriction is written.
            """,
            values={"slope": slope, "spread": spread},
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Find the nearest point that meets the linearized restriction, in the metric nI."""
        import numpy as np
        from scipy.stats import chi2

        estimate = np.array([self.u, self.v], dtype=float)
        metric = self.n * np.array(self.information)

        def fit(a: Callable[[np.ndarray], np.ndarray]) -> tuple[np.ndarray, float]:
            slope = np.array([a(estimate + step).imag for step in 1e-20j * np.eye(2)]) * 1e20
            system = np.block([[metric, slope[:, None]], [slope, 0]])
            move = np.linalg.solve(system, np.append([0, 0], -a(estimate)))[:2]
            return slope, float(move @ metric @ move)

        slope, wald = fit(lambda theta: theta.prod() - self.c)
        return {
            "jacobian": [slope],
            "variance": self.n * (estimate.prod() - self.c) ** 2 / wald,
            "wald": wald,
            "limit": lambda x: chi2.cdf(float(x), np.linalg.matrix_rank([slope])),
            "rewritten": fit(lambda theta: theta[0] - self.c / theta[1])[1],
        }
