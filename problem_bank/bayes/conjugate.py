from collections.abc import Iterator
from dataclasses import dataclass
from math import exp, factorial, log, prod
from typing import Literal, Self

from quizgen import (
    Choice,
    Distribution,
    FollowThrough,
    Matrix,
    Mistake,
    Part,
    Problem,
    Rng,
    require,
)

from .._shared.posteriors import Posterior

KERNEL = (
    r"$\lambda^<<power>> e^{-<<rate>>\lambda}$: gamma, with shape <<power + 1>>, rate <<rate>>."
)


@dataclass(frozen=True)
class Conjugate(Problem):
    """Update a prior for an exponential family."""

    tags = ("posterior", "conjugate", "exponential-family", "gamma")
    poisson: bool
    a: int
    b: int
    data: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Literal["poisson", "exponential"] = "poisson") -> Self:
        a, b = rng.sample(range(2, 9), 2)
        require(abs(a - b) > 1)  # or else the shape and the rate could be equal
        data = rng.integers(0 if case == "poisson" else 1, 9, rng.integer(3, 7))
        require(any(data))
        return cls(case == "poisson", a, b, data)

    question = r"""
        Given $\lambda > 0$, the observations $X_1, \dots, X_n$ are independent and
        <% if poisson %>Poisson with mean $\lambda$. Their pmf<% else %>exponential with rate
        $\lambda$. Their density<% endif %> has the form
        $h(x) \exp(w(\lambda) x + d(\lambda))$, with
        <% if poisson %>$w(\lambda) = \log\lambda$ and $d(\lambda) = -\lambda$.
        <%- else %>$w(\lambda) = -\lambda$ and $d(\lambda) = \log\lambda$.<% endif %>
        The prior density of $\lambda$ is proportional to $\exp(a\, w(\lambda) + b\, d(\lambda))$,
        with $a = <<a>>$ and $b = <<b>>$. With $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    def kernel(self, a: int, b: int) -> dict[str, int]:
        return {"power": a, "rate": b} if self.poisson else {"power": b, "rate": a}

    def gamma(self, a: int, b: int, extra: int = 1) -> str:
        power, rate = self.kernel(a, b).values()
        return f"Gamma({power + extra}, {rate})"

    def parts(self) -> Iterator[Part]:
        a, b = self.a + sum(self.data), self.b + len(self.data)
        known = {"a": self.a, "b": self.b, "n": len(self.data)}
        shape = r"A gamma density has $\lambda^{\text{shape} - 1}$: the shape is the power plus 1."
        once = r"Each observation brings its own $d(\lambda)$, so $b$ grows by $n$, not by 1."
        yield Part(
            "prior",
            prompt=r"Name the prior distribution of $\lambda$, with its parameters.",
            answer=Distribution(self.gamma(self.a, self.b), let=known),
            mistakes=[Mistake(self.gamma(self.a, self.b, 0), shape)],
            solution=f"The prior density is proportional to {KERNEL}",
            values=self.kernel(self.a, self.b),
            space=2,
        )
        yield Part(
            "update",
            prompt=r"""
                The posterior density is proportional to $\exp(a' w(\lambda) + b' d(\lambda))$. Find
                the vector $(a', b')$.
            """,
            answer=Matrix([[a, b]]),
            mistakes=[Mistake([[a, self.b + 1]], once)],
            solution=r"""
                The likelihood is proportional to $\exp(w(\lambda) \sum_i x_i + n\, d(\lambda))$, so
                $a' = <<a>> + <<sum(data)>>$ and $b' = <<b>> + <<len(data)>>$. With $n = 0$ nothing
                is added, and the prior comes back.
            """,
        )
        yield Part(
            "posterior",
            prompt=r"Name the posterior distribution of $\lambda$, with its parameters.",
            answer=Distribution(self.gamma(a, b), let=known),
            mistakes=[
                Mistake(self.gamma(a, b, 0), shape),
                Mistake(self.gamma(a, self.b + 1), once),
            ],
            follow=FollowThrough(
                "Gamma(u + 1, v)" if self.poisson else "Gamma(v + 1, u)",
                bind={"u": "update[0]", "v": "update[1]"},
                where=[f"u > {self.a}", f"v > {self.b}"],
            ),
            solution=f"Prior times likelihood is proportional to {KERNEL}",
            values=self.kernel(a, b),
            space=2,
        )
        options = {
            "closed": "The posterior is in that family too, for every sample.",
            "data": "The observations have a distribution from that family too.",
            "fixed": "The posterior equals the prior, for every sample.",
            "mle": "The posterior mean equals the MLE, for every sample.",
        }
        yield Part(
            "meaning",
            prompt="What does it mean to call a family of priors *conjugate* for a model?",
            answer=Choice(options, key="closed"),
            mistakes=[Mistake("data", "Conjugacy relates the prior to the posterior.")],
            solution="Data change only the parameters, here $a$ and $b$, and not the form.",
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Multiply the usual densities; fit the update to their logarithm and integrate them."""
        import numpy as np

        def terms(t: float) -> tuple[float, float]:
            return (log(t), -t) if self.poisson else (-t, log(t))

        def prior(t: float) -> float:
            w, d = terms(t)
            return exp(self.a * w + self.b * d)

        def kernel(t: float) -> float:
            if self.poisson:
                return prior(t) * prod(t**x * exp(-t) / factorial(x) for x in self.data)
            return prior(t) * prod(t * exp(-t * x) for x in self.data)

        points = (0.5, 1.0, 2.0)
        fit = np.linalg.solve([(*terms(t), 1) for t in points], [log(kernel(t)) for t in points])
        return {
            "prior": Posterior(prior, 0, 40).cdf,
            "update": fit[None, :2].round(9),
            "posterior": Posterior(kernel, 0, 40).cdf,
        }
