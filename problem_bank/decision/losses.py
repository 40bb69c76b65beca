from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import exp
from typing import Literal, Self

from quizgen import Choice, FollowThrough, Mistake, Number, Part, Problem, Rng, require

from .._shared.posteriors import Posterior


@dataclass(frozen=True)
class Losses(Problem):
    """One estimator under three losses."""

    tags = ("risk", "loss", "normal")
    n: int
    sigma: int
    theta: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "zero"] = "plain") -> Self:
        theta = 0 if case == "zero" else rng.choice([-1, 1]) * rng.integer(1, 7)
        n, sigma = rng.integer(3, 12), rng.integer(2, 9)
        require(sigma**2 != n)  # a variance of 1 is its own root
        return cls(n, sigma, theta)

    question = r"""
        Let $X_1, \dots, X_n$ be independent and normal with mean $\theta$ and standard deviation
        $\sigma = <<sigma>>$, where $n = <<n>>$. You estimate $\theta$ by $a = \bar X$. Evaluate
        each risk at $\theta = <<theta>>$.
    """

    def parts(self) -> Iterator[Part]:
        v, scale = Fraction(self.sigma**2, self.n), abs(self.theta) + 1
        known = {"n": self.n, "sigma": self.sigma}
        yield Part(
            "squared",
            prompt=r"Find the risk under the loss $(a - \theta)^2$.",
            answer=Number(v, let=known),
            mistakes=[
                Mistake(self.sigma**2, "That is the risk of a single observation."),
                Mistake(v / self.sigma, r"$\sigma$ is the standard deviation: square it."),
            ],
            solution=r"$\bar X$ is unbiased, so the risk is its variance, $<<sigma>>^2/<<n>>$.",
            space=2,
        )
        yield Part(
            "absolute",
            prompt=r"Find the risk under the loss $|a - \theta|$.",
            answer=Number(f"{self.sigma}*sqrt(2/({self.n}*pi))", let=known),
            mistakes=[
                Mistake(f"sqrt({v})", "That is the root of the mean square, which is larger.")
            ],
            follow=FollowThrough("sqrt(2*v/pi)", bind={"v": "squared"}),
            solution=r"""
                The error is $\sigma Z/\sqrt n$ with $Z$ standard normal, and
                $\E|Z| = 2\int_0^\infty z\, \varphi(z)\, dz = \sqrt{2/\pi}$. So the risk is
                $<<sigma>> \sqrt{2/(<<n>>\pi)}$.
            """,
        )
        yield Part(
            "weighted",
            prompt=r"Find the risk under the loss $(a - \theta)^2/(|\theta| + 1)$.",
            answer=Number(v / scale, let=known),
            mistakes=[Mistake(v / scale**2, "The divisor is not squared.")] * (scale > 1),
            follow=FollowThrough(f"v/{scale}", bind={"v": "squared"}, where=["v > 0"])
            if scale > 1
            else None,
            solution=r"""
                The divisor $|\theta| + 1 = <<abs(theta) + 1>>$ is not random, so it just divides
                the variance $\sigma^2/n$. <% if theta == 0 %>At $\theta = 0$ this loss is squared
                error.<% endif %>
            """,
            space=2,
        )
        options = {
            "loss": "The loss is random, and the risk is not.",
            "risk": "The risk is random, and the loss is not.",
            "both": "Both are random.",
            "neither": "Neither is random.",
        }
        yield Part(
            "random",
            prompt=r"Fix $\theta$. Before sampling, are the loss and the risk of $\bar X$ random?",
            answer=Choice(options, key="loss", shuffle=False),
            mistakes=[Mistake("both", "The risk has already been averaged over all samples.")],
            solution=r"""
                The loss depends on the sample through $\bar X$. The risk is its expectation: one
                number for each $\theta$.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate each loss against the joint density along the line of equal observations."""
        t, reach = self.theta, 8 * self.sigma
        law = Posterior(
            lambda a: exp(-(((a - t) / self.sigma) ** 2) / 2) ** self.n, t - reach, t + reach
        )
        return {
            "squared": law.expect(lambda a: (a - t) ** 2),
            "absolute": law.expect(lambda a: abs(a - t)),
            "weighted": law.expect(lambda a: (a - t) ** 2 / (abs(t) + 1)),
        }
