"""A tree as LaTeX."""

import re
from functools import lru_cache

from quizgen.checker.notation.text import (
    ATOM,
    POWER,
    PRODUCT,
    SUM,
    UNION,
    is_chain,
    level,
    over_sample,
)
from quizgen.checker.notation.tree import ONE, SIZE, Node, apply, factors, rewrite, walk
from quizgen.checker.notation.vocabulary import GREEK_NAMES

_RELATIONS = {
    "lt": "<",
    "le": r"\le",
    "gt": ">",
    "ge": r"\ge",
    "eq": "=",
    "ne": r"\ne",
    "in": r"\in",
}
_WORDS = {
    "pi": r"\pi",
    "e": "e",
    "inf": r"\infty",
    "dots": r"\ldots",
    "empty": r"\emptyset",
    "true": r"\text{true}",
    "false": r"\text{false}",
    "reals": r"\mathbb{R}",
    "integers": r"\mathbb{Z}",
    "naturals": r"\mathbb{N}",
}
_JOINTS = {
    "and": r"\text{ and }",
    "or": r"\text{ or }",
    "cup": r" \cup ",
    "cap": r" \cap ",
    "setminus": r" \setminus ",
}
_TEMPLATES = {
    "div": r"\frac{%s}{%s}",
    "binomial": r"\binom{%s}{%s}",
    "sqrt": r"\sqrt{%s}",
    "cbrt": r"\sqrt[3]{%s}",
    "abs": r"\left|%s\right|",
    "floor": r"\left\lfloor %s\right\rfloor",
    "ceil": r"\left\lceil %s\right\rceil",
    "indicator": r"\mathbf{1}\left\{%s\right\}",
    "not": r"\text{not }\left(%s\right)",
    "span": r"\left\{%s, \ldots, %s\right\}",
    "builder": r"\left\{%s : %s\right\}",
}
_HEADS = {
    **{op: "\\" + op for op in ("log", "exp", "sin", "cos", "tan", "min", "max", "Gamma")},
    "beta": r"\mathrm{B}",
    "chi2": r"\chi^{2}",
    "N": "N",
    "t": "t",
    "U": "U",
    "F": "F",
}
_NAME = re.compile(r"([A-Za-z]+?)(?:_?(bar|hat|tilde))?(?:_(\w+)|(\d+))?")
_TALL = frozenset({"div", "binomial", "loop", "piecewise", "matrix"})


@lru_cache(maxsize=1024)
def name_to_latex(name: str) -> str:
    match = _NAME.fullmatch(name)
    if match is None:
        return r"\mathrm{" + re.sub(r"[^A-Za-z0-9]", "", name) + "}"
    base, accent, index, digits = match.groups()
    if base in GREEK_NAMES:
        base = "\\" + base
    elif len(base) > 1:
        base = rf"\mathrm{{{base}}}"
    if accent:
        base = rf"\{accent}{{{base}}}"
    if name == "sigma2":
        return r"{\sigma^{2}}"
    index = index or digits
    if index and not index.isdigit():
        index = name_to_latex(index.replace("_", ""))
    return f"{base}_{{{index}}}" if index else base


def to_latex(node: Node, floor: int = 0) -> str:
    if node.op == "num" and node.text.isdigit():
        return node.text
    if node.op == "name":
        return name_to_latex(node.text.rstrip("'"))
    text = _latex(node)
    return _bracket(text, node) if floor and _level(node) < floor else text


def _level(node: Node) -> int:
    if node.op == "loop" and node.text in ("sum", "prod"):
        return PRODUCT
    if node.op == "num" and "e" in node.text.lower():
        return PRODUCT
    raised = node.op in ("div", "exp", "factorial") or (node.op == "loop" and node.text == "var")
    return POWER if raised else level(node)


def _bracket(text: str, node: Node, opener: str = "(", closer: str = ")") -> str:
    if any(part.op in _TALL for part in walk(node)):
        return rf"\left{opener}{text}\right{closer}"
    return opener + text + closer


