"""The part of the parser that reads what follows a function or a sample: scripts and arguments."""

from typing import TYPE_CHECKING

from quizgen.checker.errors import ReadError
from quizgen.checker.notation.calls import BIG_OPERATORS, build_call, build_loop
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.subscripts import read_subscript
from quizgen.checker.notation.tree import CONDITIONS, ONE, TWO, Node, apply, number
from quizgen.checker.notation.vocabulary import INVERSES, OPENERS

if TYPE_CHECKING:
    from quizgen.checker.notation.parser import Parser

_MINUS_ONE = number(-1)
_ODD = "13579"
_OVER_TERMS = ("sum", "prod", "max", "min")
_BARE = ("sample", "at")  # sum(X_i)^2 is the usual way to type the square of the total


def read_observation(parser: "Parser", sample: str) -> Node:
    """X, X_1, X1 and X[1]; X_(1), X(1) and X_{1:n} are the smallest."""
    if parser.accept("_"):
        ordered = parser.peek(parser.sees("{")).text in ("(", "[")
        index = parser.script()
        if index.op in ("span", "builder"):
            ordered, index = True, index.args[0]
        return Node("order" if ordered else "at", (index,), sample)
    if not parser.token.spaced:
        if parser.sees("["):
            return read_subscript(parser, "at", sample)
        if parser.token.kind == "num":
            return Node("at", (parser.script(),), sample)
        inner = parser.peek()
        is_rank = inner.kind in ("num", "index") or inner.text == "n"
        if parser.sees("(") and is_rank and parser.peek(2).text == ")":
            return Node("order", (parser.group(),), sample)
    return Node("sample", (), sample)


def read_call(parser: "Parser", function: Token) -> Node:
    if function.text == "binom":
        function = function.changed(text="binomial")
    op = function.text
    if op in ("div", "binomial") and not parser.sees("(") and not parser.sees("["):
        return _stacked(parser, function)
    if op == "sqrt" and parser.sees("[") and parser.peek(3).text in ("{", "("):
        degree = parser.group()
        root = build_call(function.changed(text="root"), [parser.script(), degree])
        return perhaps_real_root(parser, root)
    if op in INVERSES and "a" in parser.scope.variables and parser.fork(even=False):
        return apply("mul", Node("name", (), "a"), read_call(parser, function.changed(text=op[1:])))
    below = above = None
    for _ in range(2 if parser.token.text in ("_", "^") else 0):
        if below is None and parser.accept("_"):
            below = parser.bracket() if parser.token.text in OPENERS else _lower_limit(parser)
        elif above is None and parser.accept("^"):
            above = apply("neg", parser.script()) if parser.accept("-") else parser.script()
    if op in BIG_OPERATORS:
        takes_term = op.startswith("big") or (below is not None and op in ("sum", "prod"))
        if takes_term or parser.token.text not in OPENERS:
            body = parser.term(loop=BIG_OPERATORS[op])
            return build_loop(function, body, below, above)
        if below is not None:
            return build_loop(function, parser.group(), below, above)
    if op == "indicator" and below is not None:
        if lone(below).op in CONDITIONS or not parser.sees("("):
            return apply(op, lone(below))
        return apply(
            op, apply("in", parser.group(), below.args[0] if below.text == "{}" else below)
        )
    if above == _MINUS_ONE and "a" + op in INVERSES:
        function, above = function.changed(text="a" + op), None
    spaced = parser.token.spaced
    arguments = _arguments(parser, function)
    if below is not None:
        if op != "log":
            raise ReadError("syntax", f"{op} takes no subscript.", function.at)
        arguments.append(lone(below))
    raised = op in _OVER_TERMS and len(arguments) == 1 and parser.sees("^")
    if raised and (spaced or arguments[0].op not in _BARE) and parser.fork(even=False):
        parser.advance()  # sum(X_i - Xbar)^2 or sum (log X_i)^2, meant as a sum of squares
        arguments = [apply("pow", arguments[0], parser.script())]
    if op == "sort" and parser.sees("[") and [arg.op for arg in arguments] == ["sample"]:
        return read_subscript(parser, "order", arguments[0].text)
    if op == "range" and parser.sees("[") and not parser.token.spaced:  # R's two values
        end = {ONE: "min", TWO: "max"}.get(parser.group())
        if end is None:
            raise ReadError("arguments", "range has the members [1] and [2].", function.at)
        return build_call(function.changed(text=end), arguments)
    if op == "range" and arguments and parser.fork(even=False):  # R's is two values
        return Node("list", (apply("min", *arguments), apply("max", *arguments)), "c")
    if op == "std":  # NumPy's divides by n, and most others by n - 1
        function = function.changed(text="sd" if parser.fork(even=True) else "psd")
    node = perhaps_real_root(parser, build_call(function, arguments))
    return node if above is None else apply("pow", node, above)


def perhaps_real_root(parser: "Parser", node: Node) -> Node:
    """x^(1/3) has no value at a negative x, but the student may mean the real cube root."""
    if node.op != "pow" or node.args[1].op not in ("div", "neg"):
        return node
    base, exponent = node.args
    ratio = exponent.args[0] if exponent.op == "neg" else exponent
    if ratio.op != "div" or base.op in ("num", "e", "pi", "abs"):
        return node
    top, bottom = (part.text if part.op == "num" else "" for part in ratio.args)
    if not (top.isdigit() and bottom.isdigit() and bottom[-1] in _ODD and parser.fork(even=False)):
        return node
    size = apply("pow", apply("abs", base), exponent)
    return apply("mul", apply("sign", base), size) if top[-1] in _ODD else size


def _lower_limit(parser: "Parser") -> Node:
    start = parser.script()
    return apply("eq", start, parser.script()) if parser.accept("=") else start


def _arguments(parser: "Parser", function: Token) -> list[Node]:
    if parser.token.text in ("(", "[", "{"):
        node = parser.bracket()
        if node.op != "list":
            return [node]
        if node.text == "{}" and len(node.args) == 1 and node.args[0].text == "()":
            node = node.args[0]  # \max{\left(a, b\right)}
        return list(node.args)
    if parser.token.kind == "end":
        raise ReadError("arguments", f"{function.text} needs an argument.", function.at)
    argument = parser.signed()
    if parser.token.kind == "func":
        return [argument]
    even = function.text != "sqrt" and not parser.token.spaced and not parser.sees("(")
    return [parser.extend(argument, even)]


def _stacked(parser: "Parser", function: Token) -> Node:
    r"""\frac{a}{b}, \frac12 and \binom{n}{k}."""
    parts: list[Node] = []
    while len(parts) < 2:
        token = parser.token
        if token.kind == "num" and len(token.text) > 1 and token.text.isdigit():
            parts.append(Node("num", (), token.text[0]))
            parser.token = parser.tokens[parser.place] = token.changed(text=token.text[1:])
        else:
            parts.append(parser.script())
    parser.tokens[parser.place - 1] = parser.peek(-1).changed(kind="op", text="}")
    return build_call(function, parts)


def lone(node: Node) -> Node:
    """What a bracket holds, if that is one thing."""
    return node.args[0] if node.op == "list" and len(node.args) == 1 else node
