from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng, Set, require

OUTCOMES = (1, 2, 3, 4, 5)


@dataclass(frozen=True)
class NeymanPearson(Problem):
    """Find a most powerful test."""

    tags = ("neyman-pearson", "power", "finite")
    given = ("f0", "f1", "alpha")
    f0: tuple[Fraction, ...]
    f1: tuple[Fraction, ...]
    alpha: Fraction

    @classmethod
    def draw(cls, rng: Rng, case: Literal["exact", "randomized"] = "exact") -> Self:
        f0, f1 = rng.pmf(5, 50), rng.pmf(5, 50)
        ranked = sorted(((b / a, a) for a, b in zip(f0, f1, strict=True)), reverse=True)
        require(len({ratio for ratio, _ in ranked}) == 5)
        count = rng.integer(2, 3)
        alpha = sum((mass for _, mass in ranked[:count]), Fraction(0))
        if case == "randomized":
            alpha += rng.decimal(0.01, ranked[count][1] - Fraction(1, 100), 0.01)
        require(alpha <= 0.4)
        return cls(f0, f1, alpha)

    question = r"""
        One observation $X$ has pmf $f_0$ under $H_0$ and pmf $f_1$ under $H_1$.
        <<table(["$x$", range(1, 6)], ["$f_0(x)$", f0], ["$f_1(x)$", f1])>>
        Consider the most powerful test of size $\alpha = <<alpha>>$. It may be randomized.
    """

    def parts(self) -> Iterator[Part]:
        f0, f1 = (dict(zip(OUTCOMES, pmf, strict=True)) for pmf in (self.f0, self.f1))
        ratio = {x: f1[x] / f0[x] for x in OUTCOMES}
        order = sorted(OUTCOMES, key=lambda x: -ratio[x])
        count = max(j for j in range(5) if sum(f0[x] for x in order[:j]) <= self.alpha)
        region, edge = order[:count], order[count]
        spent, sure = sum(f0[x] for x in region), sum(f1[x] for x in region)
        chance = (self.alpha - spent) / f0[edge]
        likeliest = sorted(OUTCOMES, key=lambda x: -f1[x])[:count]
        yield Part(
            "region",
            prompt=r"Find the set of values $x$ at which the test is certain to reject $H_0$.",
            answer=Set(set(region), {"x": "integer"}, var="x", support=OUTCOMES),
            mistakes=[
                Mistake(set(likeliest), "Rank the outcomes by $f_1/f_0$, not by $f_1$ alone."),
                Mistake(set(order[-count:]), "Reject where $f_1/f_0$ is large, not small."),
            ],
            solution=r"""
                By the Neyman–Pearson lemma, spend the size on the largest ratios $f_1/f_0$ first.
                <<table(["$x$", order], ["$f_1/f_0$", ratios|sig(3)], ["$f_0$", masses])>>
                The first <<count>> have null probability <<spent>>, and one more would exceed
                $\alpha$.
            """,
            values={
                "order": order,
                "ratios": [ratio[x] for x in order],
                "masses": [f0[x] for x in order],
                "count": count,
                "spent": spent,
            },
            points=2,
        )
        values = {"edge": edge, "spent": spent, "null": f0[edge], "rival": f1[edge]}
        if chance:
            yield Part(
                "chance",
                prompt="The test randomizes at one $x$. With what chance does it reject there?",
                answer=Number(chance, probability=True),
                mistakes=[
                    Mistake(self.alpha - spent, "Divide the unspent size by $f_0$ at that value.")
                ],
                solution=r"""
                    The next ratio is at $x = <<edge>>$. Rejecting there with chance $\gamma$ gives
                    size $<<spent>> + <<null>> \gamma$, which must be <<alpha>>.
                """,
                values=values,
            )
        yield Part(
            "power",
            prompt="Find the power of the test.",
            answer=Number(sure + chance * f1[edge], probability=True),
            mistakes=[
                Mistake(self.alpha, "That is the size. Power is computed under $f_1$."),
                *([Mistake(sure, "Add the randomized rejections too.")] if chance else []),
            ],
            follow=FollowThrough(f"{sure} + g*{f1[edge]}", bind={"g": "chance"})
            if chance
            else None,
            solution=r"""
                Add up the chance of rejecting under $f_1$:
                $<<masses|join(" + ")>><% if chance %> + <<chance>> \cdot <<rival>><% endif %>$.
            """,
            values={**values, "masses": [f1[x] for x in region], "chance": chance},
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Maximize the power over all randomized tests, as a linear program."""
        from scipy.optimize import linprog

        gain, cost = [-float(mass) for mass in self.f1], [float(mass) for mass in self.f0]
        best = linprog(gain, A_ub=[cost], b_ub=[float(self.alpha)], bounds=(0, 1))
        chances = dict(zip(OUTCOMES, best.x.round(10), strict=True))
        found = {"region": {x for x in OUTCOMES if chances[x] == 1}, "power": -best.fun}
        partly = [chance for chance in chances.values() if 0 < chance < 1]
        return {**found, "chance": partly[0]} if partly else found
