from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import Distribution, Expression, Mistake, MultiChoice, Number, Part, Problem, Rng

from .._shared.calculus import minimizer
from .._shared.cubature import normal_mean


@dataclass(frozen=True)
class VarianceDivisor(Problem):
    """Choose the divisor of a sum of squares."""

    tags = ("bias", "mse", "normal", "chi-squared")
    n: int
    d: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["biased", "unbiased"] = "biased") -> Self:
        n = rng.integer(4, 50)
        return cls(n, n - 1 if case == "unbiased" else rng.integer(n, n + 3))

    question = r"""
        $X_1, \dots, X_n$ are independent and normal, with unknown mean $\mu$ and unknown variance
        $\sigma^2$, and $n = <<n>>$. Let $Q = \sum_i (X_i - \bar X)^2$, and estimate $\sigma^2$ by
        $Y = Q/d$ with $d = <<d>>$. MSE stands for mean squared error.
    """

    def parts(self) -> Iterator[Part]:
        n, d, scale = self.n, self.d, {"sigma": "positive"}
        known = {"n": str(n), "d": str(d)}
        bias, variance = Fraction(n - 1 - d, d), Fraction(2 * (n - 1), d**2)
        yield Part(
            "law",
            prompt=r"What is the distribution of $Q/\sigma^2$?",
            answer=Distribution(f"chi2({n - 1})", {}, let=known),
            mistakes=[Mistake(f"chi2({n})", r"Centring at $\bar X$ costs a degree of freedom.")],
            solution=r"""
                Rotate the standardized sample so that one axis lies along $(1, \dots, 1)$. That
                coordinate gives $\bar X$, and $Q/\sigma^2$ adds the squares of the other <<n - 1>>.
            """,
            space=1,
        )
        uncentred = f"{Fraction(n - d, d)}*sigma^2" if n != d else "0"
        yield Part(
            "bias",
            prompt=r"Find the bias $\E Y - \sigma^2$, as a function of $\sigma$.",
            answer=Expression(f"{bias}*sigma^2" if bias else "0", scale, let=known),
            mistakes=[Mistake(uncentred, r"$\E Q$ is not $n\sigma^2$.")],
            solution=r"$\E Q = <<n - 1>>\sigma^2$, so it is $(<<n - 1>>/<<d>> - 1)\sigma^2$.",
        )
        alone = [Mistake(f"({variance})*sigma^4", "That is the variance. Add the squared bias.")]
        yield Part(
            "mse",
            prompt=r"Find the MSE of $Y$, as a function of $\sigma$.",
            answer=Expression(f"({variance + bias**2})*sigma^4", scale, let=known),
            mistakes=[
                Mistake(f"({variance + bias**2})*sigma^2", r"$\Var Q$ grows as $\sigma^4$."),
                *(alone if bias else []),
            ],
            solution=r"""
                $\Var Q = 2 \cdot <<n - 1>>\sigma^4$, so the variance plus the squared bias is
                $\sigma^4 \left(2 \cdot <<n - 1>> + (<<n - 1>> - <<d>>)^2\right) / <<d>>^2$.
            """,
        )
        ratio = Fraction((2 * n - 1) * (n - 1), 2 * n**2)
        yield Part(
            "ratio",
            prompt=r"Find the MSE of $Q/n$ divided by the MSE of $Q/(n-1)$.",
            answer=Number(ratio, let=known),
            mistakes=[Mistake(Fraction(n - 1, n) ** 2, "That compares the variances alone.")],
            solution=r"""
                They are $<<2*n - 1>>\sigma^4/<<n>>^2$ and $2\sigma^4/<<n - 1>>$. The biased
                estimator is the better one, whatever $\sigma$ is.
            """,
        )
        yield Part(
            "best",
            prompt=r"Which divisor $k > 0$ gives $Q/k$ the least MSE?",
            answer=Number(n + 1, integer=True, let=known),
            mistakes=[
                Mistake(n - 1, "That removes the bias, but a little bias buys a smaller variance."),
                Mistake(n, "That gives the MLE. A still larger divisor does better."),
            ],
            solution=r"""
                With $c = 1/k$ the MSE is $\sigma^4 (<<2*(n - 1)>>c^2 + (<<n - 1>>c - 1)^2)$. Its
                derivative vanishes where $2c + <<n - 1>>c = 1$, so $k = <<n + 1>>$.
            """,
        )
        yield Part(
            "normality",
            prompt=r"""
                Which of these results for normal data still hold for independent draws from any
                one law with variance $\sigma^2$ and a finite fourth moment?
            """,
            answer=MultiChoice(
                {
                    "bias": "The formula for the bias of $Y$.",
                    "mse": "The formula for the MSE of $Y$.",
                    "law": r"The distribution of $Q/\sigma^2$.",
                    "independent": r"The independence of $Q$ and $\bar X$.",
                },
                key=["bias"],
            ),
            solution=r"""
                $\E Q$, and so the bias, needs only two moments. $\Var Q$ depends on the fourth, so
                the MSE and the distribution change. Only normal data make $Q$ and $\bar X$
                independent.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate over standard normal samples, and count the quadratic form's eigenvalues."""
        import numpy as np
        from scipy.stats import chi2

        n = self.n
        first = normal_mean(lambda x: n * x.var(axis=1), n)
        second = normal_mean(lambda x: (n * x.var(axis=1)) ** 2, n)
        squares = np.isclose(np.linalg.eigvalsh(np.eye(n) - 1 / n), 1).sum()

        def mse(divisor: float) -> float:
            return second / divisor**2 - 2 * first / divisor + 1

        return {
            "law": lambda x: chi2.cdf(x, squares),
            "bias": lambda sigma: round(first / self.d - 1, 10) * sigma**2,
            "mse": lambda sigma: mse(self.d) * sigma**4,
            "ratio": mse(n) / mse(n - 1),
            "best": round(minimizer(mse, 1, 3 * n), 4),
        }
