from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import log
from typing import Self

from quizgen import Choice, Distribution, Mistake, Number, Part, Problem, Rng

from .._shared.calculus import Function, derivative, integral

VERDICTS = {
    "logs": r"Only $A_n$.",
    "mean": r"Only $B_n$.",
    "both": "Both.",
    "neither": "Neither.",
}


@dataclass(frozen=True)
class Efficiency(Problem):
    """Compare two estimators in large samples."""

    tags = ("efficiency", "delta-method", "mle", "moments")
    theta: Fraction
    end: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.decimal(1.5, 9, 0.5), rng.integer(2, 12))

    question = r"""
        Let $X_1, X_2, \dots$ be independent with density $\theta x^{\theta - 1}$ on $(0, 1)$, where
        the true value is $\theta = <<theta>>$. Two consistent estimators of $\theta$ are
        $$A_n = \frac{-n}{\sum_{i=1}^n \log X_i}, \qquad B_n = \bar X_n / (1 - \bar X_n).$$
        The asymptotic variance of an estimator $T_n$ is the variance of the limiting distribution
        of $\sqrt n (T_n - \theta)$.
    """

    def parts(self) -> Iterator[Part]:
        theta, end = self.theta, self.end
        spread = theta / ((theta + 1) ** 2 * (theta + 2))
        rival = theta * (theta + 1) ** 2 / (theta + 2)
        known = {"theta": str(theta)}
        yield Part(
            "logs",
            prompt="Find the asymptotic variance of $A_n$.",
            answer=Number(theta**2, let=known),
            mistakes=[Mistake(theta**-2, r"That is $\Var(\log X)$. Now use the delta method.")],
            solution=r"""
                $-\log X$ is exponential with mean $1/\theta$ and variance $1/\theta^2$. $A_n$ is
                the reciprocal of its average, and $1/y$ has slope $-\theta^2$ at $y = 1/\theta$.
                The delta method gives $\theta^4/\theta^2 = <<theta>>^2$.
            """,
            space=4,
        )
        yield Part(
            "mean",
            prompt="Find the asymptotic variance of $B_n$.",
            answer=Number(rival, let=known),
            mistakes=[
                Mistake(spread, r"That is $\Var X$, which belongs to $\bar X_n$, not to $B_n$."),
                Mistake(theta / (theta + 2), "The delta method squares the slope."),
            ],
            solution=r"""
                $\E X = \theta/(\theta + 1)$ and $\Var X = \theta/((\theta + 1)^2 (\theta + 2))$. At
                that mean, $y/(1 - y)$ has slope $(\theta + 1)^2$. The delta method gives
                $$\frac{\theta(\theta + 1)^2}{\theta + 2} =
                \frac{<<theta>> \cdot <<theta + 1>>^2}{<<theta + 2>>}.$$
            """,
            space=4,
        )
        yield Part(
            "efficient",
            prompt="Which of the two is asymptotically efficient?",
            answer=Choice(VERDICTS, key="logs", shuffle=False),
            mistakes=[Mistake("both", "To be efficient, the variance must be $1/I$.")],
            solution=r"""
                The information is $I = 1/\theta^2$, so the bound is $1/I = <<theta ** 2>>$. $A_n$,
                which is the MLE, attains it. $B_n$ has the larger value <<rival|sig>>.
            """,
            values={"rival": rival},
        )
        yield Part(
            "rate",
            prompt=r"""
                Not every estimator converges at the rate $\sqrt n$. Let $M_n$ be the largest of $n$
                independent draws from $U(0, <<end>>)$. Find the limiting distribution of
                $n(<<end>> - M_n)$.
            """,
            answer=Distribution(f"Exp(1/{end})", {}, gamma="rate"),
            mistakes=[
                Mistake(f"Exp({end})", "The limit has *mean* <<end>>, so its rate is 1/<<end>>.")
            ],
            solution=r"""
                $P(n(<<end>> - M_n) > x) = (1 - x/(<<end>> n))^n \to e^{-x/<<end>>}$: an exponential
                with mean <<end>>. The support depends on the parameter, so the usual theory does
                not apply.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """The delta method by quadrature, and the exact law of a very large sample's maximum."""
        from scipy.stats import beta

        theta = float(self.theta)

        def mean(f: Function) -> float:
            return integral(lambda x: f(x) * theta * x ** (theta - 1), 0, 1)

        def avar(term: Function, estimator: Function) -> float:
            centre = mean(term)
            slope = derivative(estimator, centre, step=1e-4)
            return mean(lambda x: (slope * (term(x) - centre)) ** 2)

        found = {"logs": avar(log, lambda y: -1 / y), "mean": avar(float, lambda y: y / (1 - y))}
        information = mean(lambda x: derivative(lambda t: log(t) + (t - 1) * log(x), theta) ** 2)
        (efficient,) = (name for name in found if abs(found[name] * information - 1) < 1e-6)
        return {
            **found,
            "efficient": efficient,
            "rate": lambda x: beta.cdf(float(x), 1, 1e12, scale=1e12 * self.end),
        }
