from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import isclose
from typing import Any, Self

from quizgen import Mistake, MultiChoice, Number, Part, Problem, Rng

from .._shared.calculus import derivative
from .._shared.cubature import normal_mean, normal_variance


@dataclass(frozen=True)
class CrlbNormal(Problem):
    """Cramér–Rao bounds for a normal sample."""

    tags = ("cramer-rao", "normal", "umvue")
    n: int
    sigma2: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 12), rng.integer(2, 15))

    question = r"""
        $X_1, \dots, X_n$ are independent and normal, with unknown mean $\mu$ and unknown variance
        $\sigma^2$, and $n = <<n>>$. Let $S^2 = \sum_i (X_i - \bar X)^2/(n - 1)$. Evaluate each
        bound and variance at $\sigma^2 = <<sigma2>>$.
    """

    def parts(self) -> Iterator[Part]:
        n, v = self.n, self.sigma2
        known = {"n": str(n), "sigma": f"sqrt({v})"}
        one = "That is the bound for one observation; the sample has $n$ times the information."
        yield Part(
            "mean",
            prompt=r"Find the Cramér–Rao bound on the variance of an unbiased estimator of $\mu$.",
            answer=Number(Fraction(v, n), let=known),
            mistakes=[
                Mistake(v, one),
                Mistake(Fraction(n, v), "That is the information. The bound is its reciprocal."),
            ],
            solution=r"""
                One observation has score $(x - \mu)/\sigma^2$, of variance $I = 1/\sigma^2$. It is
                uncorrelated with the score for $\sigma^2$, so not knowing $\sigma^2$ costs nothing.
                The bound is $1/(nI) = <<sigma2>>/<<n>>$.
            """,
        )
        yield Part(
            "variance",
            prompt=r"Find the Cramér–Rao bound for an unbiased estimator of $\sigma^2$.",
            answer=Number(Fraction(2 * v**2, n), let=known),
            mistakes=[
                Mistake(2 * v**2, one),
                Mistake(Fraction(v, 2 * n), r"That is the bound for $\sigma$, not for $\sigma^2$."),
            ],
            solution=r"""
                With $v = \sigma^2$, the second derivative of $\log f$ in $v$ is
                $1/(2v^2) - (x - \mu)^2/v^3$, whose mean is $-1/(2v^2)$. So the bound is
                $2v^2/n = 2 \cdot <<sigma2>>^2/<<n>>$.
            """,
            space=4,
        )
        yield Part(
            "sample-variance",
            prompt=r"Find $\Var S^2$.",
            answer=Number(Fraction(2 * v**2, n - 1), let=known),
            mistakes=[Mistake(Fraction(2 * v**2, n), "$S^2$ has $n - 1$ degrees of freedom.")],
            solution=r"""
                $<<n - 1>>S^2/\sigma^2$ is $\chi^2_{<<n - 1>>}$, of variance <<2*(n - 1)>>. So
                $\Var S^2 = 2 \cdot <<sigma2>>^2/<<n - 1>>$.
            """,
        )
        yield Part(
            "attained",
            prompt="Which of these unbiased estimators attain their Cramér–Rao bound?",
            answer=MultiChoice(
                {
                    "mean": r"$\bar X$, for $\mu$",
                    "pair": r"$(X_1 + X_2)/2$, for $\mu$",
                    "sample": r"$S^2$, for $\sigma^2$",
                    "centred": r"$\sum_i (X_i - \mu)^2/n$, for $\sigma^2$, if $\mu$ were known",
                },
                key=["mean", "centred"],
            ),
            solution=r"""
                $\Var \bar X = \sigma^2/n$ meets the bound at every parameter value, so $\bar X$ is
                the UMVUE: no unbiased estimator ever has a smaller variance. With $\mu$ known, the
                mean square about $\mu$ has variance $2\sigma^4/n$ and meets its bound too. $S^2$
                misses it, and yet is the UMVUE when $\mu$ is unknown: the bound need not be sharp.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Differentiate the whole sample's log-likelihood numerically, and integrate."""
        from scipy.stats import norm

        n, v = self.n, self.sigma2

        def log_likelihood(x: Any, mean: float, variance: float) -> Any:
            return norm.logpdf(x, mean, variance**0.5).sum(axis=1)

        scores = (
            lambda x: derivative(lambda mean: log_likelihood(x, mean, v), 0),
            lambda x: derivative(lambda variance: log_likelihood(x, 0, variance), v),
        )
        for_mean, for_variance = (1 / normal_variance(score, n, 0, v) for score in scores)
        rivals = {
            "mean": (lambda x: x.mean(axis=1), for_mean),
            "pair": (lambda x: x[:, :2].mean(axis=1), for_mean),
            "sample": (lambda x: x.var(axis=1, ddof=1), for_variance),
            "centred": (lambda x: (x**2).mean(axis=1), for_variance),
        }
        return {
            "mean": for_mean,
            "variance": for_variance,
            "sample-variance": normal_mean(lambda x: (x.var(axis=1, ddof=1) - v) ** 2, n, 0, v),
            "attained": [
                name
                for name, (estimator, bound) in rivals.items()
                if isclose(normal_variance(estimator, n, 0, v), bound, rel_tol=1e-6)
            ],
        }
