from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Self

from quizgen import Distribution, Estimate, Mistake, MultiChoice, Part, Problem, Rng

Family = Literal["location", "scale", "location-scale"]

# Each family's observation, its unknowns, and a pivot.
FAMILIES = {
    "location": (r"\mu + Z_i", r"$\mu$ is", r"$\bar X - \mu$"),
    "scale": (r"\sigma Z_i", r"$\sigma > 0$ is", r"$\bar X / \sigma$"),
    "location-scale": (r"\mu + \sigma Z_i", r"$\mu$ and $\sigma > 0$ are", r"$(\bar X - \mu)/S$"),
}
CANDIDATES: dict[str, tuple[str, Callable[[Any], float]]] = {
    "difference": ("$X_1 - X_2$", lambda x: x[0] - x[1]),
    "range": (r"$\max X_i - \min X_i$", lambda x: max(x) - min(x)),
    "sd": ("$S$", lambda x: x.std(ddof=1)),
    "signal": (r"$\bar X / S$", lambda x: x.mean() / x.std(ddof=1)),
    "share": (r"$X_n / \bar X$", lambda x: x[-1] / x.mean()),
    "quotient": ("$X_1 / X_2$", lambda x: x[0] / x[1]),
    "mean": (r"$\bar X$", lambda x: x.mean()),
    "residual": (r"$(X_1 - \bar X)/S$", lambda x: (x[0] - x.mean()) / x.std(ddof=1)),
    "gaps": ("$(X_1 - X_2)/(X_2 - X_3)$", lambda x: (x[0] - x[1]) / (x[1] - x[2])),
}
SHIFT_FREE, SCALE_FREE = ("difference", "range", "sd"), ("signal", "share", "quotient")
ALWAYS_FREE = ("residual", "gaps")


@dataclass(frozen=True)
class Pivots(Problem):
    """Laws that are free of the parameter."""

    tags = ("ancillarity", "pivot", "location-scale", "gamma")
    family: Family
    listed: tuple[str, ...]
    n: int
    c: int

    @classmethod
    def draw(cls, rng: Rng, case: Family = "location") -> Self:
        first = tuple(rng.choice(group) for group in (SHIFT_FREE, SCALE_FREE, ALWAYS_FREE))
        more = rng.sample([name for name in CANDIDATES if name not in first], 2)
        return cls(case, first + more, rng.integer(3, 12), rng.integer(2, 6))

    @property
    def question(self) -> str:
        observation, unknown, _ = FAMILIES[self.family]
        return rf"""
            Let $Z_1, \dots, Z_n$ be independent draws from a known density, with $n = <<n>>$. You
            observe $X_i = {observation}$, where {unknown} unknown. Write $\bar X$ and $S$ for the
            sample mean and standard deviation.
        """

    def parts(self) -> Iterator[Part]:
        n, c, pivot = self.n, self.c, FAMILIES[self.family][2]
        free = ALWAYS_FREE + {"location": SHIFT_FREE, "scale": SCALE_FREE}.get(self.family, ())
        key = [name for name in self.listed if name in free]
        options = {name: CANDIDATES[name][0] for name in self.listed} | {"pivot": pivot}
        yield Part(
            "ancillary",
            prompt="Which of these are ancillary statistics, whatever the known density is?",
            answer=MultiChoice(options, key=key),
            mistakes=[Mistake([*key, "pivot"], f"{pivot} is a pivot, but it is not a statistic.")],
            solution=f"""
                Substitute $X_i = {FAMILIES[self.family][0]}$. What is unknown cancels in
                {" and in ".join(options[name] for name in key)}, which leaves a function of the
                $Z_i$ with a known law. It cancels in {pivot} too, but that cannot be computed from
                the data: it is a pivot, not a statistic.
            """,
            points=2,
        )
        yield Part(
            "pivot",
            prompt=r"""
                In another sample, $Y_1, \dots, Y_n$ are independent and gamma with shape <<c>> and
                unknown scale $\theta$. Name the distribution of $\sum_i Y_i / \theta$, with its
                parameters.
            """,
            answer=Distribution(
                f"Gamma({n * c}, 1)", {"theta": "positive"}, gamma="scale", let={"n": str(n)}
            ),
            mistakes=[
                Mistake(f"Gamma({n * c}, theta)", r"Dividing by $\theta$ makes the scale 1."),
                Mistake(f"Gamma({c}, {n})", "In a sum of gamma variables the shapes add up."),
                Mistake(f"Gamma({n}, 1)", "Each term has shape <<c>>, not 1."),
            ],
            solution=r"""
                Each $Y_i/\theta$ is gamma with shape <<c>> and scale 1. For independent terms of
                one scale the shapes add, here to $<<n>> \cdot <<c>> = <<n * c>>$.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Move the parameters under one sample, and convolve the gamma law on a fine grid."""
        import numpy as np
        from scipy.stats import gamma

        z = rng.numpy().normal(size=self.n)
        x = 3 * ("location" in self.family) + (2 if "scale" in self.family else 1) * z
        steady = [k for k in self.listed if np.isclose(CANDIDATES[k][1](x), CANDIDATES[k][1](z))]
        edges, step = np.linspace(0, 200, 2**14 + 1, retstep=True)
        masses = np.fft.irfft(np.fft.rfft(np.diff(gamma.cdf(edges, self.c))) ** self.n)
        # Each term's mass sits in the middle of its cell.
        ends, cdf = edges[:-1] + (self.n + 1) * step / 2, masses.cumsum()
        return {
            "ancillary": steady,
            "pivot": Estimate(lambda x, theta: np.interp(float(x), ends, cdf), 1e-4),
        }
