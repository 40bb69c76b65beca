"""An author's Python values as notation."""

import math
import numbers
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from typing import Any, TypeAlias

from quizgen.checker.errors import KeyProblem
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node, apply, name, number

Plain: TypeAlias = "str | tuple[Plain, ...]"

_SYMPY_ATOMS = {
    "Pi": "pi",
    "Exp1": "e",
    "Infinity": "inf",
    "EmptySet": "empty",
    "Reals": "reals",
    "BooleanTrue": "true",
    "BooleanFalse": "false",
}
_SYMPY_CALLS = {
    "Abs": "abs",
    "Max": "max",
    "Min": "min",
    "gamma": "Gamma",
    "ceiling": "ceil",
    "And": "and",
    "Or": "or",
    "Not": "not",
    "Union": "cup",
    "Intersection": "cap",
    "StrictLessThan": "lt",
    "LessThan": "le",
    "StrictGreaterThan": "gt",
    "GreaterThan": "ge",
    "Equality": "eq",
    "Unequality": "ne",
    "Mod": "mod",
    **{op: op for op in ("exp", "log", "floor", "sign", "factorial", "binomial", "beta")},
    **{op: op for op in ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")},
}


def plain(value: Any) -> Plain:
    """Notation text, or nested tuples of it for a Python set, list or array."""
    if isinstance(value, str):
        return value
    if type(value) in (int, Fraction) and abs(value.numerator) + value.denominator < 10**100:
        return str(value)
    if type(value).__module__.startswith("sympy") and not getattr(value, "is_Matrix", False):
        return to_text(from_sympy(value))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        top, bottom = (format(Decimal(int(k)), "f") for k in (value.numerator, value.denominator))
        return top if bottom == "1" else f"{top}/{bottom}"
    if isinstance(value, float | Decimal):
        if math.isnan(value):
            raise KeyProblem("The key is nan, which is not a number.")
        return str(value).removesuffix(".0")
    if type(value).__name__ == "mpf":
        return str(value)
    if isinstance(value, set | frozenset):
        try:
            value = sorted(value)
        except TypeError:
            value = sorted(value, key=str)
    if isinstance(value, Iterable) and not isinstance(value, dict | bytes):
        return tuple(plain(item) for item in value)
    raise KeyProblem(f"A key cannot be a {type(value).__name__}; give text or a number.")


def notation(value: Any, outer: str = "()", inner: str = "()") -> str:
    """A key as text, with collections in the given brackets."""
    if isinstance(value, str) or isinstance(value := plain(value), str):
        return value.strip()
    return outer[0] + ", ".join(notation(item, inner, inner) for item in value) + outer[1]


def from_sympy(value: Any) -> Node:
    kind = type(value).__name__
    if kind in _SYMPY_ATOMS:
        return Node(_SYMPY_ATOMS[kind])
    if getattr(value, "is_Symbol", False):
        return name(value.name)
    if getattr(value, "is_Integer", False):
        return number(int(value))
    if getattr(value, "is_Float", False):
        return number(repr(float(value)))
    if kind in ("NegativeInfinity", "Mul", "Rational") and value.as_coeff_Mul()[0] < 0:
        return apply("neg", from_sympy(-value))
    if getattr(value, "is_Rational", False):
        return apply("div", number(value.p), number(value.q))
    if kind == "Add":
        terms = sorted(value.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
        return Node("add", tuple(from_sympy(term) for term in terms))
    if kind in ("Mul", "Pow"):
        return _product(value)
    if kind in _SYMPY_CALLS:
        return Node(_SYMPY_CALLS[kind], tuple(from_sympy(arg) for arg in value.args))
    if kind == "Piecewise":
        return Node("piecewise", tuple(from_sympy(part) for pair in value.args for part in pair))
    if kind in ("FiniteSet", "Tuple"):
        return Node("list", tuple(map(from_sympy, value.args)), "()" if kind == "Tuple" else "{}")
    if kind == "Interval":
        ends = ("(" if value.left_open else "[") + (")" if value.right_open else "]")
        return Node("interval", (from_sympy(value.start), from_sympy(value.end)), ends)
    raise KeyProblem(f"The notation has no {kind}; evaluate it, or write the key as text.")


def _product(value: Any) -> Node:
    """A product or power, with negative powers under the fraction bar."""
    above: list[Node] = []
    below: list[Node] = []
    for factor in value.as_ordered_factors():
        if factor.is_Rational:
            above += [number(factor.p)] if factor.p != 1 else []
            below += [number(factor.q)] if factor.q != 1 else []
        elif factor.is_Pow:
            inverted = factor.exp.is_Rational and factor.exp < 0
            power, base = -factor.exp if inverted else factor.exp, from_sympy(factor.base)
            if power * 2 == 1:
                base = apply("sqrt", base)
            elif power != 1:
                base = apply("pow", base, from_sympy(power))
            (below if inverted else above).append(base)
        else:
            above.append(from_sympy(factor))
    top = reduce(partial(apply, "mul"), above or [number(1)])
    return apply("div", top, reduce(partial(apply, "mul"), below)) if below else top
