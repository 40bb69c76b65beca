"""The options of one part: its key, its named mistakes, and others that are shown to be wrong."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from quizgen.authoring.choices.guessing import Odds, Surroundings
from quizgen.authoring.choices.slips import Slips, centred, slip_between
from quizgen.authoring.choices.styles import (
    OPAQUE,
    Offer,
    Style,
    centre_of,
    styles_for,
    tree_of,
    values_of,
)
from quizgen.authoring.rng import Rng
from quizgen.checker import (
    Answer,
    Expression,
    Interval,
    KeyProblem,
    Mistake,
    Proportional,
    ReadError,
    Result,
    Set,
    Table,
)
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.memory import remembering
from quizgen.checker.notation.tidy import rational
from quizgen.checker.notation.tree import (
    DOTS,
    Node,
    factors,
    is_numeral,
    name,
    names_in,
    number,
    walk,
)

_USUAL, _MOST = 5, 6
"""Options. Three named mistakes would hem the key in, if only one other stood beside them."""
UNUSABLE = (KeyProblem, ReadError, TooLarge, ArithmeticError, ValueError)
"""What a changed answer may raise, such as one that divides by zero."""
_POOL = 22
_TRIES = 65
_APART = 0.03
"""Two made-up numbers differ by this share, so that rounding on the way cannot mislead."""


@dataclass(frozen=True)
class Question:
    """A part that is to get options."""

    answer: Answer
    mistakes: Sequence[Mistake]

    def verdict(self, key: str) -> Result:
        """What the checker says to a student who writes this option."""
        try:
            return self.answer.check(self._typed(key), self.mistakes)
        except UNUSABLE:
            return Result("invalid", "no_value")

    def _typed(self, key: str) -> str:
        as_it_stands = not isinstance(self.answer, Set) and self.trees[0].op != OPAQUE
        return key if as_it_stands else self.answer.typed(key)

    def mistake_in(self, key: str) -> Mistake | None:
        """The named mistake that this option is. Nobody rounds an option, so 1.00 is not 0.8."""
        result = self.verdict(key)
        if not result.is_near_miss:
            return result.mistake
        typed = self._typed(key)
        return next((x for x in self.mistakes if self.answer.mistaken(x.key).is_right(typed)), None)

    def is_wrong(self, offer: Offer) -> bool:
        result = self.verdict(offer.key)
        return result.verdict == "incorrect" and not (result.is_near_miss or result.mistake)

    def are_distinct(self, first: Offer, second: Offer) -> bool:
        pairs = (first.key, second.key), (second.key, first.key)
        try:
            same = any(self.answer.mistaken(a).collides(Mistake(b, "")) for a, b in pairs)
        except UNUSABLE:
            return False
        return not same and first.shown != second.shown

    @cached_property
    def trees(self) -> list[Node]:
        """The key and the named mistakes."""
        answer = self.answer
        # A mistake in some blanks of a table is printed with the rest of them.
        other = answer.with_key if isinstance(answer, Table) else answer.mistaken
        return [tree_of(answer), *(tree_of(other(each.key)) for each in self.mistakes)]

    @cached_property
    def printed(self) -> tuple[Style, list[Offer]] | None:
        """The plainest style in which the key is right and each mistake is itself, and those."""
        best = None
        for style in styles_for(self.answer, self.trees):
            with suppress(*UNUSABLE):
                key, *named = (style.offer(self.answer, tree) for tree in self.trees)
                if self.verdict(key.key).verdict != "correct":
                    continue
                pairs = zip(named, self.mistakes, strict=True)
                known = {x.shown: x for x, m in pairs if self.mistake_in(x.key) == m}
                if best is None or len(known) >= len(best[1]):
                    best = style, [key, *known.values()]
                if len(known) == len(named):
                    break
        return best and (best[0], best[1][: _MOST - 1])


def options_for(
    question: Question,
    rng: Rng,
    around: Surroundings,
    *,
    others: Sequence[Sequence[Node]],
    following: Sequence[Node],
) -> list[Offer]:
    """Key first. `others` has the key and mistakes of each of some other draws, and
    `following` the answers that follow from wrong options of earlier parts."""
    if question.printed is None:
        return []
    style, fixed = question.printed
    habits = frozenset.intersection(*map(_traits, [question.trees[0], *(x[0] for x in others)]))
    named = max(map(len, others), default=len(fixed))  # so classmates have as many
    wanted = _MOST if max(named, len(fixed)) > _USUAL - 2 else _USUAL
    offers, trees = {each.shown: each for each in fixed}, list(question.trees)
    follows = set()
    gap = _least_gap(fixed, style)
    tried = set(trees)
    for tree in _candidates(question, trees, rng, around, others, following):
        if tree in tried:
            continue
        tried.add(tree)
        with suppress(*UNUSABLE):
            offer = style.offer(question.answer, tree)
            if tree in following:
                follows.add(offer.shown)
            fresh = offer.shown not in offers and habits <= _traits(offer.tree)
            if fresh and not any(_is_within(gap, offer, each) for each in offers.values()):
                offers[offer.shown] = offer
                trees.append(tree)
        if len(offers) >= _POOL:
            break
    pool = list(offers.values())
    for size in range(min(wanted, len(pool)), max(1, len(fixed) - 1), -1):
        odds = Odds(pool, len(fixed), size, around, [each.shown in follows for each in pool])
        while chosen := odds.draw(rng):
            if not (fault := next(_faults(question, pool, chosen, len(fixed)), None)):
                return [pool[at] for at in chosen]
            odds.forbid(*fault)
    return fixed


def _faults(
    question: Question, pool: Sequence[Offer], chosen: Sequence[int], fixed: int
) -> Iterator[tuple[int, ...]]:
    """The options that the checker does not call wrong, and the pairs that it calls the same."""
    yield from ((at,) for at in chosen[fixed:] if not question.is_wrong(pool[at]))
    for first, second in combinations(chosen, 2):
        if second >= fixed and not question.are_distinct(pool[first], pool[second]):
            yield first, second


def _candidates(
    question: Question,
    pool: Sequence[Node],
    rng: Rng,
    around: Surroundings,
    others: Sequence[Sequence[Node]],
    following: Sequence[Node],
) -> Iterator[Node]:
    """Plausible answers. Slips are made in any of the growing `pool`, so the key is no centre."""
    key, named = question.trees[0], question.trees
    yield from following
    if not names_in(key):
        yield from _recalling(named, around, rng)
        if isinstance(question.answer, Interval):
            with suppress(*UNUSABLE):
                yield from _recentred(named, around, rng)
        # A formula from another draw would be known by its foreign numbers.
        drawn = [rng.choice([each[0], *each]) for each in others]
        yield from rng.shuffled(tree for tree in drawn if not names_in(tree))[: _POOL // 4]
    if key.op == OPAQUE:
        yield from rng.shuffled(tree for each in others for tree in each)
        return
    slips = _slips(question, rng, around, others)
    for first, second in combinations(named[1:], 2):  # two mistakes at once
        with suppress(*UNUSABLE):
            yield slip_between(key, first)(second)
    for _ in range(_TRIES):
        with suppress(*UNUSABLE):
            parent = rng.choice(rng.choice([named[1:] or pool, named[1:] or pool, named, pool]))
            slip = slips.of(parent)
            yield slip(parent)
            if rng.integer(0, 1):
                yield slip(rng.choice(named))


def _recalling(named: Sequence[Node], around: Surroundings, rng: Rng) -> list[Node]:
    """Numbers that stand in other parts. If the key or a mistake does, it must not alone."""
    if len(values_of(named[0])) != 1 or named[0].op == "list":
        return []
    own = [value for tree in named for value in values_of(tree)[:1]]
    found = [x.tree for x in around.later if is_numeral(x.tree)]
    found = list(rng.shuffled(found)[:3])
    for part in around.earlier:
        key, *wrong = (values_of(x.tree)[0] if is_numeral(x.tree) else math.nan for x in part)
        for made in (lambda x: x, lambda x: 1 - x, lambda x: 1 / x, lambda x: x * x, math.sqrt):
            with suppress(*UNUSABLE):
                if any(math.isclose(made(key), value, rel_tol=0.006) for value in own):
                    found += [number(f"{made(x):.6g}") for x in wrong if math.isfinite(x)]
    return list(dict.fromkeys(found))[-_POOL // 3 :]


def _recentred(named: Sequence[Node], around: Surroundings, rng: Rng) -> Iterator[Node]:
    """If intervals lie about an earlier key, some must lie about that part's wrong options."""
    middle = sum(values_of(named[0])) / 2
    for key, *wrong in around.earlier:
        if math.isclose(centre_of(key.tree), middle, rel_tol=0.006):
            yield from (centred(rng.choice(named), centre_of(each.tree)) for each in wrong)


