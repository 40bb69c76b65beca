from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import FollowThrough, Matrix, Mistake, Number, Part, Problem, Rng, require

from .._shared.finite import Pmf, Table, expectation, joint, normalized, pmf_table, urn


@dataclass(frozen=True)
class Finite(Problem):
    """Bayes' rule on three parameter values."""

    tags = ("posterior", "marginal", "table", "discrete-parameter")
    given = ("thetas", "prior", "f", "x")
    thetas: tuple[int, ...]
    prior: Pmf
    f: Table
    x: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "zero"] = "plain") -> Self:
        prior = rng.pmf(3, 10) if case == "plain" else rng.shuffled([*rng.pmf(2, 10), Fraction(0)])
        f, x = pmf_table(rng, 3, 4), rng.integer(0, 3)
        require(len({row[x] for row in f}) == 3 and len(set(joint(prior, f, x))) > 1)
        return cls(tuple(sorted(rng.sample(range(1, 10), 3))), prior, f, x)

    question = r"""
        The parameter $\theta$ takes one of three values. For each of them, a row of the table
        gives the prior probability $\pi(\theta)$ and the pmf $f(x \mid \theta)$ of an observation
        $X$.
        <<table(["$\\theta$", "$\\pi(\\theta)$", "$x = 0$", "$x = 1$", "$x = 2$", "$x = 3$"],
            [thetas[0], prior[0], f[0]], [thetas[1], prior[1], f[1]], [thetas[2], prior[2], f[2]])>>
        You observe $X = <<x>>$.
    """

    def parts(self) -> Iterator[Part]:
        column, both = [row[self.x] for row in self.f], joint(self.prior, self.f, self.x)
        posterior = normalized(both)
        values = {"both": both, "posterior": posterior, "column": column}
        yield Part(
            "marginal",
            prompt=r"Find the marginal probability $P(X = <<x>>)$.",
            answer=Number(sum(both), probability=True),
            mistakes=[Mistake(sum(column) / Fraction(3), "Weight each row by its prior chance.")],
            solution=r"""
                Average $f(<<x>> \mid \theta)$ over the prior:
                $<% for p, chance in zip(prior, column) %><<p>> \cdot <<chance>>
                <<"=" if loop.last else "+">> <% endfor %><<sum(both)>>$.
            """,
            values=values,
            space=2,
        )
        yield Part(
            "posterior",
            prompt=r"Find the posterior probabilities of $\theta = <<thetas>>$, in this order.",
            answer=Matrix([posterior]),
            mistakes=[
                Mistake([both], "Divide by their sum, so that they add to 1."),
                Mistake([normalized(column)], "That ignores the prior."),
            ],
            follow=FollowThrough(
                [[f"({mass})/m" for mass in both]], bind={"m": "marginal"}, where=["m < 1"]
            ),
            solution=r"""
                The products $\pi(\theta) f(<<x>> \mid \theta)$ are $<<both>>$. Divide each by their
                sum, <<sum(both)>>. <% if 0 in prior %>A value with prior probability 0 keeps it,
                whatever the data say.<% endif %>
            """,
            values=values,
            points=2,
        )
        weighted = expectation(self.thetas, both)
        yield Part(
            "mean",
            prompt=r"Find the posterior mean of $\theta$.",
            answer=Number(expectation(self.thetas, posterior)),
            mistakes=[
                Mistake(expectation(self.thetas, self.prior), "That is the prior mean."),
                Mistake(weighted, "Your weights do not add to 1: normalize them."),
            ],
            follow=FollowThrough(
                "+".join(f"{theta}*{name}" for theta, name in zip(self.thetas, "abc", strict=True)),
                bind={name: f"posterior[{i}]" for i, name in enumerate("abc")},
                # The weights must be a pmf, and neither flat nor the prior copied out.
                where=[
                    "abs(a + b + c - 1) < 0.02",
                    "a != b or b != c",
                    f"a != {self.prior[0]} or b != {self.prior[1]}",
                ],
            ),
            solution=r"""
                Weight each value by its posterior probability:
                $<% for theta, mass in zip(thetas, posterior) %><<theta>> \cdot <<mass>>
                <<"" if loop.last else "+">> <% endfor %>$.
            """,
            values=values,
            space=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Draw a ticket for the parameter and one for the outcome, in every possible way."""
        pairs = [(i, x) for i in urn(range(3), self.prior) for x in urn(range(4), self.f[i], 20)]
        kept = [self.thetas[i] for i, x in pairs if x == self.x]
        return {
            "marginal": Fraction(len(kept), len(pairs)),
            "posterior": [[Fraction(kept.count(theta), len(kept)) for theta in self.thetas]],
            "mean": Fraction(sum(kept), len(kept)),
        }
