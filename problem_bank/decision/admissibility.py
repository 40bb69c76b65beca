from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Literal, Self

from quizgen import Choice, Mistake, Part, Problem, Rng, Set, Written, plot, require

from .._shared.finite import minimizers

RULES = range(1, 6)


@dataclass(frozen=True)
class Admissibility(Problem):
    """Admissible, minimax and Bayes rules."""

    tags = ("admissibility", "minimax", "bayes-rule", "risk-set", "proof")
    given = ("r1", "r2", "w")
    r1: tuple[int, ...]
    r2: tuple[int, ...]
    w: Fraction

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "bayes-tie", "minimax-tie"] = "plain") -> Self:
        size = rng.integer(3, 4)
        across, down = (sorted(rng.sample(range(1, 13), size)) for _ in range(2))
        front = list(zip(across, reversed(down), strict=True))
        beaten = [
            (x + rng.integer(0, 3), y + rng.integer(0, 3)) for x, y in rng.sample(front, 5 - size)
        ]
        r1, r2 = zip(*rng.shuffled(front + beaten), strict=True)
        require(len({*front, *beaten}) == 5)
        require(len(cls(r1, r2, Fraction(0)).minimax) == 1 + (case == "minimax-tie"))
        drawn = cls(r1, r2, rng.decimal(0.1, 0.9))
        require(len(drawn.bayes(drawn.w)) == 1 + (case == "bayes-tie"))
        require(drawn.admissible & drawn.never_bayes)
        return drawn

    question = r"""
        A decision problem has two states, $\theta_1$ and $\theta_2$. Only five rules are allowed,
        with no randomizing between them. The table gives their risks.
        <<table(["rule", range(1, 6)], ["risk at $\\theta_1$", r1], ["risk at $\\theta_2$", r2])>>
        A prior gives probability $w$ to $\theta_1$ and $1 - w$ to $\theta_2$. Name rules by their
        numbers.
    """

    @property
    def risks(self) -> dict[int, tuple[int, int]]:
        return dict(enumerate(zip(self.r1, self.r2, strict=True), 1))

    @property
    def beaten_by(self) -> dict[int, int]:
        risks = self.risks.items()
        return {i: j for i, (a, b) in risks for j, (c, d) in risks if i != j and c <= a and d <= b}

    @property
    def admissible(self) -> set[int]:
        return set(RULES) - self.beaten_by.keys()

    @property
    def minimax(self) -> set[int]:
        return minimizers({i: max(pair) for i, pair in self.risks.items()})

    def averages(self, w: Fraction) -> dict[int, Fraction]:
        return {i: w * a + (1 - w) * b for i, (a, b) in self.risks.items()}

    def bayes(self, w: Fraction) -> set[int]:
        return minimizers(self.averages(w))

    @property
    def never_bayes(self) -> set[int]:
        # The Bayes rules change only where two rules tie, so those priors and the ends suffice.
        pairs = combinations(self.risks.values(), 2)
        ties = {Fraction(d - b, a - c + d - b) for (a, b), (c, d) in pairs if (a - c) * (d - b) > 0}
        return set(RULES).difference(*map(self.bayes, {Fraction(0), Fraction(1), *ties}))

    def parts(self) -> Iterator[Part]:
        def halves(key: set[int]) -> list[Mistake]:
            return [
                Mistake({i}, "Another rule ties with it.", 0.5) for i in sorted(key) if {i} != key
            ]

        yield Part(
            "admissible",
            prompt="Find the set of admissible rules.",
            answer=Set(self.admissible, integer=True, unit="rule"),
            mistakes=[Mistake(self.minimax, "Those are minimax. Admissible means undominated.")],
            solution=r"""
                A rule is dominated if another has no greater risk in both states and less in one.
                <% for rule, better in beaten_by.items() %>Rule <<better>> dominates rule <<rule>>.
                <% endfor %>Among the rest, less risk in one state costs more in the other.
            """,
            space=2,
        )
        yield Part(
            "minimax",
            prompt="Find the set of minimax rules.",
            answer=Set(self.minimax, integer=True, unit="rule"),
            mistakes=[Mistake(self.admissible, "Those are admissible."), *halves(self.minimax)],
            solution=r"The rules' worst risks are $<<worst>>$, and the least is <<min(worst)>>.",
            values={"worst": [max(pair) for pair in self.risks.values()]},
            space=2,
        )
        bayes, swapped = self.bayes(self.w), self.bayes(1 - self.w)
        swap = [Mistake(swapped, r"The weight $w$ belongs to $\theta_1$.")] * (not swapped <= bayes)
        yield Part(
            "bayes",
            prompt="Find the set of Bayes rules for $w = <<w>>$.",
            answer=Set(bayes, integer=True, unit="rule"),
            mistakes=swap + halves(bayes),
            solution=r"""
                With weights <<w>> and <<1 - w>>, the rules' average risks are $<<means>>$.
                The least is <<min(means)>>.
            """,
            values={"means": list(self.averages(self.w).values())},
            space=2,
        )
        yield Part(
            "never-bayes",
            prompt=r"Find the set of rules that are not Bayes for any $w$ in $[0, 1]$.",
            answer=Set(self.never_bayes, integer=True, unit="rule"),
            mistakes=[
                Mistake(set(self.beaten_by), "An admissible rule can also fail to be Bayes.")
            ],
            solution=r"""
                Plot the risk pairs. A rule is Bayes when a line through its point, falling, level
                or upright, has no point below or to the left of it. That fails for
                $<<never_bayes>>$. Rule <<min(odd)>> is admissible all the same: no single rule
                dominates it, but it lies above a segment that joins two others.
            """,
            values={"odd": self.admissible & self.never_bayes},
            figure=plot(
                self.risks.values(),
                caption="The five risk pairs, with those that are never Bayes marked.",
                x=r"risk at $\theta_1$",
                y=r"risk at $\theta_2$",
                style="dots",
                highlight=[self.risks[i] for i in sorted(self.never_bayes)],
            ),
        )
        options = {
            "bayes": r"Every admissible rule is Bayes for some $w$ in $[0, 1]$.",
            "converse": r"Every rule that is Bayes for some $w$ in $[0, 1]$ is admissible.",
            "minimax": "Every admissible rule is minimax.",
            "unique": "Every prior has exactly one Bayes rule.",
        }
        yield Part(
            "mixtures",
            prompt="""
                Now allow random mixtures of the five rules. Which statement is true, whatever the
                risks in the table are?
            """,
            answer=Choice(options, key="bayes"),
            mistakes=[
                Mistake("converse", "With $w = 0$ or $1$, a Bayes rule can be dominated."),
                Mistake("minimax", "A rule can be undominated and still have a bad worst case."),
            ],
            solution="""
                Mixtures fill in the convex hull of the five points. An admissible point lies on
                its lower left edge, and the supporting line there gives the prior.
            """,
        )
        yield Part(
            "proof",
            prompt=r"""
                For any table of risks, prove two things: if $0 < w < 1$, every Bayes rule is
                admissible; and if a prior has only one Bayes rule, that rule is admissible.
            """,
            answer=Written(
                [
                    "Supposes a rule with no greater risk in both states and less in one.",
                    "For $0 < w < 1$, shows that its average risk is less: a contradiction.",
                    "For any $w$, shows that it is Bayes too, against uniqueness.",
                ]
            ),
            solution=r"""
                Suppose that $\delta'$ dominates the Bayes rule $\delta$. Then both terms of
                $$w\,(R(\theta_1, \delta) - R(\theta_1, \delta')) +
                (1-w)(R(\theta_2, \delta) - R(\theta_2, \delta'))$$ are at least 0. If $0 < w < 1$,
                one is positive, so $\delta'$ has a smaller average risk than a Bayes rule, which is
                impossible. For any $w$, its average risk is no greater, so $\delta'$ is a second
                Bayes rule, which is impossible if there is only one.
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Sweep from left to right for the frontier, and try every prior that could matter."""
        import numpy as np

        risks = np.array([self.r1, self.r2])
        frontier, record = set(), np.inf
        for i in np.lexsort(risks[::-1]):
            if risks[1, i] < record:
                frontier.add(int(i) + 1)
                record = risks[1, i]

        def lowest(scores: "np.ndarray") -> set[int]:
            return set((np.flatnonzero(scores == scores.min()) + 1).tolist())

        ever = (lowest(np.dot((i, j), risks)) for i in range(16) for j in range(16) if i + j)
        return {
            "admissible": frontier,
            "minimax": lowest(risks.max(axis=0)),
            "bayes": lowest(np.dot((int(10 * self.w), int(10 - 10 * self.w)), risks)),
            "never-bayes": set(RULES).difference(*ever),
        }
