"""Choose wrong options so that a student who knows nothing can do no better than chance.

A blind strategy ranks the options by something that can be seen, such as their size or their
likeness to the rest, and takes the first, the last or one between. Every set of options that could
be printed is scored against every such strategy. The sets are then weighted until none of the
strategies gains on average, and one is drawn by those weights.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from quizgen.authoring.choices.styles import Offer, centre_of, values_of
from quizgen.authoring.rng import Rng
from quizgen.checker.notation.tree import Node, names_in, walk

Array = NDArray[np.float64]
NUMERAL = re.compile(r"\d+(?:\.\d+)?")
_TOKEN = re.compile(r"\\[A-Za-z]+|\d+(?:\.\d+)?|[^\s{}$]")
_MOST_SETS = 300
_ROUNDS, _STEP, _MEMORY = 30, 1.4, 0.97
# The most that each rank may get, least first, as a multiple of chance. A key tends to lie between
# its named mistakes, and to be more like each than they are like one another. No other option can
# undo that in some parts, so the parts that can lean the other way.
_BY_SIZE = (2.4, 0.55, 0.2, 0.45, 2.4)
_BY_LOOKS = (2.0, 0.7, 0.5, 0.62, 1.9)
_BY_NEARNESS = (2.4, 1.3, 0.75, 0.5, 0.65)
_BY_LIKENESS = (2.4, 1.5, 1.0, 0.55, 0.05)
_URGENT = 1.7
"""The weight of what guessers go by first."""
_FOLLOWING = 7.0
"""How much an option that follows from an earlier part's is preferred, as a logarithm."""


@dataclass(frozen=True)
class Surroundings:
    """What else a student sees of the exercise."""

    numbers: frozenset[float]
    """Those in the question and the prompts."""
    earlier: Sequence[Sequence[Offer]]
    """The options of each earlier part, key first."""
    later: Sequence[Offer]
    """The keys and named mistakes of the later parts."""


class Odds:
    """The chance of each set of options. The `fixed` first offers, key first, are in every set."""

    def __init__(
        self,
        offers: Sequence[Offer],
        fixed: int,
        size: int,
        around: Surroundings,
        follows: Sequence[bool],
    ) -> None:
        """`follows` says which offers follow from an option of an earlier part."""
        self.sets = _sets(len(offers), fixed, size)
        if any(follows):  # they come first, and a sample of the sets would seldom hold them all
            first = min(len(offers), fixed + sum(follows) + 4)
            self.sets = np.vstack([_sets(max(size, first), fixed, size), self.sets])
        others = [*(offer for part in around.earlier for offer in part), *around.later]
        links = _links(offers, others)
        measures = list(_measures(offers, self.sets, around.numbers, links))
        ranks = _ranks(np.dstack([values for values, _, _ in measures]))
        places = np.linspace(0, 4, size).round().astype(int)
        leanings = np.array([leaning for _, leaning, _ in measures])[:, places] / size
        urgency = np.array([[urgency] for _, _, urgency in measures])
        scores = [(ranks * urgency).reshape(len(self.sets), -1)]
        limits = [(leanings * urgency).ravel()]
        start = 0
        for part in around.earlier:  # nor may this part's options point at an earlier key
            pointed = links[self.sets, start : start + len(part)].max(axis=1)
            scores.append(_ranks(pointed[:, :, None])[:, 0, -1:])
            limits.append(np.array([_BY_LIKENESS[-1] / len(part)]))
            start += len(part)
        self._scores, self._limits = np.hstack(scores), np.concatenate(limits)
        self._liking = _FOLLOWING * np.array(follows)[self.sets].sum(axis=1)
        self._open = np.ones(len(self.sets))

    def forbid(self, *together: int) -> None:
        """Leave out the sets that hold all of these offers."""
        self._open *= np.isin(self.sets, together).sum(axis=1) < len(together)

    def draw(self, rng: Rng) -> list[int] | None:
        if not self._open.any():
            return None
        scores, prices = self._scores[self._open > 0], np.zeros(len(self._limits))
        mean, liking = np.zeros(len(scores)), self._liking[self._open > 0]
        for turn in range(_ROUNDS):
            costs = scores @ prices - liking
            weights = np.exp(costs.min() - costs)
            weights /= weights.sum()
            mean += weights * turn
            prices = np.maximum(0, _MEMORY * prices + _STEP * (weights @ scores - self._limits))
        at = np.searchsorted(np.cumsum(mean), rng.uniform(0, 1) * mean.sum())
        return list(self.sets[self._open > 0][min(at, len(mean) - 1)].tolist())


def _measures(
    offers: Sequence[Offer], sets: NDArray[np.intp], numbers: frozenset[float], links: Array
) -> Iterator[tuple[Array, Sequence[float], float]]:
    """What can be seen of each option of each set, with the limits on it and their weight."""
    size, length, *looks = np.array([*map(_looks, offers)]).T[:, sets]
    gap, given = np.array([_echoes(each, numbers) for each in offers]).T[:, sets]
    among = _likenesses(offers)[:, sets[:, :, None], sets[:, None, :]]
    symbols, letters, related, near, central = among.sum(axis=3)
    closest, linked = among.max(axis=3), links.max(axis=1, initial=0)[sets]
    rules = np.array([central, letters, length, given, linked])
    votes = np.sign(rules[..., None] - rules[:, :, None]).sum(axis=(0, 3))
    yield size, _BY_SIZE, _URGENT
    yield from ((each, _BY_LOOKS, 1) for each in (length, *looks))
    yield from ((each, _BY_NEARNESS, 1) for each in (gap, near, central, *closest[3:]))
    yield from ((each, _BY_LIKENESS, _URGENT) for each in (symbols, letters, votes))
    for each in (given, related, *closest[:3], linked, links.sum(axis=1)[sets]):
        yield each, _BY_LIKENESS, 1


