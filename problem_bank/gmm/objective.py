from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from quizgen import Choice, Expression, Mistake, Number, Part, Problem, Rng, require

from .._shared.calculus import derivative, root
from .._shared.matrices import bilinear, dot, positive_definite

EFFECTS = {
    "none": "Every positive definite $K$ would give the same estimate.",
    "diagonal": "The estimate would depend on the diagonal of $K$ only.",
    "whole": "The estimate would depend on every entry of $K$.",
    "flat": "The objective would have no unique maximizer.",
}


@dataclass(frozen=True)
class Objective(Problem):
    """Two moments for one parameter."""

    tags = ("gmm", "weighting", "matrices")
    means: tuple[int, ...]
    d: tuple[int, ...]
    weight: tuple[tuple[int, ...], ...]

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        means, d = rng.integers(1, 9, 2), rng.sample(range(1, 5), 2)
        weight = positive_definite(rng, 5)
        require(means[0] * d[1] != means[1] * d[0] and bilinear(d, weight, means) > 0)
        return cls(means, d, weight)

    question = r"""
        A model says that a pair of measurements has mean $d\theta$, where $\theta$ is a real
        number. The sample mean $\bar y$, the known vector $d$ and your weight matrix $K$ are
        $$\bar y = <<means|matrix>>, \qquad d = <<d|matrix>>, \qquad K = <<weight|matrix>>.$$
        With the sample moments $g(\theta) = \bar y - d\theta$, the GMM estimate maximizes
        $Q(\theta) = -\frac12 g(\theta)' K g(\theta)$.
    """

    def parts(self) -> Iterator[Part]:
        y, d, weight = self.means, self.d, self.weight
        square, cross, constant = (bilinear(a, weight, b) for a, b in ((d, d), (d, y), (y, y)))
        form = f"({square}*theta^2 - {2 * cross}*theta + {constant})"
        plain = f"({dot(d, d)}*theta^2 - {2 * dot(d, y)}*theta + {dot(y, y)})"
        values = {"square": square, "cross": cross, "constant": constant}
        yield Part(
            "objective",
            prompt=r"Write $Q(\theta)$ as a quadratic in $\theta$, with no matrices.",
            answer=Expression(f"-{form}/2", {"theta": "real"}),
            mistakes=[
                Mistake(f"{form}/2", "$g'Kg$ is a distance, so it is negated to be maximized."),
                Mistake(f"-{form}", r"The factor $\frac12$ is missing.", credit=0.5),
                Mistake(f"-{plain}/2", "That leaves out the weights $K$."),
            ],
            solution=r"""
                As $K$ is symmetric, $g'Kg = d'Kd \, \theta^2 - 2 d'K\bar y \, \theta +
                \bar y'K\bar y$. Here $d'Kd = <<square>>$, $d'K\bar y = <<cross>>$ and
                $\bar y'K\bar y = <<constant>>$.
            """,
            values=values,
            points=2,
            space=4,
        )
        yield Part(
            "estimate",
            prompt=r"Find the GMM estimate of $\theta$.",
            answer=Number(cross / square),
            mistakes=[Mistake(dot(d, y) / dot(d, d), "That leaves out the weights $K$.")],
            solution=r"""
                The slope $Q'(\theta) = d'K\bar y - d'Kd \, \theta = <<cross>> - <<square|coef>>
                \theta$ falls through zero there.
            """,
            values=values,
        )
        yield Part(
            "parallel",
            prompt=r"Suppose that $\bar y$ had been a multiple of $d$. Which would be true?",
            answer=Choice(EFFECTS, key="none"),
            solution=r"""
                If $\bar y = cd$, then $g(c) = 0$ and $Q(c) = 0$, while $Q < 0$ elsewhere. Weights
                matter only when the moments cannot all be met at once.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Measure the whitened moments' length, and find its turning point numerically."""
        import numpy as np

        whiten = np.linalg.cholesky(np.array(self.weight)).T

        def objective(theta: float) -> float:
            moments = np.array(self.means) - np.array(self.d) * float(theta)
            return float(-np.sum((whiten @ moments) ** 2) / 2)

        return {
            "objective": objective,
            "estimate": root(lambda theta: derivative(objective, theta), -1, 100),
        }
