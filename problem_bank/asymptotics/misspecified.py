from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import exp, gamma, inf, log
from typing import Self

from quizgen import FollowThrough, Mistake, MultiChoice, Number, Part, Problem, Rng

from .._shared.calculus import Function, derivative, integral, root

NEEDED = {
    "consistent": r"The estimator converges in probability to some $\theta^*$.",
    "interior": r"$\theta^*$ is an interior point, near which the objective has two derivatives.",
    "clt": r"The score at $\theta^*$ obeys a central limit theorem.",
    "hessian": r"The Hessian converges uniformly near $\theta^*$, to a nonsingular limit.",
}
NEEDLESS = {
    "correct": "The true distribution of the data belongs to the model being fitted.",
    "identity": r"The variance of the score equals minus the expected Hessian.",
    "unbiased": r"The estimator is unbiased for $\theta^*$.",
}


@dataclass(frozen=True)
class Misspecified(Problem):
    """Maximum likelihood in the wrong model."""

    tags = ("mle", "sandwich", "misspecification", "gamma")
    k: int
    b: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(2, 6), rng.decimal(0.5, 9, 0.5))

    question = r"""
        You fit the exponential density $f(x \mid \theta) = \theta e^{-\theta x}$ by maximum
        likelihood. In truth the observations are independent and gamma, with shape <<k>> and rate
        <<b>>. Let $\theta^*$ be the limit in probability of the estimator $\hat\theta_n$. For one
        observation, under the true law and at $\theta^*$, define
        $$\Psi = -\E \frac{\partial^2 \log f}{\partial\theta^2}, \qquad
        \Sigma = \Var \frac{\partial \log f}{\partial\theta}.$$
    """

    def parts(self) -> Iterator[Part]:
        k, b = self.k, self.b
        psi, sigma = k**2 / b**2, k / b**2
        identity = r"That assumes $\Psi = \Sigma$, which can fail when the model is wrong."
        yield Part(
            "limit",
            prompt=r"Find $\theta^*$.",
            answer=Number(b / k),
            mistakes=[Mistake(b, "The fit matches the data's mean, not the gamma's rate.")],
            solution=r"""
                It maximizes the expected log-likelihood $\log\theta - \theta \E X$, so it is
                $1/\E X$, where $\E X = <<k>>/<<b>>$.
            """,
        )
        yield Part(
            "hessian",
            prompt=r"Find $\Psi$.",
            answer=Number(psi),
            mistakes=[Mistake(-psi, r"$\Psi$ is *minus* the expected second derivative.")],
            follow=FollowThrough("1/t^2", bind={"t": "limit"}),
            solution=r"The second derivative is $-1/\theta^2$, and $\theta^* = <<b / k>>$.",
            space=2,
        )
        yield Part(
            "score",
            prompt=r"Find $\Sigma$.",
            answer=Number(sigma),
            mistakes=[Mistake(psi, identity)],
            solution=r"The score is $1/\theta - X$, so $\Sigma = \Var X = <<k>>/<<b>>^2$.",
            space=2,
        )
        yield Part(
            "avar",
            prompt=r"Find the variance of the limiting law of $\sqrt n (\hat\theta_n - \theta^*)$.",
            answer=Number(b**2 / k**3),
            mistakes=[Mistake(1 / psi, identity), Mistake(1 / sigma, identity)],
            follow=FollowThrough("s/h^2 if s > 0", bind={"s": "score", "h": "hessian"}),
            solution=r"""
                It is the sandwich $\Psi^{-1} \Sigma \Psi^{-1} = <<b>>^2/<<k>>^3$. The usual formula
                $1/\Psi$ is <<k>> times too large. With shape 1 the model would be right,
                $\Psi = \Sigma$ would hold, and the two would agree.
            """,
        )
        yield Part(
            "conditions",
            prompt="""
                Which of these does the usual proof assume, to show that an estimator which
                maximizes an objective is asymptotically normal?
            """,
            answer=MultiChoice(NEEDED | NEEDLESS, key=list(NEEDED)),
            solution=r"""
                The proof expands the first-order condition about an interior limit, and then needs
                limits for the score and the Hessian. A correct model only adds $\Psi = \Sigma$,
                which shortens the formula. Unbiasedness plays no part.
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Quadrature against the gamma density; the delta method for one over the sample mean."""
        k, b = self.k, float(self.b)

        def mean(f: Function) -> float:
            return integral(lambda u: f(u / b) * u ** (k - 1) * exp(-u) / gamma(k), 0, inf)

        def score(theta: float, x: float) -> float:
            return float(derivative(lambda t: log(t) - t * x, theta))

        centre = mean(float)
        # The score is linear in x, so its mean is its value at the mean.
        limit = root(lambda theta: score(theta, centre), 0.01, 10)
        return {
            "limit": limit,
            "hessian": -derivative(lambda theta: score(theta, centre), limit),
            "score": mean(lambda x: score(limit, x) ** 2),
            "avar": derivative(lambda y: 1 / y, centre) ** 2 * mean(lambda x: (x - centre) ** 2),
        }
