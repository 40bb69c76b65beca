"""Function calls: how many arguments each takes, and which are short for something else."""

from collections.abc import Callable, Sequence

from quizgen.checker.errors import ReadError
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.tree import (
    CONDITIONS,
    ONE,
    SIZE,
    TRUE,
    TWO,
    ZERO,
    Node,
    apply,
    minus,
    number,
    walk,
)

BIG_OPERATORS = {
    "sum": "sum",
    "bigsum": "sum",
    "prod": "prod",
    "bigprod": "prod",
    "max": "max",
    "min": "min",
}
_PAIRS = ("binomial", "perm", "beta", "pow", "div", "root", "mod", "hypot", "atan2", "eq", "ne")
_RIGHT_ANGLE = apply("div", Node("pi"), TWO)
_INTERVALS = {"Interval": "[]", "open": "()", "Lopen": "(]", "Ropen": "[)"}
_ARITY = dict.fromkeys([*_PAIRS, *_INTERVALS], 2) | {"ifelse": 3, "clip": 3, "dot": 2}
_OF_ONE_VALUE = frozenset({"exp", "log", "sqrt", "Gamma", "factorial", "abs"})  # the commonest
_ANY_NUMBER = frozenset(
    {"min", "max", "sum", "prod", "mean", "median", "var", "pvar", "sd", "psd", "range", "ptp"}
    | {"and", "or", "cup", "cap", "diag", "rbind", "cbind", "matrix"}
)


def _log(value: Node, base: Node) -> Node:
    return apply("div", apply("log", value), apply("log", base))


def _root(value: Node, degree: Node) -> Node:
    if degree == number(3):
        return apply("cbrt", value)
    return apply("pow", value, apply("div", ONE, degree))


def _of_reciprocal(op: str) -> Callable[[Node], Node]:
    return lambda x: apply(op, apply("div", ONE, x))


def _angle(y: Node, x: Node) -> Node:
    """The angle of the point (x, y), between -pi and pi."""
    size = apply("acos", apply("div", x, _SHORTHAND["hypot"](x, y)))
    return apply("piecewise", size, apply("ge", y, ZERO), apply("neg", size), TRUE)


def _length(vector: Node) -> Node:
    if vector.op == "list" and not any(
        part.op in ("sample", "span", "dots") for part in walk(vector)
    ):
        return number(len(vector.args))
    if any(
        part.op in ("list", "span", "at", "order", "range", "selection") for part in walk(vector)
    ):
        raise ReadError("arguments", "Write this length as a number or in terms of n.")
    return SIZE


def _of_selection(op: str, sample: Node, test: Node) -> Node:
    """The length, sum or mean of x[test]."""
    count = apply("sum", apply("indicator", test))
    total = apply("sum", apply("mul", sample, apply("indicator", test)))
    return {"length": count, "sum": total, "mean": apply("div", total, count)}[op]


_SHORTHAND: dict[str, Callable[..., Node]] = {
    "same": lambda x: apply("indicator", x) if x.op in CONDITIONS else x,
    "array": lambda x: x,
    "length": _length,
    "ptp": lambda *values: minus(Node("max", values), Node("min", values)),
    "norm": lambda x: apply("sqrt", apply("sum", apply("pow", x, TWO))),
    "nonzero": lambda x: apply("sum", x if x.op in CONDITIONS else apply("ne", x, ZERO)),
    "hypot": lambda x, y: apply("sqrt", apply("add", apply("pow", x, TWO), apply("pow", y, TWO))),
    "square": lambda x: apply("pow", x, TWO),
    "root": _root,
    "log10": lambda x: _log(x, number(10)),
    "log2": lambda x: _log(x, TWO),
    "log1p": lambda x: apply("log", apply("add", ONE, x)),
    "expm1": lambda x: minus(apply("exp", x), ONE),
    "logit": lambda x: apply("log", apply("div", x, minus(ONE, x))),
    "expit": lambda x: apply("div", ONE, apply("add", ONE, apply("exp", apply("neg", x)))),
    "lgamma": lambda x: apply("log", apply("Gamma", x)),
    "cot": lambda x: apply("div", apply("cos", x), apply("sin", x)),
    "sec": lambda x: apply("div", ONE, apply("cos", x)),
    "csc": lambda x: apply("div", ONE, apply("sin", x)),
    "coth": lambda x: apply("div", ONE, apply("tanh", x)),
    "sech": lambda x: apply("div", ONE, apply("cosh", x)),
    "csch": lambda x: apply("div", ONE, apply("sinh", x)),
    "acot": lambda x: _RIGHT_ANGLE if x == ZERO else apply("atan", apply("div", ONE, x)),
    "asec": _of_reciprocal("acos"),
    "acsc": _of_reciprocal("asin"),
    "acoth": _of_reciprocal("atanh"),
    "asech": _of_reciprocal("acosh"),
    "acsch": _of_reciprocal("asinh"),
    "atan2": _angle,
    "trunc": lambda x: (
        apply("indicator", x)
        if x.op in CONDITIONS
        else apply("mul", apply("sign", x), apply("floor", apply("abs", x)))
    ),
    "clip": lambda x, low, high: apply("min", apply("max", x, low), high),
    "dot": lambda x, y: apply("sum", apply("mul", x, y)),
    "all": lambda test: apply("min", test),
    "any": lambda test: apply("max", test),
    "mod": lambda x, y: minus(x, apply("mul", y, apply("floor", apply("div", x, y)))),
    "perm": lambda n, k: apply("div", apply("factorial", n), apply("factorial", minus(n, k))),
    "ifelse": lambda test, yes, no: apply("piecewise", yes, test, no, TRUE),
}


