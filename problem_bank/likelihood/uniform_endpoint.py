from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log
from typing import Literal, Self

from quizgen import Expression, FollowThrough, Mistake, Number, Part, Problem, Rng, Set, Statistic

from .._shared.calculus import integral
from .._shared.samples import mean


@dataclass(frozen=True)
class UniformEndpoint(Problem):
    """Estimate the upper end of a uniform law."""

    tags = ("mle", "uniform", "unbiased", "moving-support")
    c: int
    data: tuple[Fraction, ...]
    closed: bool

    @classmethod
    def draw(cls, rng: Rng, case: Literal["closed", "open"] = "closed") -> Self:
        c, tenths = rng.integer(1, 6), rng.sample(range(1, 100), rng.integer(4, 8))
        return cls(c, tuple(c + Fraction(each, 10) for each in tenths), case == "closed")

    question = r"""
        Let $X_1, \dots, X_n$ be independent, with density $1/(\theta - c)$ for
        $c < x <<"\\le" if closed else "<">> \theta$ and 0 elsewhere. The lower end is known to be
        $c = <<c>>$, and the upper end $\theta$ is unknown. With $n = <<len(data)>>$ you observe
        $$<<data>>.$$
    """

    def parts(self) -> Iterator[Part]:
        c, n, top = self.c, len(self.data), max(self.data)
        known, values = {"c": str(c), "n": str(n)}, {"n": n, "top": top}
        yield Part(
            "slope",
            prompt=r"Find the derivative of $\log L(\theta)$ where the likelihood $L$ is positive.",
            answer=Expression(
                f"-{n}/(theta - {c})", {"theta": "positive"}, where=[f"theta > {top}"], let=known
            ),
            mistakes=[
                Mistake(f"-{n}/theta", r"The support has length $\theta - c$."),
                Mistake(f"-1/(theta - {c})", "Each of the $n$ observations gives such a term."),
            ],
            solution=r"""
                For $\theta$ above every observation, $L(\theta) = (\theta - <<c>>)^{-<<n>>}$.
                Differentiate $\log L(\theta) = -<<n>> \log(\theta - <<c>>)$.
            """,
            values=values,
            space=2,
        )
        flat = "The slope is never 0, but a maximum can also lie at the edge of the support."
        excluded = r"The density is 0 at $x = \theta$, so the likelihood is 0 there."
        moment = 2 * mean(self.data) - c
        yield Part(
            "mle",
            prompt=r"For these data, find the set of all $\theta$ that maximize the likelihood.",
            answer=Set({top} if self.closed else set(), var="theta", solved=True),
            mistakes=[
                Mistake(set(), flat) if self.closed else Mistake({top}, excluded),
                Mistake({moment}, "That is the method-of-moments estimate."),
            ],
            solution=r"""
                $L$ is 0 below the largest observation, <<top>>, and falls above it, so setting the
                slope to 0 finds nothing. <% if closed %>The density includes $x = \theta$, so $L$
                takes its greatest value at <<top>>.<% else %>The density excludes $x = \theta$, so
                $L(<<top>>) = 0$, and each larger $\theta$ is beaten by one closer to <<top>>. There
                is no maximum.<% endif %>
            """,
            values=values,
        )
        yield Part(
            "unbiased",
            prompt=r"""
                Find an unbiased estimator of $\theta$ that depends on the sample only through a
                minimal sufficient statistic. Give a formula that holds for every sample.
            """,
            answer=Statistic(
                f"{c} + {n + 1}*(max(X) - {c})/{n}",
                {"X": "sample:positive"},
                n=n,
                let={"c": str(c)},
            ),
            mistakes=[
                Mistake("max(X)", r"The maximum never exceeds $\theta$, so it is biased."),
                Mistake(f"{n + 1}*max(X)/{n}", "Stretch the distance from $c$, not from 0."),
                Mistake(f"2*mean(X) - {c}", "That is unbiased, but the mean is not sufficient."),
            ],
            solution=r"""
                The maximum $M$ is minimal sufficient. As $(M - c)/(\theta - c)$ has cdf $t^n$ on
                $(0, 1)$, its mean is $n/(n+1)$. So $c + \frac{n+1}{n}(M - c)$ has mean $\theta$.
            """,
            points=2,
        )
        yield Part(
            "unbiased-value",
            prompt=r"""
                Find the value, for these data, of the unbiased estimator of $\theta$ with the least
                variance.
            """,
            answer=Number(c + (n + 1) * (top - c) / n),
            mistakes=[Mistake((n + 1) * top / n, "Stretch the distance from $c$, not from 0.")],
            solution=r"""
                The maximum is complete and sufficient, so its unbiased multiple, measured from $c$,
                is best: $<<c>> + \frac{<<n + 1>>}{<<n>>}(<<top>> - <<c>>)$.
            """,
            follow=FollowThrough("t", bind={"t": "unbiased"}, at={"X": self.data}),
            values=values,
            space=1,
        )

    def likelihood(self, theta: float | Fraction) -> float:
        inside = all(x < theta or (self.closed and x == theta) for x in self.data)
        return inside / float(theta - self.c) ** len(self.data)

    def audit(self, rng: Rng) -> dict[str, object]:
        """Search ever finer grids for a peak, and calibrate the maximum by quadrature."""

        def peak(steps: int) -> Fraction:
            grid = (self.c + Fraction(i, steps) for i in range(1, 11 * steps))
            return max(grid, key=self.likelihood)

        def slope(theta: float) -> float:
            step = 1e-5 * (float(theta) - self.c)
            logs = [log(self.likelihood(theta + i * step)) for i in range(3)]
            return (4 * logs[1] - 3 * logs[0] - logs[2]) / (2 * step)

        reach = integral(lambda t: 1 - t ** len(self.data), 0, 1)

        def unbiased(X: Sequence[float | Fraction]) -> float:
            return float(self.c + (float(max(X)) - self.c) / reach)

        return {
            "slope": slope,
            "mle": {peak(10)} & {peak(30)},
            "unbiased": unbiased,
            "unbiased-value": unbiased(self.data),
        }
