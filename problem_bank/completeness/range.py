from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Distribution, Expression, Mistake, Number, Part, Problem, Rng


@dataclass(frozen=True)
class Range(Problem):
    """The range of a uniform sample."""

    tags = ("ancillarity", "order-statistics", "uniform")
    n: int
    c: int
    r: Fraction

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(rng.integer(4, 10), rng.integer(2, 9), rng.decimal(0.5, 0.9))

    question = r"""
        Let $X_1, \dots, X_n$ be independent and uniform on $(\theta, \theta + c)$, where
        $n = <<n>>$, $c = <<c>>$ and $\theta$ is unknown. Let $U = \min X_i$ and $V = \max X_i$, and
        let $R = V - U$ be the range.
    """

    def parts(self) -> Iterator[Part]:
        n, c, r = self.n, self.c, self.r
        let, kernel = {"n": str(n), "c": str(c)}, f"(v-u)^{n - 2}/{c}^{n}"
        yield Part(
            "joint",
            prompt=r"Find the joint density of $(U, V)$ where $\theta < u < v < \theta + c$.",
            answer=Expression(
                f"{n * (n - 1)}*{kernel}",
                {"u": "real", "v": "real"},
                where=["v > u", f"v < u + {c}"],
                let=let | {"U": "u", "V": "v"},
            ),
            mistakes=[
                Mistake(kernel, "Count the ways to pick the smallest and the largest observation."),
                Mistake(f"((v-u)/{c})^{n}", r"That is $P(U > u, V \le v)$. Differentiate twice."),
            ],
            solution=r"""
                There are $<<n>> \cdot <<n - 1>>$ ways to pick the smallest and the largest
                observation, each with density $1/<<c>>$. Each of the other <<n - 2>> falls between
                them with chance $(v - u)/<<c>>$.
            """,
        )
        yield Part(
            "law",
            prompt="Name the distribution of $R/c$, with its parameters.",
            answer=Distribution(f"Beta({n - 1}, 2)", let=let),
            mistakes=[
                Mistake(f"Beta({n}, 1)", r"That is the law of $(V - \theta)/c$."),
                Mistake(f"Beta(2, {n - 1})", "The parameters are swapped: $R$ tends to be large."),
            ],
            solution=r"""
                Change to $u$ and $y = (v - u)/c$, and integrate $u$ over its interval, of length
                $c(1 - y)$. That gives the density $<<n * (n - 1)>> y^<<n - 2>> (1 - y)$ on
                $(0, 1)$, which is $\text{Beta}(<<n - 1>>, 2)$. It is free of $\theta$, so $R$ is
                ancillary.
            """,
            space=4,
        )
        yield Part(
            "chance",
            prompt=r"Find $P(R \le <<r * c>>)$.",
            answer=Number(n * r ** (n - 1) - (n - 1) * r**n, probability=True),
            mistakes=[
                Mistake(r**n, "The sample may lie in any window of that length, not just one.")
            ],
            solution=r"""
                Integrate $<<n * (n - 1)>> y^<<n - 2>> (1 - y)$, the density of $R/c$, from 0 to
                $<<r * c>>/<<c>> = <<r>>$. That gives
                $<<n>> \cdot <<r>>^<<n - 1>> - <<n - 1>> \cdot <<r>>^<<n>>$.
            """,
        )
        yield Part(
            "mean",
            prompt=r"Find $\E R$.",
            answer=Number(Fraction(c * (n - 1), n + 1), let=let),
            mistakes=[
                Mistake(Fraction(n - 1, n + 1), "That is the mean of $R/c$."),
                Mistake(
                    Fraction(c * n, n + 1), r"That is $\E V - \theta$, but $U$ exceeds $\theta$."
                ),
            ],
            solution=r"""
                $R/c$ is $\text{Beta}(a, b)$ with $a = <<n - 1>>$, $b = 2$ and mean $a/(a + b)$, so
                $\E R = <<c>> \cdot \frac{<<n - 1>>}{<<n + 1>>}$.
            """,
            space=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Differentiate the chance that all lie between u and v, and integrate by quadrature."""
        import sympy
        from scipy.integrate import dblquad

        c, (u, v) = self.c, sympy.symbols("u v", real=True)
        joint = -(((v - u) / c) ** self.n).diff(u).diff(v)
        density = sympy.lambdify((v, u), joint, "math")

        def cdf(x: float) -> float:
            reach = c * max(float(x), 0)
            pieces = (0, max(c - reach, 0)), (max(c - reach, 0), c)
            return sum(
                dblquad(density, *ends, lambda u: u, lambda u: min(u + reach, c))[0]
                for ends in pieces
            )

        mean, _ = dblquad(lambda v, u: (v - u) * density(v, u), 0, c, lambda u: u, c)
        return {"joint": joint, "law": cdf, "chance": cdf(float(self.r)), "mean": mean}
