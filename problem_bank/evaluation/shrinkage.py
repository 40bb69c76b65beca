from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from quizgen import Choice, Expression, FollowThrough, Mistake, Number, Part, Problem, Rng, plot

from .._shared.cubature import normal_mean, normal_variance


@dataclass(frozen=True)
class Shrinkage(Problem):
    """Shrink the sample mean."""

    tags = ("bias", "mse", "shrinkage")
    n: int
    sigma2: int
    a: Fraction
    b: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        # These sizes keep every coefficient a short decimal.
        n = rng.choice((4, 5, 10))
        return cls(n, rng.integer(2, 16), rng.decimal(0.2, 0.9), rng.integer(1, 6))

    question = r"""
        $X_1, \dots, X_n$ are independent, with unknown mean $\mu$ and known variance
        $\sigma^2 = <<sigma2>>$, and $n = <<n>>$. Estimate $\mu$ by $Y = a\bar X + b$, where
        $a = <<a>>$ and $b = <<b>>$. MSE stands for mean squared error.
    """

    @property
    def noise(self) -> Fraction:
        return Fraction(self.sigma2, self.n)

    def parts(self) -> Iterator[Part]:
        a, b, noise, mean = self.a, self.b, self.noise, {"mu": "real"}
        model = {"n": str(self.n), "sigma": f"sqrt({self.sigma2})"}
        known = model | {"a": str(a), "b": str(b)}
        bias, variance = f"{b} - ({1 - a})*mu", a**2 * noise
        yield Part(
            "bias",
            prompt=r"Find the bias $\E Y - \mu$, as a function of $\mu$.",
            answer=Expression(bias, mean, let=known),
            mistakes=[Mistake(f"({a})*mu + {b}", r"That is $\E Y$. Subtract $\mu$.")],
            solution=r"$\E Y = <<a>>\mu + <<b>>$, so $\E Y - \mu = <<b>> - <<1 - a>>\mu$.",
            space=2,
        )
        yield Part(
            "variance",
            prompt=r"Find $\Var Y$.",
            answer=Number(variance, let=known),
            mistakes=[
                Mistake(a * noise, "A constant factor comes out of a variance squared."),
                Mistake(variance * self.n, r"The variance of $\bar X$ is $\sigma^2/n$."),
            ],
            solution=r"A shift changes nothing: $a^2\sigma^2/n = <<a>>^2 \cdot <<sigma2>>/<<n>>$.",
            space=2,
        )
        means = [(b + Fraction(step, 10) * noise**0.5) / (1 - a) for step in range(-15, 16)]
        yield Part(
            "mse",
            prompt=r"Find the MSE of $Y$, as a function of $\mu$.",
            answer=Expression(f"{variance} + ({bias})^2", mean, let=known),
            mistakes=[
                Mistake(f"{variance} + {bias}", "Square the bias."),
                Mistake(f"{a * noise} + ({bias})^2", "The variance has the factor $a^2$, not $a$."),
            ],
            follow=FollowThrough("v + d^2", bind={"v": "variance", "d": "bias"}),
            solution=r"""
                Add the squared bias to the variance. The bias vanishes at $\mu = <<b / (1 - a)>>$;
                near there the smaller variance pays for it, and far away it does not.
            """,
            figure=plot(
                {
                    "$Y$": [(mu, float(variance + (b - (1 - a) * mu) ** 2)) for mu in means],
                    r"$\bar X$": [(mu, float(noise)) for mu in means],
                },
                caption="Shrinking trades variance for bias.",
                x=r"$\mu$",
                y="MSE",
            ),
        )
        yield Part(
            "unshrunk",
            prompt=r"What would the MSE be with $a = 1$ and $b = 0$?",
            answer=Number(noise, let=model),
            mistakes=[Mistake(0, "The bias is then 0, but the variance remains.")],
            solution=r"$\bar X$ is unbiased, so its MSE is its variance $<<sigma2>>/<<n>>$.",
            space=1,
        )
        yield Part(
            "best",
            prompt=r"For a given $\mu$, which $c$ minimizes $\E[(c\bar X - \mu)^2]$?",
            answer=Expression(f"mu^2/(mu^2 + {noise})", mean, let=model),
            mistakes=[Mistake(1, "That makes the bias least, not the MSE.")],
            solution=r"""
                The MSE $<<noise|coef>> c^2 + (c - 1)^2\mu^2$ is a convex quadratic in $c$. Its
                derivative vanishes at $c = \mu^2/(\mu^2 + <<noise>>)$.
            """,
        )
        yield Part(
            "usable",
            prompt=r"Does one estimator $c\bar X$, with $c$ a constant, have the least MSE of all "
            r"such estimators at every $\mu$?",
            answer=Choice(
                {
                    "no": r"No: which $c$ is best depends on the unknown $\mu$.",
                    "never": r"No: at each $\mu$ the MSE keeps falling as $c$ grows.",
                    "one": "Yes: $c = 1$, since that removes the bias.",
                    "zero": "Yes: $c = 0$, since that removes the variance.",
                },
                key="no",
            ),
            solution=r"At $\mu = 0$ only $c = 0$ has no error; for large $\mu$, $c = 1$ beats it.",
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Only two moments matter, so integrate over normal samples."""
        n, sigma2 = self.n, self.sigma2

        def shrunk(x: Any) -> Any:
            return float(self.a) * x.mean(axis=1) + self.b

        def best(mu: float) -> float:
            """The least-squares slope of the target on the sample mean."""
            cross = normal_mean(lambda x: x.mean(axis=1) * mu, n, mu, sigma2)
            return cross / normal_mean(lambda x: x.mean(axis=1) ** 2, n, mu, sigma2)

        return {
            "bias": lambda mu: normal_mean(shrunk, n, mu, sigma2) - mu,
            "variance": normal_variance(shrunk, n, 0, sigma2),
            "mse": lambda mu: normal_mean(lambda x: (shrunk(x) - mu) ** 2, n, mu, sigma2),
            "unshrunk": normal_mean(lambda x: (x.mean(axis=1) - 1) ** 2, n, 1, sigma2),
            "best": best,
        }
