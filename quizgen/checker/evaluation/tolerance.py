"""The number rule: when a typed number counts as the key, and when it is only rounded too far."""

import math
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cache
from typing import Literal

from quizgen.checker.errors import ReadError
from quizgen.checker.evaluation.compare import compare_at
from quizgen.checker.evaluation.precise import DEEP, NOISE, USUAL, close, constant, context
from quizgen.checker.notation.tree import Node, has_decimal, is_numeral, walk

RTOL = 0.001
DIGITS = 3  # a key correctly rounded to this many significant digits is right
_FAR = 0.35  # no rounding errs by more than 0.15 to 0.2 does

Match = Literal["exact", "close", "rounded", "wrong", "unsure"]


def is_whole(value: Decimal) -> bool:
    return value.is_finite() and close(value, value.to_integral_value(), USUAL - 2 * NOISE)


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
        raise ReadError("no_value", "This has no value as a real number.")
    return value


def is_approximate(key: Node) -> bool:
    """Whether a key holds a float's worth of digits, and so stands for a number near it."""
    return any(
        part.op == "num" and not part.text.isdigit() and significant_digits(Decimal(part.text)) > 11
        for part in walk(key)
    )


@dataclass(frozen=True)
class Tolerance:
    rtol: float = RTOL
    integer: bool = False
    probability: bool = False

    def match(self, key: Node, answer: Node) -> Match:
        wanted, given = constant(key), value_of(answer)
        if close(wanted, given, NOISE - 2):
            outcome = "same" if key == answer else compare_at(key, answer, {}).outcome
            if outcome == "same" or (is_approximate(key) and not self.integer):
                return "exact"
            if outcome == "unsure" and not (is_numeral(answer) or has_decimal(answer)):
                return "unsure"
        return self.match_values(wanted, given, is_numeral(answer) or has_decimal(answer))

    def match_values(self, wanted: Decimal, given: Decimal, decimal: bool) -> Match:
        """Compare values that are not exactly equal; `decimal` if the answer was typed as one."""
        if self.integer or not (wanted and wanted.is_finite() and given.is_finite()):
            return "wrong"
        if self.is_far(wanted, given):
            return "wrong"
        with localcontext(context(USUAL)):
            error = abs(given / wanted - 1)
            if self._accepts(wanted, given):
                if not decimal:
                    return "rounded"
                complement = not self.probability or self._accepts(1 - wanted, 1 - given)
                return "close" if complement else "rounded"
            if decimal and (_too_few_digits(wanted, given) or _slipped(error, wanted, given)):
                return "rounded"
        return "wrong"

    def is_far(self, wanted: Decimal, given: Decimal) -> bool:
        """Whether no rounding of the given value could pass, as floats can quickly tell."""
        first, second = float(wanted), float(given)
        return abs(first) > 1e-300 and _FAR + self.rtol < abs(second / first - 1) < math.inf

    def _accepts(self, wanted: Decimal, given: Decimal) -> bool:
        if abs(given - wanted) <= abs(wanted) * Decimal(repr(self.rtol)):
            return True
        digits = max(DIGITS, significant_digits(given))
        return any(rounded(wanted, digits, m) == given for m in (ROUND_HALF_UP, ROUND_HALF_DOWN))


def _too_few_digits(wanted: Decimal, given: Decimal) -> bool:
    digits = significant_digits(given)
    if given == rounded(wanted, max(digits, 2)):
        return True
    if digits == 1:
        return not is_whole(given) and given == rounded(wanted, 1)
    return not is_whole(given) and given == rounded(wanted, digits, ROUND_DOWN)


def _slipped(error: Decimal, wanted: Decimal, given: Decimal) -> bool:
    """Whether rounding along the way would explain the error."""
    return error < Decimal("0.005") and not (is_whole(wanted) and is_whole(given))
