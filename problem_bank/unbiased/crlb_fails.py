from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from quizgen import Choice, Expression, FollowThrough, Mistake, Number, Part, Problem, Rng

from .._shared.calculus import derivative, integral


@dataclass(frozen=True)
class CrlbFails(Problem):
    """Put the Cramér–Rao bound to the test."""

    tags = ("cramer-rao", "uniform", "regularity")
    n: int
    c: int
    r: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 12), rng.integer(1, 4), rng.integer(1, 4))

    question = r"""
        $X_1, \dots, X_n$, with $n = <<n>>$, are independent with density $f(x; \theta) = 1/\theta$
        on $0 < x < \theta$. Their joint density is $L(x; \theta)$, and the score of one observation
        is $U = \partial \log f(X_1; \theta)/\partial\theta$. Estimate $\theta > 0$ by
        $Y = \frac{<<n + 1>>}{<<n>>} \max_i X_i$.
    """

    def parts(self) -> Iterator[Part]:
        n, c, r, end, known = self.n, self.c, self.r, {"theta": "positive"}, {"n": str(self.n)}
        u, below = (f"{c}*y^{power}".removeprefix("1*") for power in (r + 1, 2))
        edge = {1: "", 2: "y*"}.get(r, f"y^{r - 1}*") + f"sin({u})"
        rest = f"(1 - cos({u}))/({below})"
        yield Part(
            "leibniz",
            prompt=r"""
                As a warm-up, find $\frac{d}{dy} \int_0^{y<<r|power>>} \sin(<<c|coef>> xy)\,dx$ for
                $y > 0$, in terms of $y$.
            """,
            answer=Expression(f"{r + 1}*{edge} - {rest}", {"y": "positive"}),
            mistakes=[
                Mistake(f"{edge} - {rest}", "The upper limit moves too, which adds a term."),
                Mistake(f"{r}*{edge}", "That is the boundary term. The integrand moves too."),
            ],
            solution=r"""
                With $u = <<c|coef>> y^{<<r + 1>>}$ the integral is $(1 - \cos u)/(<<c|coef>> y)$;
                differentiate that. Of the result, Leibniz's rule puts
                $<<r|coef>><% if r > 1 %> y<<(r - 1)|power>><% endif %> \sin u$ down to the moving
                limit, and the rest to the integrand.
            """,
            space=4,
        )
        yield Part(
            "score",
            prompt=r"Find $\E U$, as a function of $\theta$.",
            answer=Expression("-1/theta", end, let=known),
            mistakes=[Mistake(0, "The score has mean 0 in regular models. Compute it here.")],
            solution=r"On the support $\log f = -\log\theta$, so $U$ is the constant $-1/\theta$.",
            space=1,
        )
        yield Part(
            "bound",
            prompt=r"Find the would-be Cramér–Rao bound $1/(n \E U^2)$, as a function of $\theta$.",
            answer=Expression(f"theta^2/{n}", end, let=known),
            mistakes=[Mistake(f"theta^2/{n**2}", "Use the score of one observation.")],
            solution=r"$U = -1/\theta$, so $\E U^2 = 1/\theta^2$, which gives $\theta^2/<<n>>$.",
            space=1,
        )
        yield Part(
            "variance",
            prompt=r"Find $\Var Y$, as a function of $\theta$.",
            answer=Expression(f"theta^2/{n * (n + 2)}", end, let=known),
            mistakes=[Mistake(f"{n}*theta^2/{(n + 1) ** 2 * (n + 2)}", "That is for the maximum.")],
            solution=r"""
                The maximum has density $<<n>>m^{<<n - 1>>}/\theta^{<<n>>}$ on $(0, \theta)$. So
                $\E Y = \theta$ and $\E Y^2 = <<(n + 1)**2>>\theta^2/<<n*(n + 2)>>$. The variance,
                $\theta^2/<<n*(n + 2)>>$, lies below the would-be bound.
            """,
        )
        yield Part(
            "slope",
            prompt=r"Find $d(\E Y)/d\theta$.",
            answer=Number(1, let=known),
            solution=r"The maximum has mean $<<n>>\theta/<<n + 1>>$, so $\E Y = \theta$.",
            space=1,
        )
        yield Part(
            "inside",
            prompt=r"Find $\int Y\, \frac{\partial L}{\partial\theta}\,dx$ over $(0, \theta)^n$.",
            answer=Number(-n, let=known),
            mistakes=[Mistake(1, "That assumes that derivative and integral may be swapped.")],
            solution=r"""
                $L = \theta^{-<<n>>}$ has derivative $-(<<n>>/\theta)L$, so the integral is
                $-(<<n>>/\theta)\E Y = -<<n>>$, since $\E Y = \theta$.
            """,
        )
        yield Part(
            "boundary",
            prompt=r"""
                What must be added to $\int Y\, \frac{\partial L}{\partial\theta}\,dx$, taken over
                $(0, \theta)^n$, to give $d(\E Y)/d\theta$?
            """,
            answer=Number(n + 1, let=known),
            mistakes=[Mistake(0, "That drops the boundary term of Leibniz's rule.")],
            follow=FollowThrough("a - b", bind={"a": "slope", "b": "inside"}),
            solution=r"""
                The boundary term. The cube has <<n>> moving faces, each of area
                $\theta^{<<n - 1>>}$, on which $YL = \frac{<<n + 1>>}{<<n>>}\theta^{-<<n - 1>>}$.
                Together they give <<n + 1>>.
            """,
            space=1,
        )
        yield Part(
            "cause",
            prompt="Why does the Cramér–Rao inequality not apply to $Y$?",
            answer=Choice(
                {
                    "support": r"The support moves with $\theta$.",
                    "biased": "$Y$ is biased.",
                    "small": "The sample is too small.",
                    "nonlinear": "$Y$ is not linear in the data.",
                },
                key="support",
            ),
            mistakes=[Mistake("biased", r"It is not: $\E Y = \theta$.")],
            solution="The proof differentiates under an integral whose limits must stay fixed.",
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Move the density and the limit of integration separately, about theta = 1."""
        import sympy

        n, theta = self.n, sympy.Symbol("theta", positive=True)

        def moment(limit: float, scale: float, power: int = 1) -> float:
            return integral(
                lambda m: ((n + 1) / n * m) ** power * n * m ** (n - 1) / scale**n, 0, limit
            )

        score = sympy.log(1 / theta).diff(theta)
        return {
            "leibniz": _leibniz(self.c, self.r),
            "score": score,
            "bound": 1 / (n * score**2),
            "variance": (moment(1, 1, 2) - moment(1, 1) ** 2) * theta**2,
            "slope": derivative(lambda both: moment(both, both), 1),
            "inside": derivative(lambda scale: moment(1, scale), 1),
            "boundary": derivative(lambda limit: moment(limit, 1), 1),
        }


@cache
def _leibniz(c: int, r: int) -> Any:
    import sympy

    x, y = sympy.symbols("x y", positive=True)
    return sympy.integrate(sympy.sin(c * x * y), (x, 0, y**r)).diff(y)
