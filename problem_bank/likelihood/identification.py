from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from quizgen import Choice, Mistake, Part, Problem, Rng, Set, plot, require


@dataclass(frozen=True)
class Identification(Problem):
    """Is a parameter identified?"""

    tags = ("identification", "normal")
    c: int
    theta0: int
    bounds: tuple[int, ...]
    """The ends of the parameter space, or nothing if it is the whole line."""

    @classmethod
    def draw(cls, rng: Rng, case: Literal["interval", "line", "vertex"] = "interval") -> Self:
        c = rng.choice([-1, 1]) * rng.integer(1, 20)
        away, side = rng.integer(2, 7), rng.choice([-1, 1])
        theta0 = c if case == "vertex" else c + side * away
        far = away + rng.integer(1, 3) if rng.integer(0, 1) else rng.integer(1, away - 1)
        ends = sorted([c + side * (away + rng.integer(1, 4)), c - side * far])
        require(theta0 != 0)
        return cls(c, theta0, () if case == "line" else tuple(ends))

    question = r"""
        Let $X_1, \dots, X_n$ be independent and normal with mean $(\theta - <<c>>)^2$ and
        variance 1. The parameter space is <% if bounds %>$\Theta = [<<bounds>>]$<% else %>
        $\Theta = \mathbb{R}$<% endif %>, and the true value is $\theta_0 = <<theta0>>$.
    """
    given = ("c", "theta0", "bounds")

    def parts(self) -> Iterator[Part]:
        c, theta0, twin = self.c, self.theta0, 2 * self.c - self.theta0
        allowed = not self.bounds or self.bounds[0] <= twin <= self.bounds[1]
        alike = {theta0, twin} if allowed else {theta0}
        mistakes = [Mistake({theta0, -theta0}, r"The mean is symmetric about $<<c>>$, not 0.")]
        if len(alike) == 2:
            mistakes.append(Mistake({theta0}, "A square has two roots: solve for both."))
            mistakes.append(Mistake({twin}, r"$\theta_0$ itself belongs to the set too.", 0.5))
        if not allowed:
            mistakes.append(Mistake({theta0, twin}, r"One of these lies outside $\Theta$."))
        low, high = self.bounds or (c - 8, c + 8)
        yield Part(
            "equivalent",
            prompt=r"""
                Find the set of all $\theta \in \Theta$ under which the sample has the same
                distribution as under $\theta_0$.
            """,
            answer=Set(alike, var="theta", solved=True, let={"theta_0": theta0}),
            mistakes=mistakes,
            solution=r"""
                Two normal laws of variance 1 agree exactly when their means do, so solve
                $(\theta - <<c>>)^2 = <<(theta0 - c) ** 2>>$.
                <% if twin == theta0 %>Its only root is $<<c>>$.
                <%- else %>The roots are $<<theta0>>$ and $<<twin>>$, and the second
                <<"also lies in" if allowed else "lies outside">> $\Theta$.<% endif %>
            """,
            values={"twin": twin, "allowed": allowed},
            figure=plot(
                [(i / 2, (i / 2 - c) ** 2) for i in range(2 * low, 2 * high + 1)],
                caption=r"The mean, with each allowed $\theta$ that gives the true law marked.",
                x=r"$\theta$",
                y="mean",
                highlight=[(theta, (theta - c) ** 2) for theta in sorted(alike)],
            ),
            points=2,
        )
        options = {
            "yes": "Yes, whatever the sample size.",
            "no": "No, whatever the sample size.",
            "large": "Only once the sample is large enough.",
            "data": "That depends on the values observed.",
        }
        yield Part(
            "identified",
            prompt=r"Is $\theta_0$ identified in $\Theta$?",
            answer=Choice(options, key="yes" if len(alike) == 1 else "no", shuffle=False),
            mistakes=[
                Mistake("large", "More data cannot separate two values that give the same law."),
                Mistake("data", "Identification compares laws; no data or estimate is involved."),
            ],
            solution=r"""
                $\theta_0$ is identified when no other $\theta \in \Theta$ gives the same law.
                <% if len(alike) == 1 %>None does.<% else %>Here $<<twin>>$ does, so every sample of
                any size has the same likelihood under both.<% endif %>
            """,
            values={"twin": twin, "alike": alike},
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Compare distribution functions over a grid of the parameter space."""
        import numpy as np
        from scipy.stats import norm

        low, high = self.bounds or (-60, 60)
        grid, points = np.arange(4 * low, 4 * high + 1) / 4, np.arange(-3, 60)[:, None]
        gaps = norm.cdf(points, (grid - self.c) ** 2) - norm.cdf(
            points, (self.theta0 - self.c) ** 2
        )
        alike = set(grid[abs(gaps).max(axis=0) < 1e-12].tolist())
        return {"equivalent": alike, "identified": "yes" if alike == {self.theta0} else "no"}
