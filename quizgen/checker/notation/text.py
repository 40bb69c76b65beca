"""A tree as notation, with explicit signs, so that it reads back in exactly one way."""

from quizgen.checker.notation.tree import (
    COMPARISONS,
    ONE,
    SIZE,
    Node,
    free_indices,
    observes,
    rewrite,
)

RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=", "ne": "!=", "in": "in"}
CONDITION, RELATION, UNION, SUM, PRODUCT, POWER, ATOM = 2, 4, 5, 6, 7, 8, 9
_LEVELS = {
    "or": 1,
    "and": CONDITION,
    "not": 3,
    "span": UNION,
    **dict.fromkeys(RELATIONS, RELATION),
    **dict.fromkeys(("cup", "cap", "setminus"), UNION),
    "add": SUM,
    "neg": SUM,
    "pm": SUM,
    "mul": PRODUCT,
    "div": PRODUCT,
    "pow": POWER,
    "percent": POWER,
}
_WORDS = {
    "pi": "pi",
    "e": "exp(1)",
    "inf": "inf",
    "true": "True",
    "false": "False",
    "dots": "...",
    "empty": "{}",
    "reals": "Reals",
    "integers": "Integers",
    "naturals": "Naturals",
}
_LEAVES = frozenset({"num", "name", "index", "sample"})
_JOINTS = {"and": " and ", "or": " or ", "cup": " ∪ ", "cap": " ∩ ", "setminus": " ∖ "}


def level(node: Node) -> int:
    """How tightly a node binds."""
    return _LEVELS.get(node.op, ATOM)


def is_chain(node: Node) -> bool:
    """Whether this is a < b < c."""
    links = node.args
    return (
        node.op == "and"
        and len(links) == 2
        and all(link.op in COMPARISONS for link in links)
        and links[0].args[1] == links[1].args[0]
    )


def over_sample(loop: Node) -> bool:
    """Whether a loop runs over the whole sample, so that its limits go without saying."""
    body, index, first, last = loop.args
    return (first, last) == (ONE, SIZE) and observes(body, index)


def to_text(node: Node, floor: int = 0) -> str:
    if node.op in _LEAVES:
        return node.text.rstrip("'")
    text = _text(node)
    return f"({text})" if floor and level(node) < floor else text


def _text(node: Node) -> str:
    op, args = node.op, node.args
    if op in _WORDS:
        return _WORDS[op]
    if op == "add":
        terms = [to_text(args[0], SUM)]
        for term in args[1:]:
            sign = {"neg": "-", "pm": "±"}.get(term.op)
            terms.append(f"{sign or '+'} {to_text(term.args[0] if sign else term, PRODUCT)}")
        return " ".join(terms)
    if op in ("neg", "pm"):
        return ("-" if op == "neg" else "±") + to_text(args[0], PRODUCT)
    if op in ("mul", "div"):
        return to_text(args[0], PRODUCT) + ("*" if op == "mul" else "/") + to_text(args[1], POWER)
    if op == "pow":
        if args[0].op == "e":
            return f"exp({to_text(args[1])})"
        return f"{to_text(args[0], ATOM)}^{to_text(args[1], ATOM)}"
    if op == "percent":
        return to_text(args[0], ATOM) + "%"
    if op in RELATIONS:
        return f"{to_text(args[0], UNION)} {RELATIONS[op]} {to_text(args[1], UNION)}"
    if is_chain(node):
        return f"{to_text(args[0])} {RELATIONS[args[1].op]} {to_text(args[1].args[1], UNION)}"
    if op in _JOINTS:
        return _JOINTS[op].join(to_text(arg, level(node) + (arg.op != op)) for arg in args)
    if op == "not":
        return f"not ({to_text(args[0])})"
    if op in ("at", "order"):
        index = to_text(args[0])
        if op == "order":
            return f"{node.text}_({index})"
        return f"{node.text}_{index}" if index.isalnum() else f"{node.text}_{{{index}}}"
    if op == "loop":
        return _loop(node)
    if op == "piecewise":
        pairs = zip(args[::2], args[1::2], strict=True)
        return f"piecewise({', '.join(f'({to_text(a)}, {to_text(b)})' for a, b in pairs)})"
    if op == "span":
        return f"{{{to_text(args[0])}, ..., {to_text(args[1])}}}"
    if op == "builder":
        return f"{{{to_text(args[0])} : {to_text(args[1])}}}"
    if op == "keyword":
        return f"{node.text}={to_text(args[0])}"
    inside = ", ".join(to_text(arg) for arg in args)
    if op in ("list", "interval"):
        brackets = node.text if len(node.text) == 2 else "()"
        return brackets[0] + inside + brackets[1]
    return f"{node.text if op == 'law' else 'Beta' if op == 'beta' else op}({inside})"


def _loop(node: Node) -> str:
    body, index, first, last = node.args
    bare = body.op in ("at", "order") and body.args[0] == index
    if over_sample(node) or node.text not in ("sum", "prod", "min", "max"):
        if bare and body.op == "order":
            inside = f"sort({body.text})"
        else:
            inside = body.text if bare else to_text(body)
        if (first, last) == (ONE, SIZE):
            return inside if node.text == "each" else f"{node.text}({inside})"
    if node.text in ("sum", "prod"):
        return f"{node.text}({to_text(body)}, ({index.text}, {to_text(first)}, {to_text(last)}))"
    if (first, last) == (ONE, SIZE) and index.text not in free_indices(body):
        return f"{node.text}_{index.text}({to_text(body)})"
    ends = [rewrite(body, {index: end}.get) for end in (first, last)]
    inside = f"{to_text(ends[0])}, ..., {to_text(ends[1])}"
    return inside if node.text == "each" else f"{node.text}({inside})"
