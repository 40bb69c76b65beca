from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import comb, floor, prod
from typing import Literal, Self

from quizgen import (
    Expression,
    Mistake,
    Number,
    Part,
    Problem,
    Proportional,
    Rng,
    Set,
    Written,
    plot,
    require,
)


def _power(base: object, exponent: int) -> str:
    return f"({base})^{exponent}" if exponent > 1 else f"({base})"


@dataclass(frozen=True)
class BinomialK(Problem):
    """Estimate a binomial's number of trials."""

    tags = ("mle", "moments", "binomial", "discrete-parameter", "proof")
    p: Fraction
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "tie", "boundary", "zero"] = "plain") -> Self:
        p, k = rng.decimal(0.2, 0.8, 0.05), rng.integer(5, 25)
        n = rng.integer(2 if case == "plain" else 1, 6)
        drawn = cls(p, tuple(0 if case == "zero" else rng.binomial(k, p) for _ in range(n)))
        if case != "zero":
            require(max(drawn.data) >= 1 and (len(drawn.mle) == 2) == (case == "tie"))
            require((max(drawn.mle) == drawn.least) == (case == "boundary"))
            require(case != "plain" or round(sum(drawn.data) / (n * p)) not in drawn.mle)
        return drawn

    question = r"""
        Let <% if n == 1 %>$X_1$ be<% else %>$X_1, \dots, X_n$ be independent and<% endif %>
        $\text{Binomial}(k, p)$. The chance $p = <<p>>$ is known, and the number of trials
        $k \in \{1, 2, \dots\}$ is not. With $n = <<n>>$ you observe $$<<data>>.$$
        Let $q = 1 - p$, let $L(k)$ be the likelihood, and put $g(k) = L(k)/L(k-1)$.
    """

    @property
    def n(self) -> int:
        return len(self.data)

    @property
    def least(self) -> int:
        return max(*self.data, 1)

    @property
    def limit(self) -> Fraction:
        return (1 - self.p) ** self.n

    def g(self, k: int) -> Fraction:
        return self.limit * Fraction(k**self.n, prod(k - x for x in self.data))

    def chance(self, k: int) -> float:
        p = float(self.p)
        return prod(comb(k, x) * p**x * (1 - p) ** (k - x) for x in self.data)

    @cached_property
    def mle(self) -> set[int]:
        k = max(self.least, floor(sum(self.data) / (self.n * self.p)))
        while self.g(k + 1) >= 1:
            k += 1
        return {k - 1, k} if k > self.least and self.g(k) == 1 else {k}

    def parts(self) -> Iterator[Part]:
        n, q, least, top = self.n, 1 - self.p, self.least, max(self.mle)
        moment = sum(self.data) / (n * self.p)
        trials, known = {"k": "count"}, {"n": str(n), "p": str(self.p), "q": str(q)}
        seen = [x for x in self.data if x]
        yield Part(
            "smallest",
            prompt=r"What is the smallest $k$ that the model and the data allow?",
            answer=Number(least, integer=True),
            mistakes=[] if seen else [Mistake(0, "The model starts at $k = 1$.")],
            solution=r"No count can exceed $k$, and $k \ge 1$.",
            space=1,
        )
        choose = [f"binomial(k,{x})" for x in seen]
        decay = f"({q})^({n}*k)" if n > 1 else f"({q})^k"
        yield Part(
            "likelihood",
            prompt=r"Find the likelihood $L(k)$, where it is positive.",
            answer=Proportional(
                "*".join([decay, *choose]),
                trials,
                wrt=["k"],
                where=[f"k >= {least}"],
                let=known,
            ),
            mistakes=[Mistake(decay, "Keep the binomial coefficients: $k$ is in them.")]
            * any(seen),
            solution=r"""
                Multiply the terms $\binom{k}{x_i} p^{x_i} (1-p)^{k - x_i}$. All that is free of $k$
                may go, which leaves $<<1 - p>>^{<<n|coef>> k} \prod_i \binom{k}{x_i}$.
            """,
        )
        below = "*".join(_power(f"k-{x}", seen.count(x)) for x in sorted(set(seen)))
        steps = [f"({_power('k', len(seen))}/({below}))"] if seen else []
        yield Part(
            "ratio",
            prompt=r"Simplify $g(k)$, where $L(k-1) > 0$.",
            answer=Expression(
                "*".join([_power(q, n), *steps]),
                trials,
                where=[f"k > {least}"],
                let=known,
                without=["binomial", "factorial", "Gamma"],
            ),
            mistakes=[Mistake("*".join(steps) or 1, "The power of $1-p$ changes with $k$ too.")],
            solution=r"""
                Each observation gives a factor $1-p$, and a factor
                $\binom{k}{x_i} \big/ \binom{k-1}{x_i} = \frac{k}{k - x_i}$.
            """,
        )
        yield Part(
            "limit",
            prompt=r"Find the limit of $g(k)$ as $k \to \infty$.",
            answer=Number(self.limit, let=known),
            mistakes=[Mistake(1, "The factors $1-p$ remain.")],
            solution=r"Each $k/(k - x_i)$ tends to 1, which leaves $<<1 - p>><<n|power>>$.",
            space=1,
        )
        wrong = {top + 1: "That is the first $k$ with $g(k) < 1$, where $L$ has already fallen."}
        if len(self.mle) == 1 and top > least:
            wrong[least] = "The largest count is only the smallest $k$ that is possible."
            wrong[round(moment)] = "The rounded moment estimate need not maximize $L$."
        half = [
            Mistake({k}, "That is one of two: $g$ equals 1 here.", 0.5) for k in sorted(self.mle)
        ]
        yield Part(
            "mle",
            prompt=r"Find the set of all values of $k$ that maximize the likelihood.",
            answer=Set(self.mle, trials, var="k", solved=True),
            mistakes=[Mistake({k}, why) for k, why in wrong.items()] + half * (len(half) - 1),
            solution=r"""
                $L$ rises while $g(k) > 1$, and $g$ never increases.
                <% if top == least %>Already $g(<<top + 1>>) \approx <<g(top + 1)|sig>> < 1$, so the
                smallest possible $k$ is the best.
                <% elif len(mle) == 2 %>Here $g(<<top>>) = 1$ exactly, which makes a tie.
                <% else %>Here $g(<<top>>) \approx <<g(top)|sig(5)>>$ and
                $g(<<top + 1>>) \approx <<g(top + 1)|sig(5)>>$, so it peaks at <<top>>.<% endif %>
            """,
            values={"top": top},
            figure=plot(
                [(k, self.chance(k)) for k in range(max(least, top - 10), top + 11)],
                caption="The likelihood, with its maximum marked.",
                x="$k$",
                y="$L(k)$",
                style="stems",
                highlight=[(k, self.chance(k)) for k in sorted(self.mle)],
            ),
            points=2,
        )
        yield Part(
            "moment",
            prompt=r"Find the method-of-moments estimate of $k$. It need not be whole.",
            answer=Number(moment),
            mistakes=[Mistake(moment * self.p**2, r"Divide $\bar x$ by $p$.")] if seen else [],
            solution=r"Solve $kp = \bar x$: $k = \frac{<<sum(data)>>}{<<n>> \cdot <<p>>}$.",
            space=2,
        )
        yield Part(
            "global",
            prompt=r"Prove that the first peak of $L$ is its maximum over all $k$, however large.",
            answer=Written(
                [
                    "Compares $L(k)$ with $L(k-1)$, since $k$ is discrete.",
                    "Shows that $g$ never increases, and tends to $(1-p)^n < 1$.",
                    "Concludes for all $k$, not from a finite table, that $L$ rises, then falls.",
                ]
            ),
            solution=r"""
                Each factor $k/(k - x_i) = 1/(1 - x_i/k)$ never increases with $k$, so neither does
                $g$, and its limit is below 1. Once $g(k) < 1$ it stays so, and $L$ falls from there
                on; before that $L$ never falls. No finite table could show this for every $k$.
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Read the probabilities off the generating function, and search far past the peak."""
        laws = [[Fraction(1)] + [Fraction(0)] * max(self.data)]

        def chance(k: int) -> Fraction:
            while len(laws) <= k:
                pairs = zip(laws[-1], [Fraction(0), *laws[-1]], strict=False)
                laws.append([same * (1 - self.p) + fewer * self.p for same, fewer in pairs])
            return prod((laws[int(k)][x] for x in self.data), start=Fraction(1))

        import sympy
        from sympy.stats import Bernoulli, E

        table = {k: chance(k) for k in range(1, 160)}
        peak, k = max(table.values()), sympy.Symbol("k", positive=True)
        whole = prod(sympy.ff(k, x) * sympy.Rational(1 - self.p) ** (k - x) for x in self.data)
        mean = k * E(Bernoulli("trial", sympy.Rational(self.p)))
        return {
            "smallest": min(k for k in table if table[k]),
            "likelihood": chance,
            "ratio": lambda k: chance(k) / chance(k - 1),
            "limit": sympy.limit(
                sympy.powsimp(whole / sympy.sympify(whole).subs(k, k - 1)), k, sympy.oo
            ),
            "mle": {k for k in table if table[k] == peak},
            "moment": sum(self.data) / (self.n * mean / k),
        }
