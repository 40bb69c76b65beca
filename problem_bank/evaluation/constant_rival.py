from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Choice, Expression, Mistake, Part, Problem, Rng, Set, plot

from .._shared.calculus import root
from .._shared.cubature import normal_mean


@dataclass(frozen=True)
class ConstantRival(Problem):
    """An estimator that ignores the data."""

    tags = ("mse", "normal", "dominance")
    n: int
    c: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 12), rng.integer(2, 20))

    question = r"""
        $X_1, \dots, X_n$ are independent and normal, with unknown mean and unknown variance
        $v > 0$, and $n = <<n>>$. One estimator of $v$ is $Y = \frac1n \sum_i (X_i - \bar X)^2$.
        A rival ignores the data and always reports the constant $c = <<c>>$. MSE stands for mean
        squared error.
    """

    @property
    def factor(self) -> Fraction:
        return Fraction(2 * self.n - 1, self.n**2)

    def parts(self) -> Iterator[Part]:
        n, c, variance = self.n, self.c, {"v": "positive"}
        known = {"n": str(n), "c": str(c)}
        yield Part(
            "constant",
            prompt=r"Find the MSE of the constant, as a function of $v$.",
            answer=Expression(f"({c} - v)^2", variance, let=known),
            mistakes=[Mistake(0, "That is its variance. It has a bias too.")],
            solution=r"It has no variance, so its MSE is its squared bias, $(<<c>> - v)^2$.",
            space=1,
        )
        yield Part(
            "sample",
            prompt=r"Find the MSE of $Y$, as a function of $v$.",
            answer=Expression(f"({self.factor})*v^2", variance, let=known),
            mistakes=[
                Mistake(f"{2 * (n - 1)}*v^2/{n**2}", "That is the variance. Add the squared bias."),
                Mistake(f"2*v^2/{n - 1}", "That belongs to the divisor $n - 1$."),
            ],
            solution=r"""
                $nY/v$ is $\chi^2_{<<n - 1>>}$, so $Y$ has bias $-v/<<n>>$ and variance
                $<<2*(n - 1)>>v^2/<<n**2>>$. Adding the squared bias to the variance gives
                $<<2*n - 1>>v^2/<<n**2>>$.
            """,
        )
        low, high = (f"{n * c}/({n} {sign} sqrt({2 * n - 1}))" for sign in "+-")
        r = float(self.factor) ** 0.5
        grid = [c / (1 - r) * step / 40 for step in range(49)]
        yield Part(
            "wins",
            prompt=r"For which $v$ does the constant have a smaller MSE than $Y$?",
            answer=Set(f"({low}, {high})", variance, var="v", solved=True, let=known),
            mistakes=[
                Mistake({c}, "There its MSE is 0, so by continuity it also wins nearby."),
                Mistake(f"v > {low}", "For large $v$ the constant loses again."),
            ],
            solution=r"""
                Take square roots: $|<<c>> - v| < rv$, where $r = \sqrt{<<2*n - 1>>}/<<n>> < 1$. So
                $<<c>>/(1 + r) < v < <<c>>/(1 - r)$, about $<<c/(1 + r)>> < v < <<c/(1 - r)>>$.
            """,
            values={"r": r},
            figure=plot(
                {
                    "constant": [(v, (c - v) ** 2) for v in grid],
                    "$Y$": [(v, (r * v) ** 2) for v in grid],
                },
                caption="The two curves cross twice.",
                x="$v$",
                y="MSE",
                highlight=[(v, (r * v) ** 2) for v in (c / (1 + r), c / (1 - r))],
            ),
            points=2,
            space=4,
        )
        yield Part(
            "dominates",
            prompt=r"""
                An estimator *dominates* another if its MSE is never larger, and is smaller for some
                $v$. Which dominates here?
            """,
            answer=Choice(
                {"sample": "$Y$", "constant": "The constant", "neither": "Neither"},
                key="neither",
                shuffle=False,
            ),
            solution=r"""
                The constant wins at $v = <<c>>$, and $Y$ wins as $v \to 0$. Since some constant is
                perfect at each $v$, no estimator has the least MSE everywhere.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate both squared errors over normal samples, and find where they cross."""
        n, c = self.n, self.c

        def constant(v: float) -> float:
            return normal_mean(lambda x: (0 * x[:, 0] + c - v) ** 2, n, 0, v)

        def sample(v: float) -> float:
            return normal_mean(lambda x: (x.var(axis=1) - v) ** 2, n, 0, v)

        def lead(v: float) -> float:
            return sample(v) - constant(v)

        winners = {"constant" if lead(c * 2.0**k) > 0 else "sample" for k in range(-5, 6)}
        return {
            "constant": constant,
            "sample": sample,
            "wins": f"({root(lead, 0, c)}, {root(lead, c, 100 * c)})",
            "dominates": "neither" if len(winners) == 2 else winners.pop(),
        }
