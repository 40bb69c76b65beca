from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Literal, Self

from quizgen import Expression, FollowThrough, Mistake, Number, Part, Problem, Rng, Written

Family = Literal["binomial", "poisson", "exponential"]
_NAMES = {"binomial": "p", "poisson": "lambda", "exponential": "theta"}


@dataclass(frozen=True)
class Information(Problem):
    """The score and the Fisher information."""

    tags = ("information", "score", "proof")
    family: Family
    n: int
    k: int
    at: Fraction

    @classmethod
    def draw(cls, rng: Rng, case: Family = "binomial") -> Self:
        if case == "binomial":
            return cls(case, rng.integer(3, 12), rng.integer(2, 9), rng.decimal(0.1, 0.9))
        return cls(case, rng.integer(3, 12), 1, rng.decimal(1.5, 9, 0.5))

    question = r"""
        $X_1, \dots, X_n$, with $n = <<n>>$, are independent and
        <% if family == "binomial" %>binomial, each with $k = <<k>>$ trials and an unknown chance
        $0 < p < 1$; let $q = 1 - p$.
        <%- elif family == "poisson" %>Poisson, with unknown mean $\lambda > 0$.
        <%- else %>exponential, with unknown *mean* $\theta > 0$.<% endif %> Write
        $f(x; <<symbol>>)$ for the <<"density" if family == "exponential" else "mass function">> of
        one observation.
    """

    @property
    def symbol(self) -> str:
        return "p" if self.family == "binomial" else "\\" + _NAMES[self.family]

    def parts(self) -> Iterator[Part]:
        n, k, at, name = self.n, self.k, self.at, _NAMES[self.family]
        score, below, value, log_f, variance = {
            "binomial": (
                f"(x - {k}*p)/(p*(1-p))",
                "(p*(1-p))",
                k / (at * (1 - at)),
                rf"\log\binom{{{k}}}{{x}} + x \log p + ({k} - x)\log(1 - p)",
                f"{k}p(1 - p)",
            ),
            "poisson": (
                "(x - lambda)/lambda",
                "lambda",
                1 / at,
                r"x \log\lambda - \lambda - \log x!",
                r"\lambda",
            ),
            "exponential": (
                "(x - theta)/theta^2",
                "theta^2",
                1 / at**2,
                r"-\log\theta - x/\theta",
                r"\theta^2",
            ),
        }[self.family]
        binomial = self.family == "binomial"
        parameter = {name: "unit" if binomial else "positive"}
        known = {"n": str(n)} | ({"k": str(k), "q": "1-p"} if binomial else {})
        yield Part(
            "score",
            prompt=r"""
                Find the score $\partial \log f(x; <<symbol>>)/\partial <<symbol>>$ of one
                observation, in terms of $x$ and $<<symbol>>$.
            """,
            answer=Expression(score, {"x": "positive"} | parameter, let=known),
            mistakes=[Mistake(f"-{score}", "Check the sign: a large $x$ favours a large value.")],
            solution=r"Differentiate $\log f = <<log_f>>$.",
            values={"log_f": log_f},
        )
        yield Part(
            "information",
            prompt=r"Find the Fisher information $I(<<symbol>>)$ in one observation.",
            answer=Expression(f"{k}/{below}", parameter, let=known),
            mistakes=[
                Mistake(f"-{k}/{below}", "Information is *minus* the mean second derivative."),
                Mistake(
                    f"{below}/{k}".removesuffix("/1"),
                    "That is its reciprocal, the Cramér–Rao bound.",
                ),
            ],
            solution=r"""
                It is the variance of the score. Here the score is $<<k|coef>>(X - \E X)/\Var X$, so
                $I = <<k**2>>/\Var X$, where $\Var X = <<variance>>$.
            """,
            values={"variance": variance},
        )
        yield Part(
            "sample",
            prompt=r"Find the information in the whole sample, as a function of $<<symbol>>$.",
            answer=Expression(f"{n * k}/{below}", parameter, let=known),
            mistakes=[Mistake(f"{n**2 * k}/{below}", "Variances add: the factor is $n$.")],
            follow=FollowThrough(f"{n}*one", bind={"one": "information"}),
            solution=r"Independent observations add their information, so it is $<<n>>I$.",
            space=1,
        )
        yield Part(
            "value",
            prompt=r"How much information does the whole sample hold at $<<symbol>> = <<at>>$?",
            answer=Number(
                n * value, let={"n": n, name: at} | ({"k": k, "q": 1 - at} if binomial else {})
            ),
            mistakes=[
                Mistake(value, "That is the information in one observation."),
                Mistake(n**2 * value, "The factor is $n$, not $n^2$."),
            ],
            solution=r"$I(<<at>>) = <<one>>$, so it is $<<n>> \cdot <<one>> = <<n * one>>$.",
            follow=FollowThrough("f", bind={"f": "sample"}, at={name: at}, where=["f > 0"]),
            values={"one": value},
            space=1,
        )
        yield Part(
            "proof",
            prompt=r"""
                For a density $f(x; \theta)$, define $I = \E[(\partial \log f/\partial\theta)^2]$.
                Prove that $I = -\E[\partial^2 \log f/\partial\theta^2]$. Then derive the
                information in $n$ independent observations. You may differentiate twice under the
                integral sign.
            """,
            answer=Written(
                [
                    r"Differentiates $\int f = 1$ once: the score has mean 0.",
                    "Differentiates again, and reads off the identity.",
                    "Adds the variances of independent scores of mean 0, to get $nI$.",
                ]
            ),
            solution=r"""
                Let $U = \partial \log f/\partial\theta$, so that $\partial f/\partial\theta = Uf$.
                Differentiating $\int f = 1$ gives $\int Uf = 0$. Differentiating again gives
                $\int (\partial U/\partial\theta + U^2) f = 0$, which is the identity. The sample's
                score is $U_1 + \dots + U_n$. Its terms are independent with mean 0, so its mean
                square is the sum of their variances, $nI$.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        parameter, score, information = _derived(self.family, self.k)
        return {
            "score": score,
            "information": information,
            "sample": self.n * information,
            "value": self.n * information.subs(parameter, self.at),
        }


@cache
def _derived(family: Family, k: int) -> tuple[Any, Any, Any]:
    """The parameter, the score and minus its mean slope, from SymPy's own distributions."""
    import sympy
    from sympy import stats

    x, parameter = sympy.symbols(f"x {_NAMES[family]}", positive=True)
    if family == "binomial":
        law = stats.Binomial("X", k, parameter)
        density = parameter**x * (1 - parameter) ** (k - x)
    else:
        poisson = family == "poisson"
        law = stats.Poisson("X", parameter) if poisson else stats.Exponential("X", 1 / parameter)
        density = stats.density(law).pdf(x)
    score = sympy.simplify(density.diff(parameter) / density)
    return parameter, score, sympy.factor(-stats.E(score.diff(parameter).expand().subs(x, law)))
