from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Literal, Self

from quizgen import Distribution, Expression, Mistake, Number, Part, Problem, Rng, require


def _pattern(faulty: int, items: int) -> str:
    """The chance of one placing of the faulty items."""
    powers = {"p": faulty, "(1-p)": items - faulty}
    return "*".join(base if k == 1 else f"{base}^{k}" for base, k in powers.items() if k)


@dataclass(frozen=True)
class BinomialTail(Problem):
    """Estimate the chance that a box passes inspection."""

    tags = ("umvue", "binomial", "rao-blackwell")
    n: int
    k: int
    j: int
    t: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "certain", "impossible"] = "plain") -> Self:
        n, k, j = rng.integer(3, 10), rng.integer(3, 7), rng.integer(0, 2)
        most = k * (n - 1) + j
        totals = {"plain": (j + 1, most), "certain": (1, j), "impossible": (most + 1, k * n - 1)}
        drawn = cls(n, k, j, rng.integer(*totals[case]))
        # Keep the binomial coefficients within a calculator's ten digits.
        require(comb(k * n, drawn.t) < 10**10)
        require(case != "plain" or 0.02 < drawn.ways / comb(k * n, drawn.t) < 0.98)
        return drawn

    question = r"""
        Each of $n = <<n>>$ boxes holds $k = <<k>>$ items. Every item is faulty with an unknown
        chance $0 < p < 1$, independently of the others. Let $X_i$ count the faulty items in box
        $i$. A box passes if that count is at most $j = <<j>>$, which has chance
        $\tau = P(X_1 \le <<j>>)$. The total $T = \sum_i X_i$ is complete and sufficient, and you
        observe $T = <<t>>$. You may write $q$ for $1 - p$.
    """

    @property
    def ways(self) -> int:
        k, t = self.k, self.t
        return sum(comb(k, i) * comb(k * (self.n - 1), t - i) for i in range(min(self.j, t) + 1))

    def parts(self) -> Iterator[Part]:
        n, k, j, t, chance = self.n, self.k, self.j, self.t, {"p": "unit"}
        sizes = {"n": str(n), "k": str(k), "j": str(j)}
        known = sizes | {"q": "1-p"}
        terms = [f"{comb(k, i)}*{_pattern(i, k)}".removeprefix("1*") for i in range(j + 1)]
        tail, pattern, seen = " + ".join(terms), _pattern(t, k * n), {"T": str(t)}
        yield Part(
            "tail",
            prompt=r"Write $\tau$ as a function of $p$.",
            answer=Expression(tail, chance, let=known),
            mistakes=[Mistake(terms[-1], "That is the chance of exactly <<j>>.")] if j else [],
            solution=r"""
                $X_1$ is binomial: $P(X_1 = i) = \binom{<<k>>}{i} p^i (1 - p)^{<<k>> - i}$.
                <% if j %>Add these for $i = <<range(j + 1)>>$.<% else %>Put $i = 0$.<% endif %>
            """,
            space=2,
        )
        yield Part(
            "total",
            prompt="What is the distribution of $T$, before it is observed?",
            answer=Distribution(f"Bin({k * n}, p)", chance, let=known),
            mistakes=[Mistake(f"Bin({n}, p)", "$T$ counts items, not boxes.")],
            solution=r"It counts the faulty ones among $<<n>> \cdot <<k>>$ independent items.",
            space=1,
        )
        yield Part(
            "joint",
            prompt=r"Find $P(X_1 \le <<j>> \text{ and } T = <<t>>)$, as a function of $p$.",
            answer=Expression(
                f"{self.ways}*{pattern}" if self.ways else "0", chance, let=known | seen
            ),
            mistakes=[
                Mistake(
                    f"({tail})*{comb(k * n, t)}*{pattern}",
                    "$X_1$ and $T$ are not independent, but $X_1$ and $T - X_1$ are.",
                )
            ],
            solution=r"""
                Put $i$ faulty items in the first box and $<<t>> - i$ in the others. The number of
                ways is $$<% for i in range(min(j, t) + 1) %><<"+" if i else "">>
                \binom{<<k>>}{<<i>>} \binom{<<k*(n - 1)>>}{<<t - i>>}<% endfor %> = <<ways>>,$$
                <% if ways %>and each has chance $p<<t|power>> (1 - p)<<(k*n - t)|power>>$.
                <% else %>since the other boxes hold only <<k*(n - 1)>> items.<% endif %>
            """,
            space=4,
        )
        p = Fraction(t, k * n)
        plug_in = sum(comb(k, i) * p**i * (1 - p) ** (k - i) for i in range(j + 1))
        yield Part(
            "umvue",
            prompt=r"""
                Find the value of the UMVUE of $\tau$: the unbiased estimator with the least
                variance at every $p$.
            """,
            answer=Number(Fraction(self.ways, comb(k * n, t)), let=sizes | seen),
            mistakes=[Mistake(plug_in, r"That puts the MLE of $p$ into $\tau$, which is biased.")],
            solution=r"""
                The indicator of $X_1 \le <<j>>$ is unbiased, so the UMVUE is
                $P(X_1 \le <<j>> \mid T)$. Given $T = <<t>>$, all $\binom{<<k*n>>}{<<t>>} =
                <<placings>>$ placings of the faulty items are equally likely, whatever $p$ is.
                <% if t <= j %>With so few, the first box passes in all of them.
                <% elif ways %>The first box passes in <<ways>> of them.
                <% else %>With so many, the first box passes in none of them.<% endif %>
            """,
            values={"placings": comb(k * n, t)},
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Convolve the boxes' laws, and condition at an arbitrary chance."""
        from functools import reduce

        import numpy as np
        from scipy.stats import binom

        def total(p: float, most: int = self.k) -> list[float]:
            box = binom.pmf(range(self.k + 1), self.k, p)
            first = np.where(np.arange(self.k + 1) <= most, box, 0)
            return list(reduce(np.convolve, [box] * (self.n - 1), first))

        return {
            "tail": lambda p: sum(total(p, self.j)),
            "total": lambda x, p: sum(mass for t, mass in enumerate(total(p)) if t <= x),
            "joint": lambda p: total(p, self.j)[self.t],
            "umvue": total(0.37, self.j)[self.t] / total(0.37)[self.t],
        }
