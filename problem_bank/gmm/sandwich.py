from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from quizgen import Choice, FollowThrough, Matrix, Mistake, Part, Problem, Rng, require

from .._shared.matrices import Rows, inverse, positive_definite, product, transpose

EFFECTS = {
    "none": "It would be the same for every positive definite $K$.",
    "best": "It would still depend on $K$, and only the efficient weight would minimize it.",
    "identity": "It would be smallest at the identity matrix only.",
    "free": "It would no longer depend on $S$.",
}


def own_sandwich() -> FollowThrough:
    """The sandwich of a student's own two matrices, with the inverse written by cofactors."""
    adjugate, filling = (("h3", "(-h1)"), ("(-h2)", "h0")), (("s0", "s1"), ("s2", "s3"))
    both = range(2)
    # No true Hessian here is diagonal, and the identity typed throughout must earn nothing.
    sensible = "h1 != 0 and h0*h3 > h1*h2"

    def entry(i: int, j: int) -> str:
        terms = (f"{adjugate[i][k]}*{filling[k][m]}*{adjugate[m][j]}" for k in both for m in both)
        return f"({' + '.join(terms)})/(h0*h3 - h1*h2)^2 if {sensible}"

    bind = {f"{part[0]}{k}": f"{part}[{k}]" for part in ("hessian", "score") for k in range(4)}
    return FollowThrough([[entry(i, j) for j in both] for i in both], bind=bind)


@dataclass(frozen=True)
class Sandwich(Problem):
    """The asymptotic variance of a GMM estimator."""

    tags = ("gmm", "sandwich", "efficiency", "matrices")
    G: tuple[tuple[int, ...], ...]
    K: tuple[tuple[int, ...], ...]
    S: tuple[tuple[int, ...], ...]

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        # No two of these rows are parallel, so every moment counts and G has full rank.
        jacobian = rng.shuffled([(1, 0), (0, 1), (rng.choice((1, 2)), rng.choice((-1, 1, 2)))])
        first, second, third = rng.integers(1, 3, 3)
        require(len({first, second, third}) > 1)
        top, middle = positive_definite(rng, 3)
        covariance = (*top, 0), (*middle, 0), (0, 0, rng.integer(1, 3))
        return cls(jacobian, ((first, 0, 0), (0, second, 0), (0, 0, third)), covariance)

    question = r"""
        A GMM estimator $\hat\theta$ of two parameters maximizes
        $Q_n(\theta) = -\frac12 g_n(\theta)' K g_n(\theta)$, where $g_n$ holds three sample moments.
        At the true value $\theta_0$, the Jacobian of $g_n$ tends to $G$, and
        $\sqrt n \, g_n(\theta_0)$ tends in law to $N(0, S)$, with
        $$G = <<G|matrix>>, \qquad K = <<K|matrix>>, \qquad S = <<S|matrix>>.$$
        The usual regularity conditions hold.
    """

    def middle(self, *factors: Rows) -> Rows:
        return product(transpose(self.G), *factors, self.G)

    def parts(self) -> Iterator[Part]:
        psi, sigma = self.middle(self.K), self.middle(self.K, self.S, self.K)
        bread, precision = inverse(psi), inverse(self.S)
        avar, information = product(bread, sigma, bread), self.middle(precision)
        values = {"bread": bread, "sigma": sigma, "KG": product(self.K, self.G)}
        yield Part(
            "hessian",
            prompt=r"Find $\Psi$, the limit of minus the Hessian of $Q_n$ at $\theta_0$.",
            answer=Matrix(psi, {}),
            mistakes=[Mistake(self.middle(), "That leaves out the weights $K$.")],
            solution=r"""
                The terms that hold $g_n(\theta_0)$ tend to zero, which leaves
                $$\Psi = G'(KG) = <<transposed|matrix>> <<KG|matrix>>.$$
            """,
            values={**values, "transposed": transpose(self.G)},
        )
        yield Part(
            "score",
            prompt=r"""
                Find $\Sigma$, the covariance matrix of the limiting law of
                $\sqrt n \, \nabla Q_n(\theta_0)$.
            """,
            answer=Matrix(sigma, {}),
            mistakes=[Mistake(self.middle(self.S), "The gradient holds $K$, so it enters twice.")],
            solution=r"""
                The gradient behaves as $-G'K g_n(\theta_0)$, so $\Sigma = G'KSKG = (KG)' S (KG)$,
                where $$KG = <<KG|matrix>>.$$
            """,
            values=values,
            space=4,
        )
        yield Part(
            "avar",
            prompt=r"""
                Find the covariance matrix of the limiting law of $\sqrt n (\hat\theta - \theta_0)$.
            """,
            answer=Matrix(avar, {}),
            mistakes=[
                Mistake(bread, r"$\Psi^{-1}$ alone needs $\Sigma = \Psi$, as when $K = S^{-1}$.")
            ],
            follow=own_sandwich(),
            solution=r"""
                It is the sandwich $$\Psi^{-1} \Sigma \Psi^{-1} =
                <<bread|frac|matrix>> <<sigma|matrix>> <<bread|frac|matrix>>.$$
            """,
            values=values,
            points=2,
            space=5,
        )
        yield Part(
            "best",
            prompt=r"""
                Replace $K$ by the efficient weight matrix. Find the covariance matrix of the
                limiting law of $\sqrt n (\hat\theta - \theta_0)$ in that case.
            """,
            answer=Matrix(inverse(information), {}),
            mistakes=[
                Mistake(avar, "That is for the given $K$, which is not the efficient weight."),
                Mistake(information, "That is the inverse of the covariance matrix."),
                Mistake(inverse(self.middle(self.S)), "The efficient weight is $S^{-1}$, not $S$."),
            ],
            solution=r"""
                The efficient weight is $S^{-1}$. Then $\Psi = \Sigma$, and the sandwich reduces to
                $(G'S^{-1}G)^{-1}$, where $$S^{-1} = <<precision|frac|matrix>>, \qquad
                G'S^{-1}G = <<information|frac|matrix>>.$$
            """,
            values={"precision": precision, "information": information},
            points=2,
            space=5,
        )
        yield Part(
            "square",
            prompt="""
                Suppose there were only two moments, and $G$ were invertible. What would be true of
                the estimator's asymptotic covariance matrix?
            """,
            answer=Choice(EFFECTS, key="none"),
            solution=r"$\Psi^{-1} G'K = G^{-1}$, so $K$ cancels and leaves $G^{-1} S (G^{-1})'$.",
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Pass independent unit shocks through the linearized least-squares problem."""
        import numpy as np

        jacobian, shocks = np.array(self.G), np.linalg.cholesky(np.array(self.S))

        def covariance(whiten: np.ndarray) -> np.ndarray:
            errors = np.linalg.lstsq(whiten @ jacobian, whiten @ shocks)[0]
            return np.asarray(errors @ errors.T).round(12)

        whiten = np.sqrt(np.array(self.K))
        design = whiten @ jacobian
        gradients = design.T @ whiten @ shocks
        return {
            "hessian": np.round(sum(np.outer(row, row) for row in design), 12),
            "score": np.round(gradients @ gradients.T, 12),
            "avar": covariance(whiten),
            "best": covariance(np.linalg.inv(shocks)),
        }
