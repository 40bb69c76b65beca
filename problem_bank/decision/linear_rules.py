from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import Choice, Distribution, Expression, Mistake, MultiChoice, Part, Problem, Rng


@dataclass(frozen=True)
class LinearRules(Problem):
    """Linear rules for a normal mean."""

    tags = ("risk", "admissibility", "bayes-rule", "normal", "shrinkage")
    given = ("n", "sigma2", "a", "b", "c", "d")
    n: int
    sigma2: int
    a: Fraction
    b: int
    c: Fraction
    d: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["stretch", "shift", "shrink"] = "stretch") -> Self:
        n, a = rng.integer(3, 12), rng.choice([Fraction(i, 20) for i in (4, 5, 8, 12, 15, 16, 18)])
        b, d = rng.sample([-4, -3, -2, -1, 1, 2, 3, 4, 5, 6], 2)
        slopes = {
            "stretch": rng.decimal(1.1, 2),
            "shift": Fraction(1),
            "shrink": rng.decimal(0.1, 0.9),
        }
        return cls(n, n * rng.integer(2, 6), a, b, slopes[case], d)

    question = r"""
        Let $\bar X$ be the average of $n = <<n>>$ independent normal observations with unknown mean
        $\theta \in \mathbb{R}$ and known variance $\sigma^2 = <<sigma2>>$. The loss is squared
        error. Consider the estimator $\delta = <<a>> \bar X + <<b>>$ of $\theta$.
    """

    def parts(self) -> Iterator[Part]:
        a, b, v = self.a, self.b, Fraction(self.sigma2, self.n)
        bias, centre, spread = f"({1 - a}*theta {-b:+})", b / (1 - a), a * v / (1 - a)
        values = {"v": v, "centre": centre, "spread": spread}
        yield Part(
            "risk",
            prompt=r"Find the risk $R(\theta, \delta)$.",
            answer=Expression(
                f"{a * a * v} + {bias}^2",
                {"theta": "real"},
                let={"n": str(self.n), "sigma": f"sqrt({self.sigma2})"},
            ),
            mistakes=[
                Mistake(f"{a * v} + {bias}^2", "A factor is squared when it leaves a variance."),
                Mistake(f"{a * a * v}", "That is the variance: add the squared bias."),
            ],
            solution=r"""
                $\bar X$ has variance $\sigma^2/n = <<v>>$, so $\delta$ has variance
                $<<a>>^2 \cdot <<v>> = <<a * a * v>>$ and bias $<<a - 1>>\theta + <<b>>$. The risk
                is the variance plus the squared bias.
            """,
            values=values,
        )
        yield Part(
            "prior",
            prompt=r"Find the normal prior for $\theta$ under which $\delta$ is the Bayes rule.",
            answer=Distribution(f"N({centre}, {spread})"),
            mistakes=[
                Mistake(f"N({b}, {spread})", "The intercept is the prior mean times its weight."),
                Mistake(f"N({centre}, {spread * self.n})", r"Use the variance of $\bar X$."),
            ],
            solution=r"""
                Under a prior with mean $\mu$ and variance $\tau^2$, the Bayes rule is the posterior
                mean $r \bar X + (1 - r)\mu$, with $r = \tau^2/(\tau^2 + <<v>>)$. Setting
                $r = <<a>>$ gives $\tau^2 = <<spread>>$, and $(1 - r)\mu = <<b>>$ gives
                $\mu = <<centre>>$.
            """,
            values=values,
            points=2,
        )
        options = {
            "mean": r"$\bar X$ dominates $\delta'$.",
            "rival": r"$\delta'$ dominates $\bar X$.",
            "neither": "Neither dominates the other.",
        }
        biased = r"Bias alone does not make a rule worse: compare the risks at every $\theta$."
        yield Part(
            "rival",
            prompt=r"How does $\delta' = <<c|coef>> \bar X + <<d>>$ compare with $\bar X$?",
            answer=Choice(options, key="neither" if self.c < 1 else "mean", shuffle=False),
            mistakes=[Mistake("mean", biased)] * (self.c < 1),
            solution=r"""
                $\bar X$ has the constant risk <<v>>. <% if c == 1 %>Shifting it keeps the variance
                and adds <<d * d>> in squared bias.<% elif c > 1 %>The variance of $\delta'$ alone,
                <<c * c * v>>, is already larger.<% else %>At $\theta = <<d / (1 - c)>>$, $\delta'$
                has no bias and the smaller risk <<c * c * v>>; far from there its risk grows
                without bound.<% endif %>
            """,
            values=values,
        )
        rules = {
            "mean": r"$\bar X$",
            "delta": r"$\delta$",
            "shifted": r"$\bar X + <<abs(b)>>$",
            "stretched": r"$<<1 + a>> \bar X$",
        }
        yield Part(
            "admissible",
            prompt="Which of these estimators are admissible?",
            answer=MultiChoice(rules, key=["mean", "delta"]),
            mistakes=[Mistake(["mean"], biased, 0.5)],
            solution=r"""
                $\delta$ is biased, yet it is the only Bayes rule for a proper normal prior, so it
                is admissible. $\bar X$ dominates its shifted and stretched versions. It is
                admissible itself, although only a limit of Bayes rules as the prior variance grows.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Average the loss by quadrature; find the prior whose posterior peaks at the rule."""
        import numpy as np
        from scipy.stats import norm

        nodes, weights = np.polynomial.hermite_e.hermegauss(4)
        noise = nodes * (self.sigma2 / self.n) ** 0.5

        def risk(theta: float, slope: Fraction | int = self.a, shift: int = self.b) -> float:
            errors = float(slope) * (float(theta) + noise) + shift - float(theta)
            return float(np.average(errors**2, weights=weights))

        # At the peak, the log-likelihood's slope cancels the log-prior's, which is a line.
        means = np.array([0.0, 1.0])
        peaks = float(self.a) * means + self.b
        precision, offset = np.polyfit(peaks, self.n * (means - peaks) / self.sigma2, 1)
        gaps = [risk(t, self.c, self.d) - risk(t, 1, 0) for t in np.arange(-80, 80, 0.5)]
        return {
            "risk": lambda theta: risk(theta),
            "prior": lambda x: norm.cdf(x, -offset / precision, precision**-0.5),
            "rival": "mean" if min(gaps) > 0 else "rival" if max(gaps) < 0 else "neither",
        }
