"""A key's tree as a lecturer would write it. Its value never changes, nor does its factored form.

Fractions do the everyday folding, since importing SymPy takes longer than tidying a class's keys.
"""

import math
import re
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from quizgen.checker.memory import remembering
from quizgen.checker.notation.keys import from_sympy
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import (
    ONE,
    ZERO,
    Node,
    apply,
    has_decimal,
    is_numeral,
    number,
    walk,
)

_LONGEST = 300
"""The most characters in a numeral, and the largest exponent in one, that are worked with."""
_PLACES = 10
_SHORT_POWER = 1000
_PRODUCTS = ("mul", "div", "neg")
_NO_ARITHMETIC = frozenset({"inf", "pm", "dots"})
_OF_FRACTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
}
_KNOWN = {apply("exp", ZERO): ONE, apply("log", ONE): ZERO, apply("log", Node("e")): ONE}


def rational(node: Node) -> Fraction | None:
    """The value of a numeral or of one over another, with or without a sign."""
    if node.op == "num":
        return _numeral(node.text)
    if node.op == "neg":
        value = rational(node.args[0])
        return None if value is None else -value
    if node.op == "div":
        top, bottom = map(rational, node.args)
        return top / bottom if top is not None and bottom else None
    return None


@remembering
def _numeral(text: str) -> Fraction | None:
    exponent = text.lower().partition("e")[2]
    if len(text) > _LONGEST or abs(int(exponent or 0)) > _LONGEST:
        return None
    return Fraction(int(text)) if text.isdigit() else Fraction(text)


def written(value: Fraction, decimal: bool = False, places: int = _PLACES) -> Node:
    """In lowest terms or, with `decimal`, as a decimal if it has so few places."""
    if value < 0:
        return apply("neg", written(-value, decimal, places))
    if value.denominator == 1:
        return number(value.numerator)
    if decimal and 10**places % value.denominator == 0:
        digits = str(value * 10**places).rjust(places + 1, "0")
        return number(f"{digits[:-places]}.{digits[-places:]}".rstrip("0"))
    return apply("div", number(value.numerator), number(value.denominator))


@remembering
def tidy(node: Node) -> Node:
    """With its arithmetic done, like terms joined, and no factor 1 or term 0."""
    if node.op == "num" and re.fullmatch(r"\d+\.\d*0", node.text):
        return number(node.text.rstrip("0").rstrip("."))
    return _tidy(node) if node.args else node


def _tidy(node: Node, fold_powers: bool = True) -> Node:
    if node.op in _PRODUCTS:
        # In 0.3^2 0.7^8, one power must not be worked out while the other stands.
        factors = [factor for factor, _ in _factors(node)[1]]
        fold_powers &= not any(
            each.op == "binomial" or (each.op == "pow" and _is_number_power(tidy(each)))
            for each in factors
        )
        return _product(_within_product(node, fold_powers))
    node = Node(node.op, tuple(map(tidy, node.args)), node.text)
    if node.op == "add":
        return _sum(node)
    if node.op == "pow":
        return _power(node, fold_powers)
    if node.op == "sqrt":
        return _root(node.args[0]) or node
    if (
        node.op in _OF_FRACTIONS
        and node.args
        and None not in (values := [*map(rational, node.args)])
    ):
        return _like(node, Fraction(_OF_FRACTIONS[node.op](*values)))
    return _KNOWN.get(node, node)


def _is_number_power(node: Node) -> bool:
    return node.op == "pow" and all(rational(arg) is not None for arg in node.args)


def _within_product(node: Node, fold_powers: bool) -> Node:
    if node.op in _PRODUCTS:
        return apply(node.op, *(_within_product(arg, fold_powers) for arg in node.args))
    return tidy(node) if fold_powers or node.op != "pow" else _tidy(node, False)


def _like(source: Node, value: Fraction) -> Node:
    """A value in the style of its source: decimals give a decimal."""
    return written(value, has_decimal(source), _places_in(source))


def _factors(node: Node, above: bool = True) -> tuple[int, list[tuple[Node, bool]]]:
    """The count of minus signs, and each factor with whether it stands above the bar."""
    if node.op not in _PRODUCTS:
        return 0, [(node, above)]
    signs, found = _factors(node.args[0], above)
    if node.op == "neg":
        return signs + 1, found
    more_signs, more = _factors(node.args[1], above == (node.op == "mul"))
    return signs + more_signs, found + more


@remembering
def _split(node: Node) -> tuple[Fraction, tuple[tuple[Node, bool], ...]] | None:
    """A product's coefficient and its other factors, unless that would not be safe."""
    signs, factors = _factors(node)
    coefficient, others = Fraction((-1) ** signs), []
    for factor, above in factors:
        value = rational(factor)
        if value is None:
            if any(part.op in _NO_ARITHMETIC for part in walk(factor)):
                return None
            others.append((factor, above))
        elif not (above or value):
            return None
        else:
            coefficient *= value if above else 1 / value
    return coefficient, tuple(others)


