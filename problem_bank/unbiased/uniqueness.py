from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import Choice, Mistake, Number, Part, Problem, Rng, Written, require

from .._shared.cubature import normal_mean, normal_variance


@dataclass(frozen=True)
class Uniqueness(Problem):
    """Two unbiased estimators of equal variance."""

    tags = ("umvue", "lehmann-scheffe", "proof")
    v: int
    rho: Fraction

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "perfect"] = "plain") -> Self:
        rho = Fraction(1) if case == "perfect" else rng.decimal(-0.9, 0.9)
        require(rho != 0)
        return cls(rng.integer(2, 60), rho)

    question = r"""
        $Y_1$ and $Y_2$ are unbiased estimators of $\theta$. At the true value of $\theta$, each has
        variance <<v>> and their correlation is $<<rho>>$. A UMVUE has the least variance among
        unbiased estimators, at every $\theta$.
    """

    def parts(self) -> Iterator[Part]:
        v, rho = self.v, self.rho
        independent = "That would hold for uncorrelated estimators. Include the covariance."
        yield Part(
            "average",
            prompt=r"Find the variance of the average $(Y_1 + Y_2)/2$.",
            answer=Number(v * (1 + rho) / 2),
            mistakes=[
                Mistake(Fraction(v, 2), independent),
                Mistake(v * (1 + rho), r"The factor $\frac12$ comes out squared."),
            ],
            solution=r"""
                The covariance is $<<rho>> \cdot <<v>> = <<rho*v>>$, so the variance is
                $(<<v>> + <<v>> + 2 \cdot <<rho*v>>)/4 = <<v*(1 + rho)/2>>$.
            """,
        )
        yield Part(
            "gap",
            prompt=r"Find $\E[(Y_1 - Y_2)^2]$.",
            answer=Number(2 * v * (1 - rho)),
            mistakes=[Mistake(2 * v, independent)],
            solution=r"""
                The difference has mean 0, so this is its variance,
                $<<v>> + <<v>> - 2 \cdot <<rho*v>> = <<2*v*(1 - rho)>>$.
            """,
        )
        yield Part(
            "conclusion",
            prompt="Which statement must be true?",
            answer=Choice(
                {
                    "neither": "Neither $Y_1$ nor $Y_2$ is a UMVUE.",
                    "both": "Both $Y_1$ and $Y_2$ are UMVUEs.",
                    "average": "Their average is a UMVUE.",
                    "equal": r"At the true $\theta$, $Y_1 = Y_2$ with probability 1.",
                },
                key="equal" if rho == 1 else "neither",
            ),
            mistakes=[Mistake("average", "Some other unbiased estimator may do better still.")],
            solution=r"""
                <% if rho == 1 %>Their difference has mean square 0, so it is 0 with probability 1.
                Nothing is said about other estimators.
                <% else %>Their average is unbiased and has a variance below <<v>>, so it beats
                both. Only a correlation of 1, which makes them equal, would leave no gain.
                <% endif %>
            """,
        )
        yield Part(
            "proof",
            prompt=r"""
                Let $T$ be complete and sufficient, and $g(T)$ unbiased with finite variance. Prove
                that $g(T)$ is a UMVUE, and that any other UMVUE equals it with probability 1. You
                may use the Rao–Blackwell theorem.
            """,
            answer=Written(
                [
                    "Conditions any unbiased rival on $T$, which does not raise its variance.",
                    "Uses completeness to show that the result equals $g(T)$.",
                    "Shows uniqueness, by averaging two UMVUEs or by equality in Rao–Blackwell.",
                ]
            ),
            solution=r"""
                Let $W$ be unbiased. Then so is $h(T) = \E(W \mid T)$, and $\Var h(T) \le \Var W$.
                As $g(T) - h(T)$ has mean 0 at every $\theta$, completeness makes it 0 with
                probability 1, so $\Var g(T) \le \Var W$. If $W$ is a UMVUE too, both have the same
                variance $v$. Their average is unbiased, with variance $v - \E[(W - g(T))^2]/4$.
                This cannot be below $v$, so $W = g(T)$ with probability 1.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Build such a pair from two independent normals."""
        import numpy as np

        angle = np.arccos(float(self.rho))
        first, second = np.array([1, 0]), np.array([np.cos(angle), np.sin(angle)])
        average = normal_variance(lambda z: z @ (first + second) / 2, 2, 0, self.v)
        gap = normal_mean(lambda z: (z @ first - z @ second) ** 2, 2, 0, self.v)
        return {"average": average, "gap": gap, "conclusion": "neither" if gap else "equal"}
