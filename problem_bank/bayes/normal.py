from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import exp
from statistics import NormalDist
from typing import Self

from quizgen import (
    Choice,
    Distribution,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    plot,
    require,
)

from .._shared.posteriors import Posterior
from .._shared.samples import mean


@dataclass(frozen=True)
class Normal(Problem):
    """A posterior for a normal mean."""

    tags = ("posterior", "conjugate", "normal", "shrinkage")
    sigma2: int
    mu: int
    tau2: int
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        mu, sigma2 = rng.integer(5, 20), rng.integer(4, 16)
        centre = mu + rng.choice([-3, -2, 2, 3])
        data = rng.integers(centre - 4, centre + 4, rng.integer(3, 6))
        require(abs(sum(data) - mu * len(data)) >= len(data))
        return cls(sigma2, mu, rng.integer(2, 6), data)

    question = r"""
        Given $\theta$, the observations $X_1, \dots, X_n$ are independent and normal with mean
        $\theta$ and variance $\sigma^2 = <<sigma2>>$. The prior for $\theta$ is normal with mean
        $\mu = <<mu>>$ and variance $\tau^2 = <<tau2>>$. With $n = <<len(data)>>$ you observe
        $$<<data>>.$$
    """

    def parts(self) -> Iterator[Part]:
        n, mu = len(self.data), self.mu
        xbar, noise = mean(self.data), Fraction(self.sigma2, n)
        r, single = self.tau2 / (self.tau2 + noise), Fraction(self.tau2, self.tau2 + self.sigma2)
        centre, spread = r * xbar + (1 - r) * mu, r * noise
        values = {"n": n, "mean": xbar, "noise": noise, "r": r, "centre": centre}
        known = {"n": n, "sigma": f"sqrt({self.sigma2})", "tau": f"sqrt({self.tau2})"}
        no_n = r"The variance of $\bar X$ is $\sigma^2/n$, not $\sigma^2$."
        yield Part(
            "weight",
            prompt=r"Find the $r$ for which the posterior mean is $r \bar x + (1 - r) \mu$.",
            answer=Number(r, let=known),
            mistakes=[Mistake(1 - r, "That is the weight on the prior."), Mistake(single, no_n)],
            solution=r"""
                Completing the square in $\theta$ weights $\bar x$ and $\mu$ by their precisions,
                $n/\sigma^2$ and $1/\tau^2$. So
                $$r = \frac{\tau^2}{\tau^2 + \sigma^2/n}
                = \frac{<<tau2>>}{<<tau2>> + <<sigma2>>/<<n>>}.$$
            """,
            values=values,
        )

        def law(weight: Fraction, variance: object) -> str:
            return f"N({mu + weight * (xbar - mu)}, {variance})"

        grid = [mu + i / 5 for i in range(-40, 41)]
        laws = {"prior": (mu, self.tau2), "posterior": (centre, spread)}
        curves = {name: NormalDist(float(m), float(v) ** 0.5) for name, (m, v) in laws.items()}
        yield Part(
            "posterior",
            prompt=r"Find the posterior distribution of $\theta$.",
            answer=Distribution(f"N({centre}, {spread})"),
            mistakes=[
                Mistake(law(1 - r, spread), r"The weights on $\bar x$ and $\mu$ are swapped."),
                Mistake(law(single, single * self.sigma2), no_n),
                Mistake(law(r, f"sqrt({spread})"), "Give the variance, not its root.", 0.5),
            ],
            follow=FollowThrough(
                f"N({mu} + r*({xbar - mu}), r*{noise})", bind={"r": "weight"}, where=["0 < r < 1"]
            ),
            solution=r"""
                With weight $r = <<r>>$ on $\bar x = <<mean>>$ and the rest on $\mu$, the mean is
                $<<centre>>$. Precisions add, so the variance is
                $(n/\sigma^2 + 1/\tau^2)^{-1} = r\sigma^2/n = <<r * noise>>$.
            """,
            values=values,
            figure=plot(
                {name: [(t, curve.pdf(t)) for t in grid] for name, curve in curves.items()},
                caption=r"The data pull the prior towards $\bar x$ and narrow it.",
                x=r"$\theta$",
                y="density",
            ),
            points=2,
        )
        options = {
            "both": r"As $n \to \infty$, and also as $\tau^2 \to \infty$.",
            "size": r"As $n \to \infty$, but not as $\tau^2 \to \infty$.",
            "vague": r"As $\tau^2 \to \infty$, but not as $n \to \infty$.",
            "neither": "In neither limit.",
        }
        yield Part(
            "limit",
            prompt=r"With all else fixed, when does the posterior mean tend to $\bar x$?",
            answer=Choice(options, key="both", shuffle=False),
            mistakes=[
                Mistake("size", r"A large $\tau^2$ is a vague prior, which gets little weight.")
            ],
            solution=r"""
                The weight on $\bar x$ is $1/(1 + \sigma^2/(n\tau^2))$, which tends to 1 in both
                limits: plenty of data, or a vague prior, leaves the prior no say.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate prior times likelihood."""

        def kernel(theta: float) -> float:
            misfit = sum((x - theta) ** 2 for x in self.data) / self.sigma2
            return exp(-(misfit + (theta - self.mu) ** 2 / self.tau2) / 2)

        posterior = Posterior(kernel, self.mu - 25, self.mu + 25)
        pull = (posterior.expect() - self.mu) / (sum(self.data) / len(self.data) - self.mu)
        return {"weight": pull, "posterior": posterior.cdf}
