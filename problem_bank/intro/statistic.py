from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from quizgen import Mistake, MultiChoice, Number, Part, Problem, Rng, require

from .._shared.samples import mean, sample_variance, sum_of_squares


class Formula(NamedTuple):
    text: str
    needs: str
    value: Callable[[Any, float, float], float]


FORMULAS = {
    "plus-mu": Formula(r"$X_1 + \mu$", "mu", lambda x, m, s: x[0] + m),
    "plus-sigma": Formula(r"$X_1 + \sigma$", "sigma", lambda x, m, s: x[0] + s),
    "constant": Formula("The constant $<<len(data)>>$", "", lambda x, m, s: len(x)),
    "cancel-mu": Formula(r"$(X_1 - \mu) - (X_2 - \mu)$", "", lambda x, m, s: x[0] - m - x[1] + m),
    "cancel-sigma": Formula(
        r"$(X_1/\sigma) \big/ (X_2/\sigma)$", "", lambda x, m, s: (x[0] / s) / (x[1] / s)
    ),
    "squares": Formula(r"$\sum_i (X_i - \mu)^2$", "mu", lambda x, m, s: sum((x - m) ** 2)),
    "scaled": Formula(r"$\bar X / \sigma$", "sigma", lambda x, m, s: x.mean() / s),
    "standard": Formula(r"$(X_1 - \mu)/\sigma$", "mu sigma", lambda x, m, s: (x[0] - m) / s),
    "expectation": Formula(r"$\E X_1$", "mu", lambda x, m, s: m),
    "variance": Formula(r"$\Var X_1$", "sigma", lambda x, m, s: s**2),
    "largest": Formula(r"$\max X_i$", "", lambda x, m, s: max(x)),
}


@dataclass(frozen=True)
class WhatIsAStatistic(Problem):
    """What counts as a statistic."""

    tags = ("statistic", "normal")
    unknown: str
    known: int
    listed: tuple[str, ...]
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Literal["sd-known", "mean-known"] = "sd-known") -> Self:
        unknown, known = "mu" if case == "sd-known" else "sigma", rng.integer(2, 9)
        always = (f"plus-{unknown}", f"cancel-{unknown}", "constant")
        others = rng.sample([name for name in FORMULAS if name not in always], 3)
        data = tuple(known + error for error in rng.integers(-6, 6, rng.integer(4, 6)))
        require(len(set(data)) > 2)
        return cls(unknown, known, always + others, data)

    question = r"""
        Let $X_1, \dots, X_n$ be independent and normal with mean $\mu$ and standard deviation
        $\sigma$. <% if unknown == "mu" %>You know that $\sigma = <<known>>$, but $\mu$ is
        <% else %>You know that $\mu = <<known>>$, but $\sigma$ is <% endif %>unknown.
        With $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    def parts(self) -> Iterator[Part]:
        unknown, data = self.unknown, self.data
        key = [name for name in self.listed if unknown not in FORMULAS[name].needs]
        wrong = {
            "You cannot compute a formula that needs the unknown parameter.": {f"plus-{unknown}"},
            "A constant is a statistic too, though a useless one.": {"constant"},
            "The unknown parameter cancels in one formula.": {f"cancel-{unknown}"},
        }
        yield Part(
            "which",
            prompt="Which of these are statistics?",
            answer=MultiChoice({name: FORMULAS[name].text for name in self.listed}, key=key),
            mistakes=[Mistake(sorted(set(key) ^ slip), why) for why, slip in wrong.items()],
            solution=rf"""
                A statistic can be computed from the sample and what is known, so here its value
                must not change with $\{unknown}$. The known parameter is just the number <<known>>,
                a parameter that cancels does no harm, and a constant qualifies.
                <% if "expectation" in listed %>Note that $\E X_1 = \mu$.<% endif %>
                <% if "variance" in listed %>Note that $\Var X_1 = \sigma^2$.<% endif %>
            """,
            points=2,
        )
        yield Part(
            "value",
            prompt=r"Find the observed value of $S^2 = \frac{1}{n-1} \sum_i (X_i - \bar X)^2$.",
            answer=Number(sample_variance(data)),
            mistakes=[Mistake(sum_of_squares(data) / len(data), "Divide by $n - 1$, not by $n$.")],
            solution=r"""
                The sample mean is $\bar x = <<centre>>$. The squared deviations from it add up to
                $<<squares>>$; divide by $n - 1 = <<len(data) - 1>>$.
            """,
            values={"centre": mean(data), "squares": sum_of_squares(data)},
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Move the unknown parameter, and see which formulas stay put."""
        import numpy as np

        x = rng.numpy().normal(size=len(self.data))
        moved = (5, 3) if self.unknown == "mu" else (2, 7)
        steady = [
            name
            for name in self.listed
            if np.isclose(FORMULAS[name].value(x, 2, 3), FORMULAS[name].value(x, *moved))
        ]
        return {"which": steady, "value": np.var(self.data, ddof=1)}
