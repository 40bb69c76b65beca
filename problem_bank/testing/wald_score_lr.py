from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import erf, sqrt
from typing import Self

from quizgen import Choice, Distribution, Mistake, Number, Part, Problem, Rng, require

STATISTICS = {
    "wald": "The Wald statistic.",
    "score": "The score statistic.",
    "lr": "The likelihood ratio statistic.",
}


@dataclass(frozen=True)
class WaldScoreLr(Problem):
    """Three large-sample tests of a proportion."""

    tags = ("wald", "score", "likelihood-ratio", "bernoulli")
    n: int
    x: int
    p0: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        # With these sizes the sample proportion is a short decimal, so nobody need round it.
        n, p0 = rng.choice((40, 50, 80, 100, 125, 200)), rng.decimal(0.15, 0.85, 0.05)
        x = round(n * p0 + rng.choice((-1, 1)) * rng.decimal(1, 3) * sqrt(n * p0 * (1 - p0)))
        mle = Fraction(x, n)
        # The three statistics then differ by more than any rounding.
        require(3 <= x <= n - 3 and abs(mle * (1 - mle) / (p0 * (1 - p0)) - 1) > 0.06)
        return cls(n, x, p0)

    question = r"""
        In $n = <<n>>$ independent trials with success chance $p$ you see $x = <<x>>$ successes.
        You test $H_0: p = p_0$ against $H_1: p \ne p_0$, where $p_0 = <<p0>>$. Give each statistic
        in its quadratic (not square-root) form, using the expected Fisher information.
    """

    @property
    def mle(self) -> Fraction:
        return Fraction(self.x, self.n)

    def parts(self) -> Iterator[Part]:
        n, x, p0, mle = self.n, self.x, self.p0, self.mle
        wald, score = (n * (mle - p0) ** 2 / (p * (1 - p)) for p in (mle, p0))
        twice = "The factor $n$ enters once: the whole sample's information already holds it."
        yield Part(
            "wald",
            prompt="Find the Wald statistic.",
            answer=Number(wald),
            mistakes=[
                Mistake(score, r"Wald evaluates the information at $\hat p$, not at $p_0$."),
                Mistake(n * wald, twice),
            ],
            solution=r"""
                One trial has information $I(p) = 1/(p(1-p))$, and $\hat p = <<mle>>$. So
                $$n (\hat p - p_0)^2 I(\hat p) =
                \frac{<<n>> (<<mle>> - <<p0>>)^2}{<<mle>> \cdot <<1 - mle>>}.$$
            """,
        )
        yield Part(
            "score",
            prompt="Find the score (Lagrange multiplier) statistic.",
            answer=Number(score),
            mistakes=[
                Mistake(wald, r"The score test evaluates everything at $p_0$, not at $\hat p$."),
                Mistake(n * score, twice),
            ],
            solution=r"""
                The sample's score at $p_0$ is $n(\hat p - p_0)/(p_0(1 - p_0))$. Square it and
                divide by $nI(p_0)$: $$\frac{<<n>> (<<mle>> - <<p0>>)^2}{<<p0>> \cdot <<1 - p0>>}.$$
            """,
        )
        gain = f"({x}*log({mle / p0}) + {n - x}*log({(1 - mle) / (1 - p0)}))"
        yield Part(
            "lr",
            prompt=r"Find the likelihood ratio statistic $-2 \log \lambda$.",
            answer=Number(f"2*{gain}"),
            mistakes=[
                Mistake(gain, "Double the difference of the log-likelihoods."),
                Mistake(f"{2 * n}*{gain}", "The log-likelihood is already a sum over $n$ trials."),
            ],
            solution=r"""
                It is twice the gain in log-likelihood from $p_0$ to $\hat p$:
                $$2 \left( <<x>> \log \frac{<<x>>}{<<n * p0>>} +
                <<n - x>> \log \frac{<<n - x>>}{<<n - n * p0>>} \right).$$
            """,
        )
        yield Part(
            "limit",
            prompt=r"""
                Under $H_0$, the Wald, score and likelihood ratio statistics share one limiting
                distribution as $n \to \infty$. Find it.
            """,
            answer=Distribution("chi2(1)", {}),
            mistakes=[
                Mistake("N(0, 1)", "That is the limit of their signed square roots."),
                Mistake(f"chi2({n - 1})", "Degrees of freedom count restrictions, not trials."),
            ],
            solution=r"$H_0$ is one restriction, so each acts as one squared standard normal.",
            space=1,
        )
        yield Part(
            "boundary",
            prompt="Had there been no successes, which statistic would have no finite value?",
            answer=Choice(STATISTICS, key="wald"),
            mistakes=[Mistake("lr", r"The likelihood at $\hat p = 0$ is 1, so its log is finite.")],
            solution=r"""
                Wald would divide by $\hat p (1 - \hat p) = 0$. The score statistic would be
                $np_0/(1 - p_0)$, and $-2 \log \lambda$ would be $-2n \log(1 - p_0)$.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """On the two counts, these are Neyman's, Pearson's and the G statistic."""
        import numpy as np
        from scipy.stats import power_divergence

        expected = [float(self.n * self.p0), float(self.n * (1 - self.p0))]

        def statistics(x: float) -> dict[str, float]:
            powers = {"wald": -2, "score": 1, "lr": 0}
            return {
                name: power_divergence([x, self.n - x], expected, lambda_=power).statistic
                for name, power in powers.items()
            }

        near_zero = statistics(1e-9)
        return {
            **statistics(self.x),
            "limit": lambda x: erf(np.sqrt(max(float(x), 0) / 2)),
            "boundary": next(name for name, value in near_zero.items() if value > 1e6),
        }
