from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import Expression, Mistake, MultiChoice, Part, Problem, Rng, require

MODES = {
    "probability": "In probability.",
    "surely": "Almost surely.",
    "mean": r"In mean: $\E|Y_n - \theta| \to 0$.",
    "square": r"In mean square: $\E(Y_n - \theta)^2 \to 0$.",
}


def n_to(exponent: Fraction) -> str:
    return "1" if exponent == 0 else "n" if exponent == 1 else f"n^({float(exponent):g})"


@dataclass(frozen=True)
class Modes(Problem):
    """Modes of convergence."""

    tags = ("convergence", "borel-cantelli", "mse")
    a: Fraction
    b: Fraction

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "borderline"] = "plain") -> Self:
        a = rng.choice((rng.decimal(0.2, 1, 0.2), rng.decimal(1.2, 4, 0.2)))
        b = rng.decimal(0.1, 2.5)
        require(a / 4 <= b <= a + Fraction(1, 2) and (a in (1, b, 2 * b)) == (case == "borderline"))
        return cls(a, b)

    question = r"""
        The estimators $Y_1, Y_2, \dots$ of $\theta$ are independent. Each is either exact or far
        off: $$Y_n = \begin{cases} \theta + n<<b|power>> & \text{with probability } n^{-<<a>>}, \\
        \theta & \text{otherwise.} \end{cases}$$
    """

    def parts(self) -> Iterator[Part]:
        a, b = self.a, self.b
        yield Part(
            "bias",
            prompt="Find the bias of $Y_n$. It may depend on $n$.",
            answer=Expression(n_to(b - a), {"n": "count"}),
            mistakes=[Mistake(n_to(b), "Weigh the error by its probability.")],
            solution=r"It is the error times its probability, $n<<b|power>> \cdot n^{-<<a>>}$.",
            space=2,
        )
        yield Part(
            "mse",
            prompt="Find the mean squared error of $Y_n$. It may depend on $n$.",
            answer=Expression(n_to(2 * b - a), {"n": "count"}),
            mistakes=[
                Mistake(n_to(2 * (b - a)), "Square the error, but not its probability."),
                Mistake(f"{n_to(2 * b - a)} - {n_to(2 * (b - a))}", "That is only the variance."),
            ],
            solution=r"Weigh the squared error instead: $n<<(2 * b)|power>> \cdot n^{-<<a>>}$.",
            space=2,
        )
        holds = {"probability": True, "surely": a > 1, "mean": b < a, "square": 2 * b < a}
        yield Part(
            "modes",
            prompt=r"In which senses does $Y_n$ converge to $\theta$?",
            answer=MultiChoice(MODES, key=[mode for mode in MODES if holds[mode]]),
            solution=r"""
                - **In probability:** yes, since $P(Y_n \ne \theta) = n^{-<<a>>} \to 0$. This weak
                  sense implies none of the others.
                - **Almost surely:** <% if a > 1 %>yes. $\sum n^{-<<a>>}$ is finite, so by
                  Borel–Cantelli only finitely many errors occur.<% else %>no. $\sum n^{-<<a>>}$
                  diverges and the errors are independent, so by Borel–Cantelli they never
                  stop.<% endif %>
                - **In mean:** <<"yes" if b < a else "no">>. $\E|Y_n - \theta| = n^{<<b - a>>}$,
                  which tends to 0 only if the exponent is negative.
                - **In mean square:** <<"yes" if 2 * b < a else "no">>, by the same test on
                  $n^{<<2 * b - a>>}$.
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Sum over the two outcomes, and look far out; condense the series as Cauchy did."""

        def moment(n: float, order: int) -> float:
            chance = float(n) ** -float(self.a)
            law = {0.0: 1 - chance, float(n) ** float(self.b): chance}
            return sum(error**order * mass for error, mass in law.items() if error)

        far = 2.0**150
        terms = {
            "probability": moment(far, 0),
            "surely": far * moment(far, 0),
            "mean": moment(far, 1),
            "square": moment(far, 2),
        }
        return {
            "bias": lambda n: moment(n, 1),
            "mse": lambda n: moment(n, 2),
            "modes": [mode for mode, term in terms.items() if term < 1e-3],
        }
