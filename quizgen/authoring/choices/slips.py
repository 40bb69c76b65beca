"""Small random changes to an answer, of the sorts that a student makes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from quizgen.authoring.choices.styles import values_of
from quizgen.authoring.rng import Rng
from quizgen.checker.notation.tidy import rational, written
from quizgen.checker.notation.tree import (
    CONDITIONS,
    DOTS,
    ONE,
    TWO,
    Node,
    apply,
    minus,
    name,
    names_in,
    number,
)
from quizgen.checker.printing import entries

Slip = Callable[[Node], Node]
"""It changes any answer that has the piece that it is about, and leaves others as they are."""

_OTHER_OPS = {"mul": "div", "div": "mul", "min": "max", "max": "min", "exp": "log", "log": "exp"}
_OTHER_OPS |= {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "cup": "cap", "cap": "cup"}
_OTHER_LOOPS = {"sum": ("prod", "max", "mean"), "prod": ("sum",), "mean": ("sum", "max", "min")}
_OTHER_LOOPS |= {"min": ("max", "mean"), "max": ("min", "mean"), "var": ("mean",)}
_OTHER_LAWS = {"chi2": "t", "t": "chi2", "Poisson": "Exp", "Exp": "Poisson"}
_WRAPPERS = ("neg", "sqrt", "exp", "log", "abs", "pow", "factorial")
_HOLDERS = ("list", "law", "keyword", "dots", "inf", "index", "and", "or", "builder", "in")


@dataclass(frozen=True)
class Slips:
    """What the slips of one part may draw on."""

    rng: Rng
    numbers: Sequence[Node]
    """The numerals of the question, the key and the named mistakes."""
    names: Sequence[str]
    members: Sequence[Node]
    """What a finite set may hold."""
    spread: float
    """How far apart the likely values of a lone number lie."""
    is_interval: bool
    unknown: Node | None
    """The variable of a set, which its conditions stay solved for."""

    def of(self, tree: Node) -> Slip:
        """A slip that can be made in this answer."""
        rng = self.rng
        if _is_finite_set(tree) and self.members and rng.integer(0, 2):
            members = rng.sample(self.members, min(len(self.members), rng.integer(1, 2)))
            return lambda other: _toggled(other, members)
        if self.is_interval and not names_in(tree) and len(values_of(tree)) == 2:
            shift, stretch = rng.choice([(0, self._factor()), (rng.uniform(-1, 1), 1)])
            return lambda other: _moved(other, shift, stretch)
        if tree.op == "list" and tree.text != "{}" and len(tree.args) > 1 and not rng.integer(0, 3):
            return self._rearranging(tree)
        if tree.op == "law" and tree.text in _OTHER_LAWS and not rng.integer(0, 3):
            return _replacing(tree, tree.changed(text=_OTHER_LAWS[tree.text]))
        constants = [entry for entry in entries(tree) if rational(entry) is not None]
        old = rng.choice([x for x in _pieces(tree, constants) if x != self.unknown] or [tree])
        if old in constants and not (self.names and old == tree and rng.integer(0, 1)):
            return _replacing(old, self._value(old, alone=old == tree), whole=True)
        return _replacing(old, self._formula(old, is_all=old == tree))

    def _factor(self) -> float:
        return math.exp(self.rng.choice((-1, 1)) * self.rng.uniform(0.1, 0.9))

    def _rearranging(self, tree: Node) -> Slip:
        if tree.args[0].op != "list" and len(tree.args) == 2 and self.rng.integer(0, 1):
            return _replacing(tree, tree.changed(text=self.rng.choice(("()", "[]", "(]", "[)"))))
        first, second = self.rng.sample(tree.args, 2)
        swapped = {first: second, second: first}
        return lambda other: other.changed(args=tuple(swapped.get(x, x) for x in other.args))

    def _value(self, entry: Node, alone: bool) -> Node:
        rng, exact, (value,) = self.rng, rational(entry), values_of(entry)
        way = rng.integer(0, 9)
        if self.numbers and not alone and not rng.integer(0, 3):
            return rng.choice(self.numbers)
        if exact is not None and exact.denominator < 1000 and (way < 5 or not (alone and value)):
            top, bottom = exact.numerator, exact.denominator
            step = rng.choice((-1, 1)) * rng.integer(1, max(2, abs(top) // 3))
            ways = [Fraction(top + step, bottom), exact * Fraction(2) ** rng.choice((-1, 1))]
            ways += [Fraction(top, max(1, round(bottom * self._factor())))] * (bottom > 1)
            return written(rng.choice([ways[0], *ways]))
        if way == 5 and value:
            value = rng.choice((1 / value, 1 - value, -value, 2 * value, value / 2))
        elif way < 8 and alone and self.spread:
            value += self.spread * rng.choice((-1, 1)) * rng.uniform(0.3, 2)
        elif 0 < value < 1:
            value /= value + (1 - value) * self._factor() ** 2
        else:
            value *= self._factor()
        return number(f"{value:.6g}") if math.isfinite(value) else entry

    def _formula(self, old: Node, is_all: bool) -> Node:
        rng, args = self.rng, old.args
        some = rng.choice([TWO, *self.numbers, *map(name, self.names)])
        ways: list[Node] = []
        if old.op == "num" and (exact := rational(old)) is not None:
            unit = Fraction(1, 10 ** len(old.text.partition(".")[2]))
            near = [exact + unit, exact - unit, 2 * exact, exact + 2 * unit]
            ways = [written(x, decimal=True) for x in near if x > 0]
            ways += [rng.choice(self.numbers)] * 2 if self.numbers and exact > 2 else []
        elif old.op in ("name", "at"):
            ways = [apply("pow", old, TWO), apply("mul", TWO, old)]
            ways += [minus(old, ONE), apply("add", old, ONE)] * (1 + (old.text == "n"))
            ways += [name(other) for other in self.names if old.op == "name" and other != old.text]
        elif old.op == "add":
            at = rng.integer(0, len(args) - 1)
            before, after = args[:at], args[at + 1 :]
            ways = [apply("add", *before, apply("neg", args[at]), *after)] * 2
            ways += [apply("add", *before, *after) if len(args) > 2 else (*before, *after)[0]]
        elif old.op == "loop":
            ways = [old.changed(text=other) for other in _OTHER_LOOPS.get(old.text, ())]
        elif old.op in ("mul", "div"):
            ways = [rng.choice(args), apply("div", *args[::-1])]
        elif old.op in _WRAPPERS:
            ways = [args[0]]
        if old.op in _OTHER_OPS:
            ways.append(old.changed(op=_OTHER_OPS[old.op]))
        if (is_all and old.op not in CONDITIONS) or not ways:
            ways += [apply("mul", some, old), apply("div", old, some)]
            ways += [
                rng.choice((apply("pow", old, TWO), apply("sqrt", old), apply("div", ONE, old)))
            ]
        return rng.choice(ways)


def slip_between(key: Node, mistake: Node) -> Slip:
    """What a named mistake does to the key, to be done to other answers too."""
    top, bottom = rational(mistake), rational(key)
    if top is not None and bottom:
        return lambda other: apply("mul", other, written(top / bottom))
    return _in_turn([_replacing(old, new) for old, new in _differences(key, mistake)])


def _in_turn(slips: Sequence[Slip]) -> Slip:
    return lambda tree: reduce(lambda changed, slip: slip(changed), slips, tree)


def _differences(old: Node, new: Node) -> Iterator[tuple[Node, Node]]:
    if old.args and (old.op, old.text, len(old.args)) == (new.op, new.text, len(new.args)):
        for pair in zip(old.args, new.args, strict=True):
            yield from _differences(*pair)
    elif old != new:
        yield old, new


def _open_args(node: Node) -> int:
    """How many of its first arguments may change. A sum keeps its index and range."""
    return {"loop": 1, "at": 0, "order": 0}.get(node.op, len(node.args))


def _pieces(node: Node, constants: Sequence[Node], is_entry: bool = True) -> Iterator[Node]:
    if node.op not in _HOLDERS:
        yield node
    if not (is_entry and node in constants):
        for arg in node.args[: _open_args(node)]:
            yield from _pieces(arg, constants, node.op in _HOLDERS)


def _replacing(old: Node, new: Node, whole: bool = False) -> Slip:
    """With `whole`, the 2 of 2/3 is not taken for the number 2."""

    def slip(node: Node) -> Node:
        if node == old:
            return new
        if not node.args or (whole and rational(node) is not None):
            return node
        count = _open_args(node)
        return Node(node.op, (*map(slip, node.args[:count]), *node.args[count:]), node.text)

    return slip


def _is_finite_set(tree: Node) -> bool:
    return tree.op == "list" and tree.text == "{}" and DOTS not in tree.args


def _toggled(tree: Node, members: Sequence[Node]) -> Node:
    if not _is_finite_set(tree):
        return tree
    held = [
        *(x for x in tree.args if x not in members),
        *(x for x in members if x not in tree.args),
    ]
    return tree.changed(args=tuple(sorted(held, key=values_of)))


def centred(interval: Node, centre: float) -> Node:
    low, high = values_of(interval)
    return _moved(interval, (2 * centre - low - high) / (high - low), 1)


def _moved(interval: Node, shift: float, stretch: float) -> Node:
    """About the same centre, or of the same width, as two slips in a margin or an estimate give."""
    low, high = values_of(interval)
    half = (high - low) / 2
    centre = low + half * (1 + shift)
    ends = (number(f"{centre + side * half * stretch:.10g}") for side in (-1, 1))
    return interval.changed(args=tuple(ends))
