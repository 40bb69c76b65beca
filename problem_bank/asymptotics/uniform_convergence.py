from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Choice, Estimate, Expression, Mistake, Number, Part, Problem, Rng, plot

VERDICTS = {
    "both": "It is equicontinuous, and it converges uniformly.",
    "equicontinuous": "It is equicontinuous, but it does not converge uniformly.",
    "uniform": "It converges uniformly, but it is not equicontinuous.",
    "neither": "It is not equicontinuous, and it does not converge uniformly.",
}


@dataclass(frozen=True)
class UniformConvergence(Problem):
    """An objective with a moving spike."""

    tags = ("consistency", "extremum", "uniform-convergence")
    given = ("t", "h")
    t: Fraction
    h: Fraction
    r: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        t = rng.decimal(0.3, 0.9, 0.05)
        return cls(t, round(t**2, 1) + rng.decimal(0.2, 1.2), rng.choice((0, 0, 1, 2)))

    question = r"""
        For $\theta \in [0, 1]$ and $n = 1, 2, \dots$, let
        $$Q_n(\theta) = -(\theta - <<t>>)^2 +
        <% if r %>\frac{<<h>>}{n<<r|power>>}<% else %><<h|coef>><% endif %>
        \max(0,\ 1 - |n\theta - 1|).$$
        Let $Q_0$ be its pointwise limit as $n \to \infty$, and let $\hat\theta_n$ maximize $Q_n$.
    """

    def objective(self, n: int, theta: Fraction) -> Fraction:
        spike = max(Fraction(0), 1 - abs(n * theta - 1))
        return self.h / Fraction(n) ** self.r * spike - (theta - self.t) ** 2

    def parts(self) -> Iterator[Part]:
        t, h, r = self.t, self.h, self.r
        height = f"{float(h):g}"
        smooth = f"-(theta - {float(t)})^2"
        grid = [Fraction(k, 40) for k in range(41)]
        yield Part(
            "pointwise",
            prompt=r"Find $Q_0(\theta)$.",
            answer=Expression(smooth, {"theta": "unit"}),
            mistakes=[Mistake(f"{smooth} + {height}", r"The spike moves past any fixed $\theta$.")],
            solution=r"""
                The second term is a spike on $(0, 2/n)$. It is always zero at $\theta = 0$, and it
                is zero at any $\theta > 0$ once $n \ge 2/\theta$.
            """,
            space=2,
        )
        yield Part(
            "error",
            prompt=r"Find $\sup_\theta |Q_n(\theta) - Q_0(\theta)|$. It may depend on $n$.",
            answer=Expression(height + ("", "/n", "/n^2")[r], {"n": "count"}),
            mistakes=[Mistake(0, r"Take the supremum for a fixed $n$: try $\theta = 1/n$.")],
            solution=r"The difference is the spike, which is highest at $\theta = 1/n$.",
            space=2,
        )
        yield Part(
            "maximizer",
            prompt=r"Find the limit of $\hat\theta_n$.",
            answer=Number(t if r else 0),
            mistakes=[
                Mistake(0, "The spike shrinks, so in the end it loses to the smooth peak.")
                if r
                else Mistake(t, "That maximizes $Q_0$, but the spike of $Q_n$ stays higher.")
            ],
            solution=r"""
                Off the spike, the best value is $Q_n(<<t>>) = 0$. The top of the spike tends to
                <% if r %>$-<<t>>^2 < 0$, so for large $n$ the maximizer is <<t>>.
                <% else %>$<<h>> - <<t>>^2 > 0$, so for large $n$ the maximizer is $1/n$. It tends
                to 0, although $Q_0$ is largest at <<t>>.<% endif %>
            """,
            figure=plot(
                {f"$n = {n}$": [(x, self.objective(n, x)) for x in grid] for n in (5, 20)},
                caption="The spike narrows and moves towards 0.",
                x=r"$\theta$",
                y=r"$Q_n(\theta)$",
            ),
        )
        yield Part(
            "uniform",
            prompt="Which is true of the sequence $Q_n$ on $[0, 1]$?",
            answer=Choice(VERDICTS, key="both" if r else "neither", shuffle=False),
            mistakes=[
                Mistake(
                    "equicontinuous",
                    "On a compact set, equicontinuity makes pointwise convergence uniform.",
                )
            ],
            solution=r"""
                On a compact set, pointwise convergence and equicontinuity together give uniform
                convergence; for random objectives, stochastic equicontinuity does the same.
                <% if r %>Here no spike is steeper than <<h>>, so the $Q_n$ are equicontinuous,
                and both properties hold.
                <% else %>Here the spike climbs by <<h>> within a distance of $1/n$, and it never
                shrinks, so both properties fail.<% endif %>
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Evaluate the objective exactly, on a grid that is fine near 0, with n very large."""
        huge = 10**12

        def grid(n: int) -> list[Fraction]:
            near = (Fraction(k, 4 * n) for k in range(13))
            return [x for x in near if x <= 1] + [Fraction(k, 20) for k in range(21)]

        def limit(theta: float | Fraction) -> Fraction:
            return self.objective(huge**3, Fraction(theta))

        def error(n: int) -> Fraction:
            return max(abs(self.objective(int(n), x) - limit(x)) for x in grid(int(n)))

        best = max(grid(huge), key=lambda x: self.objective(huge, x))
        return {
            "pointwise": limit,
            "error": error,
            "maximizer": Estimate(float(best), 1e-9),
            "uniform": "both" if error(huge) < 1e-9 else "neither",
        }
