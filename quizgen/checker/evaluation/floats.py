"""Float arithmetic at many points at once. It is quick, and never has the last word."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from typing import Any

from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.walker import TooLarge, Walker
from quizgen.checker.memory import remembering
from quizgen.checker.notation.tree import Node

_TIE = 1e-13  # relative gap below which two floats count as equal
_EXTREME = 1e140
_EXPLOSIVE = frozenset({"exp", "pow", "prod", "Gamma", "factorial", "binomial", "beta", "cosh"})


class _Ragged(Exception):
    """The limits of a loop differ from point to point."""


def _gap(left: Array, right: Array) -> Array:
    gap = left - right
    tied = (abs(gap) < _TIE * abs(left)) | (left == right)
    return np.where(tied, 0.0, gap)


def _comparison(test: Callable[[Array, float], Array]) -> Callable[[Array, Array], Array]:
    def compare(left: Array, right: Array) -> Array:
        gap = _gap(left, right)
        return np.where(np.isnan(gap), np.nan, test(gap, 0.0))

    return compare


def _gamma(x: float) -> float:
    try:
        return math.gamma(x)
    except (OverflowError, ValueError):
        return math.inf


@remembering  # the same few whole numbers come up for every key and answer
def _binomial(top: float, k: float) -> float:
    if top.is_integer() and k.is_integer() and 0 <= top <= 1000:
        return float(math.comb(int(top), int(k))) if k >= 0 else 0.0
    try:
        if min(top, k, top - k) > -1:
            return math.exp(math.lgamma(top + 1) - math.lgamma(k + 1) - math.lgamma(top - k + 1))
    except (OverflowError, ValueError):
        return math.inf
    return _gamma(top + 1) / ((_gamma(k + 1) * _gamma(top - k + 1)) or math.nan)


def _pointwise(function: Callable[..., float], arity: int) -> Callable[..., Array]:
    loop = np.frompyfunc(function, arity, 1)
    return lambda *args: np.asarray(loop(*args), dtype=float)


def _gammas(values: Array) -> Array:
    values = np.asarray(values)
    found = [math.gamma(x) if 1e-9 < x < 171 else _gamma(x) for x in values.ravel().tolist()]
    return np.array(found, dtype=float).reshape(values.shape)


def _snapped(x: Array) -> Array:
    nearest = np.rint(x)
    return np.where(abs(x - nearest) < _TIE * abs(x), nearest, x)


def _without_noise(wave: Array, x: Array) -> Array:
    return np.where(abs(wave) < 1e-15 * abs(x), 0.0, wave)  # sin(pi)


def _piecewise(*args: Array) -> Array:
    result: Any = 0.0
    for value, test in zip(args[-2::-2], args[::-2], strict=True):
        result = np.where(test == 1, value, np.where(test == 0, result, np.nan))
    return np.asarray(result)


def _fold(function: Callable[[Any, Any], Any]) -> Callable[..., Array]:
    return lambda *args: reduce(function, args)


def _joint(decisive: int) -> Callable[..., Array]:
    """`and` or `or`, in which one decisive member outweighs an undefined one."""

    def join(*args: Array) -> Array:
        settled = reduce(operator.or_, [arg == decisive for arg in args])
        return np.where(settled, decisive, reduce(np.maximum, args))

    return join


def _squares(args: Sequence[Array]) -> Any:
    mean = sum(args) / len(args)
    return sum((arg - mean) ** 2 for arg in args)


@cache
def _operations() -> dict[str, Callable[..., Any]]:
    return {
        "sum": _fold(operator.add),
        "pow": np.power,
        **{op: getattr(np, op) for op in ("sqrt", "cbrt", "exp", "log", "abs", "sign")},
        **{op: getattr(np, op) for op in ("tan", "sinh", "cosh", "tanh")},
        **{op: getattr(np, "arc" + op[1:]) for op in ("asin", "acos", "atan")},
        **{op: getattr(np, "arc" + op[1:]) for op in ("asinh", "acosh", "atanh")},
        **{op: _comparison(getattr(operator, op)) for op in ("lt", "le", "gt", "ge", "eq", "ne")},
        "sin": lambda x: _without_noise(np.sin(x), x),
        "cos": lambda x: _without_noise(np.cos(x), x),
        "pi": lambda: np.float64(math.pi),
        "e": lambda: np.float64(math.e),
        "inf": lambda: np.float64(math.inf),
        "true": lambda: np.float64(1),
        "false": lambda: np.float64(0),
        "percent": lambda x: x / 100,
        "floor": lambda x: np.floor(_snapped(x)),
        "ceil": lambda x: np.ceil(_snapped(x)),
        "Gamma": _gammas,
        "factorial": lambda x: _gammas(x + 1),
        "beta": lambda a, b: _gammas(a) * _gammas(b) / _gammas(a + b),
        "binomial": _pointwise(_binomial, 2),
        "indicator": lambda test: test,
        "piecewise": _piecewise,
        "and": _joint(0),
        "or": _joint(1),
        "not": lambda test: 1 - test,
        "prod": _fold(operator.mul),
        "min": _fold(np.minimum),
        "max": _fold(np.maximum),
        "mean": lambda *args: sum(args) / len(args),
        "median": lambda *args: np.median(np.broadcast_arrays(*args), axis=0),
        "var": lambda *args: _squares(args) / (len(args) - 1),
        "pvar": lambda *args: _squares(args) / len(args),
    }


class Floats(Walker[Any]):
    """Values at `count` points. A variable is an array of that length, a sample has n such rows."""

    plus = staticmethod(operator.add)
    times = staticmethod(operator.mul)
    over = staticmethod(operator.truediv)
    negative = staticmethod(operator.neg)

    def __init__(self, values: Mapping[str, Any], count: int, watch: bool = False) -> None:
        super().__init__(values)
        self.count = count
        self.watch = watch
        self.operations = _operations()
        self.strained: Any = False  # where a value came near the ends of float range

    def literal(self, text: str) -> Any:
        return np.float64(float(text))

    def whole(self, value: Any) -> int | None:
        if value.ndim and (not len(value) or (value != value[0]).any()):
            raise _Ragged
        value = float(value.flat[0])
        return int(value) if value.is_integer() else None

    def ordered(self, observations: Any) -> Any:
        return np.sort(observations, axis=0)

    def call(self, op: str, args: Sequence[Any]) -> Any:
        result = self.operations[op](*args)
        if self.watch and op in _EXPLOSIVE:
            size = abs(result)
            extreme = (size > _EXTREME) | (size < 1 / _EXTREME)
            self.strained = extreme if self.strained is False else self.strained | extreme
        return result

    def array(self, node: Node) -> Array:
        """The tree's value at each point; nan where it has none."""
        try:
            with np.errstate(all="ignore"):
                return self.spread(self.value(node))
        except _Ragged:
            self.indices, self.strained = {}, np.ones(self.count, dtype=bool)
            return np.array([self._alone(node, place) for place in range(self.count)])

    def rows(self, nodes: Sequence[Node]) -> Array:
        """The values of a tuple: a row for each member."""
        with np.errstate(all="ignore"):
            try:
                return np.array([self.spread(value) for value in self.members(nodes)])
            except _Ragged:
                raise TooLarge from None

    def spread(self, value: Any) -> Array:
        return np.asarray(value, dtype=float) if value.ndim else np.full(self.count, float(value))

    def _alone(self, node: Node, place: int) -> float:
        point = Floats({k: v[..., place] if v.ndim else v for k, v in self.values.items()}, 1)
        point.most_steps //= 20  # a long loop is left to precise arithmetic
        try:
            return float(point.array(node)[0])
        except TooLarge:
            return math.nan


class SnappingFloats(Floats):
    """Floats in which x^2 - 2 is zero at the root of 2, as the end point of a set needs."""

    @staticmethod
    def plus(left: Any, right: Any) -> Any:
        return _gap(left, -right)
