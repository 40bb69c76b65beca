"""Raw trees to formulas that can be evaluated: one number, or one condition.

This is where sums get their index, dots are filled in, and lists or sets are refused.
"""

from collections.abc import Sequence

from quizgen.checker.errors import ReadError
from quizgen.checker.notation.sequences import fill_dots, over_range
from quizgen.checker.notation.sets import membership
from quizgen.checker.notation.tree import (
    COMPARISONS,
    CONDITIONS,
    DOTS,
    ONE,
    SIZE,
    ZERO,
    Node,
    apply,
    factors,
    free_indices,
    minus,
    observes,
    operations_in,
    rewrite,
    walk,
)

REDUCERS = frozenset({"sum", "prod", "mean", "min", "max", "median", "var", "pvar"})
_NOT_VALUES = frozenset(
    {"list", "span", "interval", "builder", "keyword", "dots", "pm", "sort", "transpose"}
    | {"cup", "cap", "setminus", "empty", "reals", "integers", "naturals"}
    | {"matrix", "diag", "eye", "rbind", "cbind", "selection"}
)
_LEAVES = frozenset({"num", "name", "pi", "e", "inf"})
_SETTLED = _LEAVES | {"add", "neg", "mul", "div", "pow", "sqrt", "exp", "log", "abs", "percent"}
_SETTLED |= {"Gamma", "factorial", "binomial", "beta", "floor", "ceil"}
_EACH = Node("index", (), "")  # the index of a bare X, until a sum claims it


def scalar(raw: Node) -> Node:
    """The formula for one number."""
    if raw.op in CONDITIONS:
        if raw.op in ("and", "or") and raw.args[0].op not in CONDITIONS:
            raise ReadError("shape", "Give one answer, not several.")
        raise ReadError("shape", "A value is needed here, not a condition.")
    # Most trees are formulas as they stand.
    if raw.op in _LEAVES or operations_in(raw) <= _SETTLED:
        return raw
    return _Settler().closed(raw, condition=False)


def condition(raw: Node) -> Node:
    """The formula for something that is true or false."""
    return _Settler().closed(raw, condition=True)


def each(raw: Node) -> Node:
    """A loop that keeps all its values, for a member of a statistic such as X or sort(X)."""
    return _Settler().closed(apply("each", raw), condition=False)


class _Settler:
    def __init__(self) -> None:
        self.indexed = False

    def closed(self, raw: Node, condition: bool) -> Node:
        node = self.test(raw) if condition else self.value(raw)
        loose = sorted(free_indices(node)) if self.indexed else []
        if loose and (not loose[0] or any(part.op in ("at", "order") for part in walk(node))):
            raise ReadError("free_index", "Put the observations in a sum, prod, mean, min or max.")
        if loose:
            raise ReadError("unknown_name", f"{loose[0]} is not used here.")
        return node

    def value(self, node: Node) -> Node:
        op, args = node.op, node.args
        if op in _LEAVES:
            return node
        if op in ("div", "neg") or (op == "mul" and args[0].op != "mul"):
            return Node(op, tuple(map(self.value, args)), node.text)
        if op in ("index", "sample"):
            self.indexed = True
            return node if op == "index" else Node("at", (_EACH,), node.text)
        if op == "list" and len(args) == 1:
            return self.value(args[0])
        if op == "list" and args and all(arg.op == "piecewise" for arg in args):
            return self.value(Node("piecewise", tuple(part for arg in args for part in arg.args)))
        if op == "sort" and args[0].op == "sample":
            self.indexed = True
            return Node("order", (_EACH,), args[0].text)
        if op in ("at", "order") and (args[0].text == "0" or args[0].op == "neg"):
            raise ReadError("syntax", f"Observations count from 1: the first is {node.text}_1.")
        if op in _NOT_VALUES:
            raise ReadError("shape", "One value is needed here, not a list or a set.")
        if op in CONDITIONS:
            return apply("indicator", self.test(node))
        if op == "indicator":
            return apply(op, self.test(args[0]))
        if op == "piecewise":
            parts = (self.test(a) if k % 2 else self.value(a) for k, a in enumerate(args))
            return Node(op, tuple(parts))
        if op in ("sd", "psd"):
            return apply("sqrt", self.reduction("var" if op == "sd" else "pvar", args))
        if op == "range":
            return minus(self.reduction("max", args), self.reduction("min", args))
        if op in REDUCERS or op == "each":
            return self.reduction(op, args)
        if op == "loop":
            return self.loop(node)
        if op == "add" and DOTS in args:
            return self.value(fill_dots("sum", args))
        if op == "mul" and args[0].op == "mul" and args[0].args[1] == DOTS:
            return self.value(fill_dots("prod", factors(node)))
        settled = tuple(map(self.value, args))
        if op == "pow" and args[0].op == "sd" and settled[1].text == "2":  # S^2
            return settled[0].args[0]
        return Node(op, settled, node.text)

    def test(self, node: Node) -> Node:
        op, args = node.op, node.args
        if op in COMPARISONS:
            return Node(op, tuple([self.value(arg) for arg in args]))
        if op == "in":
            return self.test(membership(*args))
        if op in CONDITIONS:
            return Node(op, tuple([self.test(arg) for arg in args]))
        if op == "list" and len(args) == 1:
            return self.test(args[0])
        raise ReadError("shape", "A condition such as x > 0 is needed here.")

    def reduction(self, op: str, args: Sequence[Node]) -> Node:
        if len(args) == 1 and args[0].op == "list":
            args = args[0].args
        if DOTS in args:
            return self.value(fill_dots(op, args))
        if len(args) > 1:
            return Node(op, tuple([self.value(arg) for arg in args]))
        if args and op in ("sum", "prod") and (loop := over_range(op, args[0])):
            return self.loop(loop)
        body = self.value(args[0]) if args else ONE
        loose = free_indices(body)
        if not any(part.op in ("at", "order") for part in walk(body)) or not loose:
            raise ReadError("arguments", f"{op} needs several values, or a term such as X_i.")
        index = Node("index", (), "i" if "" in loose and len(loose) == 1 else max(loose))
        return Node("loop", (_claim(body, index), index, ONE, SIZE), op)

    def loop(self, node: Node) -> Node:
        body, bound, first, last = node.args
        if bound.op not in ("index", "name"):
            raise ReadError("syntax", "The index of a sum or product must be a name.")
        self.indexed = True
        index = Node("index", (), bound.text)
        body = self.value(rewrite(body, lambda part: index if part == bound else None))
        parts = (_claim(body, index), index, self.value(first), self.value(last))
        if parts[2] == ZERO and observes(parts[0], index):
            raise ReadError("syntax", "Observations count from 1, so let the index start at 1.")
        return Node("loop", parts, node.text)


def _claim(body: Node, index: Node) -> Node:
    return rewrite(body, lambda part: index if part == _EACH else None)
