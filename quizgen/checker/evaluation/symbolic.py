"""SymPy's second opinion: a tree rewritten so that what cancels in it is gone.

SymPy is given our own tree, never a text. Its work is bounded in two ways, neither by the clock:
large numbers are handed over as symbols, so that no single step is long, and the steps are counted.
"""

import inspect
import math
import sys
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache, reduce
from types import FrameType
from typing import Any

from quizgen.checker import limits
from quizgen.checker.errors import KeyProblem
from quizgen.checker.memory import remembering
from quizgen.checker.notation.keys import from_sympy
from quizgen.checker.notation.tree import Node, apply, name, number, substitute, walk

_EXPONENT, _NUMBER = 100, 10**60  # the largest numerator or denominator that is not made a symbol
_MULTIPLE = 12  # the largest multiple of such a symbol that stands for another number
_HYPERBOLIC = ("sinh", "cosh", "tanh")
_INVERSE_HYPERBOLIC = ("asinh", "acosh", "atanh")
_PLAIN = ("sqrt", "sin", "cos", "tan", "asin", "acos", "atan")


class _Spent(BaseException):
    """The steps are used up. It is no Exception, since SymPy catches those and goes on."""


@remembering
def simplified(tree: Node, positive: frozenset[str] = frozenset()) -> Node | None:
    """The same value written more plainly, or None if that takes too much work."""
    if len(walk(tree)) > limits.SYMBOLIC_SIZE:
        return None
    sympy = _sympy()
    sympy.core.cache.clear_cache()  # so that the count does not depend on earlier answers
    try:
        return _counted(lambda: _Translation(sympy, positive).simplified(tree))
    except (_Spent, KeyProblem, ArithmeticError, RecursionError, TypeError, ValueError):
        return None
    except (NotImplementedError, sympy.polys.polyerrors.BasePolynomialError):
        return None


@cache
def _sympy() -> Any:
    """SymPy, after a first use has brought in the modules that it imports late."""
    import sympy

    x = name("x")
    sample = apply("add", apply("atanh", apply("tanh", x)), apply("sin", apply("Gamma", x)))
    _Translation(sympy, frozenset()).simplified(sample)
    return sympy


def _counted(work: Callable[[], Node]) -> Node:
    """Do the work within so many lines of Python. A trace is a thread's own, on every system."""
    left = limits.SYMBOLIC_STEPS

    def step(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal left
        left -= 1
        # An exception would be ignored in a generator that is being closed.
        if left < 0 and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            raise _Spent
        return step

    before = sys.gettrace()
    sys.settrace(step)
    try:
        return work()
    finally:
        sys.settrace(before)


class _Translation:
    def __init__(self, sympy: Any, positive: frozenset[str]) -> None:
        self.sympy, self.positive = sympy, positive
        self.symbols: dict[Node, Any] = {}
        self.unit = 0
        """What the tree's large numbers are multiples of, so that 1600 stays twice 800."""

    def simplified(self, tree: Node) -> Node:
        texts = (each.text for each in walk(tree) if each.op == "num" and len(each.text) < 60)
        self.unit = math.gcd(*(k for k in map(int, filter(str.isdigit, texts)) if k > _EXPONENT))
        sympy, found = self.sympy, self.value(tree)
        if found.has(sympy.gamma):
            found = sympy.gammasimp(found)
        if found.has(sympy.sin, sympy.cos):
            found = sympy.trigsimp(found)
        if not found.is_Mul or found.has(sympy.Add):
            found = sympy.cancel(sympy.together(found))
        meanings: Mapping[str, Node] = {each.name: node for node, each in self.symbols.items()}
        return substitute(from_sympy(found), meanings)

    def symbol(self, node: Node, positive: bool) -> Any:
        """A part that SymPy need not look into."""
        known = {"positive" if positive else "real": True}
        return self.symbols.setdefault(node, self.sympy.Symbol(f"s{len(self.symbols)}", **known))

    def tamed(self, value: Any, largest: int) -> Any:
        def whole(k: int) -> Any:
            if k <= largest:
                return k
            unit = self.unit if k <= _MULTIPLE * self.unit and not k % self.unit else k
            return k // unit * self.symbol(number(format(Decimal(unit), "f")), True)

        large = (x for x in value.atoms(self.sympy.Rational) if max(abs(x.p), x.q) > largest)
        return value.xreplace(
            {x: self.sympy.sign(x) * whole(abs(x.p)) / whole(x.q) for x in sorted(large)}
        )

    def value(self, node: Node) -> Any:
        found = self._value(node)
        powers = (power for power in found.atoms(self.sympy.Pow) if power.exp.is_Rational)
        found = found.xreplace({x: x.base ** self.tamed(x.exp, _EXPONENT) for x in powers})
        return self.tamed(found, _NUMBER)

    def exponent(self, node: Node) -> Any:
        return self.tamed(self.sympy.expand(self.value(node)), _EXPONENT)

    def logarithms(self, value: Any) -> Any:
        """With each logarithm's argument factored, so that log(exp(x)) shows."""
        sympy = self.sympy
        return sympy.expand_log(value.replace(sympy.log, lambda x: sympy.log(sympy.factor(x))))

    def _value(self, node: Node) -> Any:
        sympy, op, args = self.sympy, node.op, node.args
        if op == "num" and len(node.text) < 60 and abs(Decimal(node.text).adjusted()) < 60:
            return sympy.Rational(*Decimal(node.text).as_integer_ratio())
        if op in ("pi", "e"):
            return sympy.pi if op == "pi" else sympy.E
        if op in ("add", "mul"):
            return (sympy.Add if op == "add" else sympy.Mul)(*map(self.value, args))
        if op in ("neg", "percent"):
            return self.value(args[0]) / (-1 if op == "neg" else 100)
        if op == "div":
            return reduce(lambda top, bottom: top / bottom, map(self.value, args))
        if op == "pow":
            return self.value(args[0]) ** self.exponent(args[1])
        if op == "exp" or op in _HYPERBOLIC:
            return getattr(sympy, op)(self.exponent(args[0])).rewrite(_classes(sympy), sympy.exp)
        if op == "log" or op in _INVERSE_HYPERBOLIC:
            function = getattr(sympy, op)
            return self.logarithms(function(self.value(args[0])).rewrite(function, sympy.log))
        if op in ("Gamma", "factorial"):
            return sympy.gamma(self.exponent(args[0]) + int(op == "factorial"))
        if op in _PLAIN or op == "abs":
            return getattr(sympy, "Abs" if op == "abs" else op)(self.value(args[0]))
        if op == "inf":
            raise ValueError("inf - inf is not 0")
        is_positive = op == "name" and node.text in self.positive
        return self.symbol(node, is_positive or (op == "num" and bool(Decimal(node.text))))


def _classes(sympy: Any) -> list[Any]:
    return [getattr(sympy, function) for function in _HYPERBOLIC]