def build_call(function: Token, arguments: Sequence[Node]) -> Node:
    op = function.text
    if op in _OF_ONE_VALUE and len(arguments) == 1 and arguments[0].op != "keyword":
        return Node(op, (arguments[0],))
    if op == "matrix":  # keeps its keywords for the matrix reader
        return Node(op, tuple(arguments))
    keywords = {arg.text: arg.args[0] for arg in arguments if arg.op == "keyword"}
    args = [arg for arg in arguments if arg.op != "keyword"]
    if op in ("pvar", "psd") and keywords.get("ddof") in (ZERO, ONE):
        op = op[1:] if keywords.pop("ddof") == ONE else op
    if op == "log" and "base" in keywords:
        args.append(keywords.pop("base"))
    keywords.pop("exact", None)
    if keywords:
        raise ReadError("arguments", f"{op} takes no {next(iter(keywords))}= here.", function.at)
    if op in ("diff", "sum") and [arg.op for arg in args] == ["range"]:  # R's range is two values
        low, high = (Node(end, args[0].args) for end in ("min", "max"))
        return minus(high, low) if op == "diff" else apply("add", low, high)
    if op in ("length", "sum", "mean") and [arg.op for arg in args] == ["selection"]:
        return _of_selection(op, *args[0].args)
    if op == "dot" and len(args) == 1:  # R's crossprod(x)
        args *= 2
    if op == "rep" and len(args) == 2 and args[1].text.isdigit() and len(args[1].text) < 3:
        return Node("list", (args[0],) * int(args[1].text), "c")
    if op in ("diff", "rep"):
        raise ReadError("unknown_function", f"work {op} out, and give its value.", function.at)
    if op == "c" or (op == "array" and len(args) > 1):
        return Node("list", tuple(args), "c")
    if op == "set":
        inner = args[0].args if len(args) == 1 and args[0].text in ("[]", "{}") else args
        return Node("list", tuple(inner), "{}")
    if op == "log" and len(args) == 2:
        return _log(*args)
    if op == "div" and len(args) == 1:
        return args[0]
    if op == "indicator" and args and all(arg.op in CONDITIONS for arg in args):
        return apply(op, args[0] if len(args) == 1 else Node("and", tuple(args)))
    if op == "indicator":
        raise ReadError("arguments", "an indicator needs a condition, as I(x > 0).", function.at)
    if op == "piecewise":
        if not args or any(arg.op != "list" or len(arg.args) != 2 for arg in args):
            raise ReadError("arguments", "piecewise takes (value, condition) pairs.", function.at)
        return Node(op, tuple(part for arg in args for part in arg.args))
    if op in ("sum", "prod") and len(args) == 2 and len(args[1].args) == 3 and args[1].op == "list":
        return Node("loop", (args[0], *args[1].args), op)  # SymPy's Sum(f, (i, 1, n))
    if op in ("sum", "prod") and len(args) == 4 and args[1].op == "index":  # sum(f, i, 1, n)
        return Node("loop", tuple(args), op)
    if op in ("sum", "prod") and len(args) == 2 and args[1].op == "eq":  # sum(f, i = 1..n)
        return build_loop(function, args[0], args[1], None)
    if op == "Interval" and len(args) == 4:
        ends = ("(" if args[2] == TRUE else "[") + (")" if args[3] == TRUE else "]")
        return Node("interval", tuple(args[:2]), ends)
    wanted = _ARITY.get(op, 1)
    if len(args) != wanted and not (args and op in _ANY_NUMBER):
        count = ("one argument", "two arguments", "three arguments")[wanted - 1]
        raise ReadError("arguments", f"{op} takes {count}.", function.at)
    if op in _INTERVALS:
        return Node("interval", tuple(args), _INTERVALS[op])
    return _SHORTHAND[op](*args) if op in _SHORTHAND else Node(op, tuple(args))


def build_loop(function: Token, body: Node, below: Node | None, above: Node | None) -> Node:
    """A sum, product, max or min with whatever limits were written under and over it."""
    op = BIG_OPERATORS[function.text]
    if below is not None and below.op == "list" and len(below.args) == 1:
        below = below.args[0]
    if below is None:
        return apply(op, body)
    last = SIZE if above is None else above
    if below.op in ("index", "name"):
        return Node("loop", (body, below, ONE, last), op)
    if below.op == "num":
        return Node("loop", (body, Node("index", (), "i"), below, last), op)
    if below.op == "eq":
        index, first = below.args
        limits = first.args if first.op == "span" else (first, last)
        return Node("loop", (body, index, *limits), op)
    if below.op == "and" and [link.op for link in below.args] == ["le", "le"]:
        (first, index), (_, last) = (link.args for link in below.args)
        return Node("loop", (body, index, first, last), op)
    if below.op in ("lt", "ne") and op == "sum" and {arg.op for arg in below.args} == {"index"}:
        inner = Node("loop", (apply("mul", below, body), below.args[1], ONE, last), op)
        return Node("loop", (inner, below.args[0], ONE, last), op)
    raise ReadError("syntax", "write the limits as _{i=1}^{n}.", function.at)


def mentions_index(node: Node) -> bool:
    return any(part.op in ("index", "sample") for part in walk(node))
