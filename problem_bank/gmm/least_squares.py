from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng, plot, require

from .._shared.matrices import dot


@dataclass(frozen=True)
class LeastSquares(Problem):
    """Least squares as an extremum estimator."""

    tags = ("regression", "sandwich", "heteroskedasticity")
    given = ("x", "y", "c")
    x: tuple[int, ...]
    y: tuple[int, ...]
    c: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        x, slope = tuple(sorted(rng.sample(range(1, 9), 5))), rng.choice((-1, 1, 2))
        require(sum(x) % 5 == 0)
        level = 12 if slope < 0 else 4
        y = tuple(level + slope * each + rng.integer(-2, 2) for each in x)
        return cls(x, y, rng.integer(2, 9))

    question = r"""
        You observe five pairs $(x_i, y_i)$.
        <<table(["$i$", range(1, 6)], ["$x_i$", x], ["$y_i$", y])>>
        Let $\hat a$ and $\hat b$ minimize $\sum_i (y_i - a - b x_i)^2$.
    """

    def parts(self) -> Iterator[Part]:
        x, y, c = self.x, self.y, self.c
        xbar, ybar = Fraction(sum(x), 5), Fraction(sum(y), 5)
        centred, squares = [each - xbar for each in x], [each**2 for each in x]
        top, bottom = dot(centred, y), dot(centred, centred)
        slope = top / bottom
        intercept = ybar - slope * xbar
        second, fourth = dot(x, x) / 5, dot(squares, squares) / 5
        yield Part(
            "slope",
            prompt=r"Find $\hat b$.",
            answer=Number(slope),
            mistakes=[Mistake(dot(x, y) / dot(x, x), "That fits a line through the origin.")],
            solution=r"""
                With $\bar x = <<xbar>>$, the first-order conditions give
                $$\hat b = \frac{\sum (x_i - \bar x) y_i}{\sum (x_i - \bar x)^2} =
                \frac{<<top>>}{<<bottom>>}.$$
            """,
            values={"xbar": xbar, "top": top, "bottom": bottom},
            space=4,
        )
        yield Part(
            "intercept",
            prompt=r"Find $\hat a$.",
            answer=Number(intercept),
            mistakes=[Mistake(ybar, r"That is the line's height at $\bar x$, not at 0.")],
            follow=FollowThrough(f"{ybar} - b*{xbar}", bind={"b": "slope"}),
            solution=r"""
                The residuals add up to zero, so
                $\hat a = \bar y - \hat b \bar x = <<ybar>> - <<slope>> \cdot <<xbar>>$.
            """,
            values={"xbar": xbar, "ybar": ybar, "slope": slope},
            figure=plot(
                [(each, intercept + slope * each) for each in (0, max(x) + 1)],
                caption="The fitted line and the data.",
                x="$x$",
                y="$y$",
                highlight=zip(x, y, strict=True),
            ),
            space=2,
        )
        yield Part(
            "avar",
            prompt=r"""
                Now take $n$ independent pairs in which $X$ is equally likely to be each of the five
                $x_i$ above, $\E(Y \mid X) = \beta X$ and $\Var(Y \mid X) = <<c>> X^2$. Let
                $\hat\beta$ be the least squares slope *with no intercept*. Find the variance of the
                limiting law of $\sqrt n (\hat\beta - \beta)$.
            """,
            answer=Number(c * fourth / second**2),
            mistakes=[
                Mistake(c, r"$\E e^2/\E X^2$ is right only if the error variance is constant."),
                Mistake(c * fourth, r"That is the middle of the sandwich. Divide by $(\E X^2)^2$."),
            ],
            solution=r"""
                With $e = Y - \beta X$, $\hat\beta - \beta = \sum X_i e_i / \sum X_i^2$. The terms
                above the line have variance $\E(X^2 e^2) = <<c>> \E X^4$, so the sandwich is
                $$\frac{<<c>> \E X^4}{(\E X^2)^2} = \frac{<<c>> \cdot <<fourth>>}{<<second>>^2}.$$
                It exceeds the constant-variance answer, <<c>>, because $|X|$ varies.
            """,
            values={"second": second, "fourth": fourth},
            points=2,
            space=4,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Fit with NumPy; add up each observation's share of the variance in a balanced design."""
        import numpy as np

        slope, intercept = np.polyfit(self.x, self.y, 1).round(12)
        design = np.repeat(self.x, 20)
        (weights,) = np.linalg.pinv(design[:, None])
        variance = np.sum(weights**2 * self.c * design**2)
        return {"slope": slope, "intercept": intercept, "avar": len(design) * variance}
