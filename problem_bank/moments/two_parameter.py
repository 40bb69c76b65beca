from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng, Statistic, require

from .._shared.moments import matching
from .._shared.samples import mean, sample_variance, sum_of_squares

Family = Literal["gamma", "normal"]


class Estimator(NamedTuple):
    """In `key` and `slip`, {m} is the sample mean and {v} the variance with divisor n."""

    symbol: str
    shown: str
    key: str
    slip: str
    why: str


ESTIMATORS = {
    "normal": {
        "mean": Estimator(r"\mu", r"\bar X", "{m}", "{m}^2 + {v}", r"That estimates $\E X^2$."),
        "sd": Estimator(r"\sigma", r"\sqrt{v}", "sqrt({v})", "{v}", r"That estimates $\sigma^2$."),
    },
    "gamma": {
        "shape": Estimator(r"\alpha", r"\bar X^2/v", "{m}^2/{v}", "{m}/{v}", "That is the rate."),
        "rate": Estimator(r"\beta", r"\bar X/v", "{m}/{v}", "{v}/{m}", "That is the scale."),
    },
}
EQUATIONS = {
    "normal": r"$\mu = \bar X$ and $\sigma^2 = v$",
    "gamma": r"$\alpha/\beta = \bar X$ and $\alpha/\beta^2 = v$",
}


@dataclass(frozen=True)
class TwoParameter(Problem):
    """Match two moments."""

    tags = ("moments", "gamma", "normal")
    family: Family
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Family = "gamma") -> Self:
        data = rng.integers(1, 15, rng.choice((4, 5, 6, 8)))
        require(len(set(data)) > 2)
        return cls(case, data)

    question = r"""
        Let $X_1, \dots, X_n$ be independent and
        <% if family == "normal" %>normal with mean $\mu$ and standard deviation $\sigma$.
        <% else %>gamma with shape $\alpha$ and rate $\beta$, so that their density is proportional
        to $x^{\alpha - 1} e^{-\beta x}$.<% endif %> Both parameters are unknown. Estimate them by
        matching $\E X_1$ to $\bar X$ and $\E X_1^2$ to $m_2 = \frac1n \sum_i X_i^2$; you may type
        `Xbar` and `m_2` in a formula. With $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    def parts(self) -> Iterator[Part]:
        m, v = mean(self.data), sum_of_squares(self.data) / len(self.data)
        sample = {"X": "sample:real" if self.family == "normal" else "sample:positive"}
        estimators = ESTIMATORS[self.family]

        def mistakes(each: Estimator, m: str, v: str, s2: str) -> list[Mistake]:
            divisor = Mistake(each.key.format(m=m, v=s2), "Moments have divisor $n$, not $n - 1$.")
            return [Mistake(each.slip.format(m=m, v=v), each.why), *[divisor] * ("{v}" in each.key)]

        for name, each in estimators.items():
            spread = "(m_2 - mean(X)^2)"
            yield Part(
                name,
                prompt=f"For any sample size $n$, find the estimator of ${each.symbol}$.",
                answer=Statistic(
                    each.key.format(m="mean(X)", v=spread), sample, let={"m_2": "mean(X^2)"}
                ),
                mistakes=mistakes(each, "mean(X)", spread, "var(X)"),
                solution=rf"""
                    Matching the two moments is the same as matching the mean to $\bar X$ and the
                    variance to $v = m_2 - \bar X^2 = \frac1n \sum_i (X_i - \bar X)^2$. So
                    {EQUATIONS[self.family]}, which gives $\hat{each.symbol} = {each.shown}$.
                """,
            )
        for name, each in estimators.items():
            follow = FollowThrough("t", bind={"t": name}, at={"X": self.data})
            yield Part(
                f"{name}-value",
                prompt=f"Find the estimate of ${each.symbol}$ for your data.",
                answer=Number(
                    {"mean": m, "sd": f"sqrt({v})", "shape": m**2 / v, "rate": m / v}[name]
                ),
                mistakes=mistakes(each, f"({m})", f"({v})", f"({sample_variance(self.data)})"),
                follow=follow,
                solution=rf"""
                    Here $\bar x = <<m>>$ and $v = m_2 - \bar x^2 = <<v>>$, and the estimator is
                    ${each.shown}$.
                """,
                values={"m": m, "v": v},
                space=2,
            )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Let SymPy integrate the moments and solve for the parameters."""
        from sympy import Symbol, stats

        a, b = Symbol("a", positive=True), Symbol("b", positive=True)
        law = stats.Normal("X", a, b) if self.family == "normal" else stats.Gamma("X", a, 1 / b)
        found = dict(zip(ESTIMATORS[self.family], matching(law, (1, 2), (a, b)), strict=True))
        return {**found, **{f"{name}-value": each(self.data) for name, each in found.items()}}
