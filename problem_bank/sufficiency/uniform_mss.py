from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Any, Literal, Self

from quizgen import (
    Choice,
    LikelihoodRatio,
    Matrix,
    MinimalSufficient,
    Mistake,
    MultiChoice,
    Part,
    Problem,
    Proportional,
    Rng,
    Set,
    Written,
    require,
)

from .._shared.sufficiency import sufficient_among

Family = Literal["shift", "scale", "both-ends", "symmetric", "ratio"]

LAWS = {
    "shift": r"$[\theta, \theta + <<c>>]$, where $\theta$ is an unknown real number",
    "scale": r"$[0, \theta]$, where $\theta > 0$ is unknown",
    "both-ends": r"$[a, b]$, where $a < b$ are both unknown",
    "symmetric": r"$[-\theta, \theta]$, where $\theta > 0$ is unknown",
    "ratio": r"$[\theta, <<c>>\theta]$, where $\theta > 0$ is unknown",
}
CONDITIONS = {
    "shift": r"\max x_i - <<c>> \le \theta \le \min x_i",
    "scale": r"\theta \ge \max x_i",
    "both-ends": r"a \le \min x_i,\ b \ge \max x_i",
    "symmetric": r"\theta \ge \max \lvert x_i \rvert",
    "ratio": r"\max x_i / <<c>> \le \theta \le \min x_i",
}
LENGTHS = {
    "shift": "<<c>>",
    "scale": r"\theta",
    "both-ends": "(b - a)",
    "symmetric": r"(2\theta)",
    "ratio": r"(<<c>>\theta - \theta)",
}
MINIMAL = {"scale": r"\max X_i", "symmetric": r"\max \lvert X_i \rvert"}
ANCILLARY = {"shift": r"\max X_i - \min X_i", "ratio": r"\min X_i / \max X_i"}
CANDIDATES: dict[str, tuple[str, Callable[[Sequence[Any]], object]]] = {
    "mean": (r"$\bar X$", sum),
    "max": (r"$\max X_i$", max),
    "range": (r"$\max X_i - \min X_i$", lambda x: max(x) - min(x)),
    "sorted": ("The sorted sample", lambda x: tuple(sorted(x))),
    "spread": (r"$(\min X_i,\ \max X_i - \min X_i,\ \bar X)$", lambda x: (min(x), max(x), sum(x))),
    "sizes": (r"$(\lvert X_1 \rvert, \dots, \lvert X_n \rvert)$", lambda x: tuple(map(abs, x))),
}


