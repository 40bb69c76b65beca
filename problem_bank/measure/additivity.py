from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import FollowThrough, Mistake, MultiChoice, Number, Part, Problem, Rng, require

from .._shared.partitions import Subset, power_set, subset


@dataclass(frozen=True)
class Additivity(Problem):
    """A measure on five points."""

    tags = ("measure", "additivity")
    given = ("masses", "A", "B")
    masses: tuple[int, ...]
    A: Subset
    B: Subset

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        drawn = cls(rng.integers(0, 12, 5), subset(rng, 5, 2, 3), subset(rng, 5, 2, 3))
        A, B = set(drawn.A), set(drawn.B)
        require(all(drawn.mass(cell) for cell in (A & B, A - B, B - A, {1, 2, 3, 4, 5} - A - B)))
        return drawn

    question = r"""
        A measure $\mu$ on all subsets of $\Omega = \{1, \dots, 5\}$ has these masses.
        <<table(["$x$", range(1, 6)], ["$\\mu(\\{x\\})$", masses])>>
        Let $A = \{<<A>>\}$ and $B = \{<<B>>\}$.
    """

    def mass(self, points: Iterable[int]) -> int:
        return sum(self.masses[x - 1] for x in points)

    def parts(self) -> Iterator[Part]:
        both, total = set(self.A) & set(self.B), sum(self.masses)
        added = self.mass(self.A) + self.mass(self.B)
        union = added - self.mass(both)
        yield Part(
            "union",
            prompt=r"Find $\mu(A \cup B)$.",
            answer=Number(union, integer=True),
            mistakes=[Mistake(added, r"That counts $A \cap B$ twice: only disjoint sets add.")],
            solution=r"""
                The sets overlap in $<<both>>$, so it is
                $\mu(A) + \mu(B) - \mu(A \cap B) = <<mass(A)>> + <<mass(B)>> - <<mass(both)>>$.
            """,
            values={"both": both},
            space=2,
        )
        yield Part(
            "factor",
            prompt=r"For which constant $c$ is $c\mu$ a probability measure?",
            answer=Number(Fraction(1, total)),
            mistakes=[
                Mistake(total, r"That is $\mu(\Omega)$, by which you must divide."),
                Mistake(Fraction(1, 5), "Divide by the total mass, not by the number of points."),
            ],
            solution=r"It needs $c\mu(\Omega) = 1$, so $c = 1/\mu(\Omega) = 1/<<sum(masses)>>$.",
            space=1,
        )
        yield Part(
            "neither",
            prompt=r"Scale $\mu$ to a probability measure $P$. Find $P(A^c \cap B^c)$.",
            answer=Number(1 - Fraction(union, total)),
            mistakes=[Mistake(Fraction(union, total), "That is the chance of its complement.")],
            follow=FollowThrough("1 - c*u", bind={"c": "factor", "u": "union"}),
            solution=r"It is the complement of $A \cup B$, so $1 - <<union>>/<<sum(masses)>>$.",
            values={"union": union},
            space=2,
        )
        yield Part(
            "measures",
            prompt=r"Which of these functions of a set $E \subseteq \Omega$ are measures?",
            answer=MultiChoice(
                {
                    "same": r"$\mu(E)$",
                    "double": r"$2\mu(E)$",
                    "square": r"$\mu(E)^2$",
                    "shifted": r"$\mu(E) + 1$",
                    "negated": r"$-\mu(E)$",
                },
                key=["same", "double"],
            ),
            solution=r"""
                A measure is nonnegative, gives $\emptyset$ the value 0, and adds over disjoint
                sets. Doubling keeps all three. Negating breaks the first, and adding 1 the second.
                Squaring breaks the third: for $A$ and its complement,
                $<<mass(A)>>^2 + <<sum(masses) - mass(A)>>^2 \ne <<sum(masses)>>^2$.
            """,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Count unit masses, and try the axioms on every pair of disjoint sets."""
        units = [x for x, mass in enumerate(self.masses, 1) for _ in range(mass)]
        mu = {E: sum(x in E for x in units) for E in power_set(5)}
        disjoint = [(E, F) for E in mu for F in mu if not E & F]
        changes: dict[str, Callable[[int], int]] = {
            "same": lambda m: m,
            "double": lambda m: 2 * m,
            "square": lambda m: m**2,
            "shifted": lambda m: m + 1,
            "negated": lambda m: -m,
        }
        inside = mu[frozenset(self.A + self.B)]
        return {
            "union": inside,
            "factor": 1 / len(units),
            "neither": sum(x not in self.A and x not in self.B for x in units) / len(units),
            "measures": [
                name
                for name, g in changes.items()
                if all(0 <= g(mu[E | F]) == g(mu[E]) + g(mu[F]) for E, F in disjoint)
            ],
        }
