from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, product
from typing import Self

from quizgen import Choice, Mistake, Number, Part, Problem, Rng, Set, Written, require

REMEDIES = {
    "none": "No positive bound on $D_n$ would force the choice between the two points.",
    "smaller": "A small enough positive bound on $D_n$ would force the choice between them.",
    "lower": "The point further to the left would always be chosen in large samples.",
}


@dataclass(frozen=True)
class ExtremumGap(Problem):
    """Maximize an objective that is known only roughly."""

    tags = ("consistency", "extremum", "identification", "proof")
    given = ("limit", "error")
    limit: tuple[Fraction, ...]
    error: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        limit = tuple(Fraction(tenths, 10) for tenths in rng.sample(range(10, 60), 5))
        error = rng.decimal(0.2, 1.2, 0.05)
        gaps = [max(limit) - value for value in limit]
        require(2 * error not in gaps and error not in gaps and max(gaps) > 2 * error)
        return cls(limit, error)

    question = r"""
        An estimator $\hat\theta_n$ maximizes a random objective $Q_n(\theta)$ over
        $\theta \in \{1, \dots, 5\}$. In large samples $Q_n$ approaches this function $Q_0$.
        <<table(["$\\theta$", range(1, 6)], ["$Q_0(\\theta)$", limit|dec(1)])>>
        Write $D_n = \sup_\theta |Q_n(\theta) - Q_0(\theta)|$.
    """

    def within(self, distance: Fraction) -> set[int]:
        floor = max(self.limit) - distance
        return {theta for theta, value in enumerate(self.limit, 1) if value >= floor}

    def parts(self) -> Iterator[Part]:
        best, second, *_ = sorted(self.limit, reverse=True)
        both = "The best point can fall by the error while a rival rises by as much."
        yield Part(
            "possible",
            prompt=r"""
                You know only that $D_n \le <<error>>$. Find the set of values that $\hat\theta_n$
                could take.
            """,
            answer=Set(
                self.within(2 * self.error), {"theta": "integer"}, var="theta", support=range(1, 6)
            ),
            mistakes=[Mistake(self.within(self.error), both)],
            solution=r"""
                At the best point $Q_n$ may be as low as $<<max(limit)>> - <<error>>$, and elsewhere
                as high as $Q_0(\theta) + <<error>>$. So $\theta$ can win exactly when
                $Q_0(\theta) \ge <<max(limit) - 2 * error>>$.
            """,
        )
        yield Part(
            "threshold",
            prompt=r"""
                Find the largest $d$ such that $D_n < d$ forces $\hat\theta_n$ to be the maximizer
                of $Q_0$.
            """,
            answer=Number((best - second) / 2),
            mistakes=[Mistake(best - second, both)],
            solution=r"The top two stay apart if each moves under $(<<best>> - <<second>>)/2$.",
            values={"best": best, "second": second},
            space=2,
        )
        yield Part(
            "tie",
            prompt="Suppose instead that the two largest values of $Q_0$ were equal. What follows?",
            answer=Choice(REMEDIES, key="none"),
            solution="""
                With a gap of 0, any error, however small, can tip $Q_n$ either way. The parameter
                is not identified.
            """,
        )
        yield Part(
            "proof",
            prompt=r"""
                Now let $\theta$ range over any compact set $\Theta$, on which $Q_0$ is continuous
                with a unique maximizer $\theta_0$. Prove that if $D_n \to 0$ in probability, then
                $\hat\theta_n \to \theta_0$ in probability.
            """,
            answer=Written(
                [
                    r"Uses compactness, continuity and uniqueness to get a gap $\delta > 0$ "
                    r"outside any open neighbourhood of $\theta_0$.",
                    r"Uses uniform convergence to get $P(D_n < \delta/2) \to 1$.",
                    r"Chains two half-gap bounds through $Q_n(\hat\theta_n) \ge Q_n(\theta_0)$.",
                ]
            ),
            solution=r"""
                Let $U$ be an open neighbourhood of $\theta_0$. On the compact set
                $\Theta \setminus U$ the continuous $Q_0$ attains its maximum, which by uniqueness
                is $Q_0(\theta_0) - \delta$ for some $\delta > 0$. When $D_n < \delta/2$,
                $$Q_0(\hat\theta_n) > Q_n(\hat\theta_n) - \delta/2 \ge Q_n(\theta_0) - \delta/2 >
                Q_0(\theta_0) - \delta,$$ so $\hat\theta_n \in U$. That event's probability tends
                to 1.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Push every point up or down by the whole error, in all 32 ways."""
        import numpy as np

        signs = np.array(list(product((-1, 1), repeat=5)))

        def winners(error: float) -> set[int]:
            objectives = (np.array(self.limit, dtype=float) + error * signs).round(9)
            tops = objectives == objectives.max(axis=1, keepdims=True)
            return {int(index) + 1 for index in np.flatnonzero(tops.any(axis=0))}

        return {
            "possible": winners(float(self.error)),
            "threshold": next(k / 100 for k in count() if len(winners(k / 100)) > 1),
        }
