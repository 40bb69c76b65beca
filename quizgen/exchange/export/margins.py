"""The numbers that the checker takes for right, as values with margins, which an LMS knows."""

from collections.abc import Iterator
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from typing import NamedTuple

from quizgen.checker import Number
from quizgen.checker.evaluation.tolerance import DIGITS, is_integer, rounded

_KEPT = 15
"""The digits that a float holds."""
_TINY, _HUGE = Decimal("1e-12"), Decimal("1e15")


class Margin(NamedTuple):
    value: Decimal
    error: Decimal

    def holds(self, number: Decimal) -> bool:
        return abs(number - self.value) <= self.error


def is_ordinary(answer: Number) -> bool:
    """Whether floats, compared with some slack, can tell it from its neighbours."""
    return all(x.is_finite() and (not x or _TINY < abs(x) < _HUGE) for x in _values(answer))


def margins_of(answer: Number) -> list[Margin]:
    """Each key with its tolerance, and then its right roundings that lie outside that."""
    found = []
    for value in _values(answer):
        tolerance = answer.tolerance
        size = min(value, 1 - value) if tolerance.probability and value < 1 else abs(value)
        error = Decimal(0) if tolerance.integer else size * Decimal(repr(tolerance.rtol))
        if is_integer(value):  # the next whole number is never right
            error = min(error, Decimal("0.49"))
        found.append(Margin(rounded(value, _KEPT), rounded(error, 8)))
        for near in _roundings(value):
            if not any(each.holds(near) for each in found) and answer.is_right(f"{near:f}"):
                found.append(Margin(near, Decimal(0)))
    return found


def _values(answer: Number) -> list[Decimal]:
    others = answer.to_data()["options"].get("also", ())
    return [answer.value, *(answer.with_key(key).value for key in others)]


def _roundings(value: Decimal) -> Iterator[Decimal]:
    for digits in range(DIGITS, _KEPT):
        yield from (rounded(value, digits, mode) for mode in (ROUND_HALF_UP, ROUND_HALF_DOWN))


def decimal(number: Decimal) -> str:
    return f"{number.normalize():f}"


def how_to_type(answer: Number) -> str:
    """An LMS reads no fraction or formula."""
    unit = answer.to_data()["options"].get("unit")
    after = f" The unit is {unit}; do not type it." if unit else ""
    if answer.tolerance.integer:
        return f"Type a whole number.{after}"
    nines = " (near 1, not counting the leading 9s)" * answer.tolerance.probability
    return f"Type a decimal, exact or to at least {DIGITS} significant digits{nines}.{after}"
