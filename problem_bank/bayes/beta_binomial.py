from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import comb, prod
from typing import Literal, Self

from quizgen import (
    Choice,
    Distribution,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    require,
)

from .._shared.posteriors import Posterior


@dataclass(frozen=True)
class BetaBinomial(Problem):
    """A posterior from binomial counts."""

    tags = ("posterior", "conjugate", "beta", "binomial")
    k: int
    alpha: int
    beta: int
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "none", "all"] = "plain") -> Self:
        k, n, (alpha, beta) = rng.integer(3, 9), rng.integer(3, 6), rng.sample(range(2, 10), 2)
        p = rng.decimal(0.2, 0.8) if case == "plain" else Fraction(case == "all")
        data = tuple(rng.binomial(k, p) for _ in range(n))
        require(case != "plain" or 0 < sum(data) < n * k)
        require(sum(data) * (alpha + beta) != alpha * n * k)
        require(alpha + sum(data) != n * k)  # or else the mean and the weight would be equal
        return cls(k, alpha, beta, data)

    question = r"""
        Given $p$, the counts $X_1, \dots, X_n$ are independent and $\text{Binomial}(k, p)$ with
        $k = <<k>>$. The prior for $p$ is $\text{Beta}(<<alpha>>, <<beta>>)$, where
        $\text{Beta}(\alpha, \beta)$ has density proportional to $p^{\alpha-1} (1-p)^{\beta-1}$.
        With $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    def parts(self) -> Iterator[Part]:
        n, t, trials = len(self.data), sum(self.data), len(self.data) * self.k
        a, b, size = self.alpha + t, self.beta + trials - t, self.alpha + self.beta
        values = {"t": t, "trials": trials, "a": a, "b": b, "size": size}
        too_few = "Each count holds $k$ trials, so there are $nk$ in all, not $n$."
        yield Part(
            "posterior",
            prompt=r"Find the posterior distribution of $p$.",
            answer=Distribution(f"Beta({a}, {b})"),
            mistakes=[Mistake(f"Beta({a - 1}, {b - 1})", "Each parameter is its exponent plus 1.")]
            + ([Mistake(f"Beta({a}, {self.beta + n - t})", too_few)] if self.beta + n > t else []),
            solution=r"""
                There are <<t>> successes in $nk = <<trials>>$ trials, so prior times likelihood is
                proportional to $$p^{<<alpha - 1>> + <<t>>} (1-p)^{<<beta - 1>> + <<trials - t>>}.$$
                Each beta parameter is its exponent plus 1.
                <% if t in (0, trials) %>The MLE is <<t // trials>>, but the posterior still gives
                weight to all of $(0, 1)$.<% endif %>
            """,
            values=values,
            points=2,
        )
        yield Part(
            "mean",
            prompt=r"Find the posterior mean of $p$.",
            answer=Number(Fraction(a, a + b), probability=True),
            mistakes=[
                Mistake(Fraction(a - 1, a + b - 2), "That is the posterior mode."),
            ]
            + [Mistake(Fraction(a, size + n), too_few)] * (a < size + n),
            follow=FollowThrough(
                "a/(a + b)",
                bind={"a": "posterior[0]", "b": "posterior[1]"},
                where=[f"a + b > {size}", "a != b"],
            ),
            solution=r"The mean of $\text{Beta}(<<a>>, <<b>>)$ is $<<a>>/(<<a>> + <<b>>)$.",
            values=values,
            space=1,
        )
        yield Part(
            "weight",
            prompt=r"""
                Find the $w$ for which the posterior mean is $w \hat p + (1 - w) p_0$, where
                $\hat p$ is the maximum likelihood estimate and $p_0$ the prior mean.
            """,
            answer=Number(Fraction(trials, size + trials)),
            mistakes=[
                Mistake(Fraction(size, size + trials), "That is the weight on the prior mean."),
                Mistake(Fraction(n, size + n), too_few),
            ],
            solution=r"""
                The prior counts as $\alpha + \beta = <<size>>$ trials beside the <<trials>> seen:
                $$\frac{<<a>>}{<<a + b>>} = \frac{<<trials>>}{<<a + b>>} \cdot
                \frac{<<t>>}{<<trials>>} + \frac{<<size>>}{<<a + b>>} \cdot
                \frac{<<alpha>>}{<<size>>}.$$
            """,
            values=values,
        )
        options = {
            "same": "It is the same as yours.",
            "wider": "It has the same mean as yours, but a larger variance.",
            "other": "It has the same variance as yours, but a different mean.",
        }
        yield Part(
            "total",
            prompt=r"""
                A colleague with the same prior is told only $n$, $k$ and the total of the counts.
                How does their posterior compare with yours?
            """,
            answer=Choice(options, key="same"),
            mistakes=[Mistake("wider", "The total is sufficient, so nothing about $p$ is lost.")],
            solution=r"""
                The total $T$ is $\text{Binomial}(nk, p)$. Its likelihood is a constant times the
                sample's, $p^T (1-p)^{nk - T}$, and the constant cancels in Bayes' rule.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate prior times likelihood, for the sample and for its total."""

        def given(counts: tuple[int, ...], k: int) -> Posterior:
            def kernel(p: float) -> float:
                chances = (comb(k, x) * p**x * (1 - p) ** (k - x) for x in counts)
                return p ** (self.alpha - 1) * (1 - p) ** (self.beta - 1) * prod(chances)

            return Posterior(kernel, 0, 1)

        trials, total = len(self.data) * self.k, sum(self.data)
        posterior, pooled = given(self.data, self.k), given((total,), trials)
        mean, before = posterior.expect(), given((), self.k).expect()
        gap = max(abs(posterior.cdf(i / 8) - pooled.cdf(i / 8)) for i in range(1, 8))
        return {
            "posterior": posterior.cdf,
            "mean": mean,
            "weight": (mean - before) / (total / trials - before),
            "total": "same" if gap < 1e-8 else "other",
        }