@cache
def _sets(count: int, fixed: int, size: int) -> NDArray[np.intp]:
    every = list(combinations(range(fixed, count), size - fixed))
    some = Rng(0).sample(every, min(len(every), _MOST_SETS))
    return np.array([(*range(fixed), *each) for each in some], dtype=np.intp)


def _ranks(seen: Array) -> Array:
    """For each set, measure and rank, the chance that the key stands there. Ties go by lot."""
    gaps = seen - seen[:, :1]
    below = (gaps < -1e-9).sum(axis=1)[..., None]
    level = (abs(gaps) <= 1e-9).sum(axis=1)[..., None]
    rank = np.arange(seen.shape[1])
    return np.asarray(((below <= rank) & (rank < below + level)) / level)


@lru_cache(maxsize=4096)
def _numerals(offer: Offer) -> tuple[float, ...]:
    return tuple(map(float, NUMERAL.findall(offer.shown)))


def _squashed(value: float) -> float:
    """Much like a logarithm, for any sign."""
    return math.asinh(max(-1e200, min(1e200, value)) * 1e6)


@lru_cache(maxsize=4096)
def _looks(offer: Offer) -> tuple[float, ...]:
    values, numerals = values_of(offer.tree), _numerals(offer)
    digits = sum(len(each.replace(".", "").strip("0")) for each in NUMERAL.findall(offer.shown))
    return (
        _squashed(sum(values or numerals)),
        len(offer.shown),
        len(_TOKEN.findall(offer.shown)),
        digits,
        sum(map(_denominator, values)),
        len(names_in(offer.tree)),
        offer.shown.count("-"),
        sum(0 <= value <= 1 for value in values) / (len(values) or 1),
    )


def _denominator(value: float) -> int:
    """Of the simplest fraction that the value could be, up to 13."""
    near = Fraction(value if math.isfinite(value) else 0).limit_denominator(12)
    return near.denominator if abs(near - value) < 0.002 * min(1, abs(value)) + 1e-12 else 13


def _echoes(offer: Offer, numbers: frozenset[float]) -> tuple[float, float]:
    """How near its numbers come to those of the question, and how many are among them."""
    own = _numerals(offer)
    gaps = [min((abs(x - y) / (x + y or 1) for y in numbers), default=0) for x in own]
    return sum(gaps) / (len(gaps) or 1), len(numbers.intersection(own))


@lru_cache(maxsize=4096)
def _tokens(offer: Offer) -> tuple[frozenset[object], frozenset[object]]:
    """Its symbols, and its runs of three letters."""
    tokens, text = _TOKEN.findall(offer.shown), offer.shown
    counted = ((token, tokens[:at].count(token)) for at, token in enumerate(tokens))
    return frozenset(counted), frozenset(text[at : at + 3] for at in range(len(text) - 2))


@lru_cache(maxsize=4096)
def _pieces(offer: Offer) -> frozenset[Node]:
    small = ("0", "1", "2")
    return frozenset(
        x for x in walk(offer.tree) if x.args or (x.op == "num" and x.text not in small)
    )


def _overlaps(rows: Sequence[frozenset[object]], columns: Sequence[frozenset[object]]) -> Array:
    shared = np.array([[len(a & b) for b in columns] for a in rows], dtype=float)
    sizes = np.add.outer([len(a) for a in rows], [len(b) for b in columns])
    return np.asarray(
        shared.reshape(sizes.shape) / np.maximum(1, sizes - shared.reshape(sizes.shape))
    )


def _lone_values(offers: Sequence[Offer]) -> Array:
    return np.array([centre_of(x.tree) for x in offers])


def _related(rows: Sequence[Offer], columns: Sequence[Offer], factors: Sequence[float]) -> Array:
    """Whether one number is plainly made from the other, as its complement or its square is."""
    a, b = _lone_values(rows)[:, None], _lone_values(columns)[None, :]
    with np.errstate(all="ignore"):
        ratios = [-a / b, a * b, a + b, a * a / b, b * b / a, *(k * a / b for k in factors)]
        return np.asarray((abs(np.array(ratios) - 1) < 0.006).any(axis=0), dtype=float)


def _links(offers: Sequence[Offer], others: Sequence[Offer]) -> Array:
    """How strongly each offer recalls each option of another part."""
    shared = _overlaps([*map(_pieces, offers)], [*map(_pieces, others)])
    shared += _overlaps([_tokens(x)[1] for x in offers], [_tokens(x)[1] for x in others]) / 2
    shared += _lone_values(offers)[:, None] == _lone_values(others)
    return np.maximum(shared, 0.9 * _related(offers, others, [1]))


def _likenesses(offers: Sequence[Offer]) -> Array:
    """How alike each two offers are, by several measures. Nothing is like itself."""
    symbols, letters = zip(*map(_tokens, offers), strict=True)
    sizes = np.array([_looks(each)[0] for each in offers])
    values = np.sinh(sizes)
    measures = np.array(
        [
            _overlaps(symbols, symbols),
            _overlaps(letters, letters),
            _related(offers, offers, [2, 0.5]),
            100 - abs(sizes[:, None] - sizes) / 10,
            1 - ((values[:, None] - values) / (np.ptp(values) or 1)) ** 2,
        ]
    )
    return np.asarray(measures * (1 - np.eye(len(offers))))
