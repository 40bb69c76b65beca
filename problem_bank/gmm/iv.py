from collections.abc import Iterator
from dataclasses import dataclass
from math import exp
from statistics import fmean
from typing import Self

from quizgen import Expression, FollowThrough, Mistake, Number, Part, Problem, Rng, require

from .._shared.calculus import root
from .._shared.matrices import bilinear, dot, inverse, product, transpose


@dataclass(frozen=True)
class Iv(Problem):
    """Instrumental variables."""

    tags = ("gmm", "instruments", "regression", "matrices")
    given = ("z", "w", "x", "y")
    z: tuple[int, ...]
    w: tuple[int, ...]
    x: tuple[int, ...]
    y: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        z, w, slope = rng.integers(-1, 3, 5), rng.integers(-1, 2, 5), rng.integer(1, 3)
        x = tuple(a + b + rng.integer(0, 2) for a, b in zip(z, w, strict=True))
        y = tuple(slope * each + rng.integer(-3, 4) for each in x)
        require(dot(z, z) * dot(w, w) > dot(z, w) ** 2)
        require(0 < dot(z, x) < dot(z, y) and dot(x, y) > 0)
        return cls(z, w, x, y)

    question = r"""
        In the model $y_i = \beta x_i + e_i$, which has no intercept, the regressor may be
        correlated with the error. Two instruments satisfy $\E(z_i e_i) = 0$ and $\E(w_i e_i) = 0$.
        <<table(["$i$", range(1, 6)], ["$z_i$", z], ["$w_i$", w], ["$x_i$", x], ["$y_i$", y])>>
    """

    def parts(self) -> Iterator[Part]:
        z, w, x, y = self.z, self.w, self.x, self.y
        zx, zy = (dot(z, x), dot(w, x)), (dot(z, y), dot(w, y))
        gram = product((z, w), transpose((z, w)))
        weight = inverse(gram)
        top, bottom = bilinear(zx, weight, zy), bilinear(zx, weight, zx)
        beta, ordinary = zy[0] / zx[0], dot(x, y) / dot(x, x)
        biased = "That is least squares, which treats $x$ as its own instrument."
        values = {"zx": zx, "zy": zy, "gram": gram, "top": top, "bottom": bottom}
        yield Part(
            "moment",
            prompt=r"""
                Find the sample moment $g(\beta)$, the average that estimates $\E(z_i e_i)$, as a
                function of $\beta$.
            """,
            answer=Expression(f"({zy[0]} - {zx[0]}*beta)/5", {"beta": "real"}),
            mistakes=[
                Mistake(f"{zy[0]} - {zx[0]}*beta", "That is the sum. Divide by $n$.", credit=0.5),
                Mistake(f"({dot(x, y)} - {dot(x, x)}*beta)/5", biased),
            ],
            solution=r"""
                $g(\beta) = \frac15 \sum z_i (y_i - \beta x_i)$, with $\sum z_i y_i = <<zy[0]>>$ and
                $\sum z_i x_i = <<zx[0]>>$.
            """,
            values=values,
        )
        yield Part(
            "estimate",
            prompt=r"Estimate $\beta$ with $z$ as the only instrument.",
            answer=Number(beta),
            mistakes=[Mistake(ordinary, biased)],
            solution=r"""
                One moment can be set to zero exactly:
                $\hat\beta = \sum z_i y_i / \sum z_i x_i = <<zy[0]>>/<<zx[0]>>$.
            """,
            values=values,
            space=2,
        )
        yield Part(
            "log",
            prompt=r"""
                Write the model as $y_i = \exp(\theta) x_i + e_i$. Estimate $\theta$ with $z$ as the
                only instrument.
            """,
            answer=Number(f"log({beta})"),
            mistakes=[Mistake(beta, r"That estimates $\exp(\theta)$.")],
            follow=FollowThrough("log(b)", bind={"b": "estimate"}),
            solution=r"""
                The moment is zero when $\exp(\theta) = <<zy[0]>>/<<zx[0]>>$. There is a solution
                only because that ratio is positive.
            """,
            values=values,
            space=2,
        )
        yield Part(
            "two-stage",
            prompt=r"""
                Let $Z$ be the $5 \times 2$ matrix with columns $z$ and $w$. Find the GMM estimate
                of $\beta$ from both instruments, with the weight matrix $(Z'Z)^{-1}$.
            """,
            answer=Number(top / bottom),
            mistakes=[
                Mistake(ordinary, biased),
                Mistake(dot(zx, zy) / dot(zx, zx), "That leaves out the weight matrix."),
            ],
            solution=r"""
                This is two-stage least squares, $x'Py / x'Px$ with $P = Z(Z'Z)^{-1}Z'$. From
                $$Z'Z = <<gram|matrix>>, \qquad Z'x = <<zx|matrix>>, \qquad Z'y = <<zy|matrix>>$$
                you get $x'Py = <<top>>$ and $x'Px = <<bottom>>$.
            """,
            values=values,
            points=2,
            space=5,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Solve the moment conditions numerically, and run the two regressions in turn."""
        import numpy as np

        def moment(beta: float) -> float:
            rows = zip(self.z, self.x, self.y, strict=True)
            return fmean(z * (y - float(beta) * x) for z, x, y in rows)

        instruments = np.column_stack([self.z, self.w])
        fitted = instruments @ np.linalg.lstsq(instruments, self.x)[0]
        return {
            "moment": moment,
            "estimate": root(moment, 0, 100),
            "log": root(lambda theta: moment(exp(theta)), -5, 5),
            "two-stage": np.linalg.lstsq(fitted[:, None], self.y)[0][0].round(12),
        }
