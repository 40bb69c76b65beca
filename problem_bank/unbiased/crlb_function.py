from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Literal, Self

from quizgen import (
    Choice,
    Expression,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    Statistic,
    Written,
)


@dataclass(frozen=True)
class CrlbFunction(Problem):
    """Estimate the chance of no events."""

    tags = ("cramer-rao", "poisson", "umvue", "proof")
    n: int
    c: int
    t: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "zero"] = "plain") -> Self:
        n = rng.integer(4, 14)
        return cls(n, rng.integer(1, n - 2), 0 if case == "zero" else rng.integer(2, 6))

    question = r"""
        The counts $X_1, \dots, X_n$ of events on $n = <<n>>$ days are independent and Poisson, with
        unknown mean $\lambda > 0$. We estimate $\tau = e^{-c\lambda}$, the chance of no event in a
        stretch of $c = <<c>>$ day<<"s" if c > 1 else "">>. The total $T = \sum_i X_i$ is complete
        and sufficient. A UMVUE has the least variance among unbiased estimators, at every
        $\lambda$.
    """

    def parts(self) -> Iterator[Part]:
        n, c, t, rate = self.n, self.c, self.t, {"lambda": "positive"}
        base, square = Fraction(n - c, n), f"exp(-{2 * c}*lambda)"
        known = {"n": str(n), "c": str(c), "tau": f"exp(-{c}*lambda)"}
        top, bottom = Fraction(c**2, n).as_integer_ratio()
        u = f"{top}*lambda/{bottom}".removeprefix("1*").removesuffix("/1")
        single = f"{c**2}*lambda*{square}".removeprefix("1*")
        bound = f"{u}*{square}"
        plug_in = r"That is the MLE $e^{-c\bar X}$, which is biased upwards."
        yield Part(
            "bound",
            prompt=r"""
                Find the Cramér–Rao bound for an unbiased estimator of $\tau$, as a function of
                $\lambda$.
            """,
            answer=Expression(bound, rate, let=known),
            mistakes=[
                Mistake(f"lambda/{n}", r"The numerator is $\tau'(\lambda)^2$, not 1."),
                Mistake(single, "The sample has $n$ times the information."),
            ],
            solution=r"""
                The sample has information $<<n>>/\lambda$, and
                $\tau'(\lambda) = -<<c|coef>> e^{-<<c|coef>>\lambda}$. The bound is
                $\tau'(\lambda)^2$ divided by the information.
            """,
        )
        yield Part(
            "umvue",
            prompt=r"Find the UMVUE of $\tau$, in terms of $T$. *Hint:* find $\E s^T$.",
            answer=Statistic(
                f"({base})^T", {"X": "sample:count"}, n=n, let={"T": "sum(X)", "c": str(c)}
            ),
            mistakes=[Mistake(f"exp(-{c}*T/{n})".replace("-1*", "-"), plug_in)],
            solution=r"""
                $T$ is Poisson with mean $<<n>>\lambda$, so $\E s^T = e^{<<n>>\lambda(s - 1)}$. This
                is $\tau$ when $s = 1 - <<c>>/<<n>>$. As an unbiased function of $T$, that $s^T$ is
                the UMVUE.
            """,
        )
        yield Part(
            "estimate",
            prompt=r"You observe $T = <<t>>$. What is the value of the UMVUE?",
            answer=Number(base**t, let={"n": n, "c": c, "T": t}),
            mistakes=[
                Mistake(f"exp(-{c * t}/{n})", plug_in)
                if t
                else Mistake(0, "A positive number to the power 0 is 1.")
            ],
            solution=r"Put $T = <<t>>$ into $(1 - <<c>>/<<n>>)^T$.",
            follow=FollowThrough("u", bind={"u": "umvue"}, at={"X": [t] + [0] * (n - 1)}),
            space=1,
        )
        yield Part(
            "variance",
            prompt=r"Find the variance of the UMVUE, as a function of $\lambda$.",
            answer=Expression(f"{square}*(exp({u}) - 1)", rate, let=known),
            mistakes=[Mistake(bound, "That is the bound, which a UMVUE need not attain.")],
            solution=r"""
                With $s = <<base|frac>>$, the second moment is
                $\E (s^2)^T = e^{<<n>>\lambda(s^2 - 1)} = \tau^2 e^{c^2\lambda/n}$. So the
                variance is $\tau^2 (e^{c^2\lambda/n} - 1)$.
            """,
            values={"base": base},
        )
        yield Part(
            "attained",
            prompt=r"For which $\lambda > 0$ does the UMVUE attain the Cramér–Rao bound?",
            answer=Choice(
                {"all": "For all", "one": "For exactly one", "none": "For none"},
                key="none",
                shuffle=False,
            ),
            solution=r"""
                With $u = c^2\lambda/n > 0$, the variance is $\tau^2(e^u - 1)$ and the bound is
                $\tau^2 u$, which is smaller.
            """,
        )
        yield Part(
            "proof",
            prompt=r"""
                State and prove the Cramér–Rao inequality for an estimator $W$ with mean
                $g(\theta)$ and finite variance, from data with joint density $f(x; \theta)$. You
                may differentiate under the integral sign, and assume that the information is
                positive and finite.
            """,
            answer=Written(
                [
                    r"Differentiates $\int f = 1$ to show that the score has mean 0.",
                    r"Differentiates $\int Wf = g$ to show that $W$ has covariance $g'$ with it.",
                    "Applies the Cauchy–Schwarz inequality, with the covariance squared.",
                ]
            ),
            solution=r"""
                Let $U = \partial \log f/\partial\theta$, so that $\partial f/\partial\theta = Uf$.
                Differentiating $\int f = 1$ gives $\E U = 0$. Differentiating $\int Wf = g$ gives
                $\E WU = g'$, and so $\Cov(W, U) = g'$. By Cauchy–Schwarz,
                $\Var W \ge \Cov(W, U)^2/\Var U = g'(\theta)^2/\Var U$, and $\Var U$ is the sample's
                information.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Sum one day's series, and match the unbiased estimator's power series term by term."""
        import sympy

        rate, s, generating, information = _one_day()
        n, tau = self.n, sympy.exp(-self.c * rate)
        # Unbiasedness says that the sum of g(t) (n rate)^t / t! is this function.
        series = tau * sympy.exp(n * rate)
        base = series.diff(rate).subs(rate, 0) / n
        bound = tau.diff(rate) ** 2 / (n * information)
        variance = generating.subs(s, base**2) ** n - generating.subs(s, base) ** (2 * n)
        gaps = {sympy.sign((variance - bound).subs(rate, at)) for at in (0.01, 0.1, 1, 10)}
        return {
            "bound": bound,
            "umvue": lambda X: float(base) ** float(sum(X)),
            "estimate": series.diff(rate, self.t).subs(rate, 0) / n**self.t,
            "variance": variance,
            "attained": "none" if gaps == {1} else "all" if gaps == {0} else "one",
        }


@cache
def _one_day() -> tuple[Any, Any, Any, Any]:
    """The symbols for the mean and for s, then one count's generating function and information."""
    import sympy

    rate, s = sympy.symbols("lambda s", positive=True)
    x = sympy.Symbol("x", integer=True, nonnegative=True)
    pmf = sympy.exp(-rate) * rate**x / sympy.factorial(x)
    terms = s**x * pmf, -sympy.log(pmf).expand().diff(rate, 2) * pmf
    generating, information = (sympy.summation(term, (x, 0, sympy.oo)).simplify() for term in terms)
    return rate, s, generating, information
