from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Self

from quizgen import Expression, FollowThrough, Mistake, Number, Part, Problem, Rng, require


@dataclass(frozen=True)
class Model(Problem):
    """Estimate a coin's chance of heads."""

    # One draw's parameters: ints, Fractions, text, booleans or tuples of them.
    n: int
    x: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        n = rng.integer(10, 40)
        x = rng.integer(1, n - 1)
        require(2 * x != n)  # otherwise draw again
        return cls(n, x)

    # Texts are Markdown with LaTeX math. <<name>> prints a field or a property.
    question = r"A coin with chance $p$ of heads is tossed $n = <<n>>$ times and shows <<x>> heads."

    @property
    def mle(self) -> Fraction:
        return Fraction(self.x, self.n)

    def parts(self) -> Iterator[Part]:
        n, x = self.n, self.x
        yield Part(
            "slope",
            prompt=r"Find the derivative $\ell'(p)$ of the log-likelihood.",
            answer=Expression(f"{x}/p - {n - x}/(1-p)", {"p": "unit"}),
            mistakes=[Mistake(f"{x}/p + {n - x}/(1-p)", r"The chain rule gives a minus sign.")],
            solution=r"Differentiate $<<x>> \log p + <<n - x>> \log(1-p)$.",
        )
        yield Part(
            "mle",
            prompt=r"Find the maximum likelihood estimate of $p$.",
            answer=Number(self.mle),
            mistakes=[Mistake(1 - self.mle, "That estimates the chance of tails.")],
            solution=r"The derivative falls through zero at $p = <<x>>/<<n>>$.",
        )
        yield Part(
            "two-heads",
            prompt=r"Find the maximum likelihood estimate of the chance of two heads in a row.",
            answer=Number(self.mle**2),
            # Full marks for squaring one's own estimate, even a wrong one.
            follow=FollowThrough("a^2", bind={"a": "mle"}),
            solution=r"By invariance it is $<<mle|frac>>^2$.",
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """The keys again by another road, for `quizgen check`."""
        import sympy

        p = sympy.Symbol("p", positive=True)
        likelihood = comb(self.n, self.x) * p**self.x * (1 - p) ** (self.n - self.x)
        slope = sympy.diff(likelihood, p) / likelihood
        (best,) = sympy.solve(sympy.cancel(slope), p)
        return {"slope": slope, "mle": best, "two-heads": best**2}
