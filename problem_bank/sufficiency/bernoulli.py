from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import Any, Literal, Self

from quizgen import (
    Expression,
    FollowThrough,
    Mistake,
    MultiChoice,
    Number,
    Part,
    Problem,
    Rng,
    require,
)

from .._shared.sufficiency import sufficient_among

CANDIDATES = {
    "sample": r"$(X_1, \dots, X_n)$",
    "linear": r"$<<a|coef>> T + <<b>>$",
    "mean": r"$\bar X$",
    "partial": "$U$",
    "shifted": "$X_1 + p$",
}


@dataclass(frozen=True)
class Bernoulli(Problem):
    """Summaries of a run of coin tosses."""

    tags = ("sufficiency", "conditioning", "bernoulli")
    data: tuple[int, ...]
    j: int
    p0: Fraction
    a: int
    b: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "all-alike"] = "plain") -> Self:
        n = rng.integer(5, 11)
        data = rng.integers(0, 1, n) if case == "plain" else (rng.integer(0, 1),) * n
        j = rng.integer(2, n - 2)
        require(case != "plain" or 0 < sum(data[:j]) < j)
        a, b = rng.choice((-3, -2, 2, 3, 4, 5)), rng.integer(1, 9)
        return cls(data, j, rng.decimal(0.2, 0.8, 0.05), a, b)

    question = r"""
        Let $X_1, \dots, X_n$ be independent, each 1 with an unknown chance $p \in (0, 1)$ and
        0 with chance $q = 1 - p$. Let $T$ be the sum of all $n = <<len(data)>>$ of them, and $U$
        the sum of the first <<j>>. You observe the sequence $$x = (<<data>>).$$
    """

    def parts(self) -> Iterator[Part]:
        n, j, p0, t, s = len(self.data), self.j, self.p0, sum(self.data), sum(self.data[: self.j])
        heads, tails, ways = t - s, n - j - t + s, comb(j, s)
        values = {"n": n, "t": t, "s": s, "heads": heads, "tails": tails, "ways": ways}
        enough = ["sample", "linear", "mean"]
        yield Part(
            "sufficient",
            prompt="Which of these are sufficient statistics for $p$?",
            answer=MultiChoice(CANDIDATES, key=enough),
            mistakes=[
                Mistake([*enough, "shifted"], "$X_1 + p$ needs $p$, so it is not a statistic."),
                Mistake([*enough, "partial"], "The tosses that $U$ leaves out also tell of $p$."),
            ],
            solution=r"""
                The chance of a sequence is $p^T (1-p)^{n-T}$, so a statistic is sufficient exactly
                when it determines $T$. $U$ does not, and $X_1 + p$ is not a statistic at all.
            """,
        )
        yield Part(
            "given-total",
            prompt=r"If $p = <<p0>>$, what is the chance of your sequence, given that $T = <<t>>$?",
            answer=Number(Fraction(1, comb(n, t))),
            mistakes=[
                Mistake(p0**t * (1 - p0) ** (n - t), "Divide by $P(T = <<t>>)$, and $p$ cancels.")
            ],
            solution=r"""
                Divide $p^<<t>> (1-p)^<<n - t>>$ by $P(T = <<t>>) = \binom{<<n>>}{<<t>>}
                p^<<t>> (1-p)^<<n - t>>$. This leaves $1 \big/ \binom{<<n>>}{<<t>>}$ whatever $p$
                is, which is what it means for $T$ to be sufficient.
            """,
            values=values,
        )
        rest = "*".join(f"{base}^{k}" for base, k in (("p", heads), ("(1-p)", tails)) if k)
        wrong = {
            str(Fraction(1, ways)): "The last <<n - j>> tosses are still random, with chance $p$."
        }
        if ways > 1:
            wrong[rest] = "The first <<j>> tosses can fall in <<ways>> orders with this sum."
        yield Part(
            "given-partial",
            prompt=r"For a general $p$, what is the chance of your sequence, given $U = <<s>>$?",
            answer=Expression(
                f"{rest}/{ways}" if ways > 1 else rest, {"p": "unit"}, let={"q": "1-p"}
            ),
            mistakes=[Mistake(key, why) for key, why in wrong.items()],
            solution=r"""
                Given $U$, the first <<j>> tosses take any one order with chance
                $1 \big/ \binom{<<j>>}{<<s>>}$. The others are independent of $U$, and bring the
                factor $p^<<heads>> (1-p)^<<tails>>$. As $p$ remains, $U$ is not sufficient.
            """,
            values=values,
        )
        yield Part(
            "value",
            prompt=r"If $p = <<p0>>$, what is the chance of your sequence, given that $U = <<s>>$?",
            answer=Number(p0**heads * (1 - p0) ** tails / ways),
            solution=r"It is $<<p0>>^<<heads>> \cdot <<1 - p0>>^<<tails>> / \binom{<<j>>}{<<s>>}$.",
            follow=FollowThrough(
                "f", bind={"f": "given-partial"}, at={"p": p0}, where=["0 < f < 1"]
            ),
            values=values,
            space=1,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """List every sequence."""

        def chance(p: Any, sample: Sequence[int]) -> float:
            return prod(float(p if x else 1 - p) for x in sample)

        def given_first(size: int) -> Callable[[Any], float]:
            every, seen = product((0, 1), repeat=len(self.data)), sum(self.data[:size])
            alike = [x for x in every if sum(x[:size]) == seen]
            return lambda p: chance(p, self.data) / sum(chance(float(p), x) for x in alike)

        statistics: dict[str, Callable[[Sequence[int]], object]] = {
            "sample": tuple,
            "linear": lambda x: self.a * sum(x) + self.b,
            "mean": lambda x: sum(x) / len(x),
            "partial": lambda x: sum(x[: self.j]),
        }
        return {
            "sufficient": sufficient_among(
                statistics, chance, (0.31, 0.57), (0, 1), len(self.data)
            ),
            "given-total": given_first(len(self.data))(self.p0),
            "given-partial": given_first(self.j),
            "value": given_first(self.j)(self.p0),
        }