def _slips(
    question: Question, rng: Rng, around: Surroundings, others: Sequence[Sequence[Node]]
) -> Slips:
    answer, named = question.answer, question.trees
    numerals = [x for x in walk(*named) if x.op == "num" and len(x.text) < 6]
    numerals += [number(f"{x:g}") for x in sorted(around.numbers) if x < 10_000]
    values = [value for tree in named for value in values_of(tree)[:1] if math.isfinite(value)]
    members: Iterable[Node] = ()
    unknown = None
    if isinstance(answer, Set):
        members, unknown = _members(answer, named, others), name(answer.var)
    names = {x.text for x in walk(*named) if x.op == "name" and x != unknown}
    if not names and isinstance(answer, Expression | Proportional):
        names = answer.space.domains.keys() - answer.space.samples
    return Slips(
        rng,
        numbers=[x for x in dict.fromkeys(numerals) if rational(x) not in (0, 1)],
        names=sorted(names),
        members=list(dict.fromkeys(members)),
        spread=max(values, default=0) - min(values, default=0),
        is_interval=isinstance(answer, Interval),
        unknown=unknown,
    )


def _members(answer: Set, named: Sequence[Node], others: Sequence[Sequence[Node]]) -> list[Node]:
    """What a finite set could hold: its support, or the whole numbers about those that are seen."""
    if (support := answer.universe.support) and all(x.is_integer() for x in support):
        return [number(int(x)) for x in support]
    seen = [member for tree in named if tree.text == "{}" for member in tree.args]
    whole = [int(x) for x in map(rational, seen) if x is not None and x.denominator == 1]
    ever = [x for each in others for tree in each for x in values_of(tree)] + whole
    if whole and max(whole) - min(whole) < 20:
        near = range(min(whole) - 2, max(whole) + 3)
        seen += [number(x) for x in near if min(ever) <= x <= max(ever)]
    return seen


