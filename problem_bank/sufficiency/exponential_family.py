from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Self

from quizgen import (
    Expression,
    FollowThrough,
    Mistake,
    MultiChoice,
    Number,
    Part,
    Problem,
    Rng,
    Statistic,
    Written,
)

Family = Literal["binomial", "normal", "poisson", "exponential"]


class Form(NamedTuple):
    """One law in exponential form. In `w` and `slip`, {0} is the parameter and {1} the constant."""

    law: str
    h: str
    exponent: str
    domain: str
    w: str
    slip: str


FORMS = {
    "binomial": Form(
        r"binomial with <<c>> trials and chance $\theta$",
        r"\binom{<<c>>}{x}",
        r"x \log\frac{\theta}{1-\theta} + <<c>> \log(1-\theta)",
        "unit",
        "log({0}/(1-{0}))",
        "log({0})",
    ),
    "normal": Form(
        r"normal with mean $\theta$ and variance <<c>>",
        r"e^{-x^2/<<2 * c>>}",
        r"\frac{\theta}{<<c>>} x - \frac{\theta^2}{<<2 * c>>} - \frac12 \log(<<2 * c>>\pi)",
        "real",
        "{0}/{1}",
        "{0}/(2*{1})",
    ),
    "poisson": Form(
        r"Poisson with mean $\theta$",
        "1/x!",
        r"x \log\theta - \theta",
        "positive",
        "log({0})",
        "-{0}",
    ),
    "exponential": Form(
        r"exponential with rate $\theta$",
        "1",
        r"-\theta x + \log\theta",
        "positive",
        "-{0}",
        "-1/{0}",
    ),
}
CANDIDATES = {
    "normal": "Normal, with unknown mean and variance",
    "binomial": "Binomial, with <<c>> trials and an unknown chance",
    "poisson": "Poisson, with an unknown mean",
    "exponential": "Exponential, with an unknown rate",
    "laplace-scale": r"Laplace, $e^{-\lvert x - <<c>> \rvert/b}/(2b)$, with $b$ unknown",
    "laplace-centre": r"Laplace, $e^{-\lvert x - a \rvert}/2$, with $a$ unknown",
    "uniform": "Uniform on $(a, b)$, with both ends unknown",
}
OUTSIDERS = ("laplace-centre", "uniform")


