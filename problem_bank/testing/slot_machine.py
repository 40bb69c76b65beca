from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Literal, Self

from quizgen import (
    Choice,
    Expression,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    plot,
    require,
)

from .._shared.hypotheses import decision, outcome

WORRIES = {
    "player": "A player will complain only if the machine pays out too seldom",
    "owner": "The casino's owner will act only if the machine pays out too often",
    "maker": "The machine's maker will recall it if the claim is wrong in either direction",
}
TESTS = {
    "player": r"$H_1: p < <<p0>>$, rejecting when $<<few>>$.",
    "owner": r"$H_1: p > <<p0>>$, rejecting when $<<many>>$.",
    "maker": r"$H_1: p \ne <<p0>>$, rejecting when $<<few>>$ or $<<many>>$.",
}


@dataclass(frozen=True)
class SlotMachine(Problem):
    """Test a slot machine's win rate."""

    tags = ("power", "size", "error-types", "binomial")
    given = ("n", "p0")
    tester: str
    n: int
    p0: Fraction
    p1: Fraction
    low: int
    high: int
    wins: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["player", "owner", "maker"] = "player") -> Self:
        n, p0 = rng.integer(5, 12), rng.decimal(0.3, 0.7, 0.05)
        side = {"player": -1, "owner": 1, "maker": rng.choice((-1, 1))}[case]
        p1 = p0 + side * rng.decimal(0.15, 0.3, 0.05)
        low, high = rng.integer(0, 2), n - rng.integer(0, 2)
        require(0.1 <= p1 <= 0.9 and low + 1 < high)
        drawn = cls(case, n, p0, p1, low, high, rng.choice((low, low + 1, high - 1, high)))
        require(0.01 < drawn.power(p0, case) < 0.2 and drawn.power(p0, "maker") < 0.3)
        require(drawn.power(p1, case) > 0.2)
        return drawn

    question = r"""
        A slot machine is claimed to pay out with chance <<p0>> on each play, independently. Let $p$
        be the true chance, and $X$ the number of wins in $n = <<n>>$ plays. <<worry>>, and tests
        $H_0: p = <<p0>>$. The test rejects $H_0$ on whichever of these regions suits that concern:
        $\{<<few>>\}$, $\{<<many>>\}$, or their union.
    """

    @property
    def worry(self) -> str:
        return WORRIES[self.tester]

    @property
    def few(self) -> str:
        return rf"X \le {self.low}" if self.low else "X = 0"

    @property
    def many(self) -> str:
        return rf"X \ge {self.high}" if self.high < self.n else f"X = {self.n}"

    def region(self, tester: str) -> list[int]:
        lower, upper = [*range(self.low + 1)], [*range(self.high, self.n + 1)]
        return {"player": lower, "owner": upper, "maker": lower + upper}[tester]

    def power(self, p: Fraction, tester: str) -> float:
        terms = (comb(self.n, x) * p**x * (1 - p) ** (self.n - x) for x in self.region(tester))
        return float(sum(terms))

    def formula(self, tester: str) -> str:
        def term(x: int) -> str:
            powers = (("p", x), ("(1-p)", self.n - x))
            factors = [base if k == 1 else f"{base}^{k}" for base, k in powers if k]
            return "*".join([str(comb(self.n, x)), *factors] if 0 < x < self.n else factors)

        return " + ".join(map(term, self.region(tester)))

    def parts(self) -> Iterator[Part]:
        tester, region = self.tester, self.region(self.tester)
        other = "owner" if tester == "player" else "player"
        tail = "That region does not suit this tester: which counts would bear out the concern?"
        size, miss = self.power(self.p0, tester), 1 - self.power(self.p1, tester)
        yield Part(
            "alternative",
            prompt="Which alternative and rejection region suit this tester?",
            answer=Choice(TESTS, key=tester, shuffle=False),
            solution=r"""
                Few wins are evidence of a small $p$, and many wins of a large $p$. The alternative
                is what the tester would act on: here, a $p$ that is <% if tester == "maker" %>wrong
                in either direction<% elif tester == "owner" %>too large<% else %>too
                small<% endif %>.
            """,
        )
        yield Part(
            "power",
            prompt=r"Find the test's power function $\beta(p)$. You may write $q$ for $1 - p$.",
            answer=Expression(
                self.formula(tester), {"p": "unit"}, let={"q": "1-p", "n": str(self.n)}
            ),
            mistakes=[
                Mistake(self.formula(other), tail),
                Mistake(f"1 - ({self.formula(tester)})", "Power is the chance of *rejecting*."),
            ],
            solution=r"""
                $\beta(p)$ is the chance of rejecting, so add the binomial probabilities
                $\binom{<<n>>}{x} p^x (1-p)^{<<n>> - x}$ over $x \in <<counts>>$.
            """,
            values={"counts": set(region)},
            figure=plot(
                [(k / 40, self.power(Fraction(k, 40), tester)) for k in range(41)],
                caption="The power function, marked at the claimed and the true chance.",
                x="$p$",
                y=r"$\beta(p)$",
                highlight=[(self.p0, size), (self.p1, 1 - miss)],
            ),
            points=2,
        )
        yield Part(
            "size",
            prompt="Find the probability of a type I error.",
            answer=Number(size, probability=True),
            mistakes=[
                Mistake(self.power(self.p0, other), tail),
                Mistake(miss, "That is the type II error. Type I is rejecting a true $H_0$."),
                Mistake(1 - size, "That is the chance of rightly keeping $H_0$."),
            ],
            solution=r"It is the size, $\beta(<<p0>>) \approx <<size|sig>>$.",
            follow=FollowThrough("b", bind={"b": "power"}, at={"p": self.p0}),
            values={"size": size},
        )
        yield Part(
            "miss",
            prompt=r"""
                <% if tester == "maker" %>In truth $p = <<p1>>$.<% else %>In truth the concern is
                justified, and $p$ differs from the claim by <<abs(p1 - p0)>>.<% endif %>
                Find the probability of a type II error.
            """,
            answer=Number(miss, probability=True),
            mistakes=[
                Mistake(1 - miss, "That is the power. A type II error is *failing* to reject."),
                Mistake(size, "That is the type I error. Type II is keeping a false $H_0$."),
            ],
            solution=r"It is $1 - \beta(<<p1>>) \approx 1 - <<(1 - miss)|sig>>$.",
            follow=FollowThrough("1 - b", bind={"b": "power"}, at={"p": self.p1}),
            values={"miss": miss},
        )
        yield decision(
            self.wins in region,
            "The test rejects exactly when $X$ lies in $<<counts>>$.",
            lead="The plays give $X = <<wins>>$.",
            values={"counts": set(region)},
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Build the law of X one play at a time."""
        import numpy as np

        counts = np.arange(self.n + 1)
        rejected = (counts <= self.low) & (self.tester != "owner")
        rejected |= (counts >= self.high) & (self.tester != "player")

        def law(p: float | Fraction) -> np.ndarray:
            masses = np.ones(1)
            for _ in range(self.n):
                masses = np.convolve(masses, [1 - float(p), float(p)])
            return masses

        return {
            "power": lambda p: law(p)[rejected].sum(),
            "size": law(self.p0)[rejected].sum(),
            "miss": law(self.p1)[~rejected].sum(),
            "decision": outcome(rejected[self.wins]),
        }
