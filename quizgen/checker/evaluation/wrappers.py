"""Outer functions that cannot change how a statistic splits the samples."""

from quizgen.checker.evaluation.arrays import np
from quizgen.checker.evaluation.floats import Floats
from quizgen.checker.notation.tree import ONE, Node, names_in

_ONE_TO_ONE = ("neg", "exp", "log", "sqrt", "cbrt", "atan", "sinh", "tanh", "percent")


def unwrap(member: Node) -> Node:
    """A member without outer functions that are one-to-one wherever they are defined."""
    op, args = member.op, member.args
    if op in _ONE_TO_ONE:
        return unwrap(args[0])
    if op == "loop" and member.text == "mean":
        return member.changed(text="sum")
    varying = [arg for arg in args if names_in(arg) - {"n"}]
    if len(varying) != 1 or op not in ("add", "mul", "div", "pow"):
        return member
    first = varying[0] != args[0]
    harmless = op == "add" or _is_harmless(op, args[0 if first else 1], first)
    return unwrap(varying[0]) if harmless else member


def by_rank(member: Node, size: Node) -> Node:
    """min(X) as X_(1), and max(X) as X_(n)."""
    if member.op != "loop" or member.text not in ("min", "max"):
        return member
    body, index, first, last = member.args
    if (body.op, body.args, first, last) != ("at", (index,), ONE, size):
        return member
    return Node("order", (first if member.text == "min" else last,), body.text)


def _is_harmless(op: str, constant: Node, first: bool) -> bool:
    """Whether the operation with this constant, as its first operand or not, can be undone."""
    sizes = np.arange(2.0, 200.0)
    values = Floats({"n": sizes}, len(sizes)).array(constant)
    if not np.isfinite(values).all():
        return False
    if op != "pow":
        return bool((abs(values) > 1e-12).all())
    if first:
        return bool(((values > 0) & (abs(values - 1) > 1e-12)).all())
    return bool((abs(values / 2 - np.rint(values / 2)) > 1e-9).all())
