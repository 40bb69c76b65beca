from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from quizgen import (
    Distribution,
    Expression,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    Statistic,
)


@dataclass(frozen=True)
class Poisson(Problem):
    """Condition Poisson counts on their total."""

    tags = ("umvue", "poisson", "rao-blackwell")
    given = ("n", "t")
    n: int
    t: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 12), rng.integer(2, 30))

    question = r"""
        $X_1, \dots, X_n$ are independent and Poisson, with unknown mean $\lambda > 0$, and
        $n = <<n>>$. Let $T = \sum_i X_i$ and $S^2 = \sum_i (X_i - \bar X)^2/(n - 1)$. A UMVUE has
        the least variance among unbiased estimators, at every $\lambda$.
    """

    def parts(self) -> Iterator[Part]:
        n, t, mean = self.n, self.t, Fraction(self.t, self.n)
        second, known = mean * (n - 1 + t) / n, {"n": str(n), "T": str(t)}
        yield Part(
            "law",
            prompt=r"Find the conditional distribution of $X_1$ given $T = <<t>>$.",
            answer=Distribution(f"Bin({t}, 1/{n})", {}, let=known),
            mistakes=[Mistake(f"Poisson({mean})", "Given the total, $X_1$ cannot exceed it.")],
            solution=r"""
                The other counts add up to a Poisson variable $R$ of mean $<<n - 1>>\lambda$. In
                $P(X_1 = x) P(R = <<t>> - x)/P(T = <<t>>)$ every $\lambda$ cancels, which leaves
                $\binom{<<t>>}{x} (1/<<n>>)^x (<<n - 1>>/<<n>>)^{<<t>> - x}$.
            """,
            space=4,
        )
        yield Part(
            "square",
            prompt=r"Find $\E(X_1^2 \mid T = <<t>>)$.",
            answer=Number(second, let=known),
            mistakes=[
                Mistake(mean**2, "That is the square of the mean. Add the variance."),
                Mistake(mean + mean**2, "Given the total, $X_1$ is no longer Poisson."),
            ],
            solution=r"""
                Add the binomial's variance and its squared mean:
                $<<t>> \cdot \frac{1}{<<n>>} \cdot \frac{<<n - 1>>}{<<n>>} + (<<t>>/<<n>>)^2$.
            """,
        )
        yield Part(
            "variance",
            prompt=r"Find $\E(S^2 \mid T = <<t>>)$.",
            answer=Number(mean, let=known),
            mistakes=[Mistake(mean * (n - 1) / n, "The divisor of $S^2$ is $n - 1$, not $n$.")],
            follow=FollowThrough(f"({n}*m - {t**2}/{n})/{n - 1}", bind={"m": "square"}),
            solution=r"""
                $(n - 1)S^2 = \sum_i X_i^2 - T^2/n$, and by symmetry each $X_i^2$ has conditional
                mean $<<second>>$. So it is $(<<n>> \cdot <<second>> - <<t**2>>/<<n>>)/<<n - 1>>$,
                which is $<<t>>/<<n>>$, the sample mean.
            """,
            values={"second": second},
        )
        yield Part(
            "umvue",
            prompt=r"Find the UMVUE of $\lambda$, as a function of the sample.",
            answer=Statistic("mean(X)", {"X": "sample:count"}, n=n, let={"T": "sum(X)"}),
            mistakes=[Mistake("S^2", "That is merely unbiased. Condition it on $T$.")],
            solution=r"""
                $T$ is complete and sufficient, so conditioning any unbiased estimator on it, be it
                $X_1$ or $S^2$, gives the UMVUE, $T/n = \bar X$.
            """,
            space=2,
        )
        yield Part(
            "attained",
            prompt=r"Find the variance of the UMVUE, as a function of $\lambda$.",
            answer=Expression(f"lambda/{n}", {"lambda": "positive"}, let={"n": str(n)}),
            mistakes=[Mistake("lambda", "That is the variance of one count.")],
            solution=r"""
                $\Var \bar X = \lambda/<<n>>$. The sample's information is $<<n>>/\lambda$, so this
                attains the Cramér–Rao bound.
            """,
            space=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Condition the joint law of two counts and the rest; S² averages half squared gaps."""
        import numpy as np
        from scipy.stats import poisson

        def first_given(total: int) -> Any:
            x, rate = np.arange(total + 1), (total + 1) / n
            weights = poisson.pmf(x, rate) * poisson.pmf(total - x, (n - 1) * rate)
            return weights / weights.sum()

        n, t = self.n, self.t
        counts, law = np.arange(t + 1), first_given(t)
        x, y = np.meshgrid(counts, counts)
        pair = poisson.pmf(x, 1) * poisson.pmf(y, 1) * poisson.pmf(t - x - y, n - 2)
        return {
            "law": lambda x: law[counts <= x].sum(),
            "square": law @ counts**2,
            "variance": np.average((x - y) ** 2 / 2, weights=pair),
            "umvue": lambda X: first_given(int(sum(X))) @ np.arange(int(sum(X)) + 1),
            "attained": lambda lam: poisson.var(n * lam) / n**2,
        }
