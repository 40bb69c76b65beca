"""The one lossless JSON form of an exercise's parameters."""

import re
from collections.abc import Mapping
from fractions import Fraction
from numbers import Integral, Real

_FRACTION = re.compile(r"-?\d+/\d+")
# The first alternative passes over the exponent of a numeral such as 1e-3.
_NAME = re.compile(r"\d[eE][+-]?\d+|(?:<<\s*)?([^\W\d]\w*)(?:\s*>>)?")
# Marks text that would otherwise be read back as a fraction.
_QUOTE = "'"


def to_json(value: object) -> object:
    match value:
        case None | bool() | int():
            return value
        case Fraction():
            return f"{value.numerator}/{value.denominator}"
        case str():
            ambiguous = _FRACTION.fullmatch(value) or value.startswith(_QUOTE)
            return _QUOTE + value if ambiguous else value
        case tuple():
            return [to_json(member) for member in value]
    raise TypeError(
        f"a parameter is the {type(value).__name__} {value!r}; "
        "use an int, a Fraction, text, a boolean or a tuple of them"
    )


def from_json(value: object) -> object:
    if isinstance(value, list):
        return tuple(from_json(member) for member in value)
    if isinstance(value, str):
        return Fraction(value) if _FRACTION.fullmatch(value) else value.removeprefix(_QUOTE)
    return value


def substitute(formula: str, values: Mapping[str, object]) -> str:
    """A formula in the answer notation, with numbers for the names that have them."""

    def number(match: re.Match[str]) -> str:
        value = values.get(match[1])
        return f"({value})" if isinstance(value, int | Fraction) else match[0]

    return _NAME.sub(number, formula)


def to_python(value: object) -> object:
    """The value as a student computes with it: plain numbers, text and lists."""
    match value:
        case bool() | str():
            return value
        case Integral():
            return int(value)
        case Fraction() if value.denominator == 1:
            return value.numerator
        case Real():
            return float(value)
        case tuple() | list() | range():
            return [to_python(member) for member in value]
    raise TypeError(f"a notebook cannot be given the {type(value).__name__} {value!r}")
