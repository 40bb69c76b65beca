from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Choice, Mistake, Number, Part, Problem, Rng, Statistic, Written

from .._shared.calculus import integral


@dataclass(frozen=True)
class RaoBlackwell(Problem):
    """Improve an estimator by conditioning."""

    tags = ("rao-blackwell", "uniform", "sufficiency", "proof")
    n: int
    c: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 12), rng.integer(2, 15))

    question = r"""
        $X_1, \dots, X_n$ are independent and uniform on $(\theta, \theta + c)$, with $\theta$
        unknown, $c = <<c>>$ and $n = <<n>>$. The smallest and the largest, $X_{(1)}$ and $X_{(n)}$,
        are together sufficient. Start from the unbiased estimator $Y = X_1 - <<half>>$ of $\theta$,
        and let $Z = \E(Y \mid X_{(1)}, X_{(n)})$.
    """

    @property
    def half(self) -> Fraction:
        return Fraction(self.c, 2)

    def parts(self) -> Iterator[Part]:
        n, c = self.n, self.c
        known = {"n": n, "c": c}
        yield Part(
            "conditional",
            prompt="Find $Z$ as a function of the sample. Type its extremes as `min(X)`, `max(X)`.",
            answer=Statistic(
                f"(min(X) + max(X) - {c})/2", {"X": "sample:real"}, n=n, let={"c": str(c)}
            ),
            mistakes=[
                Mistake(f"mean(X) - {c}/2", "That is not a function of the two extremes."),
                Mistake("(min(X) + max(X))/2", "That is the conditional mean of $X_1$, not $Y$."),
            ],
            solution=r"""
                Given the extremes, $X_1$ equals each of them with chance $1/<<n>>$, and is
                otherwise uniform between them. So its mean is their midpoint, and
                $Z = (X_{(1)} + X_{(n)})/2 - <<half>>$.
            """,
            points=2,
        )
        yield Part(
            "before",
            prompt=r"Find $\Var Y$.",
            answer=Number(Fraction(c**2, 12), let=known),
            mistakes=[Mistake(Fraction(c, 12), "The width of the interval enters squared.")],
            solution=r"A uniform variable on an interval of width <<c>> has variance $<<c>>^2/12$.",
            space=1,
        )
        yield Part(
            "after",
            prompt=r"""
                Find $\Var Z$. For $n$ uniforms on $(0, 1)$, each extreme has variance $n/D$ and the
                two have covariance $1/D$, where $D = (n + 1)^2 (n + 2)$.
            """,
            answer=Number(Fraction(c**2, 2 * (n + 1) * (n + 2)), let=known),
            mistakes=[
                Mistake(Fraction(n * c**2, 2 * (n + 1) ** 2 * (n + 2)), "Add the covariance too."),
                Mistake(Fraction(c**2, 12 * n), r"That is the variance of $\bar X$."),
            ],
            solution=r"""
                It is $\frac{c^2}{4} \cdot \frac{2n + 2}{D} =
                \frac{<<c**2>>}{2 \cdot <<n + 1>> \cdot <<n + 2>>}$. That also beats the variance
                $c^2/(12n)$ of $\bar X - c/2$, except at $n \le 2$, where the estimators coincide.
            """,
        )
        yield Part(
            "best",
            prompt=r"""
                Does the Lehmann–Scheffé theorem show that $Z$ has the least variance among unbiased
                estimators, at every $\theta$?
            """,
            answer=Choice(
                {
                    "incomplete": "No: the pair of extremes is not complete.",
                    "biased": "No: conditioning has introduced a bias.",
                    "sufficient": "Yes: the pair of extremes is sufficient, which is enough.",
                    "complete": "Yes: the pair of extremes is complete as well as sufficient.",
                },
                key="incomplete",
            ),
            mistakes=[Mistake("sufficient", "That shows only that $Z$ is no worse than $Y$.")],
            solution=r"""
                The range has mean $<<c>> \cdot <<n - 1>>/<<n + 1>>$ whatever $\theta$ is. Less that
                mean, it is a function of the pair that has mean 0 and is not 0. So the pair is not
                complete.
            """,
        )
        yield Part(
            "proof",
            prompt=r"""
                Prove the Rao–Blackwell theorem: if $W$ is unbiased with finite variance and $T$ is
                sufficient, then $\E(W \mid T)$ is an unbiased estimator with no larger variance.
            """,
            answer=Written(
                [
                    r"Uses sufficiency to show that $\E(W \mid T)$ is a statistic.",
                    "Gets unbiasedness from the tower rule.",
                    "Compares the variances by the law of total variance, or by Jensen.",
                ]
            ),
            solution=r"""
                Given $T$, the law of the sample is free of $\theta$, so $V = \E(W \mid T)$ can be
                computed from the data. By the tower rule $\E V = \E W$. Finally
                $\Var W = \Var V + \E \Var(W \mid T) \ge \Var V$.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate over the points between the extremes, and over the extremes' joint density."""
        n, c = self.n, self.c

        def improved(X: Sequence[float]) -> float:
            low, high = float(min(X)), float(max(X))
            between = integral(lambda u: low + u * (high - low), 0, 1)
            return (low + high + (n - 2) * between) / n - c / 2

        def below(high: float) -> float:
            return integral(
                lambda low: improved([low, high]) ** 2 * (high - low) ** (n - 2), 0, high
            )

        return {
            "conditional": improved,
            "before": integral(lambda x: (x - c / 2) ** 2 / c, 0, c),
            "after": n * (n - 1) / c**n * integral(below, 0, c),
        }