@dataclass(frozen=True)
class UniformMss(Problem):
    """Minimal sufficiency in uniform families."""

    tags = ("minimal-sufficiency", "mle", "completeness", "uniform", "proof")
    family: Family
    c: int
    data: tuple[Fraction, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Family = "shift") -> Self:
        c, theta = rng.integer(2 if case == "ratio" else 1, 5), rng.integer(2, 9)
        low, high = cls(case, c, ()).ends((theta, theta + c) if case == "both-ends" else theta)
        tenths = rng.sample(range(10 * low + 1, 10 * high), rng.integer(4, 8))
        require(case != "symmetric" or -min(tenths) > max(tenths) > 0)
        return cls(case, c, tuple(Fraction(tenth, 10) for tenth in tenths))

    @property
    def question(self) -> str:
        return rf"""
            Let $X_1, \dots, X_n$ be independent and uniform on the closed interval
            {LAWS[self.family]}. With $n = <<len(data)>>$ you observe $$<<data|dec(1)>>.$$
        """

    given = ("data",)

    def ends(self, theta: Any) -> Any:
        if self.family == "both-ends":
            return theta
        lows = {"shift": theta, "scale": 0, "symmetric": -theta, "ratio": theta}
        highs = {"shift": theta + self.c, "ratio": self.c * theta}
        return lows[self.family], highs.get(self.family, theta)

    def parts(self) -> Iterator[Part]:
        family, c, n = self.family, self.c, len(self.data)
        data = [Decimal(int(10 * x)) / 10 for x in self.data]  # so that the keys print as decimals
        low, high, size = min(data), max(data), max(map(abs, data))
        condition, minimal = CONDITIONS[family], MINIMAL.get(family, r"(\min X_i, \max X_i)")
        names = {"theta": "real" if family == "shift" else "positive"}
        start = {"shift": high - c, "ratio": f"{high}/{c}"}.get(family, size)
        bounded = family in ("shift", "ratio")
        where = [f"theta >= {start}", *[f"theta <= {low}"] * bounded]
        feasible = f"[{start}, {low}]" if bounded else f"[{start}, oo)"
        if family == "both-ends":
            names, where = {"a": "real", "b": "real"}, [f"a <= {low}", f"b >= {high}"]
        else:
            yield Part(
                "feasible",
                prompt=r"For which values of $\theta$ is the likelihood of your data positive?",
                answer=Set(feasible, names, var="theta", solved=True),
                mistakes=[
                    Mistake(f"[{low}, {high}]", r"That is where the data lie, not $\theta$.")
                ],
                solution=rf"""
                    Every observation must lie in the interval, so ${condition}$. Your data run from
                    ${low}$ to ${high}$.
                """,
            )
        power = {"shift": "1", "both-ends": f"(b-a)^(-{n})"}.get(family, f"theta^(-{n})")
        yield Part(
            "likelihood",
            prompt="Find the likelihood of your data, where it is positive.",
            answer=Proportional(power, names, wrt=list(names), where=where, let={"n": str(n)}),
            solution=f"Multiply {n} densities of $1/{LENGTHS[family]}$, and drop constant factors.",
            space=2,
        )
        single = {"scale": "(max(X))", "symmetric": "(max(abs(X)))"}.get(family)
        sample = {"X": "sample:positive" if family in ("scale", "ratio") else "sample:real"}
        wrong = {
            "(mean(X))": "The mean does not tell where the likelihood is positive.",
            "(max(X)-min(X))": "The range does not tell where the data lie.",
        }
        if family != "scale":
            wrong["(max(X))"] = "The smallest observation can restrict the parameter too."
        if single:
            wrong["(min(X), max(X))"] = "The likelihood depends on less than both extremes."
        yield Part(
            "mss",
            prompt=r"Give a minimal sufficient statistic, for a general sample $X_1, \dots, X_n$.",
            answer=MinimalSufficient(single or "(min(X), max(X))", sample | names),
            mistakes=[Mistake(key, why) for key, why in wrong.items()],
            solution=rf"""
                The data enter the likelihood only through the condition ${condition}$. Two samples
                have proportional likelihoods exactly when it is the same for both, that is, when
                they share ${minimal}$. Any one-to-one function of this is right too.
            """,
            points=2,
        )
        enough = ["sorted", "spread", *["max"] * (family == "scale")]
        enough += ["sizes"] * (family in ("scale", "symmetric", "ratio"))
        yield Part(
            "sufficient",
            prompt=r"Which of these statistics are sufficient, for every $n$?",
            answer=MultiChoice({name: text for name, (text, _) in CANDIDATES.items()}, key=enough),
            solution=rf"""
                A statistic is sufficient exactly when it determines the minimal one, ${minimal}$.
                The minimum and the range give the maximum.
                <% if family in ("scale", "ratio") %>No observation is negative, so the absolute
                values are the sample itself.<% endif %>
            """,
        )
        best: Matrix | Set
        if family == "both-ends":
            best, asked = Matrix([[str(low), str(high)]]), "pair $(a, b)$ that maximizes"
        else:
            key = feasible if family == "shift" else f"{{{start}}}"
            best = Set(key, names, var="theta", solved=True)
            asked = r"set of all values of $\theta$ that maximize"
        yield Part(
            "mle",
            prompt=f"Find the {asked} the likelihood of your data.",
            answer=best,
            mistakes=[Mistake(f"{{{(low + high - c) / 2}}}", "That is only one of the maximizers.")]
            if family == "shift"
            else [],
            solution="The likelihood is constant where it is positive, so all those values tie."
            if family == "shift"
            else "The likelihood falls as the interval grows, so take the shortest allowed.",
            space=2,
        )
        yield Part(
            "complete",
            prompt=r"For $n \ge 2$, is the minimal sufficient statistic complete?",
            answer=Choice(
                {"yes": "Yes", "no": "No"}, key="no" if bounded else "yes", shuffle=False
            ),
            solution=rf"""
                No. The law of $R = {ANCILLARY[family]}$ is free of $\theta$, so $R - \E R$ is a
                function of ${minimal}$ that always has mean 0, yet is not 0.
            """
            if bounded
            else rf"""
                Yes. Let $T = {minimal}$, and suppose that $\E g(T)$ is always 0. Write it as an
                integral, clear the constant in front, and differentiate in the limits. That gives
                $g = 0$ almost everywhere.
            """,
        )
        yield Part(
            "proof",
            prompt="State a minimal sufficient statistic, and prove that it is one.",
            answer=Written(
                [
                    "Writes the likelihood with indicators.",
                    "Shows that equal statistics give proportional likelihoods.",
                    "Shows that unequal statistics give likelihoods with different supports.",
                    "Concludes by the likelihood-ratio criterion.",
                ]
            ),
            solution=rf"""
                The likelihood is a function of the parameter alone, times $I({condition})$. If two
                samples share ${minimal}$, their likelihoods are equal. If not, one likelihood is
                positive at a parameter where the other is zero, so they are not proportional. By
                the ratio criterion ${minimal}$ is minimal sufficient.
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Multiply the densities, on a grid of parameters and a lattice of samples."""

        def likelihood(theta: Any, sample: Sequence[Any] = self.data) -> Any:
            low, high = self.ends(theta)
            inside = low < high and all(low <= x <= high for x in sample)
            return (high - low) ** -len(sample) if inside else 0

        signed = self.family in ("shift", "both-ends", "symmetric")
        lattice = [k / 8 for k in ((-2, -1, 1, 2) if signed else (4, 5, 6, 7))]
        thetas: list[Any] = [(k + 0.3) / 64 for k in range(-64 * self.c - 32, 64)]
        steps, reach = 10 * self.c, max(15, int(min(self.data)) + 2)
        grid: list[Any] = [Fraction(k, steps) for k in range(-6 * steps, reach * steps)]
        if self.family == "both-ends":
            thetas, grid = (
                list(product(axis, axis)) for axis in (thetas[-90:-40:4], grid[:: self.c][75:])
            )
        values = {theta: value for theta in grid if (value := likelihood(theta))}
        peak = max(values.values())
        best = [theta for theta, value in values.items() if value == peak]
        criterion = LikelihoodRatio(likelihood, thetas, values=lattice)
        found: dict[str, object] = {
            "mss": criterion,
            "sufficient": sufficient_among(
                {k: v for k, (_, v) in CANDIDATES.items()}, likelihood, thetas, lattice
            ),
        }
        if self.family == "both-ends":
            return found | {"likelihood": lambda a, b: likelihood((a, b)), "mle": best}
        found["mle"] = f"[{best[0]}, {best[-1]}]" if best[1:] else set(best)
        end = "oo)" if grid[-1] in values else f"{max(values)}]"
        return found | {"feasible": f"[{min(values)}, {end}", "likelihood": likelihood}