def _product(node: Node) -> Node:
    """The author's arrangement stays unless numbers or signs in it can be joined."""
    split = _split(node)
    if split is None or (is_numeral(node) and split[0]):
        return node
    coefficient, others = split
    if not (others and coefficient):
        return _like(node, coefficient)
    joined = _joined(coefficient, others, node)
    mine = _numerals(node)
    plain = mine == _numerals(joined) or (len(mine) == 1 and mine != ["1"])
    signed = _factors(node)[0] == (node.op == "neg")
    return _with_roots_joined(node if plain and signed else joined)


def _numerals(node: Node) -> list[str]:
    """Those among a product's factors, but for the 1 of 1/x."""
    if node.op not in _PRODUCTS:
        return [node.text] if node.op == "num" else []
    args = node.args[1:] if node.op == "div" and node.args[0] == ONE else node.args
    return sorted(text for arg in args for text in _numerals(arg))


def _joined(coefficient: Fraction, others: tuple[tuple[Node, bool], ...], source: Node) -> Node:
    if coefficient < 0:
        return apply("neg", _joined(-coefficient, others, source))
    size = _like(Node("list", tuple(map(number, _numerals(source)))), coefficient)
    top, bottom = size.args if size.op == "div" else (size, ONE)
    powers = [
        (factor if count == 1 else apply("pow", factor, number(count)), up)
        for (factor, up), count in Counter(others).items()
    ]
    above = [top] * (top != ONE) + [factor for factor, up in powers if up]
    below = [bottom] * (bottom != ONE) + [factor for factor, up in powers if not up]
    times = partial(apply, "mul")
    numerator = reduce(times, above or [ONE])
    return apply("div", numerator, reduce(times, below)) if below else numerator


def _places_in(source: Node) -> int:
    """A float's many digits stay a decimal, to show that the key is not exact."""
    numerals = (part.text.lower() for part in walk(source) if part.op == "num")
    return 2 * _LONGEST if any(len(text) > 12 or "e" in text for text in numerals) else _PLACES


def _sum(node: Node) -> Node:
    terms = [term for arg in node.args for term in (arg.args if arg.op == "add" else [arg])]
    alike: dict[object, list[tuple[Fraction, Node]]] = {}
    for place, term in enumerate(terms):
        if term.op == "dots":
            return node
        split = _split(term)
        alike.setdefault(split[1] if split else place, []).append(
            (split[0] if split else Fraction(1), term)
        )
    kept = []
    for others, group in alike.items():
        total = sum((coefficient for coefficient, _ in group), Fraction())
        source = [term for _, term in group]
        if total and (len(group) == 1 or not isinstance(others, tuple)):
            kept += source
        elif total and others:
            assert isinstance(others, tuple)
            kept.append(_joined(total, others, reduce(partial(apply, "mul"), source)))
        elif total:
            folded = _like(Node("add", tuple(source)), total)
            kept += folded.args if folded.op == "add" else [folded]
    return Node("add", tuple(kept)) if len(kept) > 1 else kept[0] if kept else ZERO


def _power(node: Node, fold: bool) -> Node:
    base, exponent = map(rational, node.args)
    if any(part.op in _NO_ARITHMETIC for part in walk(node)):
        return node
    if exponent == 1:
        return node.args[0]
    if base == 1 or (exponent == 0 and base != 0):
        return ONE
    if not (fold and base and exponent) or abs(exponent) > 10:
        return node
    if exponent.denominator > 1:
        return _by_sympy(node) if base > 0 and exponent.denominator < 10 else node
    value = base**exponent.numerator
    longest = _SHORT_POWER ** (2 if exponent == 2 and base.denominator == 1 else 1)
    short = max(abs(value.numerator), value.denominator) <= longest
    decimal = has_decimal(node) and exponent == 2 and 10**6 % value.denominator == 0
    return _like(node, value) if short or decimal else node


def _root(square: Node) -> Node | None:
    value = rational(square)
    if value is None or value < 0:
        return None
    root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    return _like(square, root) if root * root == value else None


def _with_roots_joined(node: Node) -> Node:
    """sqrt(2)*sqrt(8) is 4."""
    factors = [factor for factor, _ in _factors(node)[1]]
    roots = [each for each in factors if each.op == "sqrt" and (rational(each.args[0]) or 0) > 0]
    only_numbers = all(each in roots or rational(each) is not None for each in factors)
    return _by_sympy(node) if len(roots) > 1 and only_numbers else node


def _by_sympy(node: Node) -> Node:
    """A product of numbers and their roots, in SymPy's form if that is shorter."""
    if any(
        part.op == "num" and (len(part.text) > 9 or "e" in part.text.lower()) for part in walk(node)
    ):
        return node
    import sympy

    def built(part: Node) -> Any:
        if (value := rational(part)) is not None:
            return sympy.Rational(value.numerator, value.denominator)
        first, *rest = map(built, part.args)
        if not rest:
            return -first if part.op == "neg" else sympy.sqrt(first)
        return (
            first ** rest[0]
            if part.op == "pow"
            else first * rest[0] ** (1 if part.op == "mul" else -1)
        )

    other = from_sympy(built(node))
    return other if len(to_text(other)) < len(to_text(node)) else node
