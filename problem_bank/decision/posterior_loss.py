from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Literal, Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng, Set, Written, require

from .._shared.finite import Pmf, expectation, normalized, urn


@dataclass(frozen=True)
class PosteriorLoss(Problem):
    """Bayes actions under three losses."""

    tags = ("bayes-rule", "loss", "posterior", "table", "proof")
    given = ("thetas", "posterior")
    thetas: tuple[int, ...]
    posterior: Pmf

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "tie"] = "plain") -> Self:
        posterior = rng.pmf(4, 10)
        require((Fraction(1, 2) in accumulate(posterior)) == (case == "tie"))
        return cls(tuple(sorted(rng.sample(range(-4, 10), 4))), posterior)

    question = r"""
        After seeing the data, your posterior for $\theta$ is
        <<table(["$\\theta$", thetas], ["probability", posterior])>>
        You must choose an action $a$, which may be any real number. A Bayes action is one with the
        least posterior expected loss.
    """

    def parts(self) -> Iterator[Part]:
        thetas, pmf = self.thetas, self.posterior
        mean, square = expectation(thetas, pmf), expectation([t * t for t in thetas], pmf)
        cdf = dict(zip(thetas, accumulate(pmf), strict=True))
        low, high = min(t for t in cdf if 2 * cdf[t] >= 1), min(t for t in cdf if 2 * cdf[t] > 1)
        tilted = [mass / (abs(t) + 1) for t, mass in zip(thetas, pmf, strict=True)]
        top = expectation(thetas, tilted)
        values = {
            "mean": mean,
            "square": square,
            "cdf": list(cdf.values()),
            "low": low,
            "high": high,
        }
        only = "The posterior mean is best for squared error, not for every loss."
        yield Part(
            "squared",
            prompt=r"Find the Bayes action for the loss $(a - \theta)^2$.",
            answer=Number(mean),
            mistakes=[
                Mistake(Fraction(sum(thetas), 4), "Weight the values by their probabilities.")
            ],
            solution=r"""
                It is the posterior mean, $<% for theta, mass in zip(thetas, posterior) %>
                <<mass>> \cdot <<theta>> <<"=" if loop.last else "+">> <% endfor %><<mean>>$.
            """,
            values=values,
            space=2,
        )
        yield Part(
            "least",
            prompt=r"Find the least posterior expected value of the loss $(a - \theta)^2$.",
            answer=Number(square - mean**2),
            mistakes=[Mistake(square, "That is the expected loss of $a = 0$.")],
            follow=FollowThrough(f"{square} - 2*({mean})*a + a^2", bind={"a": "squared"}),
            solution=r"""
                At the posterior mean, the expected loss is the posterior variance,
                $\E\theta^2 - (\E\theta)^2 = <<square>> - <<mean>>^2$.
            """,
            values=values,
            space=2,
        )
        medians = {low} if low == high else f"[{low}, {high}]"
        some = [{low}, {high}, {Fraction(low + high, 2)}, {low, high}, f"({low}, {high})"]
        level = "Those are only some: the expected loss is level on a closed interval."
        yield Part(
            "absolute",
            prompt=r"Find the set of all Bayes actions for the loss $|a - \theta|$.",
            answer=Set(medians, var="a", endpoints=True, solved=True),
            mistakes=[Mistake({mean}, only)]
            + [Mistake(key, level, 0.5) for key in some if low < high],
            solution=r"""
                The expected loss has slope $P(\theta < a) - P(\theta > a)$, so it is least at a
                median. The cumulative probabilities are $<<cdf>>$.
                <% if low == high %>They pass one half at $<<low>>$.<% else %>They equal one half
                exactly at $<<low>>$, so the slope is 0 from there to $<<high>>$.<% endif %>
            """,
            values=values,
            space=2,
        )
        yield Part(
            "weighted",
            prompt=r"Find the Bayes action for the loss $(a - \theta)^2/(|\theta| + 1)$.",
            answer=Number(expectation(thetas, normalized(tilted))),
            mistakes=[Mistake(mean, only), Mistake(top, "Divide by the expected weight.")],
            solution=r"""
                With $w = 1/(|\theta| + 1)$, the slope of $\E\, w (a - \theta)^2$ is
                $2(a \E w - \E\, w\theta)$. It vanishes at
                $a = \E(w\theta)/\E w = <<top>> \div <<bottom>>$.
            """,
            values={"top": top, "bottom": sum(tilted)},
            points=2,
        )
        yield Part(
            "proof",
            prompt=r"""
                Take any model, a prior with finite variance, and a loss that is never negative.
                Prove that a rule which takes a Bayes action at every observation $x$ has the least
                risk averaged over the prior. Then derive that rule for squared error.
            """,
            answer=Written(
                [
                    "Swaps the integrals, to average the posterior expected loss over $x$.",
                    "Argues that minimizing at each $x$ minimizes that average.",
                    r"Shows that $\E((a - \theta)^2 \mid x)$ is least at the posterior mean.",
                ]
            ),
            solution=r"""
                Write $\pi(\theta) f(x \mid \theta) = m(x) \pi(\theta \mid x)$. The loss is not
                negative, so the integrals may be swapped, and the average risk of $\delta$ is
                $$\int \left( \int L(\theta, \delta(x))\, \pi(\theta \mid x)\, d\theta \right)
                m(x)\, dx.$$ Making the inner integral least at each $x$ makes the whole least. For
                squared error it is $\Var(\theta \mid x) + (\delta(x) - \E(\theta \mid x))^2$, which
                is least at $\delta(x) = \E(\theta \mid x)$.
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Minimize the average loss over an urn of tickets."""
        tickets = urn(self.thetas, self.posterior)

        def cost(loss: Callable[[Fraction, int], Fraction], a: Fraction | int) -> Fraction:
            return Fraction(sum(loss(Fraction(a), t) for t in tickets), len(tickets))

        def vertex(loss: Callable[[Fraction, int], Fraction]) -> Fraction:
            left, middle, right = (cost(loss, a) for a in (-1, 0, 1))
            return (left - right) / (2 * (left - 2 * middle + right))

        best = vertex(lambda a, t: (a - t) ** 2)
        distances = {a: cost(lambda a, t: abs(a - t), a) for a in range(-6, 12)}
        level = [a for a in distances if distances[a] == min(distances.values())]
        return {
            "squared": best,
            "least": cost(lambda a, t: (a - t) ** 2, best),
            "absolute": set(level) if len(level) == 1 else f"[{level[0]}, {level[-1]}]",
            "weighted": vertex(lambda a, t: (a - t) ** 2 / (abs(t) + 1)),
        }
