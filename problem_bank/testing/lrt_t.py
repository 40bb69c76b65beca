from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import Literal, Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng, require

from .._shared.hypotheses import decision, outcome, rejects_from
from .._shared.quantiles import LEVELS, normal_point, points_table, t_point


@dataclass(frozen=True)
class LrtT(Problem):
    """A likelihood ratio test with unknown variance."""

    tags = ("likelihood-ratio", "normal", "t-test", "critical-value")
    n: int
    xbar: Fraction
    s2: int
    mu0: int
    alpha: Fraction

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "between", "negative"] = "plain") -> Self:
        n, s2, mu0 = rng.integer(4, 12), rng.integer(2, 30), rng.integer(5, 25)
        alpha = rng.choice(LEVELS)
        one, two = t_point(alpha, n - 1), t_point(alpha / 2, n - 1)
        spans = {"plain": (one / 3, two + 1), "between": (one, two), "negative": (-two - 1, -one)}
        low, high = spans[case]
        shift = round(Fraction(rng.decimal(low, high, 0.01) * sqrt(s2 / n)), 1)
        drawn = cls(n, mu0 + shift, s2, mu0, alpha)
        require(min(abs(abs(drawn.t) - point) for point in (0, one, two)) > 0.05)
        require((one < drawn.t < two) == (case == "between"))
        return drawn

    question = r"""
        A sample of size $n = <<n>>$ from $N(\mu, \sigma^2)$, with both parameters unknown, has mean
        $\bar x = <<xbar>>$ and variance $s^2 = <<s2>>$ (divisor $n - 1$). You test
        $H_0: \mu \le \mu_0$ against $H_1: \mu > \mu_0$, where $\mu_0 = <<mu0>>$, by the likelihood
        ratio test of size $\alpha = <<alpha>>$.
        <<table(*points)>>
    """

    @property
    def points(self) -> list[list[str]]:
        return points_table(self.n - 1, self.n)

    @property
    def t(self) -> float:
        return float(self.xbar - self.mu0) * sqrt(self.n / self.s2)

    def parts(self) -> Iterator[Part]:
        n, xbar, alpha, gap = self.n, self.xbar, self.alpha, self.xbar - self.mu0
        mean, free = min(xbar, Fraction(self.mu0)), Fraction((n - 1) * self.s2, n)
        variance, cutoff = free + (xbar - mean) ** 2, t_point(alpha, n - 1)
        values = {"mean": mean, "free": free, "variance": variance, "cutoff": cutoff}
        yield Part(
            "null-mean",
            prompt=r"Find the maximum likelihood estimate of $\mu$ under $H_0$.",
            answer=Number(float(mean)),
            mistakes=[
                Mistake(float(xbar), r"That value of $\mu$ is not in $H_0$.")
                if gap > 0
                else Mistake(self.mu0, r"$H_0$ is a half-line, and $\bar x$ already lies in it.")
            ],
            solution=r"It is the point of $H_0$ nearest to $\bar x$: $\min(<<xbar>>, <<mu0>>)$.",
            space=1,
        )
        yield Part(
            "null-variance",
            prompt=r"Find the maximum likelihood estimate of $\sigma^2$ under $H_0$.",
            answer=Number(variance),
            mistakes=[
                Mistake(self.s2, "Maximum likelihood divides by $n$, not $n - 1$."),
                Mistake(
                    free if gap > 0 else free + gap**2,
                    r"Measure the deviations from the estimate of $\mu$ under $H_0$.",
                ),
            ],
            follow=FollowThrough(f"{free} + ({xbar} - u)^2", bind={"u": "null-mean"}),
            solution=r"""
                It is the mean squared deviation from $\hat\mu_0 = <<mean>>$, which is
                $\frac{n-1}{n} s^2 + (\bar x - \hat\mu_0)^2 = <<free>> + <<xbar - mean>>^2$.
            """,
            values=values,
        )
        yield Part(
            "statistic",
            prompt=r"Find the one-sample $t$ statistic for $\mu_0$, with its sign.",
            answer=Number(f"{float(gap)}*sqrt({n}/{self.s2})"),
            mistakes=[
                Mistake(f"{float(gap)}*sqrt({n})/{self.s2}", "Divide by $s$, not by $s^2$."),
                Mistake(
                    f"{float(-gap)}*sqrt({n}/{self.s2})", r"$t$ has the sign of $\bar x - \mu_0$."
                ),
            ],
            solution=r"$t = \sqrt n (\bar x - \mu_0)/s = <<xbar - mu0>> \sqrt{<<n>>/<<s2>>}$.",
            space=2,
        )
        two_sided = f"({free / (free + gap**2)})^({n}/2)"
        yield Part(
            "ratio",
            prompt=r"Find the likelihood ratio $\lambda = \sup_{H_0} L / \sup L$.",
            answer=Number(two_sided if gap > 0 else 1),
            mistakes=[
                Mistake(free / variance, "Raise the ratio of variances to the power $n/2$.")
                if gap > 0
                else Mistake(
                    two_sided, r"That is for $H_0: \mu = \mu_0$. Here $\bar x$ is in $H_0$."
                )
            ],
            follow=FollowThrough(f"(1 + t^2/{n - 1})^(-{n}/2)", bind={"t": "statistic"})
            if gap > 0
            else None,
            solution=r"""
                <% if t > 0 %>Each maximized likelihood is $(2\pi e \hat\sigma^2)^{-n/2}$, so
                $\lambda = (\hat\sigma^2/\hat\sigma_0^2)^{n/2} = (1 + t^2/<<n - 1>>)^{-<<n>>/2}$,
                with $t \approx <<t>>$.<% else %>The unrestricted maximum lies in $H_0$, so the two
                suprema are equal.<% endif %>
            """,
        )
        yield Part(
            "cutoff",
            prompt="The test compares the $t$ statistic with a number $k$. Find $k$.",
            answer=Number(float(cutoff)),
            mistakes=[
                Mistake(float(t_point(alpha / 2, n - 1)), "The test is one-sided: $t$, not $|t|$."),
                Mistake(float(normal_point(alpha)), r"$\sigma$ is estimated: $t$ is not normal."),
                Mistake(float(t_point(alpha, n)), "Estimating the mean costs a degree of freedom."),
            ],
            solution=r"""
                $\lambda$ is 1 for $t \le 0$ and then falls, so the test rejects for large $t$. Over
                $H_0$ that is likeliest at $\mu = \mu_0$, where $t \sim t_{<<n - 1>>}$. Take its
                upper <<alpha>> point.
            """,
            space=1,
        )
        yield decision(
            self.t >= cutoff,
            r"It rejects when $t \ge <<cutoff>>$, and here $t \approx <<t>>$.",
            mistakes=[
                Mistake("reject", "A negative $t$ agrees with $H_0$, however large $|t|$ is.")
            ]
            if gap < 0
            else [],
            follow=rejects_from("t", 1.2, 6, t="statistic", k="cutoff"),
            values=values,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Fit and test a whole sample that has the given summaries."""
        import numpy as np
        from scipy import optimize, stats

        noise = stats.zscore(np.arange(self.n), ddof=1)
        data = float(self.xbar) + np.sqrt(self.s2) * noise
        (mean,) = optimize.lsq_linear(np.ones((self.n, 1)), data, (-np.inf, self.mu0), "bvls").x
        null, free = stats.norm.fit(data, floc=mean), stats.norm.fit(data)
        test = stats.ttest_1samp(data, self.mu0, alternative="greater")
        return {
            "null-mean": round(mean, 10),
            "null-variance": null[1] ** 2,
            "statistic": test.statistic,
            "ratio": np.prod(stats.norm.pdf(data, *null) / stats.norm.pdf(data, *free)),
            "cutoff": round(stats.t.isf(float(self.alpha), test.df), 3),
            "decision": outcome(test.pvalue <= self.alpha),
        }
