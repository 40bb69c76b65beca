from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from quizgen import Mistake, MultiChoice, Number, Part, Problem, Rng, Set, require

from .._shared.partitions import Partition, Subset, generated, partition, subset

# Each family's nonempty members as unions of the blocks 0, 1 and 2, and a set that it lacks.
_FAMILIES = {
    "trivial": ("012", ""),
    "split": ("0 12 012", ""),
    "three": ("0 1 2 01 02 12 012", ""),
    "half": ("12 012", "0"),
    "unions": ("0 2 02 012", "1"),
    "complements": ("0 1 02 12 012", "01"),
    "short": ("1 2 12", "012"),
}


@dataclass(frozen=True)
class SigmaAlgebra(Problem):
    """Generate a σ-algebra."""

    tags = ("sigma-algebra",)
    given = ("size", "A", "B")
    size: int
    A: Subset
    B: Subset
    point: int
    blocks: Partition
    """Three sets, unrelated to A and B, from which the listed families are built."""
    listed: tuple[str, ...]

    @classmethod
    def draw(cls, rng: Rng, case: Literal["plain", "empty-cell"] = "plain") -> Self:
        size = rng.integer(5, 7)
        A, B = subset(rng, size, 2, 4), subset(rng, size, 2, 4)
        listed = rng.sample(list(_FAMILIES), 5)
        drawn = cls(size, A, B, rng.integer(1, size), partition(rng, size, 3), listed)
        require(len(drawn.atoms) == (4 if case == "plain" else 3) and len(drawn.atom) > 1)
        return drawn

    question = r"""
        Let $\Omega = \{<<range(1, size + 1)>>\}$, and let $\mathcal F$ be the smallest σ-algebra on
        $\Omega$ that contains $A = \{<<A>>\}$ and $B = \{<<B>>\}$. An *atom* is a nonempty member
        of $\mathcal F$ that has no smaller nonempty member inside it.
    """

    @property
    def atoms(self) -> list[set[int]]:
        cells: dict[tuple[bool, bool], set[int]] = {}
        for x in range(1, self.size + 1):
            cells.setdefault((x in self.A, x in self.B), set()).add(x)
        return list(cells.values())

    @property
    def atom(self) -> set[int]:
        return next(atom for atom in self.atoms if self.point in atom)

    def union(self, blocks: str) -> set[int]:
        return {x for block in blocks for x in self.blocks[int(block)]}

    def family(self, name: str) -> list[set[int]]:
        return [set(), *map(self.union, _FAMILIES[name][0].split())]

    def shown(self, name: str) -> list[object]:
        return [r"\Omega" if len(each) == self.size else each for each in self.family(name)]

    def parts(self) -> Iterator[Part]:
        count = len(self.atoms)
        lacks = {name: self.union(_FAMILIES[name][1]) for name in self.listed}
        yield Part(
            "atom",
            prompt="Find the atom that contains the point <<point>>.",
            answer=Set(self.atom, {"x": "real"}, var="x", integer=True),
            mistakes=[Mistake({self.point}, "Some other point lies in just the same sets.")],
            solution=r"""
                The point is <<"in" if point in A else "outside">> $A$ and
                <<"in" if point in B else "outside">> $B$. Its atom holds all points of which the
                same is true, since no complement or union can part them: $<<atom>>$.
            """,
            space=2,
        )
        empty = [Mistake(16, "One of the four cells is empty, and that is no atom.")]
        yield Part(
            "size",
            prompt=r"How many sets does $\mathcal F$ contain?",
            answer=Number(2**count, integer=True),
            mistakes=[
                Mistake(2**self.size, r"That counts all subsets of $\Omega$."),
                Mistake(count, "That counts the atoms. Count all their unions."),
                *(empty if count < 4 else []),
            ],
            solution=r"""
                The atoms are the nonempty cells among $A \cap B$, $A \cap B^c$, $A^c \cap B$ and
                $A^c \cap B^c$, namely $<<atoms>>$. A member of $\mathcal F$ takes or leaves each
                atom whole, which makes $2^{<<len(atoms)>>}$ members.
            """,
        )
        yield Part(
            "families",
            prompt=r"Which of these families are σ-algebras on $\Omega$?",
            answer=MultiChoice(
                {name: rf"$\{{<<shown('{name}')>>\}}$" for name in self.listed},
                key=[name for name in self.listed if not lacks[name]],
            ),
            solution=r"""
                A σ-algebra contains $\Omega$ and is closed under complements and countable unions.
                <% for name in listed if lacks[name] %>
                - $\{<<shown(name)>>\}$ would need $<<lacks[name]>>$.
                <% endfor %>
            """,
            values={"lacks": lacks},
            points=2,
        )

    def audit(self, rng: Rng) -> dict[str, object]:
        whole = generated(self.size, [self.A, self.B])
        listed = {name: set(map(frozenset, self.family(name))) for name in self.listed}
        return {
            "atom": frozenset.intersection(*(each for each in whole if self.point in each)),
            "size": len(whole),
            "families": [
                name for name, sets in listed.items() if generated(self.size, sets) == sets
            ],
        }
