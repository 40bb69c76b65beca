from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Literal, Self

from quizgen import (
    Expression,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    Set,
    Statistic,
    require,
)

from .._shared.restricted import fitted_mean
from .._shared.samples import mean

Space = Literal["interval", "half-line", "line", "open"]


@dataclass(frozen=True)
class RestrictedMean(Problem):
    """Maximum likelihood and the parameter space."""

    tags = ("mle", "normal", "restricted-parameter")
    space: Space
    a: int
    b: int
    data: tuple[Fraction, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Space = "interval") -> Self:
        a, width = rng.integer(-3, 5), rng.integer(2, 4)
        below, inside, above = (a + Fraction(i, 2) for i in (-2, width, 2 * width + 2))
        centres = {"open": [below], "half-line": [below, inside]}.get(case, [below, inside, above])
        centre = rng.choice(centres)
        data = tuple(centre + rng.decimal(-1.8, 1.8) for _ in range(rng.integer(4, 6)))
        drawn = cls(case, a, a + width, data)
        require(abs(drawn.mean - centre) < 1 and drawn.mean != 0)
        return drawn

    question = r"""
        Let $X_1, \dots, X_n$ be independent and normal with mean $\theta$ and variance 1, where
        <% if space == "line" %>$\theta$ may be any real number.
        <%- elif space == "interval" %>it is known that $<<a>> \le \theta \le <<b>>$.
        <%- elif space == "half-line" %>it is known that $\theta \ge <<a>>$.
        <%- else %>it is known that $\theta > <<a>>$.<% endif %>
        With $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    @property
    def mean(self) -> Fraction:
        return mean(self.data)

    def parts(self) -> Iterator[Part]:
        a, b, n, total = self.a, self.b, len(self.data), sum(self.data)
        known = {"n": n, "xbar": self.mean, "Xbar": self.mean}
        yield Part(
            "slope",
            prompt=r"""
                Find the derivative $\ell'(\theta)$ of the log-likelihood, with these data put in.
            """,
            answer=Expression(f"{total} - {n}*theta", {"theta": "real"}, let=known),
            mistakes=[Mistake(f"{-total} + {n}*theta", "The chain rule changes the sign again.")],
            solution=r"""
                Up to a constant, $\ell(\theta) = -\frac12 \sum_i (x_i - \theta)^2$, so
                $\ell'(\theta) = \sum_i x_i - n\theta = <<sum(data)>> - <<len(data)>>\theta$.
            """,
        )
        outside = r"$\bar x$ lies outside the parameter space, and an estimate must lie in it."
        if self.space == "open":
            yield Part(
                "estimate",
                prompt=r"Find the set of all maximum likelihood estimates of $\theta$.",
                answer=Set(set(), var="theta", solved=True),
                mistakes=[Mistake({self.mean}, outside), Mistake({a}, "That end is excluded.")],
                solution=r"""
                    As $\bar x = <<mean>>$ is below $<<a>>$, $\ell$ falls on the whole parameter
                    space. Every allowed $\theta$ is beaten by one still closer to $<<a>>$, and
                    $<<a>>$ itself is not allowed. There is no maximum.
                """,
            )
            return
        rule, best = "mean(X)", self.mean
        if self.space != "line":
            rule, best = f"max({a}, {rule})", max(Fraction(a), best)
        if self.space == "interval":
            rule, best = f"min({b}, {rule})", min(Fraction(b), best)
        yield Part(
            "estimator",
            prompt=r"""
                Find the maximum likelihood estimator of $\theta$, as one formula that holds for
                every sample. Write `Xbar` for the sample mean.
            """,
            answer=Statistic(rule, {"X": "sample:real"}, n=n),
            mistakes=[Mistake("mean(X)", "The sample mean can fall outside the parameter space.")]
            * (self.space != "line"),
            solution=r"""
                The log-likelihood is a downward parabola with its top at $\bar X$.
                <% if space == "line" %>Nothing restricts $\theta$, so that is the maximum.
                <%- else %>So the allowed $\theta$ nearest to $\bar X$ is best: $\bar X$ itself if
                it is allowed, and otherwise the nearest end of the parameter space.<% endif %>
            """,
            points=2,
        )
        yield Part(
            "estimate",
            prompt=r"Find the maximum likelihood estimate of $\theta$ for these data.",
            answer=Number(best),
            mistakes=[Mistake(self.mean, outside)] * (best != self.mean),
            solution=r"""
                Here $\bar x = <<mean>>$<% if best == mean %>, which is allowed.<% else %> is not
                allowed, and the nearest allowed value is $<<best>>$.<% endif %>
            """,
            follow=FollowThrough("t", bind={"t": "estimator"}, at={"X": self.data}),
            values={"best": best},
            space=1,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Differentiate the log-density, and let a bounded optimizer find the best fit."""
        import sympy

        low = -inf if self.space == "line" else self.a
        high = self.b if self.space == "interval" else inf
        theta, best = sympy.Symbol("theta"), fitted_mean(self.data, low, high)
        logs = sum(sympy.log(sympy.exp(-((x - theta) ** 2) / 2)) for x in self.data)
        slope = sympy.diff(logs, theta)
        if self.space == "open":
            return {"slope": slope, "estimate": {best} - {self.a}}
        return {"slope": slope, "estimator": lambda X: fitted_mean(X, low, high), "estimate": best}
