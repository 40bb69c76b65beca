"""Subsets, partitions and σ-algebras of the points 1, 2, ..., size."""

from collections.abc import Iterable
from itertools import combinations, pairwise

from quizgen import Rng

Subset = tuple[int, ...]
Partition = tuple[Subset, ...]


def subset(rng: Rng, size: int, fewest: int, most: int) -> Subset:
    return tuple(sorted(rng.sample(range(1, size + 1), rng.integer(fewest, most))))


def partition(rng: Rng, size: int, blocks: int) -> Partition:
    points = rng.shuffled(range(1, size + 1))
    cuts = [0, *sorted(rng.sample(range(1, size), blocks - 1)), size]
    return tuple(sorted(tuple(sorted(points[start:end])) for start, end in pairwise(cuts)))


def power_set(size: int) -> list[frozenset[int]]:
    points = range(1, size + 1)
    return [frozenset(some) for count in range(size + 1) for some in combinations(points, count)]


def generated(size: int, sets: Iterable[Iterable[int]]) -> set[frozenset[int]]:
    """The σ-algebra, by adding complements and unions until nothing is new. For audits."""
    whole = frozenset(range(1, size + 1))
    family = {whole, *map(frozenset, sets)}
    while True:
        found = {whole - a for a in family} | {a | b for a in family for b in family}
        if found <= family:
            return family
        family |= found
