"""Values as LaTeX. Rounding for print is decimal, half up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Real
from typing import SupportsFloat, TypeGuard

from quizgen.authoring.data import Data

_EXACT_PLACES = 4
_DIGITS = 4
_ROUNDED_DIGITS = 8


@dataclass(frozen=True)
class Numeral:
    """A printed number, with its sign kept apart so that it can fit into a formula."""

    negative: bool
    body: str
    compound: bool = False
    """Whether it needs brackets as the base of a power."""

    def __str__(self) -> str:
        return "-" * self.negative + self.body


def _exact(value: SupportsFloat) -> Fraction:
    return Fraction(value) if isinstance(value, int | Fraction) else Fraction(repr(float(value)))


def decimals(value: SupportsFloat, places: int) -> Numeral:
    """Exactly this many decimal places."""
    if places < 0:
        raise ValueError(f"a number cannot be printed to {places} decimal places")
    exact = _exact(value)
    top, bottom = abs(exact.numerator) * 10**places, exact.denominator
    units = (2 * top + bottom) // (2 * bottom)
    digits = str(units).rjust(places + 1, "0")
    body = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return Numeral(exact < 0 and units > 0, body)


def significant(value: SupportsFloat, digits: int = _DIGITS) -> Numeral:
    """This many significant digits, less trailing zeros; whole digits are kept up to a billion."""
    exact = _exact(value)
    if exact == 0:
        return Numeral(False, "0")
    exponent = math.floor(math.log10(abs(exact.numerator)) - math.log10(exact.denominator))
    if -5 < exponent < 9:
        return _trimmed(decimals(exact, max(digits - 1 - exponent, 0)))
    mantissa = significant(exact / Fraction(10) ** exponent, digits)
    return Numeral(exact < 0, rf"{mantissa.body} \times 10^{{{exponent}}}", compound=True)


def _trimmed(number: Numeral) -> Numeral:
    body = number.body.rstrip("0").rstrip(".") if "." in number.body else number.body
    return Numeral(number.negative, body)


def fraction(value: SupportsFloat) -> Numeral:
    """In lowest terms."""
    exact = _exact(value)
    top, bottom = abs(exact.numerator), exact.denominator
    if bottom == 1:
        return Numeral(exact < 0, str(top))
    return Numeral(exact < 0, rf"\frac{{{top}}}{{{bottom}}}", compound=True)


def numeral(value: SupportsFloat) -> Numeral:
    """An exact value prints exactly: as a short decimal if it is one, or else as a fraction."""
    if isinstance(value, Integral):
        return Numeral(int(value) < 0, str(abs(int(value))))
    if not isinstance(value, Fraction):
        # A float that was rounded is data, and a key may rest on all of its digits.
        short = float(f"{float(value):.{_ROUNDED_DIGITS}g}")
        rounded = math.isclose(short, value, rel_tol=1e-14)
        return significant(short, _ROUNDED_DIGITS) if rounded else significant(value)
    if 10**_EXACT_PLACES % value.denominator:
        return fraction(value)
    return _trimmed(decimals(value, _EXACT_PLACES))


def coefficient(value: SupportsFloat) -> Numeral:
    """A factor, which is left out if it is one."""
    return Numeral(float(value) < 0, "") if abs(float(value)) == 1 else numeral(value)


def power(value: SupportsFloat) -> str:
    """An exponent with its caret, which is left out if it is one."""
    return "" if float(value) == 1 else f"^{{{numeral(value)}}}"


def latex(value: object) -> str:
    """Any value that a text may print. Text is taken to be LaTeX already."""
    if isinstance(value, str | Numeral):
        return str(value)
    if isinstance(value, Data):
        raise TypeError("a table of data is shown below the question by itself; do not print it")
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(numeral(value))
    if type(value).__module__.startswith("sympy"):
        import sympy

        return str(sympy.latex(value))
    if isinstance(value, set | frozenset):
        return rf"\{{{latex(sorted(value))}\}}" if value else r"\emptyset"
    if isinstance(value, Iterable):
        # Braces keep a minus sign from being spaced as a subtraction.
        members = (f"{{{each}}}" if each.startswith("-") else each for each in map(latex, value))
        return r",\ ".join(members)
    raise TypeError(f"a text cannot print the {type(value).__name__} {value!r}")


def is_row(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, tuple | list | range) or getattr(value, "ndim", 0) > 0


def matrix(rows: Iterable[object]) -> str:
    """A matrix from its rows, or a column from its entries."""
    lines = (" & ".join(map(latex, row)) if is_row(row) else latex(row) for row in rows)
    return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix}"
