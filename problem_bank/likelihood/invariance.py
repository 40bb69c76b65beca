from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng, require

from .._shared.restricted import fitted_mean
from .._shared.samples import mean, moment, sum_of_squares


@dataclass(frozen=True)
class Invariance(Problem):
    """Estimate a normal law whose mean is bounded below."""

    tags = ("mle", "normal", "invariance", "restricted-parameter")
    a: int
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Literal["binding", "slack", "zero"] = "binding") -> Self:
        a = 0 if case == "zero" else rng.integer(2, 9)
        centre = a + (2 if case == "slack" else -2)
        data = rng.integers(centre - 4, centre + 4, rng.integer(4, 5))
        gap = sum(data) - a * len(data)
        require(len(set(data)) > 2 and (gap > 0 if case == "slack" else gap < -2))
        return cls(a, data)

    question = r"""
        Let $X_1, \dots, X_n$ be independent and normal. The mean $\mu$ and the variance
        $\sigma^2 > 0$ are both unknown, but it is known that $\mu \ge <<a>>$.
        With $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    def parts(self) -> Iterator[Part]:
        n, xbar, ss = len(self.data), mean(self.data), sum_of_squares(self.data)
        u, m2 = max(Fraction(self.a), xbar), moment(self.data, 2)
        v = ss / n + (xbar - u) ** 2
        values = {"n": n, "mean": xbar, "u": u, "v": v, "ss": ss, "m2": m2}
        yield Part(
            "mean",
            prompt=r"Find the maximum likelihood estimate of $\mu$.",
            answer=Number(u),
            mistakes=[Mistake(xbar, r"$\bar x$ breaks the bound on $\mu$.")]
            if u != xbar
            else [Mistake(self.a, r"The bound matters only when $\bar x$ breaks it.")],
            solution=r"""
                Whatever $\sigma^2$ is, the likelihood falls as $\mu$ moves away from
                $\bar x = <<mean>>$. The nearest allowed value is $\hat\mu = <<u>>$.
            """,
            values=values,
            space=2,
        )
        unbiased = Mistake(ss / (n - 1), "That is $S^2$. Maximum likelihood divides by $n$.")
        centred = Mistake(ss / n, r"Measure the spread about $\hat\mu$, not $\bar x$.")
        yield Part(
            "variance",
            prompt=r"Find the maximum likelihood estimate of $\sigma^2$.",
            answer=Number(v),
            mistakes=[unbiased] + [centred] * (u != xbar),
            follow=FollowThrough(f"{ss}/{n} + ({xbar} - u)^2", bind={"u": "mean"}),
            solution=r"""
                For a fixed $\mu$ the best variance is the mean squared distance from $\mu$. At
                $\hat\mu = <<u>>$ it is
                $$\frac1n \sum_i (x_i - \bar x)^2 + (\bar x - \hat\mu)^2
                = \frac{<<ss>>}{<<n>>} + <<mean - u>>^2 = <<v>>.$$
            """,
            values=values,
            points=2,
        )
        yield Part(
            "deviation",
            prompt=r"Find the maximum likelihood estimate of $\sigma$.",
            answer=Number(f"sqrt({v})"),
            mistakes=[Mistake(v, "That estimates the variance.")],
            follow=FollowThrough("sqrt(v)", bind={"v": "variance"}),
            solution=r"""
                By invariance, the estimate of a function of the parameters is that function of
                their estimates: $\sqrt{<<v>>} \approx <<v ** 0.5>>$.
            """,
            values=values,
            space=1,
        )
        sample = Mistake(m2, r"The sample's second moment ignores the bound on $\mu$.")
        yield Part(
            "second-moment",
            prompt=r"Find the maximum likelihood estimate of $\E X_1^2$.",
            answer=Number(u**2 + v),
            mistakes=[Mistake(u**2, r"$\E X_1^2$ exceeds $\mu^2$ by the variance.")]
            + [sample] * (u**2 + v != m2),
            follow=FollowThrough("u^2 + v", bind={"u": "mean", "v": "variance"}, where=["v > 0"]),
            solution=r"""
                $\E X_1^2 = \mu^2 + \sigma^2$, so by invariance the estimate is
                $<<u>>^2 + <<v>> = <<u * u + v>>$. It equals the sample's second moment,
                here <<m2>>, only if the bound is 0 or $\bar x$ meets it.
            """,
            values=values,
            space=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Fit the law numerically, and ask the fitted law for its moments."""
        from scipy.stats import norm

        law = norm(*norm.fit(self.data, floc=fitted_mean(self.data, self.a)))
        return {
            "mean": law.mean(),
            "variance": law.var(),
            "deviation": law.std(),
            "second-moment": law.moment(2),
        }
