from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng, Statistic, require

from .._shared.moments import matching
from .._shared.samples import mean, moment


@dataclass(frozen=True)
class Binomial(Problem):
    """Two moment estimators of a binomial chance."""

    tags = ("moments", "binomial")
    k: int
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        k, p = rng.integer(2, 12), rng.decimal(0.2, 0.8)
        data = tuple(rng.binomial(k, p) for _ in range(rng.integer(4, 8)))
        require(len(set(data)) > 1)
        return cls(k, data)

    question = r"""
        Let $X_1, \dots, X_n$ be independent and $\text{Binomial}(k, p)$, where $k = <<k>>$ is known
        and $p$ is not. Write $m_2 = \frac1n \sum_i X_i^2$; you may type `Xbar` and `m_2` in a
        formula. With $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    def parts(self) -> Iterator[Part]:
        k, m1, m2 = self.k, mean(self.data), moment(self.data, 2)
        sample, let = {"X": "sample:count"}, {"k": str(k), "m_2": "mean(X^2)"}
        a = k * (k - 1)
        radical = f"sqrt({k**2} + {4 * a}*m_2)"
        no_variance = r"$\E X^2$ is not $(\E X)^2$: add the variance."
        yield Part(
            "first",
            prompt=r"For any sample size, which estimator of $p$ matches $\E X_1$ to $\bar X$?",
            answer=Statistic(f"mean(X)/{k}", sample, let=let),
            mistakes=[
                Mistake("mean(X)", "That estimates $kp$."),
                Mistake(f"sum(X)/{k}", "The total has mean $nkp$, so divide by $n$ too."),
            ],
            solution=r"Solve $<<k>> p = \bar X$. Matching the total to $nkp$ gives the same.",
            space=2,
        )
        yield Part(
            "second",
            prompt=r"For any sample size, which estimator of $p$ matches $\E X_1^2$ to $m_2$?",
            answer=Statistic(f"({radical} - {k})/{2 * a}", sample, let=let),
            mistakes=[
                Mistake(f"(-{radical} - {k})/{2 * a}", "That root is negative, and $p$ is not."),
                Mistake(f"sqrt(m_2)/{k}", no_variance),
            ],
            solution=r"""
                $\E X_1^2 = kp(1-p) + (kp)^2$, so solve $<<k * (k - 1)>> p^2 + <<k>> p - m_2 = 0$
                and keep the root that is not negative. If all the counts are 0, it is 0.
            """,
            points=2,
            space=4,
        )
        yield Part(
            "first-value",
            prompt=r"Estimate $p$ from your data by matching $\E X_1$ to $\bar X$.",
            answer=Number(m1 / k),
            mistakes=[Mistake(m1, "That estimates $kp$.")],
            solution=r"$\bar x = <<sum(data)>>/<<len(data)>>$; divide by <<k>>.",
            follow=FollowThrough("t", bind={"t": "first"}, at={"X": self.data}),
            space=1,
        )
        yield Part(
            "second-value",
            prompt=r"Estimate $p$ from your data by matching $\E X_1^2$ to $m_2$.",
            answer=Number(f"(sqrt({k**2 + 4 * a * m2}) - {k})/{2 * a}"),
            mistakes=[
                Mistake(f"sqrt({m2})/{k}", no_variance),
                Mistake(m1 / k, "That comes from the first moment. The two estimates differ."),
            ],
            solution=r"Take the positive root of $<<k * (k - 1)>> p^2 + <<k>> p = m_2 = <<m2>>$.",
            follow=FollowThrough("t", bind={"t": "second"}, at={"X": self.data}),
            values={"m2": m2},
            space=2,
        )
        yield Part(
            "one-trial",
            prompt=r"If $k$ were 1, which estimator of $p$ would match $\E X_1^2$ to $m_2$?",
            answer=Statistic("mean(X)", {"X": "sample:binary"}, let=let | {"k": "1"}),
            mistakes=[Mistake("sqrt(mean(X))", no_variance)],
            solution=r"""
                The term in $p^2$ vanishes, so the quadratic formula does not apply. The equation is
                $p = m_2$, and $m_2 = \bar X$ because each $X_i$ is 0 or 1.
            """,
            space=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Let SymPy sum the moments and solve for p."""
        from sympy import Symbol, stats

        p = Symbol("p", real=True)
        (first,), (second,), (single,) = (
            matching(stats.Binomial("X", k, p), (order,), (p,))
            for k, order in ((self.k, 1), (self.k, 2), (1, 2))
        )
        values = {"first-value": first(self.data), "second-value": second(self.data)}
        return {"first": first, "second": second, "one-trial": single, **values}
