from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import exp, inf, log
from typing import Self

from quizgen import Expression, Mistake, Number, Part, Problem, Rng, Written, plot, require

from .._shared.calculus import derivative, integral


@dataclass(frozen=True)
class ExpectedLoglik(Problem):
    """The expected log-likelihood."""

    tags = ("consistency", "mle", "kullback-leibler", "exponential", "proof")
    given = ("theta0", "trial")
    theta0: Fraction
    trial: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        theta0, trial = rng.decimal(1.5, 9, 0.5), rng.decimal(0.5, 12, 0.5)
        require(1.4 <= max(theta0 / trial, trial / theta0) <= 4)
        return cls(theta0, trial)

    question = r"""
        Let $X, X_1, X_2, \dots$ be independent and exponential with true rate
        $\theta_0 = <<theta0>>$. The model is $f(x \mid \theta) = \theta e^{-\theta x}$ for $x > 0$,
        with $\theta > 0$. Define $Q_0(\theta) = \E \log f(X \mid \theta)$. Every expectation is
        taken under the true rate.
    """

    def parts(self) -> Iterator[Part]:
        theta0, ratio = self.theta0, self.trial / self.theta0
        true = f"{float(theta0):g}"
        rate, known = {"theta": "positive"}, {"theta0": str(theta0)}
        truth = r"The data follow $\theta_0$, so $\E X = 1/\theta_0$, not $1/\theta$."
        curve = {k: (k * theta0 / 10, log(k * theta0 / 10) - k / 10) for k in range(2, 42)}
        yield Part(
            "objective",
            prompt=r"Find $Q_0(\theta)$.",
            answer=Expression(f"log(theta) - theta/{true}", rate, let=known),
            mistakes=[
                Mistake("log(theta) - 1", truth),
                Mistake(f"log(theta) - {true}*theta", r"$\theta_0$ is the rate, not the mean."),
            ],
            solution=r"$\log f = \log\theta - \theta X$, and $\E X = 1/<<theta0>>$.",
            figure=plot(
                curve.values(),
                caption="The expected log-likelihood peaks at the true rate.",
                x=r"$\theta$",
                y=r"$Q_0(\theta)$",
                highlight=[curve[10]],
            ),
        )
        yield Part(
            "score",
            prompt=r"""
                Find the mean of the score $\frac{\partial}{\partial\theta} \log f(X \mid \theta)$,
                as a function of $\theta$.
            """,
            answer=Expression(f"1/theta - 1/{true}", rate, let=known),
            mistakes=[Mistake(0, truth)],
            solution=r"""
                The score is $1/\theta - X$, and $\E X = 1/<<theta0>>$. So the mean is zero only at
                $\theta_0$.
            """,
            space=2,
        )
        yield Part(
            "gap",
            prompt=r"Find $Q_0(\theta_0) - Q_0(<<trial>>)$.",
            answer=Number(f"{ratio - 1} - log({ratio})"),
            mistakes=[
                Mistake(f"-log({ratio})", truth),
                Mistake(f"{1 / ratio - 1} + log({ratio})", "That swaps the true and trial rates."),
            ],
            solution=r"""
                With $r = \theta/\theta_0 = <<trial / theta0>>$ it is $r - 1 - \log r$. This
                Kullback–Leibler divergence is positive, except at $r = 1$.
            """,
        )
        yield Part(
            "proof",
            prompt=r"""
                Fix $0 < \delta < \theta_0$. Without solving for the estimator, prove that with
                probability one, for all large $n$, the log-likelihood $\ell_n$ of $X_1, \dots, X_n$
                has a local maximum within $\delta$ of $\theta_0$.
            """,
            answer=Written(
                [
                    r"Shows, by Jensen or directly, that $Q_0(\theta) < Q_0(\theta_0)$ for "
                    r"$\theta \ne \theta_0$.",
                    r"Applies the strong law to compare $\ell_n(\theta_0 \pm \delta)$ with "
                    r"$\ell_n(\theta_0)$.",
                    "Concludes from continuity that a maximum lies strictly between the two ends.",
                ]
            ),
            solution=r"""
                For $\theta \ne \theta_0$ the ratio $R = f(X \mid \theta)/f(X \mid \theta_0)$ is not
                constant, so by Jensen $Q_0(\theta) - Q_0(\theta_0) = \E \log R < \log \E R = 0$.
                By the strong law, $(\ell_n(\theta_0 \pm \delta) - \ell_n(\theta_0))/n$ tends almost
                surely to a negative limit, for both signs. So from some $n$ on, $\ell_n$ is higher
                at $\theta_0$ than at either end. Being continuous, it has a maximum on
                $[\theta_0 - \delta, \theta_0 + \delta]$, which must be interior. The argument finds
                a local maximum only; here $\ell_n$ is concave, so that is the MLE.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate against the true density, and differentiate numerically."""
        true = float(self.theta0)

        def expected(theta: float | Fraction) -> float:
            return integral(
                lambda x: (log(theta) - float(theta) * x) * true * exp(-true * x), 0, inf
            )

        return {
            "objective": expected,
            "score": lambda theta: derivative(expected, theta),
            "gap": expected(true) - expected(self.trial),
        }
