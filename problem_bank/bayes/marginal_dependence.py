from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import perm
from typing import Literal, Self

from quizgen import Choice, FollowThrough, Mistake, Number, Part, Problem, Rng

from .._shared.posteriors import Posterior


@dataclass(frozen=True)
class MarginalDependence(Problem):
    """The marginal law of a sequence of trials."""

    tags = ("marginal", "beta", "bernoulli", "exchangeability")
    given = ("alpha", "beta", "ones", "zeros")
    alpha: int
    beta: int
    ones: int
    zeros: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "flat"] = "plain") -> Self:
        if case == "flat":
            return cls(1, 1, rng.integer(2, 12), rng.integer(2, 6))
        alpha, beta = rng.sample(range(1, 10), 2)
        return cls(alpha, beta, rng.integer(2, 3), 2)

    question = r"""
        A chance $p$ is drawn once from the prior $\text{Beta}(<<alpha>>, <<beta>>)$. Given $p$, the
        trials $X_1, X_2, \dots$ are independent and $\text{Bernoulli}(p)$, with 1 for a success.
        All that follows is about their marginal law, in which $p$ is averaged over its prior.
    """

    def parts(self) -> Iterator[Part]:
        a, b, s, j, k = self.alpha, self.beta, self.alpha + self.beta, self.ones, self.zeros
        one, two = Fraction(a, s), Fraction(a * (a + 1), s * (s + 1))
        values = {"s": s, "one": one, "two": two}
        shared = "That treats the trials as independent, but they share one unknown $p$."
        yield Part(
            "one",
            prompt=r"Find $P(X_1 = 1)$.",
            answer=Number(one, probability=True),
            mistakes=[Mistake(1 - one, "That is $P(X_1 = 0)$.")] * (a != b),
            solution=r"$P(X_1 = 1) = \E\, P(X_1 = 1 \mid p) = \E p = <<alpha>>/<<s>>$.",
            values=values,
            space=1,
        )
        yield Part(
            "two",
            prompt=r"Find $P(X_1 = 1, X_2 = 1)$.",
            answer=Number(two, probability=True),
            mistakes=[Mistake(one**2, shared)],
            solution=r"""
                Given $p$ the chance is $p^2$, and
                $\E p^2 = \frac{<<alpha>> \cdot <<alpha + 1>>}{<<s>> \cdot <<s + 1>>}$. This exceeds
                $(\E p)^2 = <<(one * one)|frac>>$ by the variance of $p$.
            """,
            values=values,
            space=2,
        )
        yield Part(
            "correlation",
            prompt=r"Find the correlation of $X_1$ and $X_2$.",
            answer=Number(Fraction(1, s + 1)),
            mistakes=[Mistake(0, shared), Mistake(two - one**2, "That is the covariance.")],
            follow=FollowThrough(
                "(t - u^2)/(u*(1 - u))", bind={"u": "one", "t": "two"}, where=["u^2 < t < u"]
            ),
            solution=r"""
                The covariance is $<<two|frac>> - <<one|frac>>^2 = <<(two - one * one)|frac>>$, and
                each variance is $<<one|frac>> \cdot <<(1 - one)|frac>>$. The ratio is
                $1/(\alpha + \beta + 1)$ for any $\text{Beta}(\alpha, \beta)$ prior.
            """,
            values=values,
        )
        run = Fraction(perm(a + j - 1, j) * perm(b + k - 1, k), perm(s + j + k - 1, j + k))
        yield Part(
            "run",
            prompt="""
                Find the probability that the first <<ones>> trials are all successes and the next
                <<zeros>> are all failures.
            """,
            answer=Number(run, probability=True),
            mistakes=[Mistake(one**j * (1 - one) ** k, shared)],
            solution=r"""
                It is $\E\, p^{<<ones>>} (1-p)^{<<zeros>>}
                = B(<<alpha + ones>>, <<beta + zeros>>)/B(<<alpha>>, <<beta>>)$, where
                $B(a, b) = (a-1)!\,(b-1)!/(a+b-1)!$ is the beta function.
            """,
        )
        options = {
            "iid": "Identically distributed and independent.",
            "dependent": "Identically distributed, but not independent.",
            "different": "Independent, but not identically distributed.",
            "neither": "Neither identically distributed nor independent.",
        }
        yield Part(
            "joint",
            prompt=r"Under the marginal law, what are $X_1$ and $X_2$?",
            answer=Choice(options, key="dependent", shuffle=False),
            mistakes=[Mistake("iid", "They are independent only given $p$.")],
            solution=r"""
                Each is 1 with chance $\E p$. But a first success is evidence of a large $p$, and
                raises the chance of a second from $<<one|frac>>$ to $<<(two / one)|frac>>$.
            """,
            values=values,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate each conditional probability against the prior."""
        import numpy as np

        prior = Posterior(lambda p: p ** (self.alpha - 1) * (1 - p) ** (self.beta - 1), 0, 1)

        def chance(ones: int, zeros: int) -> float:
            return prior.expect(lambda p: p**ones * (1 - p) ** zeros)

        cells = [chance(0, 2), chance(1, 1), chance(1, 1), chance(2, 0)]
        moments = np.cov([0, 0, 1, 1], [0, 1, 0, 1], aweights=cells, ddof=0)
        return {
            "one": chance(1, 0),
            "two": chance(2, 0),
            "correlation": moments[0, 1] / moments[0, 0],
            "run": chance(self.ones, self.zeros),
            "joint": "iid" if abs(moments[0, 1]) < 1e-9 else "dependent",
        }
