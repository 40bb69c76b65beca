from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from quizgen import Choice, Matrix, Mistake, Number, Part, Problem, Rng, require

from .._shared.partitions import Subset, power_set, subset

_NAMES = ("alpha", "beta", "gamma")


@dataclass(frozen=True)
class RadonNikodym(Problem):
    """The density of one measure with respect to another."""

    tags = ("measure", "radon-nikodym", "absolute-continuity")
    given = ("mu", "rivals", "A")
    mu: tuple[int, ...]
    rivals: tuple[tuple[int, ...], ...]
    A: Subset

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        null, one, other = rng.sample(range(5), 3)

        def masses(*zeros: int) -> tuple[int, ...]:
            return tuple(0 if x in zeros else rng.integer(1, 9) for x in range(5))

        rivals = rng.shuffled([masses(null, one), masses(), masses(*rng.sample([one, other], 2))])
        A = subset(rng, 5, 3, 3)
        require(not {null + 1, one + 1} <= set(A))
        return cls(masses(null), rivals, A)

    question = r"""
        The table gives the mass of each point under four measures on $\Omega = \{1, \dots, 5\}$.
        <<table(["$x$", range(1, 6)], ["$\\mu$", mu], ["$\\alpha$", rivals[0]],
                ["$\\beta$", rivals[1]], ["$\\gamma$", rivals[2]])>>
        Exactly one of $\alpha$, $\beta$ and $\gamma$ is absolutely continuous with respect to
        $\mu$. Call it $\nu$.
    """

    def parts(self) -> Iterator[Part]:
        null, measures = self.mu.index(0), dict(zip(_NAMES, self.rivals, strict=True))
        name = next(name for name, masses in measures.items() if masses[null] == 0)
        positive = next(name for name, masses in measures.items() if all(masses))
        nu = measures[name]
        pairs = list(zip(nu, self.mu, strict=True))
        density = [Fraction(top, bottom) if bottom else 0 for top, bottom in pairs]
        inverted = [Fraction(bottom, top) if top else 0 for top, bottom in pairs]
        shared = {"null": null + 1, "name": "\\" + name, "nu": nu}
        yield Part(
            "continuous",
            prompt=r"Which measure is $\nu$?",
            answer=Choice({each: f"$\\{each}$" for each in _NAMES}, key=name, shuffle=False),
            mistakes=[
                Mistake(positive, r"$\nu$ need not be positive; it must vanish where $\mu$ does.")
            ],
            solution=r"""
                $\nu \ll \mu$ means that $\nu$ vanishes wherever $\mu$ does, here at the point
                <<null>>. Only $<<name>>$ does so. That it vanishes elsewhere too does no harm.
            """,
            values=shared,
        )
        yield Part(
            "density",
            prompt=r"""
                Give a Radon–Nikodym derivative $f = d\nu/d\mu$, as the vector
                $(f(1), \dots, f(5))$. Where any number would do, pick one.
            """,
            answer=Matrix([density], {}, free=[(0, null)]),
            mistakes=[Mistake([inverted], r"Divide the mass under $\nu$ by that under $\mu$.")],
            solution=r"""
                With $\nu = <<name>>$, solve $\nu(\{x\}) = f(x)\mu(\{x\})$ at each point. At
                <<null>> this reads $0 = 0$, so any value will do: a derivative is unique only
                $\mu$-almost everywhere.
            """,
            values=shared,
            points=2,
        )
        yield Part(
            "integral",
            prompt=r"Find $\int_A \frac{d\nu}{d\mu}\,d\mu$ for $A = \{<<A>>\}$.",
            answer=Number(sum(nu[x - 1] for x in self.A)),
            mistakes=[
                Mistake(
                    sum(density[x - 1] for x in self.A), r"Weight each value by its $\mu$-mass."
                )
            ],
            solution=r"""
                By the definition of the derivative this is $\nu(A)$, which is
                $<% for x in A %><<"" if loop.first else "+">> <<nu[x - 1]>><% endfor %>$.
            """,
            values=shared,
            space=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        """Seek a function whose integrals over all 32 sets give the measure."""
        import numpy as np

        sets = np.array([[x in each for x in range(1, 6)] for each in power_set(5)])
        weighted = sets * self.mu
        fits = {
            name: fit
            for name, masses in zip(_NAMES, self.rivals, strict=True)
            if np.allclose(
                weighted @ (fit := np.linalg.pinv(weighted) @ sets @ masses), sets @ masses
            )
        }
        ((name, density),) = fits.items()
        return {
            "continuous": name,
            "density": [density.round(11)],
            "integral": sum(density[x - 1] * self.mu[x - 1] for x in self.A),
        }
