"""Square brackets after a sample: R counts from 1 and Python from 0, and both select by a test."""

from typing import TYPE_CHECKING

from quizgen.checker.errors import ReadError
from quizgen.checker.notation.tree import CONDITIONS, ONE, SIZE, Node, apply, minus, number, walk

if TYPE_CHECKING:
    from quizgen.checker.notation.parser import Parser


def read_subscript(parser: "Parser", op: str, sample: str) -> Node:
    """x[k] when `op` is `at`, and sort(x)[k] when it is `order`."""
    python = parser.token.in_python
    index = parser.group()
    if index.op in CONDITIONS and op == "at":
        return apply("selection", Node("sample", (), sample), index)
    if index.op in CONDITIONS or index.op in ("list", "span"):
        raise ReadError("shape", "Put one position between [ and ].")
    # The limits of a sum go without saying only when it counts from 1.
    python = python and all(part.op != "index" for part in walk(index))
    if parser.counts_otherwise is None:  # one choice for the whole text
        parser.counts_otherwise = parser.fork(even=False)
    return Node(op, (_from_one(index) if python != parser.counts_otherwise else index,), sample)


def _from_one(index: Node) -> Node:
    """The position that Python means by an index."""
    size = index.args[0] if index.op == "neg" else index
    if size.text.isdigit() and len(size.text) < 9:
        if size is index:
            return number(int(size.text) + 1)
        return SIZE if size == ONE else minus(SIZE, number(int(size.text) - 1))
    if index.op == "neg":
        return apply("add", SIZE, index, ONE)
    return SIZE if index == minus(SIZE, ONE) else apply("add", index, ONE)
