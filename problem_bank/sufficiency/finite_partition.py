from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Choice, Mistake, MultiChoice, Part, Problem, Rng, Set, require

from .._shared.sufficiency import sufficient_among

OUTCOMES = range(1, 7)


def numbered(labels: Sequence[object]) -> tuple[int, ...]:
    """The same partition, with its classes numbered as they first appear."""
    seen = list(dict.fromkeys(labels))
    return tuple(seen.index(label) + 1 for label in labels)


@dataclass(frozen=True)
class FinitePartition(Problem):
    """Sufficiency in a table of probabilities."""

    tags = ("minimal-sufficiency", "sufficiency-principle", "finite")
    pmf: tuple[tuple[Fraction, ...], ...]
    groups: tuple[int, ...]
    statistics: tuple[tuple[int, ...], ...]
    x: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        count = rng.integer(2, 4)
        groups = numbered(rng.shuffled([*range(count), *rng.integers(0, count - 1, 6 - count)]))
        require(max(map(groups.count, groups)) <= 3)
        masses = [rng.pmf(count, 10) for _ in range(3)]
        shapes = {tuple(row[g] / masses[0][g] for row in masses) for g in range(count)}
        require(len(shapes) == count and len(set(masses)) == 3)
        within = {g: iter(rng.pmf(groups.count(g), 10)) for g in range(1, count + 1)}
        shares = [next(within[g]) for g in groups]
        pmf = tuple(
            tuple(row[g - 1] * share for g, share in zip(groups, shares, strict=True))
            for row in masses
        )
        finer = [numbered([(g, rng.integer(0, 1)) for g in groups]) for _ in range(2)]
        crossed = [numbered(rng.shuffled(groups)) for _ in range(2)]
        coarser = numbered([max(g, 2) for g in groups])
        statistics = (groups, finer[0], coarser, crossed[0], rng.choice([finer[1], crossed[1]]))
        require(len(set(statistics)) == len(statistics))
        x = rng.choice([x for x in OUTCOMES if groups.count(groups[x - 1]) > 1])
        return cls(pmf, groups, rng.shuffled(statistics), x)

    question = r"""
        One observation $X$ takes a value from 1 to 6. The first three rows give its probabilities
        under each value of $\theta$; the others define five statistics by their values.
        <<table(["$x$", range(1, 7)], *rows)>>
    """

    given = ("pmf", "statistics", "x")

    @property
    def rows(self) -> Sequence[Sequence[object]]:
        chances = [[rf"$\theta = {k}$", row] for k, row in enumerate(self.pmf, 1)]
        return [*chances, *([f"$T_{k}(x)$", row] for k, row in enumerate(self.statistics, 1))]

    def parts(self) -> Iterator[Part]:
        groups, columns = self.groups, list(zip(*self.pmf, strict=True))
        classes = [{x for x in OUTCOMES if groups[x - 1] == g} for g in sorted(set(groups))]
        equal = {x for x in OUTCOMES if columns[x - 1] == columns[self.x - 1]}
        named = {f"T{k}": row for k, row in enumerate(self.statistics, 1)}
        options = {name: f"$T_{name[1:]}$" for name in named}
        enough = [
            k for k, row in named.items() if numbered([*zip(row, groups, strict=True)]) == row
        ]
        (minimal,) = (name for name, row in named.items() if row == groups)
        yield Part(
            "same-inference",
            prompt=r"""
                You observe $X = <<x>>$. By the sufficiency principle, which outcomes must lead to
                the same inference about $\theta$? Include <<x>> itself in the set.
            """,
            answer=Set(classes[groups[self.x - 1] - 1], integer=True),
            mistakes=[Mistake(equal, "Columns need only be proportional, not equal.")],
            solution=r"""
                Each column of probabilities is a likelihood. Two outcomes share the value of a
                minimal sufficient statistic exactly when their columns are proportional, which
                gives the groups $<<classes>>$.
            """,
            values={"classes": classes},
        )
        yield Part(
            "sufficient",
            prompt="Which of the statistics are sufficient?",
            answer=MultiChoice(options, key=enough, shuffle=False),
            mistakes=[Mistake([minimal], "A statistic that splits a group is still sufficient.")],
            solution=r"""
                A sufficient statistic may split the groups of proportional columns, $<<classes>>$,
                but it may not give one value to outcomes from different groups.
            """,
            values={"classes": classes},
        )
        yield Part(
            "minimal",
            prompt="Which of the statistics is minimal sufficient?",
            answer=Choice(options, key=minimal, shuffle=False),
            solution=f"Only {options[minimal]} has one value of its own for each of $<<classes>>$.",
            values={"classes": classes},
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Compare the shapes of the likelihoods."""

        def sufficient(*rows: Sequence[object]) -> list[str]:
            listed = {f"T{k}": lambda x, row=row: row[x[0]] for k, row in enumerate(rows, 1)}
            return sufficient_among(listed, lambda pmf, x: pmf[x[0]], self.pmf, range(6), n=1)

        enough = sufficient(*self.statistics)
        merged = {x: [self.x if y == x else y for y in OUTCOMES] for x in OUTCOMES}
        return {
            "same-inference": {x for x in OUTCOMES if sufficient(merged[x])},
            "sufficient": enough,
            "minimal": min(enough, key=lambda name: max(self.statistics[int(name[1:]) - 1])),
        }
