from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import exp, sqrt
from typing import Self

from quizgen import Expression, FollowThrough, Mistake, Number, Part, Problem, Rng, require

from .._shared.hypotheses import decision, outcome, rejects_from
from .._shared.quantiles import LEVELS, normal_point, points_table, unrounded_normal_point


@dataclass(frozen=True)
class LrtNormal(Problem):
    """A likelihood ratio test for a normal mean."""

    tags = ("likelihood-ratio", "normal", "critical-value")
    n: int
    sigma: int
    mu0: int
    xbar: Fraction
    alpha: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        n, sigma, mu0 = rng.integer(16, 100), rng.integer(3, 15), rng.integer(10, 60)
        shift = rng.choice((-1, 1)) * rng.decimal(1, 3.2) * sigma / sqrt(n)
        drawn = cls(n, sigma, mu0, mu0 + round(Fraction(shift), 1), rng.choice(LEVELS))
        require(abs(abs(drawn.z) - normal_point(drawn.alpha / 2)) > 0.1)
        return drawn

    question = r"""
        A sample of size $n = <<n>>$ from $N(\mu, \sigma^2)$, with known standard deviation
        $\sigma = <<sigma>>$, has mean $\bar x = <<xbar>>$. You test $H_0: \mu = \mu_0$ against
        $H_1: \mu \ne \mu_0$, where $\mu_0 = <<mu0>>$, at size $\alpha = <<alpha>>$. The likelihood
        ratio statistic is $$\lambda = L(\mu_0) / \sup_\mu L(\mu).$$
        <<table(*points)>>
    """

    @property
    def points(self) -> list[list[str]]:
        return points_table()

    @property
    def z(self) -> float:
        return sqrt(self.n) * float(self.xbar - self.mu0) / self.sigma

    def parts(self) -> Iterator[Part]:
        n, sigma, gap = self.n, self.sigma, abs(self.xbar - self.mu0)
        star, one_sided = normal_point(self.alpha / 2), normal_point(self.alpha)
        square, software = n * gap**2 / sigma**2, unrounded_normal_point(self.alpha / 2)
        halve = r"The test is two-sided, so each tail gets $\alpha/2$."
        error = sigma / sqrt(n)
        values = {"star": star, "gap": gap, "cutoff": star * error}
        yield Part(
            "ratio",
            prompt=r"Write $\lambda$ as a function of $z = \sqrt n (\bar x - \mu_0)/\sigma$ alone.",
            answer=Expression("exp(-z^2/2)", {"z": "real"}),
            mistakes=[
                Mistake("exp(z^2/2)", r"That is upside down: $\lambda$ cannot exceed 1."),
                Mistake("z^2", r"That is $-2 \log \lambda$."),
            ],
            solution=r"""
                The supremum is at $\mu = \bar x$. Since $\sum (x_i - \mu_0)^2 =
                \sum (x_i - \bar x)^2 + n(\bar x - \mu_0)^2$, all cancels but
                $\exp\{-n(\bar x - \mu_0)^2/(2\sigma^2)\} = e^{-z^2/2}$.
            """,
        )
        yield Part(
            "value",
            prompt=r"Find the observed value of $\lambda$.",
            answer=Number(f"exp({-square / 2})"),
            mistakes=[Mistake(square, r"That is $-2 \log \lambda$.")],
            solution=r"Here $z \approx <<z|sig(5)>>$, and $\lambda = e^{-z^2/2}$.",
            follow=FollowThrough(
                "r", bind={"r": "ratio"}, at={"z": f"({self.xbar - self.mu0})*sqrt({n})/{sigma}"}
            ),
            space=2,
        )
        yield Part(
            "mean-cutoff",
            prompt=r"The test compares $|\bar x - \mu_0|$ with a number $k$. Find $k$.",
            answer=Number(f"{float(star)}*{sigma}/sqrt({n})", also=[software * error]),
            mistakes=[
                Mistake(f"{float(one_sided)}*{sigma}/sqrt({n})", halve),
                Mistake(float(star), r"That is for $|z|$. Multiply by $\sigma/\sqrt n$."),
            ],
            solution=r"""
                Under $H_0$, $z$ is standard normal, so $P(|z| \ge <<star>>) = <<alpha>>$. In the
                units of $\bar x$ that is $<<star>> \cdot <<sigma>>/\sqrt{<<n>>}$.
            """,
            values=values,
        )
        yield Part(
            "ratio-cutoff",
            prompt=r"The test can be written to compare $\lambda$ with a number $c$. Find $c$.",
            answer=Number(f"exp(-{float(star)}^2/2)", also=[exp(-(software**2) / 2)]),
            mistakes=[
                Mistake(f"exp(-{float(one_sided)}^2/2)", halve),
                Mistake(float(self.alpha), r"$\lambda$ is not a p-value."),
            ],
            follow=FollowThrough(f"exp(-{n}*k^2/{2 * sigma**2})", bind={"k": "mean-cutoff"}),
            solution=r"$|z| \ge <<star>>$ exactly when $\lambda \le e^{-<<star>>^2/2}$.",
            values=values,
            space=2,
        )
        rejects = square >= star**2
        yield decision(
            rejects,
            r"It rejects when $|\bar x - \mu_0| \ge <<cutoff>>$, and that distance is <<gap>>.",
            mistakes=[
                Mistake(
                    outcome(not rejects),
                    r"It is a *small* $\lambda$, or a large $|z|$, that speaks against $H_0$.",
                )
            ],
            follow=rejects_from(str(gap), 1.2 * error, 2.7 * error, k="mean-cutoff"),
            values=values,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Divide the likelihoods of a whole sample that has the given mean."""
        import numpy as np
        from scipy.stats import norm

        noise, error = rng.numpy().normal(0, self.sigma, self.n), self.sigma / np.sqrt(self.n)

        def ratio(mean: float) -> float:
            data = noise - noise.mean() + mean
            best, _ = norm.fit(data, fscale=self.sigma)
            null, top = (norm.logpdf(data, mu, self.sigma).sum() for mu in (self.mu0, best))
            return float(np.exp(null - top))

        cutoff = round(norm.interval(1 - float(self.alpha))[1], 3) * error
        return {
            "ratio": lambda z: ratio(self.mu0 + float(z) * error),
            "value": ratio(float(self.xbar)),
            "mean-cutoff": cutoff,
            "ratio-cutoff": ratio(self.mu0 + cutoff),
            "decision": outcome(ratio(float(self.xbar)) <= ratio(self.mu0 + cutoff)),
        }
