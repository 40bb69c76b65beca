"""Strict comparisons of a key with a value that an audit found by another road."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal, localcontext
from typing import Any

from quizgen.checker.evaluation.arrays import np
from quizgen.checker.evaluation.compare import compare
from quizgen.checker.evaluation.precise import USUAL, Precise, constant, context
from quizgen.checker.evaluation.space import Space
from quizgen.checker.evaluation.tolerance import is_approximate
from quizgen.checker.notation.tree import Node, has_decimal, names_in

_RELATIVE, _NEAR_ZERO = Decimal("1e-7"), Decimal("1e-10")
_MODERATE = 16  # no value of an audit point is larger, if the constraints leave a choice


def agree(wanted: Decimal, found: Any, error: float = 0.0) -> bool:
    """To about 1e-7 of the key, or within the absolute error of a simulation."""
    given = found if isinstance(found, Decimal) else Decimal(float(found))
    if not (wanted.is_finite() and given.is_finite()):
        return wanted == given
    with localcontext(context(USUAL)):
        allowed = abs(wanted) * _RELATIVE if wanted else _NEAR_ZERO
        return abs(wanted - given) <= max(allowed, Decimal(float(error)))


def audit_points(space: Space, most: int = 12) -> Iterator[dict[str, Any]]:
    """A few ordinary points of the domain, where plain float code can be trusted."""
    batches = space.batches[1:4] or space.batches
    for points in batches:
        sizes = np.zeros(points.count)
        for column in points.columns.values():
            if column.ndim:
                size = np.atleast_2d(abs(column))
                sizes = np.maximum(sizes, np.maximum(size, 1 / (size + (size == 0))).max(axis=0))
        order = np.argsort(np.maximum(sizes, _MODERATE), kind="stable")
        for place in order[: most // len(batches)]:
            yield points.point(int(place))


def call(function: Callable[..., Any], space: Space, point: Mapping[str, Any], *args: Any) -> Any:
    """Call an audit's function with those names that it asks for; `lambda` may be `lambda_`."""
    values: dict[str, Any] = {}
    for name, value in point.items():
        kind = int if name not in space.domains or space.domains[name].integer else float
        values[name] = np.array([kind(x) for x in value]) if name in space.samples else kind(value)
    declared = set(values) - ({"n"} if space.samples else set())
    for name, meaning in space.abbreviations.items():
        value = Precise(point).evaluate(meaning)
        values[name] = int(value) if value == value.to_integral_value() else float(value)
    if "lambda" in values:
        values = dict.fromkeys(("lambda_", "lam", "lamda"), values["lambda"]) | values
    parameters = list(inspect.signature(function).parameters.values())[len(args) :]
    asked = {parameter.name for parameter in parameters}
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        spelled = {"lambda"} if asked & {"lambda_", "lam", "lamda"} else set()
        asked |= (declared | set(space.scope.variables)) - spelled
    return function(*args, **{name: value for name, value in values.items() if name in asked})


def follows(key: Node, space: Space, found: Callable[[dict[str, Any]], Any], error: float) -> bool:
    """Whether `found` agrees with the key at each audit point where the key has a value."""
    values = [(Precise(point).evaluate(key), point) for point in audit_points(space)]
    defined = [(wanted, point) for wanted, point in values if wanted.is_finite()]
    return bool(defined) and all(agree(wanted, found(point), error) for wanted, point in defined)


def same_formula(key: Node, found: Node, space: Space, error: float) -> bool:
    if not names_in(key) and not names_in(found):
        return agree(constant(key), constant(found), error)
    if error or has_decimal(found) or is_approximate(key):
        return follows(key, space, lambda point: Precise(point).evaluate(found), error)
    return compare(key, found, space).outcome == "same"


def is_function(value: Any) -> bool:
    """A SymPy symbol can be called too, and is not one."""
    return callable(value) and not type(value).__module__.startswith("sympy")
