from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Self

from quizgen import Mistake, MultiChoice, Number, Part, Problem, Proportional, Rng, require

METHODS = {
    "mle": "Reporting the maximum likelihood estimate",
    "posterior": "Reporting the posterior under a prior that is the same for every design",
    "p-value": "Reporting a p-value",
    "unbiased": "Reporting the best unbiased estimate",
}


@dataclass(frozen=True)
class LikelihoodPrinciple(Problem):
    """One run of trials, two stopping rules."""

    tags = ("likelihood-principle", "p-value", "binomial", "negative-binomial")
    n: int
    s: int
    p0: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        n, s, p0 = rng.integer(7, 14), rng.integer(2, 4), rng.decimal(0.3, 0.7)
        require(s + 1 <= n * p0 <= s + 4 and n != 2 * s)
        return cls(n, s, p0)

    question = r"""
        Independent trials each succeed with an unknown chance $p$ and fail with chance $q = 1 - p$.
        A record shows $n = <<n>>$ trials with $s = <<s>>$ successes, one of them in the last trial.
        Under the *fixed* design, $n$ was set in advance and the result is the number of successes.
        Under the *sequential* design, trials went on until success number <<s>> and the result is
        the number of trials.
    """

    def terms(self, trials: int, most: int) -> list[Fraction]:
        p = self.p0
        return [comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(most + 1)]

    def parts(self) -> Iterator[Part]:
        n, s = self.n, self.s
        fixed, sequential = self.terms(n, s), self.terms(n - 1, s - 1)
        earlier = f"p^{s - 1}" if s > 2 else "p"
        reasons = {
            "fixed": r"The successes may fall anywhere: $\binom{<<n>>}{<<s>>}",
            "sequential": r"The last trial must succeed: $\binom{<<n - 1>>}{<<s - 1>>}",
        }
        for design, reason in reasons.items():
            yield Part(
                f"{design}-likelihood",
                prompt=f"Find the likelihood of $p$ under the {design} design.",
                answer=Proportional(
                    f"p^{s}*(1-p)^{n - s}",
                    {"p": "unit"},
                    wrt=["p"],
                    let={"n": str(n), "s": str(s), "q": "1-p"},
                ),
                mistakes=[
                    Mistake(f"{earlier}*(1-p)^{n - s}", "The last success brings a $p$ too.")
                ],
                solution=reason + r" p^<<s>> (1-p)^<<n - s>>$. The coefficient is free of $p$.",
                space=2,
            )
        yield Part(
            "ratio",
            prompt=r"""
                At $p = <<p0>>$, divide the probability of the result under the fixed design by its
                probability under the sequential design.
            """,
            answer=Number(Fraction(n, s)),
            mistakes=[
                Mistake(1, "The likelihoods are proportional, but their coefficients differ."),
                Mistake(Fraction(s, n), "That is the ratio upside down."),
            ],
            solution=r"""
                The powers cancel, whatever $p$ is. That leaves
                $\binom{<<n>>}{<<s>>} \big/ \binom{<<n - 1>>}{<<s - 1>>} = <<n>>/<<s>>$.
            """,
            space=2,
        )
        test = r"Find the p-value for $H_0\colon p = <<p0>>$ against $p < <<p0>>$ under the "
        yield Part(
            "fixed-p-value",
            prompt=test + "fixed design.",
            answer=Number(sum(fixed), probability=True),
            mistakes=[
                Mistake(fixed[-1], "Add the results that are more extreme: fewer successes."),
                Mistake(sum(fixed[:-1]), "The tail includes the result that was observed."),
            ],
            solution=r"""
                Few successes speak against $H_0$, so the p-value is
                $P(\text{Binomial}(<<n>>, <<p0>>) \le <<s>>) \approx <<tail|sig|join(" + ")>>$.
            """,
            values={"tail": fixed},
        )
        yield Part(
            "sequential-p-value",
            prompt=test + "sequential design.",
            answer=Number(sum(sequential), probability=True),
            mistakes=[
                Mistake(sum(fixed), "A p-value depends on the design: here long runs are extreme."),
                Mistake(sum(fixed[:-1]), "The tail includes a run of exactly <<n>> trials."),
            ],
            solution=r"""
                Long runs speak against $H_0$. A run takes <<n>> trials or more exactly when the
                first <<n - 1>> hold fewer than <<s>> successes, so the p-value is
                $P(\text{Binomial}(<<n - 1>>, <<p0>>) \le <<s - 1>>) \approx
                <<tail|sig|join(" + ")>>$.
            """,
            values={"tail": sequential},
        )
        yield Part(
            "principle",
            prompt="Which of these methods always obey the likelihood principle?",
            answer=MultiChoice(METHODS, key=["mle", "posterior"]),
            mistakes=[
                Mistake(["mle", "posterior", "p-value"], "A p-value counts results never observed.")
            ],
            solution=r"""
                Proportional likelihoods have the same maximizer and, under one prior, the same
                posterior. P-values and unbiasedness involve results that did not occur: the best
                unbiased estimate is $<<s>>/<<n>>$ under one design and $<<s - 1>>/<<n - 1>>$ under
                the other.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Use SciPy's binomial and negative binomial laws."""
        from scipy.stats import binom, nbinom

        n, s, p0 = self.n, self.s, float(self.p0)
        return {
            "fixed-likelihood": lambda p: binom.pmf(s, n, float(p)),
            "sequential-likelihood": lambda p: nbinom.pmf(n - s, s, float(p)),
            "ratio": binom.pmf(s, n, p0) / nbinom.pmf(n - s, s, p0),
            "fixed-p-value": binom.cdf(s, n, p0),
            "sequential-p-value": nbinom.sf(n - s - 1, s, p0),
        }