@dataclass(frozen=True)
class ExponentialFamily(Problem):
    """Recognize an exponential family."""

    tags = ("exponential-family", "sufficiency", "proof")
    family: Family
    c: int
    theta0: Fraction
    members: tuple[str, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Family = "binomial") -> Self:
        theta0 = rng.decimal(0.05, 0.95, 0.05) if case == "binomial" else rng.decimal(1.1, 6)
        members = rng.sample([name for name in CANDIDATES if name not in (case, *OUTSIDERS)], 3)
        return cls(case, rng.integer(2, 9), theta0, tuple(sorted(members)))

    @property
    def question(self) -> str:
        form = FORMS[self.family]
        return rf"""
            An exponential family has densities or mass functions of the form
            $$f(x \mid \theta) = h(x) \exp\Big(\sum_{{j=1}}^m w_j(\theta)\,t_j(x) + d(\theta)\Big)$$
            for some finite $m$. Let $X_1, \dots, X_n$ be independent and {form.law}. The law of
            each has this form with one term $w(\theta)\,t(x)$; take $t(x) = x$, and
            $h(x) = {form.h}$ on the support.
        """

    def parts(self) -> Iterator[Part]:
        form, members, at = FORMS[self.family], list(self.members), self.theta0
        value = {"normal": at / self.c, "poisson": f"log({at})", "exponential": -at}.get(
            self.family
        ) or f"log({at / (1 - at)})"
        yield Part(
            "families",
            prompt="Which of these other models are exponential families?",
            answer=MultiChoice({k: CANDIDATES[k] for k in (*members, *OUTSIDERS)}, key=members),
            mistakes=[
                Mistake([*members, "uniform"], "The support must not move with the parameter."),
                Mistake([*members, "laplace-centre"], r"$\lvert x - a \rvert$ does not split."),
            ],
            solution=r"""
                Take logarithms, and try to split each term into a function of $x$ times a function
                of the parameter. That fails for $\lvert x - a \rvert$ with $a$ unknown, although it
                works for a Laplace law with a known centre. The uniform's support moves.
            """,
        )
        wrong = {"theta": r"Write $f$ as $h$ times an exponential, and read off the factor of $x$."}
        wrong[form.slip.format("theta", self.c)] = "Collect exactly the terms that multiply $x$."
        yield Part(
            "w",
            prompt=r"Find $w(\theta)$.",
            answer=Expression(form.w.format("theta", self.c), {"theta": form.domain}),
            mistakes=[Mistake(key, why) for key, why in wrong.items()],
            solution=rf"$\log(f/h) = {form.exponent}$, and $w$ is the factor of $x$.",
        )
        yield Part(
            "value",
            prompt=r"Find the value of the natural parameter $w(\theta)$ at $\theta = <<theta0>>$.",
            answer=Number(value),
            solution=rf"Put $\theta = <<theta0>>$ into the factor of $x$ in ${form.exponent}$.",
            follow=FollowThrough("w", bind={"w": "w"}, at={"theta": at}),
            space=1,
        )
        kind = {"normal": "real", "exponential": "positive"}.get(self.family, "count")
        yield Part(
            "natural",
            prompt=r"""
                The joint law of the sample is $\prod_i h(X_i) \cdot \exp(w(\theta)\,U +
                n\,d(\theta))$. Find the natural statistic $U$.
            """,
            answer=Statistic("sum(X)", {"X": f"sample:{kind}"}),
            mistakes=[
                Mistake("prod(X)", "When exponentials multiply, their exponents add."),
                Mistake("mean(X)", r"That is sufficient too, but its factor is $n\,w(\theta)$."),
            ],
            solution=r"The exponents add, so $U = \sum_i t(X_i) = \sum_i X_i$. It is sufficient.",
            space=2,
        )
        yield Part(
            "uniform",
            prompt="Prove or disprove: the uniform laws on intervals form an exponential family.",
            answer=Written(
                [
                    "Notes that the exponential factor is always positive.",
                    r"Deduces that the support is $\{x : h(x) > 0\}$ for every parameter.",
                    "Shows that two uniform laws have different supports, and concludes.",
                ]
            ),
            solution=r"""
                They are not. An exponential is never zero, so in such a family $f(x \mid \theta) >
                0$ exactly where $h(x) > 0$, a set that is free of $\theta$. But the uniform laws
                on $(0, 1)$ and on $(1, 2)$ have disjoint supports.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """A family's table of log densities has low rank; `w` is a slope of SciPy's log density."""
        import numpy as np
        from scipy import special, stats

        def logs(theta: Any, x: Any) -> dict[str, Any]:
            return {
                "normal": stats.norm.logpdf(x, theta, np.sqrt(self.c)),
                "binomial": stats.binom.logpmf(x, self.c, theta),
                "poisson": stats.poisson.logpmf(x, theta),
                "exponential": stats.expon.logpdf(x, scale=np.divide(1, theta)),
            }

        x, grid = np.arange(self.c + 1), np.linspace(0.05, 0.95, 9)[:, None]
        tables = logs(grid, x) | {
            "laplace-scale": stats.laplace.logpdf(x, self.c, grid),
            "laplace-centre": stats.laplace.logpdf(grid.T, grid),
            "uniform": stats.uniform.logpdf(grid.T, grid, 1),
        }
        low = [
            k for k, t in tables.items() if np.isfinite(t).all() and np.linalg.matrix_rank(t) < 5
        ]
        log_h = {"normal": -1 / (2 * self.c), "binomial": np.log(special.comb(self.c, 1))}

        def w(theta: float) -> float:
            step = np.diff(logs(float(theta), [0, 1])[self.family]).item()
            return float(step - log_h.get(self.family, 0))

        # The log ratio of two laws is affine in t(x), and three points would show any curvature.
        ratio = np.diff(logs([[0.3], [0.6]], [0, 1, 2])[self.family], axis=0)[0]
        t = np.polyfit([0, 1, 2], (ratio - ratio[0]) / (w(0.6) - w(0.3)), 2).round(9)
        return {
            "natural": lambda X: np.polyval(t, np.array(X, dtype=float)).sum(),
            "families": [name for name in (*self.members, *OUTSIDERS) if name in low],
            "w": w,
            "value": w(float(self.theta0)),
        }
