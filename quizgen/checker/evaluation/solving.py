"""Where a formula such as x/theta - 1 or t - |x| changes sign, found by undoing its operations."""

from quizgen.checker.notation.tree import TWO, ZERO, Node, apply, names_in

_MOST = 8  # solutions; each square or absolute value doubles them


def solutions(function: Node, name: str) -> list[Node] | None:
    """Formulas for the name's values at which the function is 0 or has a pole.

    None if the name occurs in two terms of a sum, or inside an operation that is not undone here.
    """
    return _solutions(function, name, [ZERO])


def _solutions(function: Node, name: str, values: list[Node]) -> list[Node] | None:
    op, args = function.op, function.args
    if op == "name":
        return values
    if op not in ("add", "neg", "mul", "div", "abs") and (op, args[1:]) != ("pow", (TWO,)):
        return None
    places = [place for place, arg in enumerate(args) if name in names_in(arg)]
    if places[1:] and op in ("mul", "div") and values == [ZERO]:
        first, second = (_solutions(arg, name, values) for arg in args)
        return first and second and first + second
    if len(places) != 1:
        return None
    (place,) = places
    others = args[:place] + args[place + 1 :]
    if op == "neg":
        values = [_negative(value) for value in values]
    elif op == "add":
        values = [_sum(value, *map(_negative, others)) for value in values]
    elif op == "mul":
        values = [apply("div", value, *others) for value in values]
    elif op == "div" and place == 0:
        values = [apply("mul", value, *others) for value in values]
    elif op == "div":
        values = [*(apply("div", *others, value) for value in values), ZERO]
    elif op == "pow":
        values = [apply("sqrt", value) for value in values]
        values += [_negative(value) for value in values]
    else:  # adding 0*sqrt(v) leaves no value where v is negative
        values = [_sum(value, apply("mul", ZERO, apply("sqrt", value))) for value in values]
        values += [_negative(value) for value in values]
    return _solutions(args[place], name, values) if len(values) <= _MOST else None


def _sum(*terms: Node) -> Node:
    kept = tuple([term for term in terms if term != ZERO]) or (ZERO,)
    return Node("add", kept) if kept[1:] else kept[0]


def _negative(node: Node) -> Node:
    if node.op == "neg":
        return node.args[0]
    return node if node == ZERO else apply("neg", node)
