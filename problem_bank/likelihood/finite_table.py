from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import Literal, Self

from quizgen import Choice, FollowThrough, Matrix, Mistake, Part, Problem, Rng, Set, require

from .._shared.finite import Table, maximizers, pmf_table, urn

THETAS = (1, 2, 3, 4)


@dataclass(frozen=True)
class FiniteTable(Problem):
    """Read a likelihood from a table."""

    tags = ("likelihood", "mle", "table", "discrete-parameter")
    given = ("f", "data")
    f: Table
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "tie", "zero"] = "plain") -> Self:
        rows, data = list(pmf_table(rng, 4, 4, 10)), rng.integers(0, 3, rng.integer(2, 3))
        require(len(set(data)) > 1)
        if case == "zero":
            rest, x = rng.pmf(3, 10), rng.choice(data)
            rows[rng.integer(0, 3)] = (*rest[:x], Fraction(0), *rest[x:])
        drawn = cls(tuple(rows), data)
        best = maximizers(drawn.likelihood)
        require(len(set(rows)) == 4 and len(best) == (2 if case == "tie" else 1))
        require(best != drawn.peaked)
        return drawn

    question = r"""
        Each row of the table is the pmf $f(x \mid \theta)$ of $X$ for one value of
        $\theta \in \{1, 2, 3, 4\}$.
        <<table(["", "$x = 0$", "$x = 1$", "$x = 2$", "$x = 3$"], ["$\\theta = 1$", f[0]],
            ["$\\theta = 2$", f[1]], ["$\\theta = 3$", f[2]], ["$\\theta = 4$", f[3]])>>
        You make <<len(data)>> independent observations and get, in this order, $<<data>>$.
        The likelihood $L(\theta)$ is the probability of this sequence.
    """

    @cached_property
    def likelihood(self) -> dict[int, Fraction]:
        return {t: Fraction(prod(self.f[t - 1][x] for x in self.data)) for t in THETAS}

    @property
    def peaked(self) -> set[int]:
        return maximizers({t: max(self.f[t - 1]) for t in THETAS})

    def parts(self) -> Iterator[Part]:
        best = maximizers(self.likelihood)
        factors = [[row[x] for x in self.data] for row in self.f]
        yield Part(
            "likelihood",
            prompt=r"Find the vector $(L(1), L(2), L(3), L(4))$.",
            answer=Matrix([list(self.likelihood.values())]),
            mistakes=[
                Mistake([[sum(row) for row in factors]], "Independent chances multiply; you added.")
            ],
            solution=r"""
                Stay in one row, and multiply its entries for the observed values:
                <% for row in factors %>
                - $L(<<loop.index>>) = <<row|join(" \\cdot ")>> = <<likelihood[loop.index]>>$
                <% endfor %>
            """,
            values={"factors": factors},
            points=2,
        )
        halves = [Mistake({t}, "Another value ties with it.", 0.5) for t in sorted(best)]
        across = r"That row has the largest entry. Hold the data fixed, and vary only $\theta$."
        yield Part(
            "mle",
            prompt=r"Find the set of all maximum likelihood estimates of $\theta$.",
            answer=Set(best, {"theta": "positive_integer"}, var="theta", solved=True),
            mistakes=halves if len(best) > 1 else [Mistake(self.peaked, across)],
            follow=FollowThrough(
                " or ".join(f"(theta = {t} and L{t} >= max(L1, L2, L3, L4))" for t in THETAS),
                bind={f"L{t}": f"likelihood[{t - 1}]" for t in THETAS},
                where=["0 <= min(L1, L2, L3, L4) < max(L1, L2, L3, L4) < 1"],
            ),
            solution=r"""
                The largest likelihood is <<max(likelihood.values())>>, at
                $\theta = <<best|sort|join("$ and $")>>$.
                <% if 0 in likelihood.values() %>One zero factor rules a value out, however well it
                explains the other observations.<% endif %>
            """,
            values={"best": best},
            space=1,
        )
        options = {
            "no": r"No: its values need not sum to 1 over $\theta$.",
            "yes": r"Yes: it gives the chance of each $\theta$ once the data are seen.",
            "large": r"Only approximately: its sum over $\theta$ tends to 1 as the sample grows.",
        }
        yield Part(
            "meaning",
            prompt=r"Is $L$ a pmf for $\theta$?",
            answer=Choice(options, key="no"),
            mistakes=[Mistake("yes", r"$f(x \mid \theta)$ sums to 1 over $x$, not over $\theta$.")],
            solution=r"""
                Each value of $L$ comes from a different distribution, so nothing makes them sum
                to 1. Here they sum to <<sum(likelihood.values())>>. Probabilities for $\theta$
                would need a prior.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Count the equally likely sequences of tickets that show the data."""
        n = len(self.data)
        counts = [Counter(product(urn(range(4), row, 10), repeat=n))[self.data] for row in self.f]
        return {
            "likelihood": [[Fraction(count, 10**n) for count in counts]],
            "mle": {t for t in THETAS if counts[t - 1] == max(counts)},
        }
