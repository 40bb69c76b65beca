"""The slow functions of decimal arithmetic, each worked out once for an argument."""

import decimal
import math
from decimal import Decimal
from functools import cache

from quizgen.checker.memory import remembering

_MANY = 100  # digits; at 400, mpmath's exp and log are ten times as fast as the standard library's
_RISING = 100  # past this, mpmath finds Gamma sooner by itself


@cache
def context(digits: int) -> decimal.Context:
    traps = [decimal.Overflow, decimal.Underflow]
    return decimal.Context(prec=digits, Emin=-(10**15), Emax=10**15, traps=traps)


@remembering
def by_mpmath(function: str, digits: int, argument: Decimal) -> Decimal:
    """By mpmath's plain routines, since making one of its contexts takes as long as a hundred."""
    from mpmath import libmp

    bits = libmp.dps_to_prec(digits + 5)
    try:
        result = getattr(libmp, f"mpf_{function}")(libmp.from_str(str(argument), bits, "n"), bits)
    except libmp.ComplexResult:
        return Decimal("nan")
    return context(digits).create_decimal(libmp.to_str(result, digits + 2))


@remembering
def elementary(function: str, argument: Decimal, digits: int) -> Decimal:
    """exp or log, which are slow, and which a key and an answer mostly take of the same values."""
    if digits > _MANY and argument.is_finite() and 1.001 < argument.copy_abs() < 10**6:
        return by_mpmath(function, digits, argument)
    arithmetic = context(digits)
    return arithmetic.exp(argument) if function == "exp" else arithmetic.ln(argument)


@remembering
def gamma(x: Decimal, digits: int) -> Decimal:
    """From its value between 1 and 2, which Gamma(a), Gamma(a + 1) and Gamma(a + n) all share."""
    if not 0 < x < _RISING:
        return by_mpmath("gamma", digits, x)
    with decimal.localcontext(context(digits + 10)):
        start = x % 1 + 1
        rise = math.prod([start + k for k in range(int(x) - 1)]) if x > 1 else 1 / x
        return context(digits).multiply(by_mpmath("gamma", digits + 5, start), rise)


@remembering
def factorial(k: int, digits: int) -> Decimal:
    return context(digits).create_decimal(math.factorial(k))


@cache
def euler(digits: int) -> Decimal:
    return context(digits).exp(1)
