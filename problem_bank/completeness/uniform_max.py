from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Expression, Mistake, Part, Problem, Rng, Written


@dataclass(frozen=True)
class UniformMax(Problem):
    """The largest of a uniform sample."""

    tags = ("completeness", "order-statistics", "unbiased", "uniform", "proof")
    n: int
    r: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 12), rng.integer(1, 4))

    question = r"""
        Let $X_1, \dots, X_n$ be independent and uniform on $(0, \theta)$, where $n = <<n>>$ and
        $\theta > 0$ is unknown. Let $M = \max X_i$.
    """

    def parts(self) -> Iterator[Part]:
        n, r, let = self.n, self.r, {"n": str(self.n)}
        names, power = {"t": "positive", "theta": "positive"}, f"t^{r}" if r > 1 else "t"
        yield Part(
            "density",
            prompt=r"Find the density of $M$ at a point $t$ with $0 < t < \theta$.",
            answer=Expression(f"{n}*t^{n - 1}/theta^{n}", names, where=["t < theta"], let=let),
            mistakes=[
                Mistake(f"(t/theta)^{n}", "That is the distribution function. Differentiate it."),
                Mistake(f"{n}*(t/theta)^{n - 1}", r"The chain rule brings a factor $1/\theta$."),
            ],
            solution=r"""
                $M \le t$ exactly when all <<n>> observations are, so
                $P(M \le t) = (t/\theta)^<<n>>$. Differentiate in $t$.
            """,
        )
        yield Part(
            "unbiased",
            prompt=r"""
                Find the continuous function $g(t)$, for $t > 0$, such that
                $\E g(M) = \theta<<r|power>>$ for every $\theta$.
            """,
            answer=Expression(
                f"{Fraction(n + r, n)}*{power}", {"t": "positive"}, let=let | {"M": "t"}
            ),
            mistakes=[
                Mistake(power, r"$M$ is always below $\theta$, so that is too small on average."),
                Mistake(f"{Fraction(n, n + r)}*{power}", "Divide by that factor to undo the bias."),
                *[Mistake(f"({n + 1}/{n}*t)^{r}", "A power of an unbiased estimator is biased.")]
                * (r > 1),
            ],
            solution=r"""
                $\E M<<r|power>> = \int_0^\theta t<<r|power>> \cdot <<n>> t^<<n - 1>> /
                \theta^<<n>>\,dt = \frac{<<n>>}{<<n + r>>} \theta<<r|power>>$, so multiply
                $t<<r|power>>$ by $<<n + r>>/<<n>>$.
            """,
        )
        yield Part(
            "proof",
            prompt="Prove that $M$ is complete.",
            answer=Written(
                [
                    r"Shows that a zero mean gives $\int_0^\theta h(t)\,t^{n-1} dt \equiv 0$.",
                    r"Differentiates in $\theta$.",
                    "Concludes that $h = 0$ almost everywhere, so $h(M) = 0$ almost surely.",
                ]
            ),
            solution=r"""
                Suppose that $\E h(M) = 0$ for every $\theta > 0$. Multiplying by $\theta^n/n$ gives
                $\int_0^\theta h(t)\,t^{n-1}\,dt = 0$ for every $\theta$. The derivative of the left
                side is $h(\theta)\,\theta^{n-1}$ for almost every $\theta$, so $h = 0$ except on a
                null set. As $M$ has a density, $P(h(M) = 0) = 1$ for every $\theta$.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Take the density from SciPy's beta law, and solve the integral equation for g."""
        import sympy
        from scipy.stats import beta

        t = sympy.Symbol("t", positive=True)
        volume = t**self.n
        return {
            "density": lambda t, theta: beta.pdf(float(t), self.n, 1, scale=float(theta)),
            "unbiased": sympy.diff(t**self.r * volume) / sympy.diff(volume),
        }
