from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import inf, sqrt
from statistics import NormalDist
from typing import Self

from quizgen import Choice, Mistake, Number, Part, Problem, Rng

from .._shared.calculus import integral

ROLES = {
    "ancillary": r"It is ancillary for $\theta$.",
    "sufficient": r"It is sufficient for $\theta$.",
    "independent": "It is independent of $Y$.",
    "not-statistic": "It is not a statistic.",
}


@dataclass(frozen=True)
class Conditionality(Problem):
    """Two instruments and a coin."""

    tags = ("conditionality-principle", "mixture")
    w: Fraction
    v1: int
    v2: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        v1, v2 = rng.shuffled([rng.integer(1, 9), rng.integer(12, 40)])
        return cls(rng.decimal(0.1, 0.9), v1, v2)

    question = r"""
        To measure a quantity $\theta$, a laboratory tosses a coin with chance <<w>> of heads. On
        heads it uses an instrument whose reading has variance <<v1>>, and on tails one with
        variance <<v2>>. Both instruments are unbiased. It records the toss $C$ and the reading
        $Y$, which is its estimate of $\theta$. Today the coin fell heads.
    """

    def parts(self) -> Iterator[Part]:
        w, v1, v2 = self.w, self.v1, self.v2
        overall = w * v1 + (1 - w) * v2
        yield Part(
            "reported",
            prompt="By the conditionality principle, what variance should today's report state?",
            answer=Number(v1),
            mistakes=[
                Mistake(overall, "That averages over an instrument that was not used."),
                Mistake(v2, "That is the instrument for tails."),
            ],
            solution=r"""
                Inference should rest on the experiment that was performed, so report
                $\Var(Y \mid C = \text{heads}) = <<v1>>$.
            """,
            space=1,
        )
        yield Part(
            "unconditional",
            prompt=r"Find $\Var Y$ over repetitions of the whole procedure, toss included.",
            answer=Number(overall),
            mistakes=[
                Mistake(v1, "That is the variance given heads."),
                Mistake(w**2 * v1 + (1 - w) ** 2 * v2, "$Y$ is a mixture, not a weighted average."),
            ],
            solution=r"""
                $\Var Y = \E \Var(Y \mid C) + \Var \E(Y \mid C)$. The last term is 0, since both
                means are $\theta$. That leaves $<<w>> \cdot <<v1>> + <<1 - w>> \cdot <<v2>>$.
            """,
        )
        yield Part(
            "coin",
            prompt="Which statement about the toss $C$ is true?",
            answer=Choice(ROLES, key="ancillary"),
            mistakes=[Mistake("independent", "The spread of $Y$ depends on the toss.")],
            solution=r"""
                The chance of heads is <<w>> whatever $\theta$ is, so $C$ is ancillary. Alone it
                says nothing about $\theta$, yet it tells how precise $Y$ is.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate the squared error against the joint law of the toss and a normal reading."""

        def share(chance: Fraction, variance: int, power: int) -> float:
            error, weight = NormalDist(0, sqrt(variance)), float(chance)
            return integral(lambda y: y**power * weight * error.pdf(y), -inf, inf)

        heads, tails = share(self.w, self.v1, 2), share(1 - self.w, self.v2, 2)
        return {"reported": heads / share(self.w, self.v1, 0), "unconditional": heads + tails}
