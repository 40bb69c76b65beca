from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Self

from quizgen import Choice, Mistake, Number, Part, Problem, Rng

REASONS = {
    "basu": r"Independent, because $\bar X$ is complete and sufficient, and $U$ is ancillary.",
    "sufficient": "Independent, because sufficient and ancillary statistics always are.",
    "swapped": r"Independent, because $U$ is complete and sufficient, and $\bar X$ is ancillary.",
    "dependent": r"Dependent, because $\bar X$ appears in the formula for $U$.",
}


@dataclass(frozen=True)
class Basu(Problem):
    """One observation's share of the mean."""

    tags = ("basu", "ancillarity", "completeness", "gamma")
    n: int
    c: int
    r: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 12), rng.integer(1, 4), rng.integer(2, 3))

    question = r"""
        Let $X_1, \dots, X_n$ be independent and gamma with known shape $c = <<c>>$ and unknown
        scale $\theta$, so that $\E X_i = c\,\theta$. With $n = <<n>>$, let
        $U = (X_n / \bar X)^<<r>>$.
    """

    def parts(self) -> Iterator[Part]:
        n, c, r = self.n, self.c, self.r
        one, total = prod(range(c, c + r)), prod(range(n * c, n * c + r))
        yield Part(
            "independence",
            prompt=r"Which statement about $U$ and $\bar X$ is right, with its reason?",
            answer=Choice(REASONS, key="basu"),
            mistakes=[
                Mistake("sufficient", "Basu's theorem needs completeness too."),
                Mistake("dependent", "A formula can hold a variable and be independent of it."),
            ],
            solution=r"""
                The model is an exponential family whose natural parameter $-1/\theta$ fills an
                interval, so $\bar X$ is complete and sufficient. The scale cancels in
                $X_n/\bar X$, so $U$ is ancillary. Basu's theorem makes them independent.
            """,
        )
        yield Part(
            "mean",
            prompt=r"Find $\E U$.",
            answer=Number(Fraction(n**r * one, total), let={"n": n, "c": c}),
            mistakes=[
                Mistake(Fraction(one, c**r), r"$\E(\bar X^<<r>>)$ is not $(\E \bar X)^<<r>>$."),
                Mistake(Fraction(one, total), r"You divided by the total, not by $\bar X$."),
                Mistake(1, r"$\E(X_n/\bar X) = 1$, but the mean of its power is larger."),
            ],
            solution=r"""
                $X_n^<<r>> = U \bar X^<<r>>$, and by Basu's theorem the two factors are independent.
                So $\E U = \E(X_n^<<r>>) / \E(\bar X^<<r>>)$. A gamma law of shape $a$ has the
                moment $a (a+1) <% if r == 3 %>(a+2)<% endif %>\,\theta^<<r>>$, and $n \bar X$ has
                shape <<n * c>>. Hence
                $$\E U = \frac{<<one>>\,\theta^<<r>>}{<<total>>\,\theta^<<r>> / <<n>>^<<r>>}.$$
                Without the independence, as for uniform data, the mean of a quotient need not be
                the quotient of the means.
            """,
            values={"one": one, "total": total},
            points=2,
            space=6,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate over the last observation and the sum of the others."""
        import numpy as np
        from scipy.stats import gamma

        # On a logarithmic grid the integrand is smooth and dies away at both ends.
        n, grid = self.n, np.exp(np.arange(-16, 5.5, 0.08))
        last, others = (gamma.pdf(grid, shape) * grid for shape in (self.c, (n - 1) * self.c))
        u = (n * grid[:, None] / (grid[:, None] + grid)) ** self.r
        return {"mean": last @ u @ others * 0.08**2}
