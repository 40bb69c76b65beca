from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Literal, Self

from quizgen import FollowThrough, Matrix, Mistake, Part, Problem, Rng


@dataclass(frozen=True)
class ScoreInformation(Problem):
    """Score and information with two parameters."""

    tags = ("score", "fisher-information", "normal", "matrix")
    x: int
    mu: int
    v: int
    n: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "centre"] = "plain") -> Self:
        mu, away = rng.integer(-5, 9), rng.choice([-1, 1]) * rng.integer(1, 6)
        return cls(mu + away * (case == "plain"), mu, rng.integer(2, 10), rng.integer(3, 10))

    question = r"""
        Let $X$ be normal with mean $\mu$ and variance $v$. The parameter is $\theta = (\mu, v)$, in
        this order. Evaluate each answer at $\mu = <<mu>>$ and $v = <<v>>$.
    """
    given = ("x", "mu", "v", "n")

    def parts(self) -> Iterator[Part]:
        d, v, n = self.x - self.mu, self.v, self.n
        first, second = Fraction(d, v), Fraction(d * d - v, 2 * v * v)
        known = {"mu": str(self.mu), "v": str(v)}
        sigma = r"You differentiated in $\sigma$, but the parameter is $v = \sigma^2$."
        yield Part(
            "score",
            prompt=r"Find the score, the gradient of $\log f(x \mid \theta)$, at $x = <<x>>$.",
            answer=Matrix([[first], [second]], let=known | {"x": str(self.x)}),
            mistakes=[
                Mistake([[-first], [-second]], "Both signs are reversed."),
                Mistake([[first], [f"({d * d - v})/({v}*sqrt({v}))"]], sigma),
            ],
            solution=r"""
                Differentiate $\log f = -\frac12 \log(2\pi v) - \frac{(x - \mu)^2}{2v}$ in $\mu$ and
                in $v$, then put $x - \mu = <<x - mu>>$:
                $$s = \left(\frac{x - \mu}{v},\ \frac{(x - \mu)^2 - v}{2v^2}\right)
                = \left(<<score|frac>>\right).$$
                <% if x == mu %>Only the first entry vanishes: an observation right at the mean
                speaks for a smaller variance.<% endif %>
            """,
            values={"score": (first, second)},
        )

        def diagonal(size: int, last: Fraction = Fraction(1, 2 * v * v)) -> list[list[Fraction]]:
            return [[Fraction(size, v), Fraction(0)], [Fraction(0), size * last]]

        yield Part(
            "information",
            prompt=r"Find the Fisher information matrix $I(\theta)$ of one observation.",
            answer=Matrix(diagonal(1), let=known),
            mistakes=[
                Mistake(diagonal(-1), "The information is *minus* the expected Hessian."),
                Mistake(diagonal(1, Fraction(2, v)), sigma),
            ],
            solution=r"""
                $I = \E(ss^\top)$ for the score $s$, and this equals minus the expected Hessian:
                $$I = \E \begin{pmatrix} 1/v & (X - \mu)/v^2 \\ (X - \mu)/v^2 &
                (X - \mu)^2/v^3 - 1/(2v^2) \end{pmatrix}
                = \begin{pmatrix} 1/v & 0 \\ 0 & 1/(2v^2) \end{pmatrix},$$
                since $\E(X - \mu) = 0$ and $\E(X - \mu)^2 = v$. Now put $v = <<v>>$.
            """,
            points=2,
            space=5,
        )
        yield Part(
            "sample",
            prompt=r"Find the information matrix of $n = <<n>>$ independent observations.",
            answer=Matrix(diagonal(n), let=known | {"n": str(n)}),
            mistakes=[
                Mistake(diagonal(n * n), "Independent scores add their variances: $n$, not $n^2$."),
                Mistake(diagonal(1), "That is the information in one observation."),
            ],
            follow=FollowThrough(
                [[f"{n}*{name}" for name in row] for row in ("ab", "cd")],
                bind={name: f"information[{i}]" for i, name in enumerate("abcd")},
                where=["a != d"],
            ),
            solution=r"""
                The sample's score is a sum of <<n>> independent scores, so its covariance matrix is
                $<<n>>\, I(\theta)$.
            """,
            space=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Differentiate the density, and take covariances over a quadrature rule for the sample."""
        import numpy as np

        nodes, weights = np.polynomial.hermite_e.hermegauss(3)
        scores = np.array(_score()(self.mu + nodes * self.v**0.5, self.mu, self.v))

        def covariance(n: int) -> object:
            totals, chances = np.zeros((2, 1)), np.ones(1)
            for _ in range(n):
                totals = (totals[:, :, None] + scores[:, None, :]).reshape(2, -1)
                chances = np.outer(chances, weights).ravel()
            return np.cov(totals, aweights=chances, ddof=0).round(12)

        return {
            "score": np.round(_score()(self.x, self.mu, self.v), 12).reshape(2, 1),
            "information": covariance(1),
            "sample": covariance(self.n),
        }


@cache
def _score() -> Any:
    import sympy

    x, mu, v = sympy.symbols("x mu v")
    density = sympy.exp(-((x - mu) ** 2) / (2 * v)) / sympy.sqrt(2 * sympy.pi * v)
    return sympy.lambdify((x, mu, v), [density.diff(name) / density for name in (mu, v)])
