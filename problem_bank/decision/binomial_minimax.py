from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from quizgen import (
    Choice,
    Expression,
    FollowThrough,
    Mistake,
    Number,
    Part,
    Problem,
    Rng,
    plot,
    require,
)


@dataclass(frozen=True)
class BinomialMinimax(Problem):
    """Two estimators of a proportion, under two losses."""

    tags = ("risk", "minimax", "bayes-rule", "binomial", "beta")
    given = ("n", "x")
    s: int
    x: int

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        s = rng.integer(3, 12)
        x = rng.integer(1, s * s - 1)
        require(abs(2 * x - s * s) > s)
        return cls(s, x)

    question = r"""
        Let $X$ be $\text{Binomial}(n, p)$ with $n = <<n>>$, and give $p$ the prior
        $\text{Beta}(<<half>>, <<half>>)$. Let $\delta$ be the Bayes rule for the squared error
        $(a - p)^2$ of an estimate $a$. It is compared with $X/n$, under that loss and under the
        *weighted loss* $$\frac{(a - p)^2}{pq}, \quad \text{where } q = 1 - p.$$
        An integrated risk is a risk averaged over the prior.
    """

    @property
    def n(self) -> int:
        return self.s**2

    @property
    def half(self) -> Fraction:
        return Fraction(self.s, 2)

    def risk(self, key: object) -> Expression:
        return Expression(str(key), {"p": "unit"}, let={"n": str(self.n), "q": "1-p"})

    def parts(self) -> Iterator[Part]:
        yield from self.squared_error()
        yield from self.weighted_loss()

    def squared_error(self) -> Iterator[Part]:
        s, n, level = self.s, self.n, Fraction(1, 4 * (self.s + 1) ** 2)
        yield Part(
            "rule",
            prompt=r"Find $\delta$ as a function of $X$.",
            answer=Expression(
                f"(X + {self.half})/{n + s}",
                {"X": "natural"},
                where=[f"X <= {n}"],
                let={"n": str(n), "x": "X"},
            ),
            mistakes=[Mistake(f"(X + {self.half - 1})/{n + s - 2}", "That is the posterior mode.")],
            solution=r"""
                Under squared error the Bayes rule is the mean of the posterior, here
                $\text{Beta}(X + <<half>>, <<n + half>> - X)$.
            """,
            space=2,
        )
        yield Part(
            "estimate",
            prompt=r"Find the value of $\delta$ when $X = <<x>>$.",
            answer=Number((self.x + self.half) / (n + s), probability=True),
            mistakes=[Mistake(Fraction(self.x, n), "That is $X/n$, which ignores the prior.")],
            solution=r"$(<<x>> + <<half>>)/<<n + s>>$: the prior pulls $X/n$ towards one half.",
            follow=FollowThrough("d", bind={"d": "rule"}, at={"X": self.x}),
            space=1,
        )
        yield Part(
            "risk-mle",
            prompt=r"Under squared error, find the risk of $X/n$.",
            answer=self.risk(f"p*(1-p)/{n}"),
            mistakes=[Mistake(f"{n}*p*(1-p)", "That is the variance of $X$.")],
            solution=r"$X/n$ is unbiased, so its risk is its variance.",
            space=1,
        )
        grid = [i / 40 for i in range(41)]
        yield Part(
            "risk-bayes",
            prompt=r"Under squared error, find the risk of $\delta$.",
            answer=self.risk(level),
            mistakes=[
                Mistake(f"p*(1-p)/{(s + 1) ** 2}", "That is the variance: add the squared bias.")
            ],
            solution=r"""
                Variance plus squared bias is
                $$\frac{<<n>> p(1-p) + (<<half>> - <<s>> p)^2}{<<n + s>>^2} = <<level|frac>>.$$
                A Bayes rule with constant risk is minimax: a rule with a smaller worst risk would
                also have a smaller integrated risk.
            """,
            values={"level": level},
            figure=plot(
                {
                    r"$\delta$": [(0.0, float(level)), (1.0, float(level))],
                    "$X/n$": [(p, p * (1 - p) / n) for p in grid],
                },
                caption=r"$\delta$ has the smaller worst risk, but $X/n$ is better near 0 and 1.",
                x="$p$",
                y="risk",
            ),
            points=2,
        )
        yield Part(
            "integrated",
            prompt=r"Under squared error, find the integrated risk of $X/n$.",
            answer=Number(Fraction(1, 4 * s * (s + 1))),
            mistakes=[Mistake(Fraction(1, 4 * n), "That is the risk at the prior mean.")],
            solution=r"""
                Under $\text{Beta}(c, c)$, $\E\, p(1-p) = c/(2(2c + 1))$. Put $c = <<half>>$ and
                divide by $n$. The result exceeds the $<<level|frac>>$ of $\delta$, as it must.
            """,
            values={"level": level},
        )

    def weighted_loss(self) -> Iterator[Part]:
        s, n, level = self.s, self.n, Fraction(1, 4 * (self.s + 1) ** 2)
        averaged = Fraction(s - 1, (s - 2) * (s + 1) ** 2)
        for name, rule, key in ("mle", "X/n", f"1/{n}"), ("bayes", r"\delta", f"{level}/(p*(1-p))"):
            yield Part(
                f"weighted-risk-{name}",
                prompt=f"Under the weighted loss, find the risk of ${rule}$.",
                answer=self.risk(key),
                follow=FollowThrough("r/(p*(1-p))", bind={"r": f"risk-{name}"}),
                solution="The weight is not random, so divide the squared-error risk by $p(1-p)$.",
                space=1,
            )
        yield Part(
            "weighted-integrated-mle",
            prompt=r"Under the weighted loss, find the integrated risk of $X/n$.",
            answer=Number(Fraction(1, n), let={"n": n}),
            solution=r"Its risk is $1/n$ at every $p$, and so is the average.",
            space=1,
        )
        yield Part(
            "weighted-integrated-bayes",
            prompt=r"Under the weighted loss, find the integrated risk of $\delta$.",
            answer=Number(averaged),
            mistakes=[Mistake(Fraction(1, s * (s + 1)), r"$\E(1/Y)$ is not $1/\E Y$.")],
            solution=r"""
                Under $\text{Beta}(c, c)$, $\E \frac{1}{p(1-p)} = \frac{2(2c - 1)}{c - 1}$. Put
                $c = <<half>>$ and multiply by $<<level|frac>>$. For $c \le 1$, as with $n \le 4$,
                the integral would be infinite.
            """,
            values={"level": level},
        )
        options = {
            "mle": "$X/n$, although some other rule does better still.",
            "best": "$X/n$, and no other rule does better.",
            "bayes": r"$\delta$, although some other rule does better still.",
            "always": r"$\delta$, and no other rule does better.",
        }
        yield Part(
            "winner",
            prompt="Under the weighted loss, which of the two has the smaller integrated risk?",
            answer=Choice(options, key="mle" if n <= 12 else "bayes", shuffle=False),
            mistakes=[Mistake("always", "The posterior mean is not Bayes for every loss.")],
            follow=FollowThrough(
                {"mle": "u < v", "bayes": "u > v"},
                bind={"u": "weighted-integrated-mle", "v": "weighted-integrated-bayes"},
                where=[f"1/{4 * n} < {name} < 4/{n}" for name in "uv"],
            ),
            solution=r"""
                $X/n$ has <<1 / n>> and $\delta$ has <<averaged|sig>>. With this family of priors,
                $X/n$ wins exactly when $n \le 12$. Neither is the Bayes rule for this loss, which
                is $(X + <<half - 1>>)/<<n + s - 2>>$.
            """,
            values={"averaged": averaged},
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Sum the loss over every count, and average over the prior by Gauss-Jacobi quadrature."""
        import numpy as np
        from scipy.special import roots_sh_jacobi
        from scipy.stats import binom

        n, c, counts = self.n, float(self.half), np.arange(self.n + 1)
        # These nodes carry the prior divided by p(1-p), so every integrand is a polynomial.
        nodes, weights = roots_sh_jacobi(80, 2 * c - 3, c - 1)
        variance, chances = nodes * (1 - nodes), binom.pmf(counts[:, None], n, nodes)
        prior, total = weights * variance, weights @ variance
        rules = {"mle": counts / n, "bayes": chances @ (prior * nodes) / (chances @ prior)}

        def risk(name: str, p: Any) -> Any:
            return binom.pmf(counts, n, float(p)) @ (rules[name] - float(p)) ** 2

        risks = {
            name: (chances * (rules[name][:, None] - nodes) ** 2).sum(axis=0) for name in rules
        }
        weighted = {name: weights @ risks[name] / total for name in rules}
        return {
            "rule": lambda X: rules["bayes"][int(X)],
            "estimate": rules["bayes"][self.x],
            "risk-mle": lambda p: risk("mle", p),
            "risk-bayes": lambda p: risk("bayes", p),
            "integrated": prior @ risks["mle"] / total,
            "weighted-risk-mle": lambda p: risk("mle", p) / float(p * (1 - p)),
            "weighted-risk-bayes": lambda p: risk("bayes", p) / float(p * (1 - p)),
            "weighted-integrated-mle": weighted["mle"],
            "weighted-integrated-bayes": weighted["bayes"],
            "winner": min(weighted, key=weighted.__getitem__),
        }
