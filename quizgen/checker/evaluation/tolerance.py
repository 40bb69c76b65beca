"""The number rule: when a typed number counts as the key, and when it is only rounded too far."""

import math
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cache
from typing import Literal

from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.compare import compare_constants
from quizgen.checker.evaluation.precise import DEEP, NOISE, USUAL, close, constant, context
from quizgen.checker.notation.tree import (
    Node,
    decimals_in,
    has_decimal,
    is_numeral,
    number,
    rewrite,
)

RTOL = 0.001
DIGITS = 3  # a key correctly rounded to this many significant digits is right
_FAR = 0.35  # no rounding errs by more than 0.15 to 0.2 does
_SLIP = Decimal("0.005")  # the error that rounding along the way may bring
_ALL = Node("percent", (number(100),))

Match = Literal["exact", "close", "rounded", "wrong", "unsure"]


def is_whole(value: Decimal) -> bool:
    return value.is_finite() and close(value, value.to_integral_value(), USUAL - 2 * NOISE)


def is_integer(value: Decimal) -> bool:
    """Stricter than `is_whole`, which any value passes that is large enough."""
    if not is_whole(value) or value.adjusted() > DEEP - USUAL:
        return False
    return context(USUAL).subtract(value, value.to_integral_value()).copy_abs() < Decimal("1e-15")


def rounded(value: Decimal, digits: int, mode: str = ROUND_HALF_UP) -> Decimal:
    # The first rounding removes noise, so that an exact half is seen as one.
    return _rounding(digits, mode).plus(_rounding(USUAL - 2 * NOISE, ROUND_HALF_UP).plus(value))


@cache
def _rounding(digits: int, mode: str) -> Context:
    return Context(digits, mode, context(USUAL).Emin, context(USUAL).Emax)


def decimal_text(value: Decimal, digits: int) -> str:
    """A value to so many significant digits, as a student would type it."""
    value = rounded(value, digits).normalize(context(USUAL))
    return format(value, "f" if -7 < value.adjusted() < 15 else "e").replace("e+", "e")


def significant_digits(value: Decimal) -> int:
    return len(value.normalize(context(DEEP)).as_tuple().digits)


def value_of(answer: Node) -> Decimal:
    value = constant(answer)
    if value.is_nan():
        raise ReadError("no_value", "This has no real value; check its roots, logs and divisors.")
    return value


def is_approximate(key: Node) -> bool:
    """Whether a key holds a float's worth of digits, and so stands for a number near it."""
    return any(significant_digits(Decimal(text)) > 11 for text in decimals_in(key))


