"""What must hold of reading any text. The fuzzer and a quick seeded test both ask it."""

from quizgen.checker import (
    Choice,
    Distribution,
    Expression,
    Interval,
    Matrix,
    MinimalSufficient,
    MultiChoice,
    Number,
    ReadError,
    Set,
    Statistic,
)
from quizgen.checker.notated import Notated
from quizgen.checker.notation.tree import DOTS, ONE, Node, apply

NAMES = {"x": "real", "theta": "positive", "n": "count"}
OPTIONS = {"b": "Biased", "u": "Unbiased", "n": "Neither of these"}
ANSWERS = [
    Number(1, unit="minutes"),
    Expression("x", NAMES),
    Statistic("mean(X)"),
    MinimalSufficient("(sum(X))"),
    Distribution("N(0, 1)", NAMES),
    Set("x > 1", NAMES, var="x"),
    Interval("(0, 1)", NAMES),
    Matrix("[1, 2]", NAMES),
    Choice(OPTIONS, "b"),
    MultiChoice(OPTIONS, "b"),
]


def reads_back(answer, text):
    """Reading raises nothing but ReadError, and what it prints is read as the same tree."""
    try:
        printed = answer.read_as(text)
    except ReadError:
        return
    if not isinstance(answer, Notated):
        assert answer.read_as(printed[0][0]) == printed, text
        return
    for tree, (shown, _) in zip(answer.trees(text), printed, strict=True):
        try:
            again = answer.trees(shown)
        except ReadError as error:
            assert error.reason in ("too_long", "too_deep"), (text, shown, error)
            continue
        assert flat(tree) in map(flat, again), (text, shown)


def flat(node):
    """A tree without what printing does not keep: grouping in sums, e^x for exp(x), brackets."""
    if node.op == "e" or (node.op == "pow" and node.args[0].op == "e"):
        return flat(apply("exp", node.args[1] if node.args else ONE))
    if node.op in ("interval", "list") and len(node.text) != 2:
        node = node.changed(text="()")
    if node.op == "span":
        return Node("list", (flat(node.args[0]), DOTS, flat(node.args[1])), "{}")
    if node.op in ("and", "or", "cup", "cap") and len(node.args) == 1:
        return flat(node.args[0])
    if node.op == "interval":
        node = node.changed(op="list")
    args = []
    for arg in map(flat, node.args):
        joins = arg.op == node.op and node.op in ("add", "and", "or", "cup", "cap")
        args += arg.args if joins else [arg]
    return node.changed(args=tuple(args))
