from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Mistake, Number, Part, Problem, Rng, Statistic, require

from .._shared.calculus import integral


@dataclass(frozen=True)
class ExponentialSample(Problem):
    """A sample of waiting times."""

    tags = ("joint-density", "exponential")
    n: int
    rate: Fraction
    t: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        rate, t = rng.decimal(0.2, 3), rng.decimal(0.5, 4, 0.5)
        require(rate != 1 and t != 1 and Fraction(1, 4) <= rate * t <= 3)
        return cls(rng.integer(3, 12), rate, t)

    question = r"""
        A help desk records $n = <<n>>$ waiting times $X_1, \dots, X_n$, in minutes. They are
        independent and exponential with rate $\lambda = <<rate>>$ per minute.
    """

    def parts(self) -> Iterator[Part]:
        n, rate, t = self.n, self.rate, self.t
        let, shown = {"lambda": str(rate)}, f"{float(rate):g}"
        yield Part(
            "mean",
            prompt=r"Find the expected waiting time $\E X_1$, in minutes.",
            answer=Number(1 / rate, unit="minutes", let=let),
            mistakes=[Mistake(rate, "That is the rate. The mean is its reciprocal.")],
            solution=r"""
                $\E X_1 = \int_0^\infty x \lambda e^{-\lambda x}\,dx = 1/\lambda = 1/<<rate>>$.
                Take care with software: R's `rexp` takes the rate, NumPy's `exponential` the mean.
            """,
            space=2,
        )
        yield Part(
            "chance",
            prompt=r"Find $P(X_1 \le <<t>>)$.",
            answer=Number(f"1 - exp(-{rate * t})", probability=True, let=let),
            mistakes=[
                Mistake(f"exp(-{rate * t})", "That is the chance of waiting longer."),
                Mistake(f"1 - exp(-{t / rate})", r"You took $\lambda$ for the mean, not the rate."),
            ],
            solution=r"""
                $P(X_1 \le t) = \int_0^t \lambda e^{-\lambda x}\,dx = 1 - e^{-\lambda t}$, and here
                $\lambda t = <<rate>> \cdot <<t>> = <<rate * t>>$.
            """,
        )
        yield Part(
            "joint",
            prompt=r"""
                Find the joint density $f(x_1, \dots, x_n)$, where every $x_i > 0$. You may write
                $T$ for $\sum_i x_i$.
            """,
            answer=Statistic(
                f"{shown}^{n} * exp(-{shown}*T)",
                {"X": "sample:positive"},
                n=n,
                let=let | {"T": "sum(X)"},
            ),
            mistakes=[
                Mistake(f"{shown} * exp(-{shown}*T)", r"Each factor brings a $\lambda$."),
                Mistake(
                    f"exp(-T/{shown}) / {shown}^{n}",
                    r"You took $\lambda$ for the mean, not the rate.",
                ),
            ],
            solution=r"""
                By independence the densities multiply: $\prod_i \lambda e^{-\lambda x_i} =
                \lambda^n e^{-\lambda T} = <<rate>>^<<n>> e^{-<<rate>> T}$.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate and multiply SciPy's density."""
        import numpy as np
        from scipy.stats import expon

        law = expon(scale=float(1 / self.rate))
        return {
            "mean": law.mean(),
            "chance": integral(law.pdf, 0, self.t),
            "joint": lambda X: law.pdf(np.array(X, dtype=float)).prod(),
        }
