"""Print all the options of a part alike, so that no option's looks tell where it came from."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Any, Literal

from quizgen.checker import Answer, Interval, Number, Table
from quizgen.checker.evaluation.precise import USUAL, constant, context
from quizgen.checker.evaluation.tolerance import DIGITS, is_approximate, rounded
from quizgen.checker.memory import remembering
from quizgen.checker.notated import Notated
from quizgen.checker.notation.latex import to_latex
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tidy import rational, tidy, written
from quizgen.checker.notation.tree import (
    Node,
    has_decimal,
    is_numeral,
    names_in,
    number,
    substitute,
)
from quizgen.checker.printing import entries, with_entries, without_long_decimals

OPAQUE = "opaque"
"""The `op` of a key of an author's own kind, which is known only as text."""
_MOST_PLACES = 3
_LARGEST_TERM = 1000


def tree_of(answer: Answer) -> Node:
    """A key as one tree. A table's is the list of its blanks."""
    if isinstance(answer, Table):
        return Node("list", tuple(map(tree_of, answer.cells.values())), "()")
    if not isinstance(answer, Notated):
        return Node(OPAQUE, (), answer.key)
    if isinstance(answer, Number):
        return _numeral(answer.formula)
    numbers = {
        name: meaning
        for name in names_in(answer.tree)
        if not names_in(meaning := answer.space.expand(Node("name", (), name)))
    }
    return with_entries(tidy(substitute(answer.tree, numbers)), _kept_or_numeral)


def _numeral(tree: Node) -> Node:
    value = constant(tree)
    if not value.is_finite():
        return tree
    near = Fraction(rounded(value, 20)).limit_denominator(_LARGEST_TERM)
    if near and abs(near / Fraction(value) - 1) < 1e-14:
        return written(near)
    return number(str(rounded(value, 15)))


def _kept_or_numeral(entry: Node) -> Node:
    return _numeral(entry) if is_approximate(entry) else entry


@remembering
def values_of(tree: Node) -> tuple[float, ...]:
    """The numbers that stand by themselves in it: itself, or its members, ends or parameters."""
    exact = ((rational(entry), entry) for entry in entries(tree))
    return tuple(float(constant(entry) if x is None else x) for x, entry in exact)


def centre_of(tree: Node) -> float:
    """A lone number, or the middle of an interval, which is often an earlier answer. Else NaN."""
    ends = tree.args if tree.op == "list" and tree.text == "()" and len(tree.args) == 2 else [tree]
    return sum(values_of(tree)) / len(ends) if all(map(is_numeral, ends)) else math.nan


@dataclass(frozen=True)
class Offer:
    """An answer as an option prints it."""

    tree: Node
    key: Any
    """As the part's kind takes a key."""
    shown: str


@dataclass(frozen=True)
class Style:
    """Decimals with so many places or significant digits, fractions, or formulas as they are."""

    kind: Literal["places", "digits", "fractions", "exact"]
    count: int = 0

    def offer(self, answer: Answer, tree: Node) -> Offer:
        if tree.op == OPAQUE:
            return Offer(tree, tree.text, answer.mistaken(tree.text).shown_key)
        tree = self._printed(tree)
        if isinstance(answer, Table):
            cells = list(zip(answer.names, tree.args, strict=True))
            key = "; ".join(f"{name} = {to_text(cell)}" for name, cell in cells)
            return Offer(tree, key, "; ".join(f"{name} = {_math(cell)}" for name, cell in cells))
        return Offer(tree, to_text(tree), _math(tree))

    @remembering
    def _printed(self, tree: Node) -> Node:
        return with_entries(tidy(tree), self._entry)

    def _entry(self, entry: Node) -> Node:
        if self.kind == "exact":
            return entry
        if self.kind == "fractions":
            exact = rational(entry)
            small = exact is not None and exact.denominator < _LARGEST_TERM
            return written(exact if exact and small else _near(float(constant(entry))))
        value = constant(entry)
        if not value.is_finite():
            return entry
        if self.kind == "digits" and value and not -5 < value.adjusted() < 9:
            digits, power = f"{rounded(value, self.count):.{self.count - 1}e}".split("e")
            return number(f"{digits}e{int(power)}")
        places = self.count
        if self.kind == "digits":
            places = max(0, self.count - 1 - rounded(value, self.count).adjusted()) if value else 0
        value = rounded(value, 20).quantize(
            Decimal(1).scaleb(-places), ROUND_HALF_UP, context(USUAL)
        )
        return number(f"{value or abs(value):f}")


def _near(value: float) -> Fraction:
    return Fraction(value).limit_denominator(max(30, math.ceil(3 / (abs(value) or 1))))


@remembering
def _math(tree: Node) -> str:
    return f"${to_latex(without_long_decimals(tree))}$"


def styles_for(answer: Answer, trees: Sequence[Node]) -> Iterator[Style]:
    """The styles to try for a key and its named mistakes, plainest first."""
    exact = [rational(entry) for tree in trees for entry in entries(tree)]
    known = [x for x in exact if x is not None and abs(x) < 10**15]
    measured = isinstance(answer, Number | Interval | Table)
    formulas = any(map(names_in, trees))
    if len(known) == len(exact):
        simple = all(abs(x.numerator) <= 20 for x in known if x.denominator > 1)
        fractions = formulas or (simple and not measured and not has_decimal(trees[0]))
        for places in range(1 if fractions else _MOST_PLACES + 1):
            if known and all(10**places % x.denominator == 0 for x in known):
                yield Style("places", places)
                break
        if (formulas or not measured) and all(x.denominator < _LARGEST_TERM for x in known):
            yield Style("fractions")
    if measured or not formulas:
        yield from (Style("digits", digits) for digits in range(DIGITS, 13))
    yield Style("exact")
