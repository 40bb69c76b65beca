from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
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
    Set,
    plot,
    require,
)


@dataclass(frozen=True)
class CaptureRecapture(Problem):
    """Estimate a population's size from a tagged sample."""

    tags = ("mle", "moments", "hypergeometric", "discrete-parameter")
    m: int
    n: int
    x: int
    trial: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "tie", "zero"] = "plain") -> Self:
        m, n = rng.integer(10, 60), rng.integer(10, 60)
        x = 0 if case == "zero" else rng.integer(2, min(m, n) - 1)
        require(x == 0 or (m * n % x == 0) == (case == "tie"))
        return cls(m, n, x, rng.integer(m + n - x + 1, m + n + (x or 60)))

    question = r"""
        A pond holds $N$ fish. You catch $m = <<m>>$ of them, tag them and put them back. Once they
        have mixed, you catch $n = <<n>>$ fish at random, without replacement. Let $X$ be the number
        of these that carry tags. You observe $X = x = <<x>>$, so the likelihood is
        $L(N) = P_N(X = <<x>>)$.
    """

    def chance(self, size: int) -> Fraction:
        m, n, x = self.m, self.n, self.x
        return Fraction(comb(m, x) * comb(size - m, n - x), comb(size, n))

    @property
    def least(self) -> int:
        return self.m + self.n - self.x

    @cached_property
    def mle(self) -> set[int]:
        if self.x == 0:
            return set()
        top, rest = divmod(self.m * self.n, self.x)
        return {top} if rest else {top - 1, top}

    def parts(self) -> Iterator[Part]:
        m, n, x, trial, least = self.m, self.n, self.x, self.trial, self.least
        size, known = {"N": "count"}, {"m": str(m), "n": str(n), "x": str(x)}
        tasks = {
            "inference": "Use the observed $x$ to learn about $N$.",
            "chance": "Use a given $N$ to find $P(X = x)$.",
            "spread": "Use a given $N$ to find the variance of $X$.",
        }
        yield Part(
            "inference",
            prompt="Which of these is a problem of statistics rather than of probability?",
            answer=Choice(tasks, key="inference"),
            solution="Probability goes from the parameter $N$ to the data; statistics goes back.",
        )
        yield Part(
            "likelihood",
            prompt=r"Find $L(N)$, where it is positive. You may type `C(a, b)` for $\binom{a}{b}$.",
            answer=Expression(
                f"binomial({m},{x})*binomial(N-{m},{n - x})/binomial(N,{n})",
                size,
                where=[f"N >= {least}"],
                let=known,
            ),
            mistakes=[
                Mistake(
                    f"binomial({n},{x})*({m}/N)^{x}*(1-{m}/N)^{n - x}",
                    "That is the binomial law, which would need each fish to be put back.",
                )
            ],
            solution=r"""
                All $\binom{N}{<<n>>}$ catches are equally likely. Those that fit the data take
                <<x>> of the <<m>> tagged fish and <<n - x>> of the $N - <<m>>$ others.
            """,
        )
        yield Part(
            "value",
            prompt=r"Evaluate $L(<<trial>>)$.",
            answer=Number(f"binomial({m},{x})*binomial({trial - m},{n - x})/binomial({trial},{n})"),
            solution=r"""
                Put $N = <<trial>>$ in $L(N) = \binom{<<m>>}{<<x>>} \binom{N - <<m>>}{<<n - x>>}
                \big/ \binom{N}{<<n>>}$ to get $<<chance(trial)|sig>>$.
            """,
            follow=FollowThrough("L", bind={"L": "likelihood"}, at={"N": trial}),
            space=2,
        )
        low, high = max(0, m + n - trial), min(m, n)
        yield Part(
            "support",
            prompt=r"If $N = <<trial>>$, which values could $X$ have taken?",
            answer=Set(f"{{{low}, ..., {high}}}", {"X": "integer"}, var="X", let={"m": m, "n": n}),
            mistakes=[
                Mistake(f"{{0, ..., {high}}}", "There are too few untagged fish to fill the catch.")
            ]
            if low
            else [
                Mistake(f"{{1, ..., {high}}}", "The catch might have held no tagged fish at all.")
            ],
            solution=r"""
                $X$ exceeds neither $m$ nor $n$. There are <<trial - m>> untagged fish, so
                $\max(0, <<n>> - <<trial - m>>) \le X \le <<min(m, n)>>$.
            """,
            space=2,
        )
        yield Part(
            "smallest",
            prompt=r"What is the smallest $N$ that the data allow?",
            answer=Number(least, integer=True, unit="fish", let=known),
            mistakes=[Mistake(m + n, "That counts the recaptured fish twice.")] if x else [],
            solution=r"You have seen <<m>> tagged fish and <<n - x>> untagged ones.",
            space=2,
        )
        yield Part(
            "ratio",
            prompt=r"Simplify $L(N)/L(N-1)$, where $L(N-1) > 0$, to a ratio of polynomials.",
            answer=Expression(
                f"(N-{m})*(N-{n})/(N*(N-{least}))",
                size,
                where=[f"N > {least}"],
                let=known,
                without=["binomial", "factorial", "Gamma"],
            ),
            mistakes=[Mistake(f"N*(N-{least})/((N-{m})*(N-{n}))", "That is $L(N-1)/L(N)$.")],
            solution=r"""
                Apply $\binom{a}{b} \big/ \binom{a-1}{b} = \frac{a}{a-b}$ twice:
                $\frac{N - <<m>>}{N - <<least>>} \cdot \frac{N - <<n>>}{N}$.
            """,
            space=4,
        )
        top = max(self.mle, default=4 * least)
        reach = top // 3 + 4 if x else top
        shown = range(max(least, top - reach), top + reach, 1 + reach // 30)
        yield Part(
            "mle",
            prompt=r"Find the set of all values of $N$ that maximize the likelihood.",
            answer=Set(self.mle, size, var="N"),
            mistakes=[Mistake({least}, "That counts only the fish you saw."), *self.near_misses()],
            solution=r"""
                $L(N)/L(N-1) \ge 1$ exactly when $<<x>> \cdot N \le <<m * n>>$.
                <% if x == 0 %>That always holds strictly, so $L$ rises without a maximum.
                <% elif len(mle) == 2 %>At $N = <<max(mle)>>$ the ratio is 1, so that ties with
                the one before it. $L$ rises up to them and falls after them.
                <% else %>So $L$ rises up to $\lfloor <<m * n>>/<<x>> \rfloor$ and falls after it.
                <% endif %>
            """,
            figure=plot(
                [(each, self.chance(each)) for each in sorted({*shown, *self.mle})],
                caption="The likelihood<% if x %>, with its maximum marked<% endif %>.",
                x="$N$",
                y="$L(N)$",
                style="stems",
                highlight=[(each, self.chance(each)) for each in sorted(self.mle)],
            ),
            points=2,
        )
        yield Part(
            "mean",
            prompt=r"Find $\E X$ as a function of $N$.",
            answer=Expression(f"{m * n}/N", size, where=[f"N >= {least}"], let=known),
            mistakes=[Mistake(f"{m}/N", "That is the chance for one fish; you catch <<n>>.")],
            solution=r"Each of the <<n>> fish caught carries a tag with chance $<<m>>/N$.",
            space=2,
        )
        if x:
            yield Part(
                "moment",
                prompt=r"Find the method-of-moments estimate of $N$. It need not be whole.",
                answer=Number(Fraction(m * n, x), unit="fish", let=known),
                mistakes=[Mistake(least, "That counts only the fish you saw.")],
                solution=r"Set $\E X = <<m * n>>/N$ equal to the observed <<x>>, and solve.",
                space=2,
            )
        else:
            yield Part(
                "moment",
                prompt=r"Find the set of all method-of-moments estimates of $N$.",
                answer=Set(set(), size, var="N"),
                solution=r"No $N$ makes $\E X = <<m * n>>/N$ equal to the observed 0.",
                space=2,
            )

    def near_misses(self) -> Iterator[Mistake]:
        if len(self.mle) == 2:
            for one in sorted(self.mle):
                yield Mistake({one}, "That is one of two: the ratio equals 1 here.", credit=0.5)
        elif self.mle:
            yield Mistake({Fraction(self.m * self.n, self.x)}, "$N$ must be a whole number.")
            yield Mistake({max(self.mle) + 1}, "Round down: there the ratio is already below 1.")

    def audit(self, rng: Rng) -> dict[str, object]:
        """Follow the catch fish by fish, with no binomial coefficients."""
        m, n, x = self.m, self.n, self.x

        def ways(size: int) -> list[int]:
            counts = [1] + [0] * n
            for caught in range(n):
                for tags in range(caught + 1, -1, -1):
                    counts[tags] *= max(size - m - (caught - tags), 0)
                    counts[tags] += counts[tags - 1] * max(m - tags + 1, 0) if tags else 0
            return counts

        @cache
        def law(size: int) -> list[Fraction]:
            counts = ways(size)
            return [Fraction(count, sum(counts)) for count in counts]

        def mean(N: int) -> Fraction:
            return sum((tags * p for tags, p in enumerate(law(int(N)))), Fraction())

        from scipy.stats import hypergeom

        sizes = range(max(m, n), 20 * m * n)
        logs = hypergeom.logpmf(x, sizes, m, n)
        peak = logs.max()
        near = [size for size, log in zip(sizes, logs, strict=True) if log > peak - 1e-7][-9:]
        best = {size for size in near if law(size)[x] == max(law(each)[x] for each in near)}
        return {
            "likelihood": lambda N: law(int(N))[x],
            "value": law(self.trial)[x],
            "support": {tags for tags, p in enumerate(law(self.trial)) if p},
            "smallest": next(size for size in sizes if ways(size)[x]),
            "ratio": lambda N: law(int(N))[x] / law(int(N) - 1)[x],
            "mle": best - {sizes[-1]},  # a maximum at the end of the search is none
            "mean": mean,
            "moment": mean(self.trial) * self.trial / x if x else set(),
        }
