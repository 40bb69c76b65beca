"""Every way to write a matrix, and a little matrix algebra, as rows of raw entries."""

from collections.abc import Sequence
from typing import TypeAlias

from quizgen.checker import limits
from quizgen.checker.errors import ReadError
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.tree import ONE, TRUE, TWO, ZERO, Node, apply, minus, number, walk
from quizgen.checker.notation.vocabulary import CLOSERS, OPENERS

Rows: TypeAlias = list[list[Node]]

_BUILDERS = frozenset({"matrix", "diag", "eye", "rbind", "cbind"})
_MOST_PRODUCTS = 3


def with_commas(tokens: list[Token]) -> list[Token]:
    """Read spaces as commas in `[1 2; 3 4]` and in what NumPy prints."""
    if any(token.text == "," for token in tokens):
        return tokens
    spaced: list[Token] = []
    openers: list[str] = []
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        starts = token.kind != "op" or token.text in OPENERS
        starts |= token.text == "-" and after is not None and not after.spaced
        ends = before is not None and (before.kind != "op" or before.text in CLOSERS)
        bare = not openers and before is not None and before.kind == token.kind == "num"
        if token.spaced and starts and ends and (bare or openers in (["("], ["["], ["[", "["])):
            spaced.append(Token("op", ",", token.at))
        if token.text in OPENERS:
            openers.append(token.text)
        elif token.text in CLOSERS:
            openers = openers[:-1]
        spaced.append(token)
    return spaced


def rows_of(raw: Node) -> Rows:
    """The rows of a matrix. A flat list is a column, and a lone value a matrix of one entry."""
    heavy = [part for part in walk(raw) if part.op in ("mul", "pow") and _is_matrix(part.args[0])]
    if len(heavy) > _MOST_PRODUCTS:
        raise ReadError("too_large", "Multiply these matrices out.")
    return _rows(raw)


def _is_matrix(node: Node) -> bool:
    if node.op == "list":
        return len(node.args) != 1 or node.args[0].op == "list" or _is_matrix(node.args[0])
    if node.op in ("add", "neg", "mul", "div", "pow", "transpose"):
        return any(map(_is_matrix, node.args))
    return node.op in _BUILDERS


def _rows(node: Node) -> Rows:
    rows = _build(node) if _is_matrix(node) else [[node]]
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise ReadError("ragged", "Every row needs the same number of entries.")
    _require_small(len(rows) * len(rows[0]))
    return rows


def _require_small(entries: int) -> None:
    if entries > limits.ENTRIES:
        raise ReadError("too_large", f"A matrix may have up to {limits.ENTRIES} entries.")


def _flat(nodes: Sequence[Node]) -> list[Node]:
    return [entry for node in nodes for row in _rows(node) for entry in row]


def _transpose(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _whole(node: Node) -> int:
    if node.op != "num" or not node.text.isdigit() or len(node.text) > 6 or not int(node.text):
        raise ReadError("shape", "A number of rows or columns must be a small positive integer.")
    return int(node.text)


def _diagonal(entries: Sequence[Node]) -> Rows:
    _require_small(len(entries) ** 2)
    size = range(len(entries))
    return [[entries[row] if row == column else ZERO for column in size] for row in size]


def _build(node: Node) -> Rows:
    op, args = node.op, node.args
    if op == "list":
        if len(args) == 1 and (args[0].op != "list" or any(map(_is_matrix, args[0].args))):
            return _rows(args[0])
        return [_flat([arg]) for arg in args]
    if op in ("rbind", "cbind"):
        rows = _rows(Node("list", args))
        return rows if op == "rbind" else _transpose(rows)
    if op == "diag":
        if len(args) == 1 and not _is_matrix(args[0]):  # R's diag(2)
            return _build(apply("eye", *args))
        return _diagonal(_flat(args))
    if op == "eye":
        return _diagonal([ONE] * _whole(args[0]))
    if op == "matrix":
        return _filled(args)
    if op == "transpose":
        return _transpose(_rows(args[0]))
    if op == "neg":
        return [[apply(op, entry) for entry in row] for row in _rows(args[0])]
    if op == "add":
        terms = [_rows(arg) for arg in args]
        if len({(len(term), len(term[0])) for term in terms}) > 1:
            raise ReadError("shape", "Only matrices of one shape can be added.")
        rows_by_term = zip(*terms, strict=True)
        return [[Node(op, e) for e in zip(*rows, strict=True)] for rows in rows_by_term]
    left, right = args
    if op == "mul" and not _is_matrix(left):
        return [[apply(op, left, entry) for entry in row] for row in _rows(right)]
    if op == "mul" and _is_matrix(right):
        return _product(_rows(left), _rows(right))
    if op == "pow" and not _is_matrix(right):
        return _power(_rows(left), right)
    if not _is_matrix(right):
        return [[apply(op, entry, right) for entry in row] for row in _rows(left)]
    raise ReadError("shape", "A matrix cannot be a divisor or an exponent.")


def _filled(args: Sequence[Node]) -> Rows:
    """SymPy's Matrix([[..]]) and R's matrix(c(..), nrow, ncol), which fills by columns."""
    positional = [arg for arg in args if arg.op != "keyword"]
    if len(positional) == 3 and _is_matrix(positional[2]):  # SymPy's Matrix(2, 2, [..]), by rows
        positional = [positional[2], *positional[:2], TRUE]
    named = dict(zip(("data", "nrow", "ncol", "byrow"), positional, strict=False))
    named |= {arg.text: arg.args[0] for arg in args if arg.op == "keyword"}
    if "data" not in named or not named.keys() <= {"data", "nrow", "ncol", "byrow"}:
        raise ReadError("arguments", "matrix takes its entries, nrow, ncol and byrow.")
    if len(named) == 1:
        return _rows(named["data"])
    entries = _flat([named["data"]])
    width = _whole(named["ncol"]) if "ncol" in named else 0
    height = _whole(named["nrow"]) if "nrow" in named else len(entries) // (width or 1) or 1
    width = width or len(entries) // height
    if height * width != len(entries):
        raise ReadError("ragged", "The entries do not fill the matrix.")
    if named.get("byrow") == TRUE:
        return [entries[row * width : (row + 1) * width] for row in range(height)]
    return [entries[row::height] for row in range(height)]


def _product(left: Rows, right: Rows) -> Rows:
    if len(left[0]) != len(right) or len(right) > 4:
        raise ReadError("shape", "Multiply these matrices out.")
    return [
        [
            Node("add", tuple(apply("mul", a, b) for a, b in zip(row, column, strict=True)))
            for column in _transpose(right)
        ]
        for row in left
    ]


def _power(rows: Rows, exponent: Node) -> Rows:
    if exponent == TWO:
        return _product(rows, rows)
    if exponent != number(-1) or (len(rows), len(rows[0])) != (2, 2):
        raise ReadError("shape", "Write this power of a matrix out.")
    (a, b), (c, d) = rows
    determinant = minus(apply("mul", a, d), apply("mul", b, c))
    adjugate = [[d, apply("neg", b)], [apply("neg", c), a]]
    return [[apply("div", entry, determinant) for entry in row] for row in adjugate]
