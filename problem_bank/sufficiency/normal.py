from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import Literal, Self

from quizgen import Expression, MinimalSufficient, Mistake, Part, Problem, Rng, require

from .._shared.sufficiency import ratio_criterion

Known = Literal["both-unknown", "mean-known", "sd-known"]

BOTH, SPREAD = "(sum(X), sum(X^2))", "(sum((X - mean(X))^2))"


@dataclass(frozen=True)
class Normal(Problem):
    """Compare the likelihoods of two normal samples."""

    tags = ("minimal-sufficiency", "likelihood-ratio", "normal")
    known: Known
    c: int
    x: tuple[int, ...]
    y: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Known = "both-unknown") -> Self:
        c, n = rng.integer(2, 5), rng.integer(3, 5)
        drawn = cls(case, c, rng.integers(-2, 9, n), rng.integers(-2, 9, n))
        require(drawn.gap(1) and drawn.gap(2) and 2 * c * drawn.gap(1) != drawn.gap(2))
        return drawn

    question = r"""
        Let $X_1, \dots, X_n$ be independent and normal with mean $\mu$ and standard deviation
        $\sigma$, and let $f$ be their joint density.
        <% if known == "mean-known" %>You know that $\mu = <<c>>$, but $\sigma$ is unknown.
        <% elif known == "sd-known" %>You know that $\sigma = <<c>>$, but $\mu$ is unknown.
        <% else %>Both parameters are unknown.<% endif %> Two samples of size $n = <<len(x)>>$ are
        $$x = (<<x>>), \qquad y = (<<y>>).$$
    """

    def gap(self, power: int) -> int:
        return sum(x**power - y**power for x, y in zip(self.x, self.y, strict=True))

    def parts(self) -> Iterator[Part]:
        c, first, half = self.c, self.gap(1), Fraction(self.gap(2), 2)
        names, let, d = {"mu": "real", "sigma": "positive"}, {}, half.denominator
        top, bottom = f"({first * d}*mu {-half.numerator:+})", f"{d}*sigma^2".removeprefix("1*")
        key, reason = BOTH, r"both $\sum x_i$ and $\sum x_i^2$ agree; $(\bar X, S^2)$ will do too"
        wrong = {
            "(sum(X))": r"The mean loses the spread, which tells of $\sigma$.",
            SPREAD: r"It loses $\mu$.",
        }
        if self.known == "mean-known":
            names, let, top = {"sigma": "positive"}, {"mu": str(c)}, f"({(first * c - half) * d})"
            key, reason = f"(sum((X - {c})^2))", r"the values of $\sum (x_i - <<c>>)^2$ agree"
            wrong = {
                SPREAD: r"With $\mu$ known, measure the deviations from $\mu$, not from $\bar X$.",
                BOTH: "That is sufficient, but one combination of the two is enough.",
            }
        elif self.known == "sd-known":
            names, let, bottom = {"mu": "real"}, {"sigma": str(c)}, str(d * c**2)
            key, reason = "(sum(X))", r"the totals $\sum x_i$ agree"
            wrong = {BOTH: r"With $\sigma$ known, the term in $\sum x_i^2$ is free of $\mu$."}
        yield Part(
            "ratio",
            prompt=r"Find $\log\big(f(x)/f(y)\big)$ for these data, in terms of what is unknown.",
            answer=Expression(f"{top}/({bottom})", names, let=let),
            mistakes=[
                Mistake(
                    f"-{top}/({bottom})", "The sign is wrong: the exponent of $f$ is negative."
                ),
                Mistake(f"2*{top}/({bottom})", r"The exponent is divided by $2\sigma^2$."),
            ],
            solution=r"""
                The constants cancel, and so do the terms in $\mu^2$. What remains is
                $$\frac{\mu \left(\sum x_i - \sum y_i\right) - \frac12 \left(\sum x_i^2 -
                \sum y_i^2\right)}{\sigma^2}.$$
                Put in $\sum x_i - \sum y_i = <<gap(1)>>$ and
                $\sum x_i^2 - \sum y_i^2 = <<gap(2)>>$<% if known == "mean-known" %>, with
                $\mu = <<c>>$<% elif known == "sd-known" %>, with $\sigma = <<c>>$<% endif %>.
            """,
            points=2,
            space=4,
        )
        yield Part(
            "mss",
            prompt=r"Give a minimal sufficient statistic, for a general sample $X_1, \dots, X_n$.",
            answer=MinimalSufficient(key, {"X": "sample:real"} | names, let=let),
            mistakes=[Mistake(key, why) for key, why in wrong.items()],
            solution=f"""
                By the ratio criterion, two samples must share the statistic exactly when the ratio
                of their densities is free of what is unknown. That happens exactly when {reason}.
            """,
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Add up log densities, one observation at a time."""
        from scipy.stats import norm

        c = self.c
        mean, sd = self.known == "mean-known", self.known == "sd-known"

        def ratio(mu: float = c, sigma: float = c) -> float:
            ours, theirs = norm.logpdf([self.x, self.y], float(mu), float(sigma))
            return float(sum(ours - theirs))

        laws = [NormalDist(c if mean else m, c if sd else s) for m in (0, 1.3) for s in (2, 3.1)]
        return {"ratio": ratio, "mss": ratio_criterion(NormalDist.pdf, laws, range(c - 3, c + 4))}
