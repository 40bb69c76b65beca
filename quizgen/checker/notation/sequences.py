"""What the dots in X_1 + ... + X_n stand for."""

from collections.abc import Sequence

from quizgen.checker.errors import ReadError
from quizgen.checker.notation.tree import DOTS, Node, number, rewrite

_INDEX = Node("index", (), "i")


def fill_dots(op: str, terms: Sequence[Node]) -> Node:
    """The loop whose first terms and last term are those written."""
    place = terms.index(DOTS)
    head, tail = terms[:place], terms[place + 1 :]
    ends: set[tuple[Node, Node]] = set()
    if head and tail:
        body = _common(head[0], tail[-1], ends)
        if len(ends) == 1:
            first, last = ends.pop()
            if first.text.isdigit() and len(first.text) < 9 and len(tail) == 1:
                start = int(first.text)
                if all(term == _term(body, start + k) for k, term in enumerate(head)):
                    return Node("loop", (body, _INDEX, first, last), op)
    raise ReadError("syntax", "The pattern behind the dots is not clear; write a sum or prod.")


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
