from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Self

from quizgen import FollowThrough, Matrix, Mistake, Number, Part, Problem, Rng, require

from .._shared.finite import Pmf, Table, expectation, joint, pmf_table, urn

OUTCOMES = range(3)


@dataclass(frozen=True)
class FiniteRisk(Problem):
    """Risk and the Bayes rule in a finite problem."""

    tags = ("risk", "bayes-rule", "loss", "table")
    given = ("prior", "f", "loss", "rule")
    prior: Pmf
    f: Table
    loss: tuple[tuple[int, int], ...]
    rule: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        w, (first, second) = rng.decimal(0.2, 0.8), rng.sample(range(3, 13), 2)
        loss = (rng.integer(0, 2), first), (second, rng.integer(0, 2))
        drawn = cls(
            (w, 1 - w), pmf_table(rng, 2, 3, 10), loss, rng.shuffled([1, 2, rng.integer(1, 2)])
        )
        require(all(one != two for one, two in [*drawn.costs, *drawn.chances]))
        require(len(set(drawn.best)) == 2 and drawn.best not in (drawn.rule, drawn.likeliest))
        require(len(set(drawn.risks)) == 2)
        return drawn

    question = r"""
        The state is $\theta_1$ or $\theta_2$. You observe $X \in \{0, 1, 2\}$, then take action 1
        or action 2. For each state, the table gives its prior probability, the pmf of $X$ and the
        loss $L(\theta, a)$ of each action $a$.
        <<table(["", "prior", "$x = 0$", "$x = 1$", "$x = 2$",
            "$L(\\theta, 1)$", "$L(\\theta, 2)$"],
            ["$\\theta_1$", prior[0], f[0], loss[0]], ["$\\theta_2$", prior[1], f[1], loss[1]])>>
        The rule $\delta$ takes the actions $\delta(0) = <<rule[0]>>$, $\delta(1) = <<rule[1]>>$ and
        $\delta(2) = <<rule[2]>>$.
    """

    @property
    def paid(self) -> list[list[int]]:
        return [[row[action - 1] for action in self.rule] for row in self.loss]

    @property
    def risks(self) -> list[Fraction]:
        return [expectation(*pair) for pair in zip(self.paid, self.f, strict=True)]

    @property
    def chances(self) -> list[Pmf]:
        return [joint(self.prior, self.f, x) for x in OUTCOMES]

    @property
    def costs(self) -> list[list[Fraction]]:
        """Each action's posterior expected loss at each x, times the marginal chance of x."""
        return [
            [expectation(each, row) for each in zip(*self.loss, strict=True)]
            for row in self.chances
        ]

    @property
    def best(self) -> tuple[int, ...]:
        return tuple(1 if one < two else 2 for one, two in self.costs)

    @property
    def likeliest(self) -> tuple[int, ...]:
        return tuple(1 if one > two else 2 for one, two in self.chances)

    def parts(self) -> Iterator[Part]:
        risks = self.risks
        weighted = [w * risk for w, risk in zip(self.prior, risks, strict=True)]
        integrated = expectation(risks, self.prior)
        yield Part(
            "risk",
            prompt=r"Find the vector of risks $(R(\theta_1, \delta), R(\theta_2, \delta))$.",
            answer=Matrix([risks]),
            mistakes=[
                Mistake([weighted], "Risk is found for a fixed state: the prior plays no part.")
            ],
            solution=r"""
                In each state, average the loss of the action taken over the pmf of $X$:
                <% for losses, pmf, risk in zip(paid, f, risks) %>
                - $R(\theta_<<loop.index>>, \delta) = <% for each, p in zip(losses, pmf) -%>
                <<each>> \cdot <<p>> <<"=" if loop.last else "+">> <% endfor %><<risk>>$
                <% endfor %>
            """,
        )
        yield Part(
            "integrated",
            prompt=r"Find the integrated risk of $\delta$: its risk averaged over the prior.",
            answer=Number(integrated),
            mistakes=[Mistake(sum(risks), "Weight each state's risk by its prior probability.")],
            follow=FollowThrough(
                f"({self.prior[0]})*r + ({self.prior[1]})*s",
                bind={"r": "risk[0]", "s": "risk[1]"},
                where=["r != s"],
            ),
            solution=r"""
                Weight each state's risk by its prior probability:
                $<<prior[0]>> \cdot <<risks[0]>> + <<prior[1]>> \cdot <<risks[1]>>$.
            """,
            space=1,
        )
        yield Part(
            "bayes-rule",
            prompt=r"Find the Bayes rule, as the vector of its actions at $x = 0, 1, 2$.",
            answer=Matrix([self.best]),
            mistakes=[
                Mistake(
                    [self.likeliest],
                    "That bets on the more probable state, but the errors differ in cost.",
                )
            ],
            solution=r"""
                At each $x$, take the action of least posterior expected loss. Both actions share
                the divisor $P(X = x)$, so compare the sums
                $\sum_\theta L(\theta, a)\, \pi(\theta) f(x \mid \theta)$, with $\pi$ the prior:
                <<table(["$x$", "action 1", "action 2", "best"], [0, costs[0], best[0]],
                    [1, costs[1], best[1]], [2, costs[2], best[2]])>>
            """,
            points=2,
            space=5,
        )
        least = [min(row) for row in self.costs]
        chosen = (f"({u})*(2 - a{x}) + ({v})*(a{x} - 1)" for x, (u, v) in enumerate(self.costs))
        unweighted = sum(cost / sum(row) for cost, row in zip(least, self.chances, strict=True))
        yield Part(
            "bayes-risk",
            prompt=r"Find the Bayes risk: the least integrated risk of any rule.",
            answer=Number(sum(least)),
            mistakes=[Mistake(unweighted, "Weight each posterior loss by the chance of its $x$.")],
            follow=FollowThrough(
                "+".join(chosen),
                bind={f"a{x}": f"bayes-rule[{x}]" for x in OUTCOMES},
                # They must be actions, and not the given rule's, whose risk is asked for already.
                where=[f"a{x} = 1 or a{x} = 2" for x in OUTCOMES]
                + [" or ".join(f"a{x} != {self.rule[x]}" for x in OUTCOMES)],
            ),
            solution=r"""
                At each $x$, multiply the least posterior expected loss by $P(X = x)$, and add:
                $<<least|join(" + ")>>$.
            """,
            values={"least": least},
            space=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Play all eight rules against every ticket, with no posterior."""

        def average(rule: tuple[int, ...], states: list[int]) -> Fraction:
            paid = [self.loss[s][rule[x] - 1] for s in states for x in urn(OUTCOMES, self.f[s], 10)]
            return Fraction(sum(paid), len(paid))

        states = urn(range(2), self.prior)
        least, best = min((average(rule, states), rule) for rule in product((1, 2), repeat=3))
        return {
            "risk": [[average(self.rule, [state]) for state in range(2)]],
            "integrated": average(self.rule, states),
            "bayes-rule": [best],
            "bayes-risk": least,
        }
