"""Decimal arithmetic at one point, with 50 or 400 digits and an almost unbounded exponent.

Rounding noise is removed where it would change a result: a sum that cancels to noise is zero, and
a value within noise of an integer is that integer. Undefined values are NaN.
"""

import decimal
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any

from quizgen.checker import limits
from quizgen.checker.evaluation import special
from quizgen.checker.evaluation.special import context as context
from quizgen.checker.evaluation.symbolic import simplified
from quizgen.checker.evaluation.walker import TooLarge, Walker
from quizgen.checker.memory import remembering
from quizgen.checker.notation.tree import COMPARISONS, Node

USUAL, DEEP = 50, 400
NOISE = 12  # trailing digits that are not trusted
NAN, ONE, INFINITY = Decimal("nan"), Decimal(1), Decimal("inf")
# A false condition. As a factor it switches off an undefined value: sqrt(x)*I(x > 0).
OFF = Decimal(0)
_EXACT_FACTORIALS = 2000
_LIBRARY = frozenset(
    {"sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh"}
)


class Precise(Walker[Decimal]):
    absorbed = 0  # the most digits by which one term of a sum dwarfed another
    cancelled = 0  # the most digits that a sum lost
    swamped = False  # huge terms cancelled, and may have taken a real value with them
    off_range = False  # a factorial or binomial coefficient was outside its usual range

    def __init__(
        self, values: Mapping[str, Any], digits: int = USUAL, negative_tops: bool = False
    ) -> None:
        super().__init__(values)
        self.digits = digits
        # C(-r, k) has a value when a student writes it; in a key it marks data that cannot occur.
        self.negative_tops = negative_tops
        self.context = context(digits)

    def evaluate(self, node: Node) -> Decimal:
        try:
            return self.members([node])[0] if node.text == "each" else self.value(node)
        except decimal.DecimalException:
            raise TooLarge from None

    def evaluate_all(self, nodes: Sequence[Node]) -> list[Decimal]:
        try:
            return self.members(nodes)
        except decimal.DecimalException:
            raise TooLarge from None

    @property
    def strained(self) -> bool:
        """Whether more digits could tell a different story."""
        return self.blind or self.cancelled > NOISE // 2

    @property
    def blind(self) -> bool:
        """Whether a term was lost altogether."""
        return self.absorbed > self.digits - 2 * NOISE

    def absorb(self, digits: int) -> None:
        self.absorbed = max(self.absorbed, digits)

    def literal(self, text: str) -> Decimal:
        if len(text) > self.digits - NOISE:
            self.absorb(len(text))
        return self.context.create_decimal(text)

    def whole(self, value: Decimal) -> int | None:
        value = self.snap(value)
        if value.is_finite() and value.adjusted() > 15:
            raise TooLarge
        return int(value) if _is_integer(value) else None

    def ordered(self, observations: Any) -> Any:
        return sorted(observations)

    def snap(self, value: Decimal) -> Decimal:
        nearest = value.to_integral_value()
        if value != nearest and nearest and value.is_finite():
            gap = self.context.subtract(value, nearest)
            if value.adjusted() - gap.adjusted() > self.digits - NOISE:
                self.cancelled = self.digits
                return nearest
        return value

    def call(self, op: str, args: Sequence[Decimal]) -> Decimal:
        if op in ("sum", "prod"):
            return reduce(self.times if op == "prod" else self.plus, args)
        if op in ("and", "or", "piecewise"):
            return _logic(op, args)
        if any(map(Decimal.is_nan, args)):
            return NAN
        if op in COMPARISONS:
            gap = Decimal(0) if args[0] == args[1] else self.minus(*args)
            return ONE if getattr(operator, op)(gap, 0) else OFF
        if op in _LIBRARY:
            return self.trigonometric(op, args[0])
        return _OPERATIONS[op](self, *args)

    def plus(self, left: Decimal, right: Decimal) -> Decimal:
        total = self.context.add(left, right)
        if not (left and right and total.is_finite()):
            return total
        first, second = left.adjusted(), right.adjusted()
        if abs(first - second) > NOISE:
            self.absorb(abs(first - second))
        if not (total or self.blind) and len(left.as_tuple().digits) < self.digits - NOISE:
            return total  # short terms are exact, and so is their difference
        lost = max(first, second) - total.adjusted() if total else self.digits
        self.cancelled = max(self.cancelled, lost)
        if lost <= self.digits - NOISE:
            return total
        self.swamped |= first > self.digits // 2
        return Decimal(0)

    def minus(self, left: Decimal, right: Decimal) -> Decimal:
        return self.plus(left, right.copy_negate())

    def negative(self, x: Decimal) -> Decimal:
        return x if x is OFF or x.is_nan() else x.copy_negate()

    def times(self, left: Decimal, right: Decimal) -> Decimal:
        return OFF if left is OFF or right is OFF else self.context.multiply(left, right)

    def over(self, top: Decimal, bottom: Decimal) -> Decimal:
        if not bottom:
            return NAN
        if top is OFF:
            return OFF
        if bottom.is_infinite() and top.is_finite():
            return Decimal(0)
        return self.context.divide(top, bottom)

    def exp(self, x: Decimal) -> Decimal:
        if x and x.is_finite():
            self.absorb(-x.adjusted())
        return special.elementary("exp", x, self.digits)

    def log(self, x: Decimal) -> Decimal:
        if x <= 0:
            return NAN
        result = special.elementary("log", self.snap(x), self.digits)
        if result:
            self.cancelled = max(self.cancelled, -result.adjusted())
        return result

    def power(self, base: Decimal, exponent: Decimal) -> Decimal:
        exponent = self.snap(exponent)
        if not exponent:
            return ONE
        if not base:
            return base if exponent > 0 else NAN
        if exponent.adjusted() > 17 and exponent.is_finite() and base.copy_abs() != 1:
            raise TooLarge
        if _is_integer(exponent):
            return self.context.power(base, exponent)
        doubled = self.context.multiply(exponent, 2)
        if _is_integer(doubled):
            return self.context.power(self.context.sqrt(base), doubled)
        if base == special.euler(self.digits):
            return self.exp(exponent)
        return self.exp(self.context.multiply(exponent, self.log(base)))

    def cbrt(self, x: Decimal) -> Decimal:
        return self.power(x.copy_abs(), self.over(ONE, Decimal(3))).copy_sign(x)

    def gamma(self, x: Decimal) -> Decimal:
        x = self.snap(x)
        if x.copy_abs() > limits.FACTORIAL:
            raise TooLarge
        if _is_integer(x):
            if x <= 0:
                self.off_range = True
                return INFINITY
            if x <= _EXACT_FACTORIALS:
                return special.factorial(int(x) - 1, self.digits)
        return special.gamma(x, self.digits)

    def factorial(self, x: Decimal) -> Decimal:
        return self.gamma(self.plus(x, ONE))

    def binomial(self, top: Decimal, k: Decimal) -> Decimal:
        whole = _is_integer(top) and _is_integer(k)
        if whole and 0 <= k <= top < _EXACT_FACTORIALS:
            return self.context.create_decimal(math.comb(int(top), int(k)))
        if whole and self.negative_tops and top < 0 <= k:
            reflected = self.binomial(self.minus(self.minus(k, top), ONE), k)
            return self.times(self.power(Decimal(-1), k), reflected)
        below = self.times(self.factorial(k), self.factorial(self.minus(top, k)))
        return self.over(self.factorial(top), below)

    def beta(self, a: Decimal, b: Decimal) -> Decimal:
        return self.over(self.times(self.gamma(a), self.gamma(b)), self.gamma(self.plus(a, b)))

    def trigonometric(self, op: str, x: Decimal) -> Decimal:
        if not x.is_finite() or (x.adjusted() > 12 and not op.startswith("a")):
            raise TooLarge
        if op == "tan":
            return self.over(self.trigonometric("sin", x), self.trigonometric("cos", x))
        if x:
            self.absorb(-2 * x.adjusted())
        if op in ("sinh", "cosh", "tanh"):  # exp(-x) is lost beside exp(x)
            self.absorb(int(0.87 * abs(float(x))))
        result = special.by_mpmath(op, self.digits, self.snap(x))
        if op in ("sin", "cos") and x.adjusted() - result.adjusted() > self.digits - NOISE:
            return Decimal(0)  # sin(pi)
        return result if result.is_finite() else NAN

    def mean(self, *args: Decimal) -> Decimal:
        return self.over(reduce(self.plus, args), Decimal(len(args)))

    def median(self, *args: Decimal) -> Decimal:
        ordered = sorted(args)
        return self.mean(ordered[len(args) // 2], ordered[(len(args) - 1) // 2])

    def variance(self, args: Sequence[Decimal], divisor: int) -> Decimal:
        mean = self.mean(*args)
        squares = [self.context.power(self.minus(arg, mean), 2) for arg in args]
        return self.over(reduce(self.plus, squares), Decimal(divisor))


def _is_integer(value: Decimal) -> bool:
    return value.is_finite() and value == value.to_integral_value()


def _logic(op: str, args: Sequence[Decimal]) -> Decimal:
    if op == "piecewise":
        for value, test in zip(args[::2], args[1::2], strict=True):
            if test:
                return NAN if test.is_nan() else value
        return OFF
    decisive, other = (OFF, ONE) if op == "and" else (ONE, OFF)
    if decisive in args:
        return decisive
    return NAN if any(arg.is_nan() for arg in args) else other


_OPERATIONS: dict[str, Callable[..., Decimal]] = {
    "pi": lambda p: special.by_mpmath("acos", p.digits, Decimal(-1)),
    "e": lambda p: special.euler(p.digits),
    "inf": lambda p: INFINITY,
    "true": lambda p: ONE,
    "false": lambda p: OFF,
    "abs": lambda p, x: x.copy_abs(),
    "sign": lambda p, x: Decimal((x > 0) - (x < 0)),
    "percent": lambda p, x: p.context.scaleb(x, -2),
    "sqrt": lambda p, x: p.context.sqrt(x),
    "floor": lambda p, x: p.snap(x).to_integral_value(decimal.ROUND_FLOOR),
    "ceil": lambda p, x: p.snap(x).to_integral_value(decimal.ROUND_CEILING),
    "indicator": lambda p, test: test,
    "not": lambda p, test: OFF if test else ONE,
    "min": lambda p, *args: min(args),
    "max": lambda p, *args: max(args),
    "var": lambda p, *args: p.variance(args, len(args) - 1),
    "pvar": lambda p, *args: p.variance(args, len(args)),
    "pow": Precise.power,
    "Gamma": Precise.gamma,
    **{op: getattr(Precise, op) for op in ("exp", "log", "cbrt", "mean", "median")},
    **{op: getattr(Precise, op) for op in ("factorial", "binomial", "beta")},
}


def close(left: Decimal, right: Decimal, digits: int) -> bool:
    """Whether two values share about that many leading digits."""
    if left == right:
        return True
    if not (left and right and left.is_finite() and right.is_finite()):
        return False
    gap = context(USUAL).subtract(left, right)
    return left.adjusted() - gap.adjusted() >= digits


def worked(
    node: Node, point: Mapping[str, Any], digits: int = USUAL, negative_tops: bool = False
) -> tuple[Decimal, Precise]:
    """A tree's value, and the arithmetic that knows how far it can be trusted."""
    if not point and digits == USUAL:
        found = _worked_constant(node)
        if not (negative_tops and found[1].off_range):
            return found
    arithmetic = Precise(point, digits, negative_tops)
    return arithmetic.evaluate(node), arithmetic


@remembering
def _worked_constant(node: Node) -> tuple[Decimal, Precise]:
    arithmetic = Precise({})
    return arithmetic.evaluate(node), arithmetic


def value_at(node: Node, point: Mapping[str, Any]) -> Decimal:
    """The value of a tree at a point, good to about 30 digits."""
    try:
        return _trusted_value(node, point)
    except TooLarge:
        plainer = simplified(node)
        if plainer is None:
            raise
        return _trusted_value(plainer, point)


def _trusted_value(node: Node, point: Mapping[str, Any]) -> Decimal:
    """The value by arithmetic alone. It raises TooLarge if a lost term may have decided it."""
    value, arithmetic = worked(node, point)
    if arithmetic.strained or value.adjusted() > USUAL - 2 * NOISE:
        value, deep = worked(node, point, DEEP)
        if deep.blind and (deep.cancelled > DEEP - USUAL or value.is_nan()):
            raise TooLarge
    if value and value.is_finite() and abs(value.adjusted()) > limits.EXPONENT:
        raise TooLarge
    return NAN if arithmetic.off_range and value.is_infinite() else value


@remembering
def constant(node: Node) -> Decimal:
    """The value of a tree without names."""
    return value_at(node, {})
