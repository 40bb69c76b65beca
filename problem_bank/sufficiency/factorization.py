from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Literal, Self

from quizgen import MinimalSufficient, Mistake, Part, Problem, Proportional, Rng, require

from .._shared.sufficiency import ratio_criterion

Family = Literal["gamma", "weibull", "laplace"]

LAWS = {
    "gamma": r"""the gamma law with known shape $c = <<c>>$ and scale $\theta$, whose density is
        $$f(x) = \frac{x^{c-1} e^{-x/\theta}}{\Gamma(c)\,\theta^c}, \quad x > 0.$$""",
    "weibull": r"""the Weibull law with known shape $c = <<c>>$, for which
        $$P(X_i > x) = e^{-x^c/\theta}, \quad x > 0.$$""",
    "laplace": r"""the Laplace law with known centre $c = <<c>>$ and scale $\theta$, whose density
        is $$f(x) = \frac{1}{2\theta} e^{-\lvert x - c \rvert/\theta}.$$""",
}
TERMS = {"gamma": "x_i", "weibull": "x_i^<<c>>", "laplace": r"\lvert x_i - <<c>> \rvert"}


@dataclass(frozen=True)
class Factorization(Problem):
    """Factorize a likelihood."""

    tags = ("factorization", "minimal-sufficiency", "likelihood")
    family: Family
    c: int
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Family = "gamma") -> Self:
        c = rng.integer(2, 3 if case == "weibull" else 6)
        data = rng.integers(1, 6 if case == "weibull" else 12, rng.integer(4, 7))
        require(len(set(data)) > 2 and (case != "laplace" or min(data) < c < max(data)))
        return cls(case, c, data)

    @property
    def question(self) -> str:
        return rf"""
        Let $X_1, \dots, X_n$ be independent draws from {LAWS[self.family]}
        The parameter $\theta > 0$ is unknown. With $n = <<len(data)>>$ you observe $<<data>>$.
        """

    def parts(self) -> Iterator[Part]:
        family, c, n, term = self.family, self.c, len(self.data), TERMS[self.family]
        power = n * c if family == "gamma" else n
        terms = [{"gamma": x, "weibull": x**c, "laplace": abs(x - c)}[family] for x in self.data]
        total, theta = sum(terms), {"theta": "positive"}
        one = f"theta^{c}" if family == "gamma" else "theta"
        wrong = {f"exp(-{total}/theta)/{one}": "Multiply the denominators of all the densities."}
        if family == "gamma":
            wrong[f"exp(-{total}/theta)/theta^{n}"] = r"Each density is divided by $\theta^c$."
        else:
            wrong[f"exp(-{sum(self.data)}/theta)/theta^{n}"] = rf"Add up ${term}$, not $x_i$."
        yield Part(
            "likelihood",
            prompt=r"Find the likelihood $L(\theta)$ of your data.",
            answer=Proportional(
                f"exp(-{total}/theta)/theta^{power}",
                theta,
                wrt=["theta"],
                let={"n": str(n), "c": str(c)},
            ),
            mistakes=[Mistake(key, why) for key, why in wrong.items()],
            solution=rf"""
                <% if family == "weibull" %>Differentiate $1 - P(X_i > x)$ to get the density
                $c x^{{c-1}} e^{{-x^c/\theta}} / \theta$.<% endif %>
                Multiply the {n} densities and drop the factors that are free of $\theta$. That
                leaves $\theta^{{-{power}}} e^{{-U/\theta}}$, where
                $U = \sum_i {term} = <<terms|join(" + ")>> = {total}$.
            """,
            values={"terms": terms},
            points=2,
        )
        key = {"gamma": "X", "weibull": f"X^{c}", "laplace": f"abs(X - {c})"}[family]
        wrong = {"(sum(X))": rf"The total is not always sufficient: the exponent holds ${term}$."}
        if family == "gamma":
            wrong = {
                "(prod(X))": r"The shape is known, so $\prod x_i^{c-1}$ is free of $\theta$.",
                "(sum(X), prod(X))": "With the shape known, the product is not needed.",
            }
        sample = {"X": "sample:real" if family == "laplace" else "sample:positive"}
        yield Part(
            "mss",
            prompt=r"Give a minimal sufficient statistic, for a general sample $X_1, \dots, X_n$.",
            answer=MinimalSufficient(f"(sum({key}))", sample | theta, let={"c": str(c)}),
            mistakes=[Mistake(key, why) for key, why in wrong.items()],
            solution=rf"""
                The data meet $\theta$ only through $U = \sum_i {term}$, so $U$ is sufficient by the
                factorization theorem. The ratio of two samples' likelihoods is a constant times
                $e^{{-(U - U')/\theta}}$, which is free of $\theta$ only if $U = U'$; so $U$ is
                minimal. Any one-to-one function of $U$ is right too.
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Take the densities from SymPy's own laws."""
        import sympy
        from sympy import stats

        c, (x, theta) = self.c, sympy.symbols("x theta", positive=True)
        law = {
            "gamma": stats.Gamma("X", c, theta),
            "weibull": stats.Weibull("X", sympy.root(theta, c), c),
            "laplace": stats.Laplace("X", c, theta),
        }[self.family]
        density = stats.density(law)(x)
        return {
            "likelihood": prod(density.subs(x, value) for value in self.data),
            "mss": ratio_criterion(sympy.lambdify((theta, x), density), (40, 90), range(1, 8)),
        }
