"""What the dots in X_1 + ... + X_n and the range in sum(1/(1:n)) stand for."""

from collections.abc import Sequence

from quizgen.checker.errors import ReadError
from quizgen.checker.notation.tree import DOTS, Node, apply, number, rewrite, walk

_INDEX = Node("index", (), "i")
_ELEMENTWISE = frozenset(
    {"span", "num", "name", "e", "pi", "add", "neg", "mul", "div", "pow", "sqrt", "exp", "log"}
    | {"factorial", "binomial"}
)


def fill_dots(op: str, terms: Sequence[Node]) -> Node:
    """The raw tree in which a loop takes the place of the dots and the terms around them."""
    place = terms.index(DOTS)
    joint = {"sum": "add", "prod": "prod", "min": "min", "max": "max"}.get(op)
    for start in range(place if place + 1 < len(terms) else 0):
        loop = _loop(op, terms[start:place], terms[place + 1])
        others = (*terms[:start], *terms[place + 2 :])
        if loop and not others:
            return loop
        # 1 + 3 + ... + n is not 1 + (3 + 4 + ... + n).
        if loop and joint and not (start and _loop(op, terms[start - 1 : start], terms[place + 1])):
            return apply(joint, loop, *others)
    raise ReadError("syntax", "The pattern behind the dots is not clear; write a sum or prod.")


def over_range(op: str, body: Node) -> Node | None:
    """The loop for R's sum(1/(1:6)), if the body is plain arithmetic on one plain range."""
    parts = walk(body)
    spans = {part for part in parts if part.op == "span"}
    if len(spans) != 1 or not _ELEMENTWISE.issuperset(part.op for part in parts):
        return None
    span = spans.pop()
    first, last = span.args
    if first.text.isdigit() and last.text.isdigit():
        first, last = sorted(span.args, key=lambda end: (len(end.text), end.text))
    elif first.text not in ("0", "1") or last.op != "name":  # R reads 1:n-1 as (1:n) - 1
        return None
    return Node("loop", (rewrite(body, {span: _INDEX}.get), _INDEX, first, last), op)


def _loop(op: str, head: Sequence[Node], tail: Node) -> Node | None:
    ends: set[tuple[Node, Node]] = set()
    body = _common(head[0], tail, ends)
    if len(ends) != 1:
        return None
    first, last = ends.pop()
    if not first.text.isdigit() or len(first.text) > 8:
        return None
    if any(term != _term(body, int(first.text) + k) for k, term in enumerate(head)):
        return None
    return Node("loop", (body, _INDEX, first, last), op)


def _common(first: Node, last: Node, ends: set[tuple[Node, Node]]) -> Node:
    """What two terms share, with the index wherever they differ."""
    if first == last:
        return first
    if (first.op, first.text, len(first.args)) != (last.op, last.text, len(last.args)):
        ends.add((first, last))
        return _INDEX
    pairs = zip(first.args, last.args, strict=True)
    return Node(first.op, tuple(_common(a, b, ends) for a, b in pairs), first.text)


def _term(body: Node, index: int) -> Node:
    return rewrite(body, lambda part: number(index) if part == _INDEX else None)
