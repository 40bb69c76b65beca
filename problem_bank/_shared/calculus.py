"""Numerical calculus for audits, good to about nine digits on smooth functions."""

from collections.abc import Callable
from typing import Any, SupportsFloat

Function = Callable[[float], Any]


def integral(f: Function, low: SupportsFloat, high: SupportsFloat) -> float:
    """Adaptive quadrature. Either limit may be infinite."""
    from scipy.integrate import quad

    return float(quad(f, float(low), float(high), epsabs=1e-13, epsrel=1e-10, limit=200)[0])


def derivative(f: Function, at: SupportsFloat, step: float = 1e-3) -> Any:
    """A five-point difference, with a step relative to `at`. `f` may return an array."""
    x = float(at)
    h = step * (abs(x) or 1)
    return (8 * (f(x + h) - f(x - h)) - (f(x + 2 * h) - f(x - 2 * h))) / (12 * h)


def root(f: Function, low: SupportsFloat, high: SupportsFloat) -> float:
    """A zero of `f`, which must change sign between the limits."""
    from scipy.optimize import brentq

    return float(brentq(f, float(low), float(high), xtol=1e-14))


def minimizer(f: Function, low: SupportsFloat, high: SupportsFloat) -> float:
    """Where a function with one trough is least. A flat trough leaves about seven digits."""
    from scipy.optimize import minimize_scalar

    bounds = float(low), float(high)
    return float(minimize_scalar(f, bounds=bounds, method="bounded", options={"xatol": 1e-12}).x)
