from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import Distribution, FollowThrough, Mistake, Number, Part, Problem, Rng, Written

from .._shared.calculus import derivative

MODELS = {
    "bernoulli": r"Bernoulli with success chance $\theta$",
    "poisson": r"Poisson with mean $\theta$",
    "exponential": r"exponential with rate $\theta$ (mean $1/\theta$)",
}
CURVATURES = {
    "bernoulli": (r"X/\theta^2 + (1 - X)/(1 - \theta)^2", r"1/(\theta(1 - \theta))"),
    "poisson": (r"X/\theta^2", r"1/\theta"),
    "exponential": (r"1/\theta^2", r"1/\theta^2"),
}


@dataclass(frozen=True)
class MleNormality(Problem):
    """The large-sample law of a maximum likelihood estimator."""

    tags = ("mle", "asymptotic-normality", "information", "proof")
    given = ("n", "theta")
    family: str
    theta: Fraction
    n: int

    @classmethod
    def draw(
        cls, rng: Rng, case: Literal["bernoulli", "poisson", "exponential"] = "bernoulli"
    ) -> Self:
        theta = rng.decimal(0.1, 0.9, 0.02) if case == "bernoulli" else rng.decimal(1.2, 6)
        return cls(case, theta, 10 * rng.integer(5, 40))

    question = r"""
        Let $X_1, X_2, \dots$ be independent and <<model>>. The true value is
        $\theta_0 = <<theta>>$. Let $\hat\theta_n$ be the maximum likelihood estimator from the
        first $n$ observations.
    """

    @property
    def model(self) -> str:
        return MODELS[self.family]

    def parts(self) -> Iterator[Part]:
        n, theta = self.n, self.theta
        variances = {"bernoulli": theta * (1 - theta), "poisson": theta, "exponential": theta**2}
        avar, (curvature, mean) = variances[self.family], CURVATURES[self.family]
        known = {"theta0": str(theta)}
        inverse = "More information means less variance: invert it."
        yield Part(
            "information",
            prompt=r"Find the Fisher information $I(\theta_0)$ in one observation.",
            answer=Number(1 / avar, let=known),
            mistakes=[Mistake(avar, "That is the reciprocal of the information.")],
            solution=r"""
                Minus the second derivative of $\log f(X \mid \theta)$ is $<<curvature>>$. So
                $I(\theta) = <<mean>>$; put $\theta = <<theta>>$.
            """,
            values={"curvature": curvature, "mean": mean},
        )
        yield Part(
            "limit",
            prompt=r"Find the limiting distribution of $\sqrt n (\hat\theta_n - \theta_0)$.",
            answer=Distribution(f"N(0, {float(avar)})", {}, let=known),
            mistakes=[
                Mistake(f"N(0, {1 / avar})", inverse),
                Mistake(
                    f"N(0, {avar / n})", r"The factor $\sqrt n$ has already removed the $1/n$."
                ),
                Mistake(f"N({float(theta)}, {float(avar)})", r"$\theta_0$ has been subtracted."),
            ],
            follow=FollowThrough("N(0, 1/w)", bind={"w": "information"}),
            solution=r"""
                The model is regular and $\theta_0$ is interior, so the limit is normal with mean 0
                and variance $1/I(\theta_0) = <<avar>>$.
            """,
            values={"avar": avar},
            space=2,
        )
        yield Part(
            "error",
            prompt=r"""
                Find the large-sample standard error of $\hat\theta_n$, evaluated at $\theta_0$,
                for $n = <<n>>$.
            """,
            answer=Number(f"sqrt({avar / n})", let={**known, "n": str(n)}),
            mistakes=[
                Mistake(avar / n, "That is the variance. Take its square root."),
                Mistake(f"sqrt({1 / (avar * n)})", inverse),
            ],
            follow=FollowThrough(f"1/sqrt({n}*w)", bind={"w": "information"}),
            solution=r"It is $1/\sqrt{nI(\theta_0)} = \sqrt{<<avar>>/<<n>>}$.",
            values={"avar": avar},
            space=2,
        )
        yield Part(
            "proof",
            prompt=r"""
                Derive the limiting distribution of $\sqrt n (\hat\theta_n - \theta_0)$ in a general
                smooth model with one parameter. Assume that $\hat\theta_n$ is consistent, and say
                where you need $\theta_0$ to be an interior point.
            """,
            answer=Written(
                [
                    r"Uses interiority to zero the score, and expands it about $\theta_0$.",
                    "Applies the central limit theorem to the score, which has mean zero.",
                    "Applies a uniform law of large numbers to the second derivative.",
                    "Combines the two by Slutsky's theorem and the information identity.",
                ]
            ),
            solution=r"""
                Let $\ell_n$ be the average log-likelihood. Since $\theta_0$ is interior, so is
                $\hat\theta_n$ with probability tending to 1, and then $\ell_n'(\hat\theta_n) = 0$.
                By the mean value theorem, for some $\bar\theta_n$ between the two,
                $$\sqrt n (\hat\theta_n - \theta_0) =
                \frac{\sqrt n \, \ell_n'(\theta_0)}{-\ell_n''(\bar\theta_n)}.$$
                The scores have mean 0 and variance $I = I(\theta_0)$, so the numerator tends in law
                to $N(0, I)$. By consistency and a uniform law of large numbers, the denominator
                tends in probability to $-\E (\log f)''$, which is $I$ by the information identity.
                Slutsky's theorem gives $N(0, I/I^2) = N(0, 1/I)$.
            """,
            points=4,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Each estimator matches the sample mean, so the delta method gives its variance."""
        from scipy import stats

        def moments(theta: float) -> tuple[float, float]:
            if self.family == "exponential":
                mean, variance = stats.expon.stats(scale=1 / theta)
            else:
                mean, variance = getattr(stats, self.family).stats(theta)
            return mean, variance

        slope = derivative(lambda theta: moments(theta)[0], self.theta)
        spread = moments(float(self.theta))[1] ** 0.5 / abs(slope)
        return {
            "information": spread**-2,
            "limit": lambda x: stats.norm.cdf(float(x), scale=spread),
            "error": spread / self.n**0.5,
        }