def _latex(node: Node) -> str:
    op, args = node.op, node.args
    if op == "num":
        digits, _, exponent = node.text.lower().partition("e")
        return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits
    if op in ("name", "index", "sample"):
        return name_to_latex(node.text.rstrip("'"))
    if op in _WORDS:
        return _WORDS[op]
    if op == "div" and any(factor.op == "div" for factor in factors(args[0])):
        return _latex(_flattened(*args))
    if op in _TEMPLATES:
        return _TEMPLATES[op] % tuple(map(to_latex, args))
    if op == "add":
        terms = [to_latex(args[0], SUM)]
        for term in args[1:]:
            terms.append(
                _latex(term) if term.op in ("neg", "pm") else "+" + to_latex(term, PRODUCT)
            )
        return " ".join(terms)
    if op in ("neg", "pm"):
        return ("-" if op == "neg" else r"\pm ") + to_latex(args[0], PRODUCT)
    if op == "mul":
        return _product(*args)
    if op == "exp" or (op == "pow" and args[0].op == "e"):
        if any(part.op in _TALL for part in walk(args[-1])):
            return r"\exp" + _bracket(to_latex(args[-1]), args[-1])
        return f"e^{{{to_latex(args[-1])}}}"
    if op == "pow":
        return f"{to_latex(args[0], ATOM)}^{{{_exponent(args[1])}}}"
    if op in ("factorial", "percent"):
        return to_latex(args[0], ATOM) + ("!" if op == "factorial" else r"\%")
    if op in _RELATIONS:
        return f"{to_latex(args[0], UNION)} {_RELATIONS[op]} {to_latex(args[1], UNION)}"
    if is_chain(node):
        return f"{_latex(args[0])} {_RELATIONS[args[1].op]} {to_latex(args[1].args[1], UNION)}"
    if op in _JOINTS:
        return _JOINTS[op].join(to_latex(arg, level(node) + (arg.op != op)) for arg in args)
    if op in ("at", "order"):
        index = to_latex(args[0])
        return f"{name_to_latex(node.text)}_{{{index if op == 'at' else f'({index})'}}}"
    if op == "loop":
        return _loop(node)
    if op == "piecewise":
        rows = (
            to_latex(value) + " & " + (r"\text{otherwise}" if test.op == "true" else to_latex(test))
            for value, test in zip(args[::2], args[1::2], strict=True)
        )
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
    if op == "list" and node.text == "[]" and args and all(row.text == "[]" for row in args):
        if len(args) == 1 and len(args[0].args) > 1:
            return _bracket(r",\ ".join(map(to_latex, args[0].args)), node)
        rows = (" & ".join(to_latex(entry) for entry in row.args) for row in args)
        return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
    if op == "keyword":
        return rf"\text{{{node.text}}} = {to_latex(args[0])}"
    inside = ", ".join(to_latex(arg) for arg in args)
    if op in ("list", "interval"):
        if node.text == "{}":
            return _bracket(inside, node, r"\{", r"\}") if args else r"\emptyset"
        return _bracket(inside, node, *(node.text if node.text[:1] in ("(", "[") else "()"))
    return _head(node.text if op == "law" else op) + _bracket(inside, node)


def _flattened(top: Node, bottom: Node) -> Node:
    """a/b*c/d as two fractions side by side, and a/b/c as one, rather than as a tower."""
    if top.op == "div":
        return apply("div", top.args[0], apply("mul", top.args[1], bottom))
    left, right = top.args
    fraction = _flattened(right, bottom) if right.op == "div" else apply("div", right, bottom)
    return apply("mul", left, fraction)


def _head(function: str) -> str:
    return _HEADS.get(function) or rf"\operatorname{{{function}}}"


def _exponent(node: Node) -> str:
    if node.op == "neg":
        return "-" + (_exponent(node.args[0]) if node.args[0].op == "div" else _latex(node)[1:])
    if node.op == "div":
        return f"{to_latex(node.args[0], PRODUCT)}/{to_latex(node.args[1], POWER)}"
    return to_latex(node)


def _product(left: Node, right: Node) -> str:
    last = left.args[1] if left.op == "mul" else left
    # A sum sign would take in the factor after it.
    first = to_latex(left, POWER if last.op == "loop" else PRODUCT)
    second = to_latex(right, PRODUCT)
    numeric = second[0] in "0123456789." or (
        last.op in ("num", "div") and second.startswith(r"\frac")
    )
    return first + (r" \cdot " if numeric else " ") + second


def _loop(node: Node) -> str:
    body, index, first, last = node.args
    op, whole = node.text, (first, last) == (ONE, SIZE)
    if over_sample(node) and body.op == "at":
        if op == "mean":
            return rf"\bar{{{name_to_latex(body.text)}}}"
        if op == "var":
            return rf"S_{{{name_to_latex(body.text)}}}^{{2}}"
    if op in ("sum", "prod"):
        limits = f"_{{{_latex(index)}={to_latex(first)}}}^{{{to_latex(last)}}}"
        return f"\\{op}{limits} {to_latex(body, PRODUCT)}"
    if whole and op in ("min", "max") and body.op in ("at", "abs"):
        return f"\\{op}_{{{_latex(index)}}} {to_latex(body)}"
    if whole and op != "each":
        return _head(op) + _bracket(to_latex(body), body)
    ends = r", \ldots, ".join(to_latex(rewrite(body, {index: end}.get)) for end in (first, last))
    return ends if op == "each" else _head(op) + _bracket(ends, body)
