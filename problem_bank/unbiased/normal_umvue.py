from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import (
    Choice,
    Expression,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    Statistic,
    require,
)

from .._shared.cubature import Rowwise, normal_mean


@dataclass(frozen=True)
class NormalUmvue(Problem):
    """Estimate a function of a normal's mean and variance."""

    tags = ("umvue", "normal", "lehmann-scheffe")
    n: int
    a: int
    b: int
    xbar: Fraction
    s2: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "negative"] = "plain") -> Self:
        n, a, b = rng.integer(3, 12), rng.choice((-3, -2, 2, 3, 4, 5)), rng.integer(2, 6)
        xbar, s2 = rng.decimal(0.2, 1.5 if case == "negative" else 4), rng.integer(2, 12)
        require(n * xbar**2 < s2 if case == "negative" else n * xbar**2 > s2)
        require(a != n * b and a * (n * xbar**2 - s2) + n * b * s2 != 0)
        return cls(n, a, b, xbar, s2)

    question = r"""
        $X_1, \dots, X_n$ are independent and normal, with unknown mean $\mu$ and unknown variance
        $\sigma^2$, and $n = <<n>>$. Let $S^2 = \sum_i (X_i - \bar X)^2/(n - 1)$, and
        $\tau = <<a|coef>>\mu^2 + <<b|coef>>\sigma^2$. Your sample has $\bar x = <<xbar>>$ and
        $s^2 = <<s2>>$. A UMVUE has the least variance among unbiased estimators, at every
        $(\mu, \sigma^2)$.
    """

    def parts(self) -> Iterator[Part]:
        n, a, b, xbar, s2 = self.n, self.a, self.b, self.xbar, self.s2
        square = xbar**2 - Fraction(s2, n)
        seen = {"n": n, "xbar": xbar, "Xbar": xbar, "s": f"sqrt({s2})", "S": f"sqrt({s2})"}
        plug_in = r"$\bar X^2$ overestimates $\mu^2$, on average by $\Var \bar X$."
        too_much = r"The bias of $\bar X^2$ is $\sigma^2/n$, not $\sigma^2$."
        yield Part(
            "moment",
            prompt=r"Find $\E(\bar X^2)$, in terms of $\mu$ and $\sigma$.",
            answer=Expression(
                f"mu^2 + sigma^2/{n}", {"mu": "real", "sigma": "positive"}, let={"n": str(n)}
            ),
            mistakes=[Mistake("mu^2", plug_in), Mistake("mu^2 + sigma^2", too_much)],
            solution=r"Add $(\E \bar X)^2 = \mu^2$ and $\Var \bar X = \sigma^2/<<n>>$.",
            space=2,
        )
        yield Part(
            "square",
            prompt=r"Find the value of the UMVUE of $\mu^2$ on your sample.",
            answer=Number(square, let=seen),
            mistakes=[
                Mistake(xbar**2, plug_in),
                Mistake(xbar**2 - s2, too_much),
                *([Mistake(0, "Cutting it off at 0 would bias it.")] if square < 0 else []),
            ],
            solution=r"""
                $\bar X^2 - S^2/n$ is unbiased, and a function of the complete sufficient statistic.
                Here it is $<<xbar>>^2 - <<s2>>/<<n>>$. It
                <<"is" if n * xbar**2 < s2 else "can be">> negative although $\mu^2$ is not: that is
                the price of having no bias at $\mu = 0$.
            """,
        )
        yield Part(
            "umvue",
            prompt=r"Find the UMVUE of $\tau$ for any such sample, in terms of `Xbar` and `S^2`.",
            answer=Statistic(f"{a}*(mean(X)^2 - S^2/{n}) + {b}*S^2", {"X": "sample:real"}, n=n),
            mistakes=[
                Mistake(f"{a}*mean(X)^2 + {b}*S^2", plug_in),
                Mistake(f"{a}*mean(X)^2 + ({b - a})*S^2", too_much),
            ],
            solution=r"""
                $\bar X^2 - S^2/<<n>>$ is unbiased for $\mu^2$, and $S^2$ for $\sigma^2$. So take
                $<<a|coef>>(\bar X^2 - S^2/<<n>>) + <<b|coef>> S^2$.
            """,
        )
        yield Part(
            "estimate",
            prompt=r"Find the value of the UMVUE of $\tau$ on your sample.",
            answer=Number(a * square + b * s2, let=seen),
            mistakes=[Mistake(a * xbar**2 + b * s2, plug_in)],
            follow=FollowThrough(f"{a}*m + {b * s2}", bind={"m": "square"}),
            solution=r"It is $<<a|coef>>(<<xbar>>^2 - <<s2>>/<<n>>) + <<b>> \cdot <<s2>>$.",
            space=2,
        )
        yield Part(
            "reason",
            prompt=r"Which argument proves that an estimator is the UMVUE of $\tau$ here?",
            answer=Choice(
                {
                    "complete": "It is an unbiased function of a complete sufficient statistic.",
                    "sufficient": "It is an unbiased function of some sufficient statistic.",
                    "mle": "It is a function of the maximum likelihood estimators.",
                    "consistent": "It is unbiased, and its variance tends to 0 as $n$ grows.",
                },
                key="complete",
            ),
            mistakes=[
                Mistake(
                    "sufficient", "So is every unbiased estimator: the sample itself is sufficient."
                )
            ],
            solution=r"""
                That is the Lehmann–Scheffé theorem. $(\bar X, S^2)$ is complete and sufficient,
                since the normal family is an exponential family of full rank.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Solve for the weights on the two statistics that leave no bias at two normal laws."""
        import numpy as np

        n, laws = self.n, [(0, 1), (2, 3)]
        basis: list[Rowwise] = [lambda x: x.mean(axis=1) ** 2, lambda x: x.var(axis=1, ddof=1)]
        means = [[normal_mean(statistic, n, *law) for statistic in basis] for law in laws]
        for_square = np.linalg.solve(means, [mu**2 for mu, _ in laws])
        for_tau = np.linalg.solve(means, [self.a * mu**2 + self.b * v for mu, v in laws])
        seen = [float(self.xbar) ** 2, self.s2]
        return {
            "moment": lambda mu, sigma: normal_mean(basis[0], n, mu, sigma**2),
            "square": for_square @ seen,
            "umvue": lambda X: for_tau @ [each(X[None])[0] for each in basis],
            "estimate": for_tau @ seen,
        }
