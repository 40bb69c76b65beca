from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import FollowThrough, Mistake, Number, Part, Problem, Rng, Written, require

from .._shared.finite import expectation, urn


@dataclass(frozen=True)
class ErrorMeasures(Problem):
    """Measure an estimator's error."""

    tags = ("bias", "mse", "proof")
    given = ("theta", "values", "pmf")
    theta: int
    values: tuple[int, ...]
    pmf: tuple[Fraction, ...]

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        theta = rng.integer(4, 12)
        values = tuple(sorted(rng.sample(range(theta - 4, theta + 6), 4)))
        pmf = rng.pmf(4, 10)
        require(values[0] < theta < values[-1] and expectation(values, pmf) != theta)
        return cls(theta, values, pmf)

    question = r"""
        $Y$ is an estimator of $\theta$. When the true value is $\theta = <<theta>>$, it has this
        distribution. <<table(["$y$", values], ["$P(Y = y)$", pmf])>>
    """

    def parts(self) -> Iterator[Part]:
        errors = [y - self.theta for y in self.values]
        bias = expectation(errors, self.pmf)
        absolute = expectation(map(abs, errors), self.pmf)
        mse = expectation((error**2 for error in errors), self.pmf)
        variance = mse - bias**2
        yield Part(
            "bias",
            prompt=r"Find the bias $\E Y - \theta$.",
            answer=Number(bias),
            mistakes=[
                Mistake(-bias, r"The bias is $\E Y - \theta$, in that order."),
                Mistake(bias + self.theta, r"That is $\E Y$. Subtract $\theta$."),
            ],
            solution=r"""
                $\E Y = <% for y, p in zip(values, pmf) %><<y>> \cdot <<p>>
                <<"" if loop.last else "+">><% endfor %> = <<theta + bias>>$, so the bias is
                $<<theta + bias>> - <<theta>> = <<bias>>$.
            """,
            values={"bias": bias},
        )
        yield Part(
            "absolute",
            prompt=r"Find the mean absolute error $\E|Y - \theta|$.",
            answer=Number(absolute),
            mistakes=[Mistake(abs(bias), "Take absolute values first, or the errors cancel.")],
            solution=r"""
                The errors $y - \theta$ are $<<errors>>$. Weight their sizes by the chances:
                $<% for e, p in zip(errors, pmf) %><<abs(e)>> \cdot <<p>>
                <<"" if loop.last else "+">><% endfor %> = <<absolute>>$. That exceeds the size of
                the bias, in which opposite errors cancel.
            """,
            values={"errors": errors, "absolute": absolute},
        )
        yield Part(
            "variance",
            prompt=r"Find $\Var Y$.",
            answer=Number(variance),
            mistakes=[Mistake(mse, r"The variance is taken about $\E Y$, not about $\theta$.")],
            solution=r"$\E Y^2 - (\E Y)^2 = <<variance + mean**2>> - <<mean>>^2 = <<variance>>$.",
            values={"variance": variance, "mean": self.theta + bias},
        )
        yield Part(
            "mse",
            prompt=r"Find the mean squared error $\E[(Y - \theta)^2]$.",
            answer=Number(mse),
            mistakes=[
                Mistake(variance + bias, "Square the bias before adding it to the variance."),
                Mistake(variance, "That is the variance alone; this estimator is biased."),
            ],
            follow=FollowThrough("v + b^2", bind={"v": "variance", "b": "bias"}),
            solution=r"""
                Add the squared bias to the variance: $<<variance>> + <<bias>>^2 =
                <<variance + bias**2>>$. Weighting the squared errors directly gives the same.
            """,
            values={"variance": variance, "bias": bias},
        )
        yield Part(
            "identity",
            prompt=r"""
                Prove that $\E[(W - \theta)^2] = \Var W + (\E W - \theta)^2$ for every estimator
                $W$ of finite variance.
            """,
            answer=Written(
                [
                    r"Adds and subtracts $\E W$ inside the square.",
                    "Expands the square and takes the mean of each term.",
                    "Shows that the cross term has mean zero.",
                ]
            ),
            solution=r"""
                With $m = \E W$,
                $(W - \theta)^2 = (W - m)^2 + 2(m - \theta)(W - m) + (m - \theta)^2$. The first term
                has mean $\Var W$. The second has mean 0, since $m - \theta$ is a constant and
                $\E(W - m) = 0$. The third is a constant.
            """,
            points=3,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Count over equally likely tickets."""
        from statistics import mean, pvariance

        tickets = urn(map(Fraction, self.values), self.pmf)
        return {
            "bias": mean(tickets) - self.theta,
            "absolute": mean(abs(y - self.theta) for y in tickets),
            "variance": pvariance(tickets),
            "mse": mean((y - self.theta) ** 2 for y in tickets),
        }
