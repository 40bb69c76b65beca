from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any, Literal, Self

from quizgen import Choice, Distribution, Mistake, Part, Problem, Proportional, Rng, require

from .._shared.calculus import integral
from .._shared.posteriors import Posterior

Family = Literal["bernoulli", "poisson", "exponential", "normal"]
# The model in words, the parameter's domain, and its information as notation and as LaTeX.
FAMILIES = {
    "bernoulli": (
        "Bernoulli with chance",
        "unit",
        "1/(theta*(1-theta))",
        r"\frac{1}{\theta(1-\theta)}",
    ),
    "poisson": ("Poisson with mean", "positive", "1/theta", r"1/\theta"),
    "exponential": ("exponential with rate", "positive", "1/theta^2", r"1/\theta^2"),
    "normal": ("normal with mean", "real", "1", r"1/\sigma^2"),
}


@dataclass(frozen=True)
class Jeffreys(Problem):
    """Jeffreys' prior."""

    tags = ("posterior", "jeffreys", "fisher-information", "improper-prior")
    family: Family
    data: tuple[int, ...]
    sigma2: int = 1

    @classmethod
    def draw(cls, rng: Rng, case: Family = "bernoulli") -> Self:
        if case == "bernoulli":
            ones, zeros = rng.integers(1, 9, 2)
            require(ones != zeros)
            return cls(case, rng.shuffled([1] * ones + [0] * zeros))
        if case == "poisson":
            # With a large total, the flat prior's shape would pass for a rounding of the key's.
            n, total = rng.integer(4, 12), rng.integer(2, 9)
            events = rng.integers(1, n, total)
            return cls(case, tuple(events.count(i + 1) for i in range(n)))
        least = rng.integer(1, 9)
        data = rng.integers(least, least + 7, rng.integer(3, 8))
        return cls(case, data, rng.integer(4, 12) if case == "normal" else 1)

    question = r"""
        Given $\theta$, the observations $X_1, \dots, X_n$ are independent and <<model>>
        $\theta$<% if family == "normal" %> and known variance $\sigma^2 = <<sigma2>>$<% endif %>.
        With $n = <<len(data)>>$ you observe $$<<data>>.$$
    """

    @property
    def model(self) -> str:
        return FAMILIES[self.family][0]

    def posterior(self, power: Fraction | int) -> str:
        """The posterior under a prior proportional to this power of the information."""
        n, t = len(self.data), sum(self.data)
        return {
            "bernoulli": f"Beta({t + 1 - power}, {n - t + 1 - power})",
            "poisson": f"Gamma({t + 1 - power}, {n})",
            "exponential": f"Gamma({n + 1 - 2 * power}, {t})",
            "normal": f"N({Fraction(t, n)}, {Fraction(self.sigma2, n)})",
        }[self.family]

    def parts(self) -> Iterator[Part]:
        _, domain, information, shown = FAMILIES[self.family]
        flat, n, t = self.family == "normal", len(self.data), sum(self.data)
        root = {"normal": "1", "exponential": "1/theta"}.get(self.family, f"sqrt({information})")
        known = {"n": str(n)} | ({"sigma": f"sqrt({self.sigma2})"} if flat else {})
        no_root = "Jeffreys' prior is the *square root* of the information."
        not_flat = r"Jeffreys' prior is flat only if the information is free of $\theta$."
        yield Part(
            "prior",
            prompt=r"Find the density of Jeffreys' prior, as a function of $\theta$.",
            answer=Proportional(root, {"theta": domain}, wrt=["theta"], let=known),
            mistakes=[] if flat else [Mistake(information, no_root), Mistake("1", not_flat)],
            solution=r"""
                One observation has information
                $I(\theta) = -\E\, \partial_\theta^2 \log f(X \mid \theta) = <<shown>>$, and the
                prior is proportional to $\sqrt{I(\theta)}$.
            """,
            values={"shown": shown},
        )
        yield Part(
            "posterior",
            prompt=r"Find the posterior distribution of $\theta$ under Jeffreys' prior.",
            answer=Distribution(self.posterior(Fraction(1, 2)), gamma="rate"),
            mistakes=[Mistake(f"N({t}/{n}, {self.sigma2})", "Divide the variance by $n$.")]
            if flat
            else [Mistake(self.posterior(1), no_root), Mistake(self.posterior(0), not_flat)],
            solution=r"""
                With $n = <<n>>$ and $\sum_i x_i = <<t>>$, prior times likelihood is proportional to
                <% if family == "bernoulli" %>$\theta^{<<t>> - 1/2} (1-\theta)^{<<n - t>> - 1/2}$.
                Each beta parameter is its exponent plus 1.
                <%- elif family == "normal" %>$\exp(-n(\theta - \bar x)^2/(2\sigma^2))$, a normal
                density in $\theta$ with mean $\bar x$ and variance $\sigma^2/n$.
                <%- else %><% if family == "poisson" %>$\theta^{<<t>> - 1/2} e^{-<<n>>\theta}$.
                <%- else %>$\theta^{<<n>> - 1} e^{-<<t>>\theta}$.<% endif %>
                A gamma shape is the power of $\theta$ plus 1.<% endif %>
            """,
            values={"n": n, "t": t},
            points=2,
        )
        options = {"yes": "Yes: its integral is finite.", "no": "No: its integral is infinite."}
        yield Part(
            "proper",
            prompt=r"Is Jeffreys' prior proper in this model?",
            answer=Choice(
                options, key="yes" if self.family == "bernoulli" else "no", shuffle=False
            ),
            solution=r"""
                <% if family == "bernoulli" %>Although it is unbounded, its integral is $\pi$;
                divided by that, it is the $\text{Beta}(1/2, 1/2)$ density.
                <%- else %>Its integral diverges as $\theta \to \infty$. The posterior is a proper
                distribution all the same.<% endif %>
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Derive the prior from the density with SymPy, and integrate it times the likelihood."""
        density, prior, proper = _derived(self.family, self.sigma2)
        low, high = {"bernoulli": (0, 1), "normal": (-20, 40)}.get(self.family, (0, 60))
        posterior = Posterior(
            lambda t: prior(t) * prod(density(x, t) for x in self.data), low, high
        )
        return {"prior": prior, "posterior": posterior.cdf, "proper": "yes" if proper else "no"}


@cache
def _derived(family: Family, sigma2: int) -> tuple[Any, Any, bool]:
    import sympy

    x, t = sympy.symbols("x theta", positive=True)
    density, mean = {
        "bernoulli": (t**x * (1 - t) ** (1 - x), t),
        "poisson": (t**x * sympy.exp(-t) / sympy.factorial(x), t),
        "exponential": (t * sympy.exp(-t * x), 1 / t),
        "normal": (sympy.exp(-((x - t) ** 2) / (2 * sigma2)), t),
    }[family]
    # The curvature is linear in x, so its expectation is its value at the mean.
    curvature = sympy.expand_log(sympy.log(density), force=True).diff(t, 2)
    prior = sympy.lambdify(t, sympy.sqrt(-curvature.subs(x, mean)), "math")
    # A proper prior gains next to nothing as its range is pushed towards the upper end.
    tail = (1 - 1e-6, 1 - 1e-9) if family == "bernoulli" else (1e6, 1e7)
    return sympy.lambdify((x, t), density, "math"), prior, integral(prior, *tail) < 0.01
