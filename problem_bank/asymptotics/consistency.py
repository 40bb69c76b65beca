from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from quizgen import Choice, Expression, Mistake, Part, Problem, Rng

VERDICTS = {
    "both": "Asymptotically unbiased and consistent.",
    "unbiased": "Asymptotically unbiased, but not consistent.",
    "consistent": "Consistent, but not asymptotically unbiased.",
    "neither": "Neither asymptotically unbiased nor consistent.",
}


@dataclass(frozen=True)
class Consistency(Problem):
    """Bias and variance in large samples."""

    tags = ("consistency", "bias", "limits")
    a: int
    b: int
    c: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        a, b = rng.sample(range(1, 13), 2)
        return cls(a, b, rng.choice((1, 1, 2, 3)))

    question = r"""
        Let $X_1, X_2, \dots$ be independent and identically distributed, with unknown mean $\mu$
        and variance $\sigma^2 > 0$. Someone estimates $\mu$ by
        $$Y_n = \frac{<<a>> + <<c|coef>> \sum_{i=1}^n X_i}{n + <<b>>}.$$
    """

    def parts(self) -> Iterator[Part]:
        a, b, c = self.a, self.b, self.c
        names = {"n": "count", "mu": "real", "sigma": "positive"}
        known = {"sigma2": "sigma^2"}
        times, squared = (f"{c}*", f"{c**2}*") if c > 1 else ("", "")
        mean = f"({a} + {times}n*mu)/(n + {b})"
        yield Part(
            "bias",
            prompt=r"Find the bias of $Y_n$.",
            answer=Expression(f"{mean} - mu", names, let=known),
            mistakes=[Mistake(mean, r"That is $\E Y_n$. Subtract $\mu$.")],
            solution=r"The sum has mean $n\mu$. Put that into $Y_n$, and subtract $\mu$.",
        )
        yield Part(
            "variance",
            prompt=r"Find the variance of $Y_n$.",
            answer=Expression(f"{squared}n*sigma^2/(n + {b})^2", names, let=known),
            mistakes=[
                Mistake(f"{times}n*sigma^2/(n + {b})", "A constant factor comes out squared."),
                Mistake(
                    f"{squared}n^2*sigma^2/(n + {b})^2",
                    r"The sum of $n$ independent terms has variance $n\sigma^2$.",
                ),
            ],
            solution=r"""
                The sum has variance $n\sigma^2$. Its factor $<<c>>/(n + <<b>>)$ comes out squared,
                and the added constant changes nothing.
            """,
        )
        yield Part(
            "limit",
            prompt=r"Find the limit of $Y_n$ in probability, as $n \to \infty$.",
            answer=Expression(f"{times}mu", {"mu": "real"}),
            mistakes=[Mistake(f"{times}mu + {a}/{b}", "The constants fade as $n$ grows.")],
            solution=r"""
                Write $Y_n = (<<a>>/n + <<c|coef>> \bar X_n)/(1 + <<b>>/n)$. By the law of large
                numbers, $\bar X_n \to \mu$.
            """,
            space=2,
        )
        yield Part(
            "verdict",
            prompt=r"Which describes $Y_n$ as an estimator of $\mu$?",
            answer=Choice(VERDICTS, key="both" if c == 1 else "neither", shuffle=False),
            mistakes=[
                Mistake("neither", "A bias that fades does not prevent consistency.")
                if c == 1
                else Mistake("both", r"$Y_n$ does settle down, but not at $\mu$.")
            ],
            solution=r"""
                Both $\E Y_n$ and $Y_n$ tend to $<<c|coef>> \mu$<% if c == 1 %>, although $Y_n$ is
                biased for every $n$ unless $\mu = <<a>>/<<b>>$<% else %>, which is not $\mu$ unless
                $\mu = 0$<% endif %>.
            """,
        )
        yield Part(
            "first",
            prompt=r"Someone else estimates $\mu$ by $X_1$, whatever $n$ is. Which describes that?",
            answer=Choice(VERDICTS, key="unbiased", shuffle=False),
            mistakes=[
                Mistake("both", r"Unbiased is not enough: $X_1$ never gets nearer to $\mu$.")
            ],
            solution=r"$\E X_1 = \mu$ for every $n$, but its spread about $\mu$ never shrinks.",
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Enumerate data that lie one standard deviation to either side of the mean."""
        import numpy as np
        import sympy
        from scipy.stats import binom

        def moments(n: int, mu: float, sigma: float) -> tuple[float, float]:
            above = np.arange(int(n) + 1)
            totals = above * float(mu + sigma) + above[::-1] * float(mu - sigma)
            values, chances = (
                (self.c * totals + self.a) / float(n + self.b),
                binom.pmf(above, int(n), 0.5),
            )
            return chances @ values, chances @ (values - chances @ values) ** 2

        n, mu = sympy.symbols("n mu")
        limit = sympy.limit((self.c * n * mu + self.a) / (n + self.b), n, sympy.oo)
        return {
            "bias": lambda n, mu, sigma: moments(n, mu, sigma)[0] - float(mu),
            "variance": lambda n, mu, sigma: moments(n, mu, sigma)[1],
            "limit": limit,
            "verdict": "both" if limit == mu else "neither",
        }
