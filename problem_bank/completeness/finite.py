from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Choice, Mistake, MultiChoice, Number, Part, Problem, Rng

from .._shared.sufficiency import sufficient_among

CANDIDATES: dict[str, tuple[str, Callable[[Sequence[int]], int]]] = {
    "x": ("$X$", lambda x: x[0]),
    "square": ("$X^2$", lambda x: x[0] ** 2),
    "nonzero": (r"The indicator of $X \ne 0$", lambda x: x[0] != 0),
    "constant": ("The constant 1", lambda x: 1),
}


@dataclass(frozen=True)
class Finite(Problem):
    """Completeness on three points."""

    tags = ("completeness", "minimal-sufficiency", "finite")
    a: int
    b: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(*rng.sample(range(1, 10), 2))

    question = r"""
        One observation $X$ has the law below, where $0 < \theta < 1/<<a + b>>$ is unknown.

        | $x$ | $-<<a>>$ | $0$ | $<<b>>$ |
        |:-:|:-:|:-:|:-:|
        | $P(X = x)$ | $<<b|coef>>\theta$ | $1 - <<a + b>>\theta$ | $<<a|coef>>\theta$ |

        Let $g$ be any function with $\E g(X) = 0$ for every $\theta$.
    """

    def parts(self) -> Iterator[Part]:
        a, b = self.a, self.b
        yield Part(
            "at-zero",
            prompt="Find $g(0)$.",
            answer=Number(0),
            solution=r"""
                $\E g(X) = g(0) + \theta\,\big(<<b|coef>> g(-<<a>>) + <<a|coef>> g(<<b>>) -
                <<a + b>> g(0)\big)$. A line that is zero on an interval has intercept 0.
            """,
        )
        yield Part(
            "ratio",
            prompt=r"Find a number $k$ such that $g(<<b>>) = k\,g(-<<a>>)$ must hold.",
            answer=Number(Fraction(-b, a)),
            mistakes=[
                Mistake(Fraction(b, a), "The two terms must cancel, so their signs differ."),
                Mistake(Fraction(-a, b), "Weight each value of $g$ by its own probability."),
            ],
            solution=r"""
                $\E g(X)$ is linear in $\theta$, so its intercept $g(0)$ and its slope are both 0.
                That leaves $<<b|coef>> g(-<<a>>) + <<a|coef>> g(<<b>>) = 0$.
            """,
        )
        options = {name: text for name, (text, _) in CANDIDATES.items()}
        yield Part(
            "complete",
            prompt="Which of these statistics are complete?",
            answer=MultiChoice(options, key=["nonzero", "constant"]),
            mistakes=[
                Mistake(["x", "square", "nonzero"], "Sufficient does not imply complete."),
                Mistake(["nonzero"], "A constant is complete, although it is not sufficient."),
            ],
            solution=r"""
                A statistic is complete if any function of it whose mean is always 0 is itself 0
                almost surely. $X$ fails, since $\E X = 0$; so does $X^2$, which determines $X$. The
                indicator is Bernoulli with chance $<<a + b>>\theta$, which fills an interval, so it
                is complete. A function of a constant equals its own mean.
            """,
        )
        yield Part(
            "minimal",
            prompt="Which of these statistics is minimal sufficient?",
            answer=Choice(options, key="nonzero"),
            mistakes=[
                Mistake("x", "$X$ is sufficient, but two of its values can be merged."),
                Mistake("constant", "A constant is not sufficient."),
            ],
            solution=r"""
                The likelihoods at $-<<a>>$ and at $<<b>>$ are both proportional to $\theta$, and
                that at 0 is not. So merge the first two outcomes, and no others.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """A statistic is complete when its table of probabilities has no null space."""
        from sympy import Matrix

        a, b = self.a, self.b
        thetas = [Fraction(k, 5 * (a + b)) for k in range(1, 5)]
        laws = [{-a: b * t, 0: 1 - (a + b) * t, b: a * t} for t in thetas]
        statistics = {name: statistic for name, (_, statistic) in CANDIDATES.items()}

        def table(name: str) -> Matrix:
            value = {x: statistics[name]([x]) for x in (-a, 0, b)}
            levels = [[x for x in value if value[x] == y] for y in sorted(set(value.values()))]
            return Matrix([[sum(law[x] for x in level) for level in levels] for law in laws])

        (g,) = table("x").nullspace()
        enough = sufficient_among(statistics, lambda law, x: law[x[0]], laws, (-a, 0, b), n=1)
        return {
            "at-zero": g[1],
            "ratio": g[2] / g[0],
            "complete": [name for name in statistics if not table(name).nullspace()],
            "minimal": min(enough, key=lambda name: table(name).cols),
        }
