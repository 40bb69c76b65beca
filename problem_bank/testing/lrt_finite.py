from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Literal, Self

from quizgen import Matrix, Mistake, Number, Part, Problem, Rng, Set, require

OUTCOMES = (1, 2, 3, 4, 5)


@dataclass(frozen=True)
class LrtFinite(Problem):
    """A likelihood ratio test from a table."""

    tags = ("likelihood-ratio", "size", "finite")
    given = ("pmfs", "alpha")
    pmfs: tuple[tuple[Fraction, ...], ...]
    alpha: Fraction

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "tie", "empty"] = "plain") -> Self:
        table = cls(tuple(rng.pmf(5) for _ in range(4)), Fraction(0))
        ratios, order = table.ratios, sorted(OUTCOMES, key=table.ratios.__getitem__)
        count = {"plain": rng.integer(1, 3), "tie": 2, "empty": 0}[case]
        require(ratios[order[-1]] == 1 and ratios[order[count]] < 1)
        # The level admits the first `count` outcomes; in a tie that would split equal ratios.
        require(not count or (ratios[order[count - 1]] == ratios[order[count]]) == (case == "tie"))
        require(case != "tie" or ratios[order[0]] < ratios[order[1]])
        least = max(table.size(order[:count]), Fraction(1, 20))
        most = min(table.size(order[: count + 1]) - Fraction(1, 20), Fraction(2, 5))
        return replace(table, alpha=rng.decimal(least, most, 0.05))

    question = r"""
        One observation $X$ has the pmf $f(x \mid \theta)$ below.
        <<table(["$x$", range(1, 6)], ["$\\theta = 1$", pmfs[0]], ["$\\theta = 2$", pmfs[1]],
                ["$\\theta = 3$", pmfs[2]], ["$\\theta = 4$", pmfs[3]])>>
        You test $H_0: \theta \in \{1, 2\}$ against $H_1: \theta \in \{3, 4\}$ with the likelihood
        ratio statistic $\lambda(x)$, which lies in $[0, 1]$. Let $R$ be the largest rejection
        region of the form $\{x : \lambda(x) \le c\}$ whose size is at most $\alpha = <<alpha>>$.
    """

    def peaks(self, rows: slice) -> list[Fraction]:
        return [max(column) for column in zip(*self.pmfs[rows], strict=True)]

    @cached_property
    def ratios(self) -> dict[int, Fraction]:
        null, overall = self.peaks(slice(2)), self.peaks(slice(4))
        return {x: null[x - 1] / overall[x - 1] for x in OUTCOMES}

    def chances(self, region: Iterable[int]) -> list[Fraction]:
        return [sum((pmf[x - 1] for x in region), Fraction(0)) for pmf in self.pmfs[:2]]

    def size(self, region: Iterable[int]) -> Fraction:
        return max(self.chances(region))

    def parts(self) -> Iterator[Part]:
        ratios, null, rival = self.ratios, self.peaks(slice(2)), self.peaks(slice(2, 4))
        nested = [{x for x in OUTCOMES if ratios[x] <= c} for c in ratios.values()] + [set()]
        region = max((each for each in nested if self.size(each) <= self.alpha), key=len)
        wider = min((each for each in nested if each > region), key=len)
        split = [region | {x} for x in wider - region if self.size(region | {x}) <= self.alpha]
        yield Part(
            "ratio",
            prompt=r"Find the vector $(\lambda(1), \dots, \lambda(5))$.",
            answer=Matrix([list(ratios.values())], {}),
            mistakes=[
                Mistake(
                    [[a / b for a, b in zip(null, rival, strict=True)]],
                    r"Divide by the maximum over all $\theta$, not over the alternative alone.",
                )
            ],
            solution=r"""
                In each column, divide the largest entry under $H_0$ by the largest of all.
                <<table(["$x$", range(1, 6)], ["Under $H_0$", null], ["Overall", overall])>>
            """,
            values={"null": null, "overall": self.peaks(slice(4))},
            points=2,
        )
        yield Part(
            "region",
            prompt="Find the set $R$.",
            # Within a support, any number outside the table would pass for the empty set.
            answer=Set(region, {"x": "integer"}, var="x", support=OUTCOMES if region else None),
            mistakes=[
                Mistake(wider, r"Under one of the null values that region exceeds $\alpha$."),
                *(
                    Mistake(each, r"Outcomes with equal $\lambda$ enter together.")
                    for each in split
                ),
            ],
            solution=r"""
                Outcomes enter in order of increasing $\lambda$, and equal values enter together.
                <% if region %>The region $<<region>>$ has size <<size(region)>>, but the next,
                <% else %>Even the first region, <% endif %>$<<wider>>$, has size
                $<<size(wider)>> > <<alpha>>$.<% if not region %> So $R$ is empty.<% endif %>
            """,
            values={"region": region, "wider": wider},
            points=2,
        )
        chances = self.chances(region)
        wrong = {
            self.alpha: r"The level $\alpha$ only bounds the size.",
            min(chances): "The size is the *larger* of the two null probabilities.",
            sum(chances, Fraction(0)): "Take the larger null probability; do not add them.",
        }
        yield Part(
            "size",
            prompt="Find the size of the test that rejects on $R$.",
            answer=Number(float(max(chances))),
            mistakes=[
                Mistake(float(key), why) for key, why in wrong.items() if key != max(chances)
            ],
            solution=r"""
                $R$ has probability <<chances[0]>> under $\theta = 1$ and <<chances[1]>> under
                $\theta = 2$. The size is the maximum of these.
            """,
            values={"chances": chances},
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Search every proper subset of the outcomes."""
        import numpy as np

        table = np.array(self.pmfs, dtype=float)
        ratio = (table / table.max(axis=0))[:2].max(axis=0).round(12)
        best: tuple[int, ...] = ()
        size = 0.0
        for inside in (each for count in range(1, 5) for each in combinations(range(5), count)):
            chance = table[:2, inside].sum(axis=1).max()
            lowest = ratio[list(inside)].max() < np.delete(ratio, inside).min()
            if lowest and chance < self.alpha + 1e-9:
                best, size = inside, chance
        return {"ratio": [ratio], "region": {OUTCOMES[i] for i in best}, "size": size}