@dataclass(frozen=True)
class Tolerance:
    rtol: float = RTOL
    integer: bool = False
    probability: bool = False

    def match(self, key: Node, answer: Node) -> Match:
        wanted, given = constant(key), value_of(answer)
        decimal = is_numeral(answer) or has_decimal(answer)
        approximate = is_approximate(key) and not self.integer
        if close(wanted, given, NOISE - 2):
            outcome = compare_constants(key, answer).outcome
            if outcome == "same" or approximate:
                return "exact"
            if outcome != "differs" and not decimal:
                return "unsure"
        # A float's last digits say nothing of whether it stands for a whole number.
        whole = wanted.adjusted() < 9 and is_integer(rounded(wanted, 13)) if approximate else None
        if not decimal:  # 333/1000 is a decimal in disguise, and any other formula is exact
            disguised = answer.op == "div" and answer.args[1].text.rstrip("0") == "1"
            near = disguised and self.match_values(wanted, given, True, whole) != "wrong"
            return "rounded" if near and given != 1 else "wrong"
        match = self.match_values(wanted, given, True, whole)
        digits = _typed_digits(answer)
        if digits is None:
            return "wrong" if match == "rounded" and not _explains(answer, wanted) else match
        if match == "close" and wanted < given == 1 and (digits < DIGITS or answer == _ALL):
            return "rounded"
        if match == "close" and digits < DIGITS and self.rtol == RTOL:
            return "close" if rounded(wanted, DIGITS) == given else "rounded"
        return match

    def match_values(
        self, wanted: Decimal, given: Decimal, decimal: bool, whole: bool | None = None
    ) -> Match:
        """Compare values that are not exactly equal; `decimal` if the answer was typed as one."""
        if not (decimal and wanted and wanted.is_finite() and given.is_finite()):
            return "wrong"
        if self.is_far(wanted, given):
            return "wrong"
        with localcontext(context(USUAL)):
            if (is_integer(wanted) if whole is None else whole) and is_integer(given):
                allowed = self.rtol > RTOL and not self.integer and self._accepts(wanted, given)
                cut = _rounds_to(wanted, given, max(2, significant_digits(given)))
                return "rounded" if allowed or cut else "wrong"
            if self.integer:
                return "wrong"
            if self._accepts(wanted, given):
                complement = not self.probability or self._accepts(1 - wanted, 1 - given)
                return "close" if complement else "rounded"
            slipped = abs(given / wanted - 1) < _SLIP
            return "rounded" if slipped or _too_few_digits(wanted, given) else "wrong"

    def is_far(self, wanted: Decimal, given: Decimal) -> bool:
        """Whether no rounding of the given value could pass, as floats can quickly tell."""
        first, second = float(wanted), float(given)
        return abs(first) > 1e-300 and _FAR + self.rtol < abs(second / first - 1) < math.inf

    def _accepts(self, wanted: Decimal, given: Decimal) -> bool:
        if abs(given - wanted) <= abs(wanted) * Decimal(repr(self.rtol)):
            return True
        return _rounds_to(wanted, given, max(DIGITS, significant_digits(given)))


@cache
def tolerance_of(rtol: float | None, integer: bool = False, probability: bool = False) -> Tolerance:
    if rtol is not None and not 0 <= rtol < 1:
        raise KeyProblem(f"rtol must be at least 0 and below 1, not {rtol}.")
    return Tolerance(RTOL if rtol is None else float(rtol), integer, probability)


def is_nearer_end(key: Node, answer: Node) -> bool:
    """Whether the answer is a plain 0 or 1, to which a key between them rounds."""
    wanted, given = constant(key), constant(answer)
    return is_numeral(answer) and given in (0, 1) and 0 < wanted < 1 and abs(given - wanted) <= 0.5


def _rounds_to(wanted: Decimal, given: Decimal, digits: int) -> bool:
    return any(rounded(wanted, digits, mode) == given for mode in (ROUND_HALF_UP, ROUND_HALF_DOWN))


def _typed_digits(answer: Node) -> int | None:
    """The digits of a lone numeral, 2 for 0.50 and for 6.9*10^-3; None for a calculation."""
    while answer.op in ("neg", "percent") or (
        answer.op == "mul" and answer.args[1].op == "pow" and answer.args[1].args[0].text == "10"
    ):
        answer = answer.args[0]
    return len(Decimal(answer.text).as_tuple().digits) if answer.op == "num" else None


def _explains(calculation: Node, wanted: Decimal) -> bool:
    """Whether the last digits of a calculation's decimals could make up its error."""
    given, slack = constant(calculation), Decimal(0)
    with localcontext(context(USUAL)):
        for text in sorted(set(decimals_in(calculation)))[:8]:
            _, digits, exponent = Decimal(text).as_tuple()
            if len(digits) > 1:
                moved = number(str(Decimal(text) - Decimal(1).scaleb(int(exponent))))
                shift = constant(rewrite(calculation, {number(text): moved}.get)) - given
                slack += abs(shift) if shift.is_finite() else 0
        return abs(given - wanted) <= slack


def _too_few_digits(wanted: Decimal, given: Decimal) -> bool:
    digits = significant_digits(given)
    if given == rounded(wanted, max(digits, 2)):
        return True
    if digits == 1:
        return not is_whole(given) and given == rounded(wanted, 1)
    return not is_whole(given) and given == rounded(wanted, digits, ROUND_DOWN)
