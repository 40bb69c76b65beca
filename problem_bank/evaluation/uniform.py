from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import isclose
from typing import Self

from quizgen import Choice, Expression, FollowThrough, Mistake, Number, Part, Problem, Rng, Set

from .._shared.calculus import integral


@dataclass(frozen=True)
class Uniform(Problem):
    """Compare estimators of a uniform's end point."""

    tags = ("bias", "mse", "uniform", "umvue")
    n: int
    theta: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 16), rng.integer(2, 20))

    question = r"""
        $X_1, \dots, X_n$ are independent and uniform on $(0, \theta)$, with $\theta > 0$ unknown
        and $n = <<n>>$. Let $M$ be the largest of them. Every estimator below estimates $\theta$,
        and MSE stands for mean squared error.
    """

    def parts(self) -> Iterator[Part]:
        n, end, known = self.n, {"theta": "positive"}, {"n": str(self.n)}
        variance, mse = Fraction(n, (n + 1) ** 2 * (n + 2)), Fraction(2, (n + 1) * (n + 2))
        yield Part(
            "bias",
            prompt=r"Find the bias $\E M - \theta$, as a function of $\theta$.",
            answer=Expression(f"-theta/{n + 1}", end, let=known),
            mistakes=[Mistake(f"theta/{n + 1}", r"$M$ never exceeds $\theta$: check the sign.")],
            solution=r"""
                $P(M \le m) = (m/\theta)^{<<n>>}$, so $M$ has density
                $<<n>>m^{<<n - 1>>}/\theta^{<<n>>}$ and mean $<<n>>\theta/<<n + 1>>$. That falls
                short of $\theta$ by $\theta/<<n + 1>>$.
            """,
        )
        yield Part(
            "variance",
            prompt=r"Find $\Var M$, as a function of $\theta$.",
            answer=Expression(f"({variance})*theta^2", end, let=known),
            mistakes=[Mistake(f"{n}*theta^2/{n + 2}", r"That is $\E M^2$. Subtract $(\E M)^2$.")],
            solution=r"$\E M^2 - (\E M)^2 = <<n>>\theta^2/<<n + 2>> - (<<n>>\theta/<<n + 1>>)^2$.",
        )
        yield Part(
            "mse",
            prompt=r"Find the MSE of $M$, as a function of $\theta$.",
            answer=Expression(f"({mse})*theta^2", end, let=known),
            mistakes=[Mistake(f"({variance})*theta^2", "$M$ is biased: add the squared bias.")],
            follow=FollowThrough("v + b^2", bind={"v": "variance", "b": "bias"}),
            solution=r"Add the squared bias: $<<variance|frac>>\theta^2 + (\theta/<<n + 1>>)^2$.",
            values={"variance": variance},
            space=2,
        )
        yield Part(
            "twice-mean",
            prompt=r"Find the variance of $2\bar X$, as a function of $\theta$.",
            answer=Expression(f"theta^2/{3 * n}", end, let=known),
            mistakes=[Mistake(f"theta^2/{6 * n}", "The factor 2 comes out squared.")],
            solution=r"$\Var X_i = \theta^2/12$, so it is $4\theta^2/(12 \cdot <<n>>)$.",
            space=2,
        )
        yield Part(
            "rescaled",
            prompt=r"One multiple of $M$ is unbiased. Find its variance when $\theta = <<theta>>$.",
            answer=Number(Fraction(self.theta**2, n * (n + 2)), let=known | {"theta": self.theta}),
            mistakes=[Mistake(variance * self.theta**2 * (n + 1) / n, "Square the multiplier.")],
            solution=r"""
                The multiple is $<<n + 1>>M/<<n>>$, with variance
                $(<<n + 1>>/<<n>>)^2 \Var M = \theta^2/<<n*(n + 2)>> =
                <<theta**2>>/<<n*(n + 2)>>$.
            """,
            follow=FollowThrough(
                f"({n + 1}/{n})^2*v",
                bind={"v": "variance"},
                at={"theta": self.theta},
                where=["v > 0"],
            ),
        )
        yield Part(
            "umvue",
            prompt=r"Which has the least variance among unbiased estimators, at every $\theta$?",
            answer=Choice(
                {
                    "max": "$M$",
                    "mean": r"$2\bar X$",
                    "rescaled": "Some other multiple of $M$",
                    "none": r"None: which is best depends on $\theta$",
                },
                key="rescaled",
                shuffle=False,
            ),
            mistakes=[Mistake("max", "Its variance is small, but it is biased.")],
            solution=r"""
                $M$ is complete and sufficient, so its unbiased multiple $<<n + 1>>M/<<n>>$ is best,
                by the Lehmann–Scheffé theorem. It beats $2\bar X$ for every $n \ge 2$.
            """,
        )
        yield Part(
            "tie",
            prompt=r"Now let $n \ge 1$ vary. For which $n$ do $M$ and $2\bar X$ have equal MSE?",
            answer=Set({1, 2}, {"n": "positive"}, var="n", integer=True, solved=True),
            mistakes=[Mistake({k}, "There is a second solution.") for k in (1, 2)],
            solution=r"""
                $\frac{2}{(n+1)(n+2)} = \frac{1}{3n}$ reduces to $(n - 1)(n - 2) = 0$. For larger
                $n$ the maximum wins, in spite of its bias.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate the maximum's quantile function, on the scale of theta."""
        import sympy

        def error(n: int, about: float, power: int = 2, times: float = 1) -> float:
            return integral(lambda u: (times * u ** (1 / n) - about) ** power, 0, 1)

        n, theta = self.n, sympy.Symbol("theta", positive=True)
        mean, doubled = error(n, 0, 1), error(1, 1, times=2)
        return {
            "bias": error(n, 1, 1) * theta,
            "variance": error(n, mean) * theta**2,
            "mse": error(n, 1) * theta**2,
            "twice-mean": doubled / n * theta**2,
            "rescaled": error(n, self.theta, times=self.theta / mean),
            "tie": {size for size in range(1, 12) if isclose(error(size, 1), doubled / size)},
        }
