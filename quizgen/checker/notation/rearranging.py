"""Whether one formula is another with its terms and factors in a different order.

Only numerals are worked out, and exactly. Nothing is cancelled and no divisor is turned over, so
the two formulas also lack a value at the same points.
"""

import math
from collections.abc import Hashable
from decimal import Decimal

from quizgen.checker.memory import remembering
from quizgen.checker.notation.tree import ONE, TWO, Node, operations_in

_PRODUCTS = frozenset({"mul", "div", "neg", "pow", "num"})
_LONGEST = 30  # characters of a numeral that is worked with
_HALF = ("mul", 1, 2, (), ())


def is_rearranged(key: Node, answer: Node) -> bool:
    if key == answer:
        return True
    # A false condition switches off an undefined factor, so its place in a product matters.
    plain = operations_in(key).isdisjoint(("indicator", "piecewise"))
    return plain and _key_form(key) == _form(answer)


def _form(node: Node) -> Hashable:
    """What all the arrangements of a formula share."""
    if node.op == "name":
        return node.text
    if node.op not in _PRODUCTS:
        return _factor_form(node)
    above: list[Hashable] = []
    below: list[Hashable] = []
    top, bottom = _gather(node, above, below)
    if top == bottom and len(above) == 1 and not below:
        return above[0]
    above.sort(key=hash)
    below.sort(key=hash)
    common = math.gcd(top, bottom) if bottom > 0 else -math.gcd(top, bottom)
    return "mul", top // common, bottom // common, tuple(above), tuple(below)


_key_form = remembering(_form)


def _gather(node: Node, above: list[Hashable], below: list[Hashable] | None) -> tuple[int, int]:
    """Add a product's factors to the lists, and give its numerals as one fraction.

    Inside a divisor, `above` is the list of those below the bar, and there is no `below`.
    """
    op, args = node.op, node.args
    if op == "name":
        above.append(node.text)
        return 1, 1
    if op == "mul":
        (a, b), (c, d) = _gather(args[0], above, below), _gather(args[1], above, below)
        return a * c, b * d
    if op == "num" and len(node.text) < _LONGEST and node.text.replace(".", "").isdigit():
        if value := Decimal(node.text):
            return value.as_integer_ratio()
    elif op == "neg":
        a, b = _gather(args[0], above, below)
        return -a, b
    elif op == "div" and below is not None:
        (a, b), (c, d) = _gather(args[0], above, below), _gather(args[1], below, None)
        return a * d, b * c
    elif op == "pow" and args[1] == ONE:
        return _gather(args[0], above, below)
    elif op == "pow" and args[1] == TWO and args[0].op == "name":
        above += [args[0].text] * 2
        return 1, 1
    above.append(_factor_form(node))
    return 1, 1


def _factor_form(node: Node) -> Hashable:
    op, args = node.op, node.args
    if op == "add":
        terms = [term for arg in args for term in (arg.args if arg.op == "add" else (arg,))]
        return op, *sorted(map(_form, terms), key=hash)
    forms = tuple(map(_form, args))
    if op == "pow" and args[0].op == "e":
        return "exp", "", forms[1:]
    if op == "pow" and forms[1] == _HALF:
        return "sqrt", "", forms[:1]
    return op, node.text, tuple(sorted(forms, key=hash)) if op in ("min", "max") else forms