@remembering
def _traits(tree: Node) -> frozenset[object]:
    """What a student could check at a glance. A wrong option has whatever every key has."""
    values = values_of(tree)
    rows = tuple(row.args for row in tree.args) if tree.op == "list" else ()
    traits: dict[object, bool] = {
        "a formula": bool(names_in(tree)),
        "tidy": not any(map(_is_clumsy, walk(tree))),
        "in brackets": tree.op == "list",
        "finite": all(map(math.isfinite, values)),
        "not empty": tree.op != "list" or bool(tree.args),
        "no zero": all(values),
        "no negative": all(x >= 0 for x in values),
        "no positive": bool(values) and all(x < 0 for x in values),
        "adds up to 1": len(values) > 1 and abs(sum(values) - 1) < 0.003,
        "symmetric": len(rows) > 1 and all(x.op == "list" for x in tree.args) and _mirrored(rows),
        "up to 1": all(abs(x) <= 1 for x in values) and any(0 < abs(x) < 1 for x in values),
    }
    if tree.op == "list":
        traits[len(rows), len(values)] = True
        traits["rising"] = tree.text == "{}" and list(values) == sorted(set(values))
        traits["a range"] = DOTS in tree.args and len(values) > 1 and values[-1] > values[0] + 1
    return frozenset(trait for trait, holds in traits.items() if holds)


def _is_clumsy(node: Node) -> bool:
    """Such as (x^2)^3, 1/(a/b), (2x)^2, x x or -x - 1, which nobody would leave in a key."""
    if node.op == "add":
        return all(term.op == "neg" for term in node.args)
    if node.op == "pow":
        return node.args[0].op in ("pow", "mul", "sqrt", "neg") and node.args[1].op == "num"
    if node.op in ("div", "mul"):
        return node.args[1] in factors(node.args[0]) or (node.op == node.args[1].op == "div")
    return node.op == "sqrt" and node.args[0].op in ("pow", "sqrt")


def _mirrored(rows: tuple[tuple[Node, ...], ...]) -> bool:
    return rows == tuple(zip(*rows, strict=False))


def _least_gap(fixed: Sequence[Offer], style: Style) -> float:
    values = [values_of(each.tree)[0] for each in fixed if is_numeral(each.tree)]
    if not values or style == Style("places", 0):
        return 0
    size = min(abs(values[0]), abs(1 - values[0]) or 1)
    return min([_APART * size, *(abs(value - values[0]) / 2 for value in values[1:])])


def _is_within(gap: float, first: Offer, second: Offer) -> bool:
    if not (gap and is_numeral(first.tree) and is_numeral(second.tree)):
        return False
    return abs(values_of(first.tree)[0] - values_of(second.tree)[0]) < gap
