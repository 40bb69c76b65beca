from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Choice, FollowThrough, Mistake, Number, Part, Problem, Rng, Statistic, require

from .._shared.moments import matching
from .._shared.samples import mean, moment


@dataclass(frozen=True)
class Uniform(Problem):
    """A moment estimator of a uniform's endpoint."""

    tags = ("moments", "uniform")
    r: int
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        r, top = rng.integer(1, 4), rng.integer(10, 20)
        # A lone large value pulls the estimate below the maximum, so both verdicts are common.
        reach = rng.choice((top // 2, top))
        data = rng.shuffled([top, *rng.integers(1, reach, rng.integer(5, 7))])
        require(abs((r + 1) * moment(data, r) / top**r - 1) > Fraction(r, 50))
        return cls(r, data)

    question = r"""
        Let $X_1, \dots, X_n$ be independent and uniform on $[0, \theta]$, where $\theta > 0$ is
        unknown. Let $\hat\theta$ be the estimator that matches $\E X_1<<r|power>>$ to
        $m_<<r>> = \frac1n \sum_i X_i<<r|power>>$, which you may type as `m_<<r>>`. With
        $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    def parts(self) -> Iterator[Part]:
        r, top, m = self.r, max(self.data), moment(self.data, self.r)
        power, fits = (r + 1) * m, (r + 1) * m >= top**r
        root = {1: "{}", 2: "sqrt({})"}.get(r, f"({{}})^(1/{r})").format
        powers, let = f"m_{r}", {f"m_{r}": f"mean(X^{r})"}
        wrong = [
            ("max(X)", top, "That is the maximum likelihood estimator, which matches no moment."),
            (
                root(powers),
                root(m),
                r"The moment is $\theta<<r|power>>/<<r + 1>>$: keep the divisor.",
            ),
        ]
        if r > 1:
            why = "That matches the first moment. Each moment gives its own estimator."
            wrong.append(("2*mean(X)", 2 * mean(self.data), why))
        values = {"m": m, "estimate": float(power) ** (1 / r), "fits": fits}
        yield Part(
            "estimator",
            prompt=r"Find $\hat\theta$ for a general sample of any size $n$.",
            answer=Statistic(root(f"{r + 1}*{powers}"), {"X": "sample:positive"}, let=let),
            mistakes=[Mistake(key, why) for key, _, why in wrong],
            solution=r"""
                $\E X_1<<r|power>> = \int_0^\theta x<<r|power>> / \theta\,dx =
                \theta<<r|power>>/<<r + 1>>$. Set this equal to $m_<<r>>$ and solve for
                $\theta$. Another moment would give another estimator.
            """,
            points=2,
        )
        yield Part(
            "value",
            prompt=r"Find the value of $\hat\theta$ for your data.",
            answer=Number(root(power)),
            mistakes=[Mistake(key, why) for _, key, why in wrong],
            solution=r"""
                Here $m_<<r>> = <<m>>$, so $\hat\theta<<r|power>> = <<r + 1>> \cdot <<m>>$.
            """,
            follow=FollowThrough("t", bind={"t": "estimator"}, at={"X": self.data}),
            values=values,
            space=2,
        )
        yield Part(
            "compatible",
            prompt=r"Could your data have arisen if $\theta$ were equal to your estimate?",
            answer=Choice({"yes": "Yes", "no": "No"}, key="yes" if fits else "no", shuffle=False),
            follow=FollowThrough(
                {"yes": f"t >= {top}", "no": f"t < {top}"},
                bind={"t": "value"},
                where=[f"t > {mean(self.data) / 2}", f"t < {2 * top}"],
            ),
            solution=r"""
                No observation can exceed $\theta$. The estimate, about <<estimate>>, is
                <<"above" if fits else "below">> the largest observation, <<max(data)>>.
                <<"So yes, though" if fits else "So no:">> matching a moment does not ensure
                an estimate that the data allow.
            """,
            values=values,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Let SymPy integrate the moment and solve for the endpoint."""
        from scipy.stats import uniform
        from sympy import Symbol, stats

        theta = Symbol("theta", positive=True)
        (estimator,) = matching(theta * stats.Uniform("X", 0, 1), (self.r,), (theta,))
        value = estimator(self.data)
        possible = uniform.pdf(self.data, scale=value).all()
        return {"estimator": estimator, "value": value, "compatible": "yes" if possible else "no"}
