from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from quizgen import Choice, Expression, FollowThrough, Matrix, Mistake, Part, Problem, Rng

MODELS = {
    "full": "The full model only",
    "curved": "The tied model only",
    "both": "Both models",
    "neither": "Neither model",
}
VERDICTS = {
    "complete": "Complete, because it is minimal sufficient.",
    "witness": "Minimal sufficient but not complete, as a nonzero function of it has mean 0.",
    "range": "Minimal sufficient but not complete, as the open-set condition is necessary.",
    "not-minimal": r"Sufficient but not minimal, as it has two members and $\theta$ has one.",
}


@dataclass(frozen=True)
class CurvedNormal(Problem):
    """A normal variance that is tied to the mean."""

    tags = ("completeness", "exponential-family", "normal")
    n: int
    c: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(3, 12), Fraction(rng.choice((1, 2, 6, 8, 12, 16, 20, 24, 36)), 4))

    question = r"""
        Let $X_1, \dots, X_n$ be independent and normal, with $n = <<n>>$. In the *full* model their
        mean $\mu$ and variance $v$ are both unknown. In the *tied* model the mean is an unknown
        $\theta > 0$ and the variance is $<<c>>\theta^2$. Write the log density of one observation
        as $w_1 x^2 + w_2 x + d$, with $w_1$, $w_2$ and $d$ free of $x$, and let
        $M = \frac1n \sum_i X_i^2$.
    """

    def parts(self) -> Iterator[Part]:
        n, c, theta, let = self.n, self.c, {"theta": "positive"}, {"n": str(self.n)}
        yield Part(
            "full",
            prompt=r"Find the vector $(w_1, w_2)$ in the full model, in terms of $\mu$ and $v$.",
            answer=Matrix([["-1/(2*v)"], ["mu/v"]], {"mu": "real", "v": "positive"}),
            mistakes=[Mistake([["-1/(2*v)"], ["mu/(2*v)"]], r"The cross term is $-2\mu x$.")],
            solution=r"""
                Expand the exponent:
                $-\frac{(x-\mu)^2}{2v} = -\frac{x^2}{2v} + \frac{\mu x}{v} - \frac{\mu^2}{2v}$.
            """,
            space=2,
        )
        w1 = f"-1/({2 * c}*theta^2)"
        yield Part(
            "curved",
            prompt=r"Find the vector $(w_1, w_2)$ in the tied model, in terms of $\theta$.",
            answer=Matrix([[w1], [f"1/({c}*theta)"]], theta),
            mistakes=[Mistake([[w1], [f"1/({2 * c}*theta)"]], r"The cross term is $-2\theta x$.")],
            solution=r"Put $\mu = \theta$ and $v = <<c>>\theta^2$ into $(-1/(2v),\ \mu/v)$.",
            space=2,
        )
        yield Part(
            "open-set",
            prompt="In which model do the values of $(w_1, w_2)$ contain an open set of the plane?",
            answer=Choice(MODELS, key="full", shuffle=False),
            mistakes=[Mistake("both", "One parameter traces only a curve, which holds no disc.")],
            solution=r"""
                The full model fills the half-plane $w_1 < 0$, which proves $(\bar X, M)$ complete
                there. The tied model stays on the parabola $w_1 = -<<(c / 2)|coef>> w_2^2$.
            """,
        )
        yield Part(
            "squared-mean",
            prompt=r"In the tied model, find $\E(\bar X^2)$.",
            answer=Expression(f"{1 + c / n}*theta^2", theta, let=let),
            mistakes=[
                Mistake("theta^2", r"That is $(\E \bar X)^2$. Add the variance of $\bar X$."),
                Mistake(f"{1 + c}*theta^2", r"The variance of $\bar X$ is divided by $n$."),
            ],
            solution=r"$(\E \bar X)^2 + \Var \bar X = \theta^2 + <<c>>\theta^2 / <<n>>$.",
            space=2,
        )
        yield Part(
            "mean-square",
            prompt=r"In the tied model, find $\E M$.",
            answer=Expression(f"{1 + c}*theta^2", theta, let=let),
            mistakes=[Mistake(f"{c}*theta^2", "That is the variance. Add the squared mean.")],
            solution=r"$\E M = \E X_1^2 = (\E X_1)^2 + \Var X_1 = \theta^2 + <<c>>\theta^2$.",
            space=2,
        )
        yield Part(
            "ratio",
            prompt=r"In the tied model, simplify $k = \E(\bar X^2) / \E M$ to an exact fraction.",
            answer=Expression((n + c) / (n * (1 + c)), theta, let=let),
            mistakes=[Mistake(1 / (1 + c), r"$\E(\bar X^2)$ exceeds $\theta^2$ by $\Var \bar X$.")],
            follow=FollowThrough("a/b if a != b", bind={"a": "squared-mean", "b": "mean-square"}),
            solution=r"Divide $<<1 + c / n>>\theta^2$ by $<<1 + c>>\theta^2$; $\theta$ cancels.",
            space=2,
        )
        yield Part(
            "verdict",
            prompt=r"In the tied model, what is true of $(\bar X, M)$, and why?",
            answer=Choice(VERDICTS, key="witness"),
            mistakes=[
                Mistake("range", "An open set is enough for completeness, but is not necessary."),
                Mistake("complete", "Minimal sufficient does not imply complete."),
            ],
            solution=r"""
                A ratio of likelihoods is free of $\theta$ only if $\bar X$ and $M$ both agree, so
                the pair is minimal sufficient. Yet $\bar X^2 - kM$ has mean 0 for every $\theta$
                when $k = <<(n + c) / (n * (1 + c))>>$, though it is not itself 0. So the pair
                is not complete.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Differentiate SymPy's log density, and the generating function of the sample mean."""
        import sympy
        from sympy import stats

        x, mu = sympy.symbols("x mu", real=True)
        theta, v = sympy.symbols("theta v", positive=True)
        law, tied = stats.Normal("X", mu, sympy.sqrt(v)), {mu: theta, v: self.c * theta**2}
        slope = sympy.log(stats.density(law)(x)).diff(x)
        full = sympy.Matrix([slope.diff(x) / 2, slope.subs(x, 0)])
        ranks = full.jacobian([mu, v]).rank(), full.subs(tied).jacobian([theta]).rank()

        def square(n: int) -> Any:
            generating = stats.moment_generating_function(law)(x / n) ** n
            return generating.diff(x).diff(x).subs(x, 0).subs(tied)

        return {
            "full": full,
            "curved": full.subs(tied),
            "open-set": list(MODELS)[{(2, 1): 0, (1, 2): 1, (2, 2): 2}.get(ranks, 3)],
            "squared-mean": square(self.n),
            "mean-square": square(1),
            "ratio": sympy.cancel(square(self.n) / square(1)),
        }
