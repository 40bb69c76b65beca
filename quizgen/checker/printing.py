"""A key as it is printed: tidy, with a decimal beside whatever is hard to size up."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from quizgen.checker.evaluation.precise import constant
from quizgen.checker.evaluation.tolerance import decimal_text, is_approximate
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.memory import remembering
from quizgen.checker.notation.latex import to_latex
from quizgen.checker.notation.tidy import rational, tidy, written
from quizgen.checker.notation.tree import CONDITIONS, Node, names_in, number, rewrite, walk

_DIGITS = 5
_PLACES = 4
_UNREADABLE = 8
"""A numeral of this many digits, in a fraction, tells a reader nothing."""
_HOLDERS = CONDITIONS | {"list", "interval", "law", "keyword", "cup", "cap", "setminus", "builder"}
_ARITHMETIC = frozenset({"num", "neg", "add", "mul", "div", "pow", "sqrt", "exp", "log", "pi", "e"})


def entries(node: Node) -> list[Node]:
    """The constants that stand by themselves: the whole key, its members, ends or parameters."""
    if node.op in _HOLDERS:
        return [entry for arg in node.args for entry in entries(arg)]
    return [node] if all(part.op in _ARITHMETIC for part in walk(node)) else []


def with_entries(node: Node, change: Callable[[Node], Node]) -> Node:
    if node.op in _HOLDERS:
        return Node(node.op, tuple(with_entries(arg, change) for arg in node.args), node.text)
    return change(node) if entries(node) else node


def _is_ugly(entry: Node) -> bool:
    value = rational(entry)
    if value is None:
        return True
    is_fraction = any(part.op == "div" for part in walk(entry))
    return is_fraction and (abs(value.numerator) > 20 or value.denominator > 20)


def _is_short_decimal(value: Fraction) -> bool:
    places = _PLACES if value.denominator < 1000 else 2 * _PLACES
    return pow(10, places, value.denominator) == 0


@remembering
def exact(tree: Node) -> Node:
    """The same value, tidied. 123/10 is 12.3, if all that stand beside it are decimals too."""
    tree = tidy(tree)
    values = {entry: value for entry in entries(tree) if (value := rational(entry)) is not None}
    if any(map(_is_ugly, values)) and all(map(_is_short_decimal, values.values())):
        return with_entries(tree, lambda e: written(values[e], True) if e in values else e)
    return tree


def _decimal(node: Node, digits: int) -> Node:
    try:
        value: Decimal = constant(node)
    except TooLarge:
        return node
    if not value.is_finite() or (node.op == "num" and node.text.isdigit()):
        return node
    return number(decimal_text(value, with_whole_digits(value, digits)))


def with_whole_digits(value: Decimal, digits: int) -> int:
    """Enough digits that 1234567.89 does not print as 1234600."""
    return max(digits, value.adjusted() + 2) if value.adjusted() < 12 else digits


def without_long_decimals(tree: Node, digits: int = _DIGITS) -> Node:
    """With each constant that holds a float's many digits worked out to a few."""

    def short(node: Node) -> Node | None:
        is_constant = all(part.op in _ARITHMETIC for part in walk(node))
        return _decimal(node, digits) if is_constant and is_approximate(node) else None

    return rewrite(tree, short)


@remembering
def key_markdown(tree: Node) -> str:
    tree = exact(tree)
    is_value = not names_in(tree)
    about = r"\approx " * (tree.op not in CONDITIONS)
    if is_approximate(tree):
        tree = without_long_decimals(tree)
        tree = with_entries(tree, lambda e: _decimal(e, _DIGITS) if _is_ugly(e) else e)
        return f"${about}{to_latex(tree)}$" + " (rounded)" * (not about)
    ugly = [entry for entry in entries(tree) if _is_ugly(entry)]
    if not ugly or not (is_value or tree.op in _HOLDERS):
        return f"${to_latex(tree)}$"
    rounded = with_entries(tree, lambda entry: _decimal(entry, _DIGITS))
    if rounded == tree:
        return f"${to_latex(tree)}$"
    if not about:
        return f"${to_latex(tree)}$, or about ${to_latex(rounded)}$"
    if any(len(part.text) >= _UNREADABLE for part in walk(*ugly)):
        return f"${about}{to_latex(rounded)}$"
    return f"${to_latex(tree)} {about}{to_latex(rounded)}$"
