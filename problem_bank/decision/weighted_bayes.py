from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from quizgen import Distribution, FollowThrough, Mistake, Number, Part, Problem, Rng

from .._shared.posteriors import Posterior


@dataclass(frozen=True)
class WeightedBayes(Problem):
    """A Bayes action under a weighted loss."""

    tags = ("bayes-rule", "loss", "binomial", "beta")
    n: int
    x: int
    alpha: int
    beta: int

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "flat", "edge"] = "plain") -> Self:
        n, (alpha, beta) = rng.integer(5, 20), rng.integers(2, 7, 2)
        if case == "edge":
            return rng.choice([cls(n, 0, 1, beta), cls(n, n, alpha, 1)])
        x = rng.integer(1, n - 1)
        return cls(n, x, 1, 1) if case == "flat" else cls(n, x, alpha, beta)

    question = r"""
        Let $X$ be $\text{Binomial}(n, p)$ with $n = <<n>>$. The prior for $p$ is
        $\text{Beta}(<<alpha>>, <<beta>>)$, where $\text{Beta}(\alpha, \beta)$ has density
        proportional to $p^{\alpha-1} (1-p)^{\beta-1}$. You observe $X = <<x>>$.
    """

    def parts(self) -> Iterator[Part]:
        u, v = self.x + self.alpha, self.n - self.x + self.beta
        yield Part(
            "posterior",
            prompt=r"Find the posterior distribution of $p$.",
            answer=Distribution(f"Beta({u}, {v})"),
            mistakes=[Mistake(f"Beta({v}, {u})", "Successes go with the first parameter.")],
            solution=r"""
                Prior times likelihood is proportional to $p^{<<u - 1>>} (1-p)^{<<v - 1>>}$. The
                successes add to $\alpha$ and the failures to $\beta$, which gives
                $\text{Beta}(<<alpha>> + <<x>>, <<beta>> + <<n - x>>)$.
            """,
            values={"u": u, "v": v},
            space=2,
        )
        yield Part(
            "action",
            prompt=r"""
                Find the Bayes action $a \in [0, 1]$ for the loss $\dfrac{(a - p)^2}{p(1-p)}$.
            """,
            answer=Number(Fraction(u - 1, u + v - 2), probability=True),
            mistakes=[
                Mistake(
                    Fraction(u, u + v), "The posterior mean is best for *unweighted* squared error."
                )
            ],
            follow=FollowThrough(
                "(u - 1)/(u + v - 2)",
                bind={"u": "posterior[0]", "v": "posterior[1]"},
                where=[f"u + v > {self.alpha + self.beta}", f"u + v >= {self.n}", "u != v"],
            ),
            solution=r"""
                The posterior expected loss is proportional to
                $$\int_0^1 (a - p)^2\, p^{<<u - 2>>} (1-p)^{<<v - 2>>}\, dp.$$
                <% if min(u, v) == 1 %>It diverges at $p = <<0 if u == 1 else 1>>$ unless
                $(a - p)^2$ vanishes there, so only that action has a finite expected loss.
                <%- else %>This is squared error under $\text{Beta}(<<u - 1>>, <<v - 1>>)$, so it is
                least at that law's mean, $<<u - 1>>/<<u + v - 2>>$.
                <% if alpha == beta == 1 %>With a flat prior this is $x/n$.<% endif %><% endif %>
            """,
            values={"u": u, "v": v},
            points=2,
            space=5,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Integrate the loss, and find the lowest point of the parabola that it makes."""

        def kernel(p: float) -> float:
            prior = p ** (self.alpha - 1) * (1 - p) ** (self.beta - 1)
            return prior * p**self.x * (1 - p) ** (self.n - self.x)

        posterior = Posterior(kernel, 0, 1)

        def cost(a: float) -> float:
            return posterior.expect(lambda p: (a - p) ** 2 / (p * (1 - p)))

        # Where the density stays positive at an end, the weight's pole rules out any other action.
        if poles := [end for end in (0, 1) if kernel(end)]:
            return {"posterior": posterior.cdf, "action": poles[0]}
        left, middle, right = map(cost, (-1, 0, 1))
        return {
            "posterior": posterior.cdf,
            "action": (left - right) / (2 * (left - 2 * middle + right)),
        }
