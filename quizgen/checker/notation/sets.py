"""Every way to write a set, as the condition that a value belongs to it."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from quizgen.checker.errors import ReadError
from quizgen.checker.memory import remembering
from quizgen.checker.notation.tree import (
    COMPARISONS,
    CONDITIONS,
    DOTS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Node,
    apply,
    minus,
    operations_in,
    rewrite,
)

_SETS = CONDITIONS | {"list", "interval", "span", "builder", "cup", "cap", "setminus"}
_NO_ENDS = _SETS | {DOTS.op}
_NAMED = frozenset({"empty", "reals", "integers", "naturals"})


def is_pair(node: Node) -> bool:
    """Whether these are two values in round or square brackets: an interval, or else a list."""
    return (
        node.op == "list"
        and len(node.args) == 2
        and node.text in ("()", "[]", "(]", "[)")
        and _NO_ENDS.isdisjoint((node.args[0].op, node.args[1].op))
    )


def listed(node: Node) -> list[Node] | None:
    """The members of a set that is written out one by one, or None for any other set."""
    if node.op == "empty":
        return []
    if node.op in ("or", "and", "cup") or (node.op == "list" and not is_pair(node)):
        if node.op == "and" and any(arg.op in _SETS for arg in node.args):
            return None
        parts = [listed(arg) for arg in node.args]
        return None if None in parts else [member for part in parts for member in part or ()]
    if node.op in _SETS or node.op in _NAMED or node == DOTS:
        return None
    return both_signs(node)


def _is_collection(node: Node) -> bool:
    return node.op == "empty" or (node.op == "list" and (len(node.args) != 1 or node.text == "{}"))


@remembering
def is_nested(node: Node) -> bool:
    """Whether a list holds points or sets. Pairs are not counted, since they may be intervals."""
    if node.op == "cup" or (node.op == "list" and len(node.args) == 1 and node.text != "{}"):
        return any(map(is_nested, node.args))
    if node.op not in ("list", "or", "and"):
        return False
    inner = [a for a in node.args if _is_collection(a) and a.text != "c" and listed(a) is not None]
    if node.op != "list":  # {1} or {2} lists two values
        inner = [arg for arg in inner if len(arg.args) > 1]
    if any(listed(arg) is None and not is_nested(arg) for arg in node.args):
        return False  # pieces of one set, as in {1, 2}, [4, 5]
    return bool(inner) or any(map(is_nested, node.args))


def whole_members(node: Node, scalar: Callable[[Node], Node]) -> list[Node]:
    """The members of a set that may hold points and sets. A lone point is a set of one."""

    def member(item: Node) -> Node:
        if not _is_collection(item):
            return scalar(item)
        brackets = "{}" if item.text == "{}" or not item.args else "()"
        return Node("list", tuple(map(member, item.args)), brackets)

    if node.op == "cup":
        return [found for arg in node.args for found in whole_members(arg, scalar)]
    if node.op in ("or", "and"):
        return [member(item) for item in _alternatives(node)]
    items = [item for arg in node.args for item in _alternatives(arg)]  # a, b or c
    is_set = node.text == "{}" or not items or any(map(_is_collection, items))
    return list(map(member, items)) if _is_collection(node) and is_set else [member(node)]


def _alternatives(node: Node) -> list[Node]:
    joined = node.op in ("or", "and")
    return [item for arg in node.args for item in _alternatives(arg)] if joined else [node]


def both_signs(node: Node) -> list[Node]:
    """The two values of a ± b; any other value alone."""
    if not node.args or "pm" not in operations_in(node):
        return [node]
    return [
        rewrite(node, lambda part: apply("neg", *part.args) if part.op == "pm" else None),
        rewrite(node, lambda part: part.args[0] if part.op == "pm" else None),
    ]


def membership(value: Node, node: Node) -> Node:
    """The raw condition that `value` lies in the set `node`."""
    op, args = node.op, node.args
    if op == "interval" or is_pair(node):
        above = apply("le" if node.text[0] == "[" else "lt", args[0], value)
        return apply("and", above, apply("le" if node.text[1] == "]" else "lt", value, args[1]))
    if (members := listed(node)) is not None:
        return Node("or", tuple(apply("eq", value, m) for m in members)) if members else FALSE
    if op == "list" and DOTS in args:
        return _progression(value, args)
    if op == "span":
        return _progression(value, (args[0], DOTS, args[1]))
    if op == "list":
        # Commas join conditions that must all hold, or else pieces of the set.
        every = all(arg.op in CONDITIONS for arg in args)
        return Node("and" if every else "or", tuple(membership(value, arg) for arg in args))
    if op in ("cup", "cap", "or", "and", "not"):
        joint = {"cup": "or", "cap": "and"}.get(op, op)
        return Node(joint, tuple(membership(value, arg) for arg in args))
    if op == "setminus":
        return apply("and", membership(value, args[0]), apply("not", membership(value, args[1])))
    if op == "builder":
        bound = value if args[0].op == "index" or args[0].text.endswith("'") else args[0]
        return rewrite(args[1], lambda part: bound if part == args[0] else None)
    if op == "eq":
        sides = listed(args[1]) or [args[1]]
        return Node("or", tuple(apply(op, args[0], side) for side in sides))
    if op in COMPARISONS or op in ("in", "true", "false"):
        return node
    if op == "reals":
        return TRUE
    if op == "integers":
        return _whole(value)
    if op == "naturals":
        return apply("and", _whole(value), apply("ge", value, ZERO))
    raise ReadError("shape", "Write the set as {1, 2}, [1, 2] or x > 1.")


def _whole(value: Node) -> Node:
    return apply("eq", value, apply("floor", value))


def _progression(value: Node, items: Sequence[Node]) -> Node:
    """{1, ..., 9}, {0, 2, ..., 10}, {5, 6, ...} and {..., 1, 2}."""
    if items.count(DOTS) > 1 or len(items) < 2:
        raise ReadError("syntax", "Use the dots once, as in {1, ..., 9}; join sets with U.")
    place = items.index(DOTS)
    head, tail = items[:place], items[place + 1 :]
    sample = head[-2:] if len(head) > 1 else tail[:2] if not head else ()
    step = next((minus(second, first) for first, second in pairwise(sample)), ONE)
    anchor = head[-1] if head else tail[0]
    others = (apply("eq", value, item) for item in (*head[:-1], *tail[1:]))
    if step == ONE:
        bounds = [apply("ge", value, end) for end in head[-1:]]
        bounds += [apply("le", value, end) for end in tail[:1]]
        return apply("or", apply("and", _whole(minus(value, anchor)), *bounds), *others)
    steps = apply("div", minus(value, anchor), step)
    tests = [_whole(steps), apply("ge" if head else "le", steps, ZERO)]
    if head and tail:
        tests.append(apply("le", steps, apply("div", minus(tail[0], anchor), step)))
    return apply("or", Node("and", tuple(tests)), *others)


def settle_set(
    node: Node, scalar: Callable[[Node], Node], condition: Callable[[Node], Node]
) -> Node:
    """A set as it was written, with the values and conditions in it made formulas."""
    if node.op in COMPARISONS and "pm" not in operations_in(node):
        return condition(node)
    tests = [arg.op in COMPARISONS for arg in node.args] if node.op == "list" else []
    if any(tests) and any(arg.op == "num" for arg in node.args) and len(tests) > 2:
        raise ReadError("shape", "Give either the values or a condition, not a mix of both.")
    if node.op == "builder" and node.args[0].op == "index":  # its own name for the variable
        node = rewrite(node, {node.args[0]: Node("name", (), node.args[0].text + "'")}.get)
    if node.op in ("span", "interval"):
        return node.changed(args=tuple(map(scalar, node.args)))
    if node.op in _SETS or node.op in _NAMED or node == DOTS:
        return node.changed(args=tuple(settle_set(arg, scalar, condition) for arg in node.args))
    values = tuple(map(scalar, both_signs(node)))
    return values[0] if len(values) == 1 else Node("list", values, "{}")
