"""The tree that every text is read into.

`num` and `name` hold their spelling in `text`; a `list` holds its brackets there. `add` takes any
number of terms, a subtracted one wrapped in `neg`. A `loop` is (body, index, first, last) with the
reducing function in `text`. `at` and `order` are (index,) with the sample's name in `text`.
"""

from collections.abc import Callable, Mapping
from typing import Any, Self

from msgspec import Struct, structs

from quizgen.checker.memory import remembering


class Node(Struct, frozen=True, cache_hash=True, gc=False):
    op: str
    args: tuple["Node", ...] = ()
    text: str = ""

    def changed(self, **fields: Any) -> Self:
        return structs.replace(self, **fields)


COMPARISONS = frozenset({"lt", "le", "gt", "ge", "eq", "ne"})
_NAMED = frozenset({"name", "at", "order"})
CONDITIONS = COMPARISONS | {"and", "or", "not", "in", "true", "false"}


def apply(op: str, *args: Node) -> Node:
    return Node(op, args)


def number(value: int | str) -> Node:
    text = str(value)
    return apply("neg", Node("num", (), text[1:])) if text[0] == "-" else Node("num", (), text)


def name(text: str) -> Node:
    return Node("name", (), text)


def minus(left: Node, right: Node) -> Node:
    return apply("add", left, apply("neg", right))


ZERO, ONE, TWO = number(0), number(1), number(2)
TRUE, FALSE, INFINITY, DOTS = Node("true"), Node("false"), Node("inf"), Node("dots")
SIZE = name("n")


def walk(*trees: Node) -> list[Node]:
    """Every node of some trees, parents first."""
    nodes = list(trees)
    for node in nodes:
        nodes += node.args
    return nodes


def rewrite(node: Node, rule: Callable[[Node], Node | None]) -> Node:
    """Replace each outermost subtree for which `rule` gives a replacement."""
    replacement = rule(node)
    if replacement is not None:
        return replacement
    if not node.args:
        return node
    return Node(node.op, tuple([rewrite(arg, rule) for arg in node.args]), node.text)


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    if node.op == "name":
        return values.get(node.text, node)
    if not (values and node.args):
        return node
    return Node(node.op, tuple([substitute(arg, values) for arg in node.args]), node.text)


@remembering
def names_in(node: Node) -> frozenset[str]:
    """The variables and samples that a tree mentions."""
    return frozenset([part.text for part in walk(node) if part.op in _NAMED])


@remembering
def operations_in(node: Node) -> frozenset[str]:
    return frozenset([part.op for part in walk(node)])


def free_indices(node: Node) -> set[str]:
    """The indices that no loop inside the tree binds."""
    if node.op == "index":
        return {node.text}
    if node.op == "loop":
        body, index, first, last = node.args
        return free_indices(body) - {index.text} | free_indices(first) | free_indices(last)
    return set().union(*map(free_indices, node.args))


def observes(node: Node, index: Node) -> bool:
    """Whether a term takes the observation at an index, outside any loop of its own."""
    if node.op in ("at", "order"):
        return node.args[0] == index
    return node.op != "loop" and any(observes(arg, index) for arg in node.args)


def depth(node: Node) -> int:
    level, count = [node], 0
    while level:
        level, count = [arg for part in level for arg in part.args], count + 1
    return count


def factors(node: Node) -> list[Node]:
    return [*factors(node.args[0]), node.args[1]] if node.op == "mul" else [node]


def is_numeral(node: Node) -> bool:
    """Whether this is a lone number, with or without a sign."""
    return (node.args[0] if node.op == "neg" else node).op == "num"


def has_decimal(node: Node) -> bool:
    """Whether a decimal point, an exponent or a per cent sign occurs."""
    return "percent" in operations_in(node) or bool(decimals_in(node))


def decimals_in(node: Node) -> list[str]:
    """The numerals that have a decimal point or an exponent."""
    return [part.text for part in walk(node) if part.op == "num" and not part.text.isdigit()]
