"""Tokens to a raw tree, by precedence climbing.

Where a text can be read in two ways the parser asks `fork`, so that running it again with other
answers gives every reading.
"""

from collections.abc import Sequence

from quizgen.checker import limits
from quizgen.checker.errors import ReadError
from quizgen.checker.notation.applications import (
    lone,
    perhaps_real_root,
    read_call,
    read_observation,
)
from quizgen.checker.notation.calls import BIG_OPERATORS, build_call, mentions_index
from quizgen.checker.notation.cursor import Cursor
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.tree import (
    CONDITIONS,
    DOTS,
    TRUE,
    Node,
    apply,
)
from quizgen.checker.notation.vocabulary import CLOSERS, NUMPY, OPENERS

_RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "==": "eq", "!=": "ne"}
_SUM = 9
_POWERS = {
    "if": 1,
    "else": 1,
    "or": 2,
    "and": 3,
    "choose": 4,
    "over": 4,
    **dict.fromkeys([*_RELATIONS, "in", "notin"], 5),
    "cup": 6,
    "setminus": 6,
    "cap": 7,
    "..": 8,
    "...": 8,
    ":": 8,
}
_INFIX = {"choose": "binomial", "over": "div", "..": "span", "...": "span", ":": "span"}
_CLOSING = {"(": ")]", "[": "])", "{": "}", "⌊": "⌋", "⌈": "⌉"}
_WHOLE_DIVISIONS = frozenset({"//", "%", "%/%", "%%"})
_PRODUCTS = _WHOLE_DIVISIONS | {"*", "/", "@"}
_ENDS = CLOSERS | {""}
_AFTER_TERM = _ENDS | {"+", "-", ","}
_MAY_BE_POSTFIX = frozenset({"!", "%", "'", ".", "binomial", "perm"})
_LEAVES = frozenset({"num", "name", "index"})
_OPERANDS = frozenset({"num", "name", "const", "func", "macro", "sample", "index"})


def _divide_whole(sign: str, left: Node, right: Node, after_factors: bool) -> Node:
    """A quotient or remainder. R's signs bind tighter than * and /, and Python's do not."""
    if after_factors and sign in ("%/%", "%%") and left.op in ("mul", "div"):
        return apply(left.op, left.args[0], _divide_whole(sign, left.args[1], right, False))
    if "/" in sign:
        return apply("floor", apply("div", left, right))
    return build_call(Token("func", "mod", 0), [left, right])


class Parser(Cursor):
    def __init__(self, tokens: Sequence[Token], scope: Scope, taken: Sequence[bool] = ()) -> None:
        super().__init__(tokens, taken)
        self.scope = scope
        self.bars = 0  # absolute values open inside the current bracket
        self.counts_otherwise: bool | None = None  # x[1] by the less likely of R and Python

    def parse(self) -> Node:
        items = self.items()
        if self.token.kind != "end":
            raise self.unexpected()
        return items[0] if len(items) == 1 else Node("list", tuple(items))

    def items(self) -> list[Node]:
        """Items between commas; semicolons make each stretch of them a row."""
        rows: list[list[Node]] = []
        row: list[Node] = []
        while self.token.kind != "end" and self.token.text not in CLOSERS:
            if self.token.kind == "keyword":
                word = self.advance().text
                self.advance()
                row.append(Node("keyword", (self.expression(),), word))
            else:
                row.append(self.expression())
            if self.token.text in _ENDS:
                break
            if self.accept(";"):
                rows, row = [*rows, row], []
            elif not self.accept(","):
                break
            if self.sees("or") or self.sees("and"):  # 1, 2, or 3
                self.advance()
        if not rows:
            if not row and self.place == 0:
                raise self.unexpected()
            return row
        rows = list(filter(None, [*rows, row]))
        if len(rows) > 1:
            return [row[0] if len(row) == 1 else Node("list", tuple(row), "[]") for row in rows]
        return rows[0]

    def expression(self, floor: int = 0) -> Node:
        self.descend()
        negated = self.token.text == "not" and self.accept("not")
        left = apply("not", self.expression(4)) if negated else self.sum()
        while self.token.text not in _ENDS:
            if self.token.text == "," and self.peek().text == "if":
                self.advance()
            sign = self.token.text if self.token.kind == "op" else ""
            if sign == "|" and not self.bars:
                sign = "or"
            elif sign == "not" and self.peek().text == "in":
                sign = "notin"
            power = _POWERS.get(sign, 0)
            if power <= floor:
                break
            if self.advance().text == "|":
                self.accept("|")
            if sign in ("if", "else"):
                left = self.branch(left, sign)
            elif sign in _RELATIONS:
                left = self.relations(left, sign)
            elif sign == "notin":
                self.accept("in")
                left = apply("not", apply("in", left, self.expression(power)))
            else:
                left = apply(_INFIX.get(sign, sign), left, self.expression(power))
        self.level -= 1
        return left

    def relations(self, left: Node, sign: str) -> Node:
        links = [apply(_RELATIONS[sign], left, self.expression(5))]
        while self.token.text in _RELATIONS:
            op = _RELATIONS[self.advance().text]
            links.append(apply(op, links[-1].args[1], self.expression(5)))
        return links[0] if len(links) == 1 else Node("and", tuple(links))

    def branch(self, value: Node, sign: str) -> Node:
        """`a if c`, `a if c else b` or `b otherwise`."""
        self.accept("if")
        if sign == "else" or self.accept("else"):
            return apply("piecewise", value, TRUE)
        condition = self.expression(1)
        if self.token.kind == "end" and self.fork(even=False):  # a remark on the domain
            return value
        if not self.accept("else"):
            return apply("piecewise", value, condition)
        return apply("piecewise", value, condition, self.expression(), TRUE)

    def sum(self) -> Node:
        terms = [self.term()]
        while self.token.text in ("+", "-", "±"):
            sign, term = self.advance().text, self.term()
            terms.append(term if sign == "+" else Node("neg" if sign == "-" else "pm", (term,)))
        return terms[0] if len(terms) == 1 else Node("add", tuple(terms))

    def term(self, loop: str = "") -> Node:
        """A product. As the body of a `loop`, it may end before factors that lack the index."""
        if self.token.text in ("-", "±") and not loop and not self.signs_a_dividend():
            self.descend()
            node = apply("neg" if self.advance().text == "-" else "pm", self.term())
            self.level -= 1
            return node
        left = self.signed()
        if self.token.text in _AFTER_TERM:
            return left
        for count in range(limits.DEPTH):
            sign = self.token.text
            if sign in _AFTER_TERM:
                return left
            explicit = sign in _PRODUCTS
            if not (explicit or self.juxtaposed(left)) or (loop and self.ends_loop(left, loop)):
                return left
            if explicit:
                self.advance()
            right = self.signed()
            if sign == "*":
                left = Node("mul", (left, right))
            elif sign == "/":
                if self.token.text not in _AFTER_TERM:
                    right = self.divisor(right, not self.is_fraction_in_front(left, right))
                left = Node("div", (left, right))
            elif sign in _WHOLE_DIVISIONS:
                left = _divide_whole(sign, left, right, after_factors=count > 0)
            elif (
                sign == "@" and right.op == "sample" and left in (right, apply("transpose", right))
            ):
                left = apply("sum", apply("mul", right, right))
            elif sign == "@" and left.op == right.op == "sample":
                left = apply("sum", apply("mul", left, right))
            elif explicit:
                left = apply("mul", left, right)
            else:
                mixed = right.op == "div" and all(n.text.isdigit() for n in (left, *right.args))
                left = apply("add" if mixed and self.fork(even=False) else "mul", left, right)  # 3½
        raise ReadError("too_deep", f"A product may have up to {limits.DEPTH} factors.")

    def is_fraction_in_front(self, left: Node, right: Node) -> bool:
        """Whether a numeral over a numeral has a bracket or a space after it, as in 1/2 (a + b)."""
        top = left.args[-1] if left.op in ("mul", "neg") else left
        return top.op == right.op == "num" and (self.token.spaced or self.token.text in OPENERS)

    def signs_a_dividend(self) -> bool:
        """Whether this minus may belong to the first factor alone, as in -(-n//2)."""
        later = [token.text for token in self.tokens[self.place :]]
        return self.token.text == "-" and not _WHOLE_DIVISIONS.isdisjoint(later[:-2])

    def ends_loop(self, body: Node, loop: str) -> bool:
        following = self.peek() if self.token.text in ("*", "/") else self.token
        if not mentions_index(body):
            return False
        if following.kind == "func" and BIG_OPERATORS.get(following.text, "sum") != "sum":
            return True
        return loop != "sum" and self.fork(even=False)

    def extend(self, node: Node, even: bool) -> Node:
        """A denominator, exponent or bare argument, with the factors that it may take in."""
        while self.token.text not in _AFTER_TERM and self.juxtaposed(node) and self.fork(even):
            node = apply("mul", node, self.signed())
        return node

    def divisor(self, first: Node, even: bool) -> Node:
        """A denominator. Nobody divides by the indicator in `24/y^4 I(y > 2)`."""
        whole = self.extend(first, even)
        if whole is not first and lone(whole.args[-1]).op in (*CONDITIONS, "indicator"):
            raise ReadError("syntax", "An indicator cannot be a divisor.")
        return whole

    def juxtaposed(self, left: Node) -> bool:
        token = self.token
        if token.kind == "num" and self.peek(-1).kind == "num":
            if self.peek(-2).text not in ("^", "_") and self.peek(-2).kind != "func":
                raise ReadError("syntax", "two numbers stand side by side.", token.at)
        elif token.text == "|" and not self.bars:
            bars = sum(later.text == "|" for later in self.tokens[self.place :])
            is_or = bars % 2 or (
                self.peek().text == "|" and self.peek(2).text != "|" and token.spaced
            )
            return not is_or and left.op not in CONDITIONS
        elif token.text == "|":  # it opens another pair if two bars close together: |a|b||
            later = [each.text for each in self.tokens[self.place + 1 :]]
            end = later.index("|") if "|" in later else 0
            closes_both = end and later[end + 1] == "|" and later.count("|") == self.bars + 1
            return bool(closes_both) and self.peek().kind in _OPERANDS
        elif token.text == "...":
            return left.op != "num" and (
                left.op != "neg" and self.peek().kind in ("sample", "macro")
            )
        return token.kind in _OPERANDS or token.text in OPENERS

    def signed(self) -> Node:
        """A factor, with its sign and its exponent."""
        token = self.token
        if token.kind in _LEAVES and self.tokens[self.place + 1].text != "_":
            self.place += 1
            self.token = self.tokens[self.place]
            base = Node(token.kind, (), token.text)
        elif token.text in ("+", "-"):
            self.descend()
            sign, operand = self.advance().text, self.signed()
            self.level -= 1
            return operand if sign == "+" else apply("neg", operand)
        else:
            base = self.atom()
        if self.token.text in _MAY_BE_POSTFIX:
            base = self.postfix(base)
        return self.raised(base) if self.token.text == "^" else base

    def raised(self, base: Node) -> Node:
        self.advance()
        if self.token.kind == "op" and (self.accept("'") or self.accept_all("{", "'", "}")):
            return apply("transpose", base)
        self.descend()
        if self.sees("{"):
            exponent = self.group()
            if self.accept("^"):
                exponent = apply("pow", exponent, self.signed())
        else:
            bracketed = self.token.text in OPENERS
            exponent = self.signed()
            if not bracketed and (not self.token.spaced or base.op == "e" or exponent.op == "neg"):
                exponent = self.extend(exponent, even=False)
        self.level -= 1
        return self.postfix(perhaps_real_root(self, apply("pow", base, exponent)))

    def postfix(self, node: Node) -> Node:
        while True:
            token = self.token
            if token.kind == "func" and token.text in ("binomial", "perm"):
                following = self.peek()
                worded = token.text == "binomial" and token.spaced and following.spaced
                if worded and self.fork(even=False):  # 2N - 1 choose k
                    self.token = token.changed(kind="op", text="choose")
                    return node
                if following.kind not in ("num", "name", "index") and following.text != "_":
                    return node
                self.advance()
                self.accept("_")
                node = build_call(token, [node, self.script()])
            elif token.text not in ("!", "%", "'", "."):
                return node
            elif self.accept("!"):
                if self.sees("!"):
                    raise ReadError("syntax", "write (n!)! or the product in full.", token.at)
                node = apply("factorial", node)
            elif token.text == "%" and self.is_remainder(node):
                return node
            elif self.accept("%"):
                node = apply("percent", node)
            elif self.accept("'") or self.accept_all(".", "'"):
                node = apply("transpose", node)
            elif self.peek().text == "length" and self.peek(2).text != "(":  # X.size
                self.advance()
                node = build_call(self.advance(), [node])
            elif self.peek().kind == "func" and self.peek(2).text == "(":  # X.mean()
                self.advance()
                method = self.advance()
                method = method.changed(text=NUMPY.get(method.text, method.text))
                node = build_call(method, [node, *self.bracket().args])
            else:
                return node

    def is_remainder(self, left: Node) -> bool:
        """Whether this % is Python's, as in n % 2, and not a per cent sign, as in 5% n."""
        following = self.peek()
        if following.kind not in _OPERANDS and following.text != "(":
            return False
        return left.op != "num" or following.kind == "num" or self.fork(even=False)

    def atom(self) -> Node:
        token = self.token
        if token.text == "{" and self.peek(2).text in ("_", "^") and self.accept_all("{", "}"):
            return self.atom()
        if token.text in OPENERS:
            node = self.bracket()
            if token.text in "⌊⌈":
                return apply("floor" if token.text == "⌊" else "ceil", lone(node))
            return node.args[0] if node.text == "()" and len(node.args) == 1 else node
        if token.text in ("_", "^") and any(self.peek(k).text == "binomial" for k in (2, 4)):
            self.advance()  # the raised or lowered n of nCk
            return self.script()
        if token.kind not in _OPERANDS and token.text not in ("|", "...", ".."):
            raise self.unexpected()
        self.advance()
        if token.kind in _LEAVES:
            if token.text == "1" and self.sees("_"):
                return read_call(self, Token("func", "indicator", token.at))
            return Node(token.kind, (), token.text)
        if token.kind == "const":
            return Node(token.text)
        if token.kind == "macro":
            return self.scope.macros[token.text]
        if token.kind == "sample":
            return read_observation(self, token.text)
        if token.kind == "func":
            self.descend()
            node = read_call(self, token)
            self.level -= 1
            return node
        if token.text != "|":
            return DOTS
        self.bars += 1
        inside = self.expression(_SUM)
        self.bars -= 1
        if not self.accept("|"):
            raise ReadError("bracket", "this | is never closed.", token.at)
        return apply("abs", inside)

    def bracket(self) -> Node:
        opener = self.advance()
        bars, self.bars = self.bars, 0
        builder = self.builder() if opener.text == "{" else None
        items = [] if builder else self.items()
        self.bars = bars
        closer = self.token
        if closer.kind == "end":
            raise ReadError("bracket", f"this {opener.text} is never closed.", opener.at)
        if closer.text not in CLOSERS:
            raise self.unexpected()
        closing = _CLOSING[opener.text]
        if closer.text != closing[0] and not (len(items) == 2 and closer.text in closing):
            raise ReadError("bracket", f"{closer.text} does not close {opener.text}.", closer.at)
        self.advance()
        return builder or Node("list", tuple(items), opener.text + closer.text)

    def builder(self) -> Node | None:
        """The inside of {x : condition} or {x in S | condition}."""
        if self.token.kind not in ("name", "index", "sample"):
            return None
        rest = [token.text for token in self.tokens[self.place + 1 :]]
        if rest[:1] == ["in"]:
            if ":" not in rest and rest.count("|") % 2 == 0:
                return None
        elif not (rest[:1] == [":"] or (rest[:1] == ["|"] and rest.count("|") % 2)):
            return None
        variable = Node(self.token.kind, (), self.advance().text)
        conditions = []
        if self.accept("in"):
            conditions.append(apply("in", variable, self.atom()))
        self.advance()
        return apply("builder", variable, Node("and", (*conditions, *self.items())))

    def group(self) -> Node:
        return lone(self.bracket())

    def script(self) -> Node:
        """What LaTeX takes as one argument: a group or a single token."""
        if self.token.text in OPENERS:
            return self.group()
        if self.token.kind == "func":
            raise self.unexpected()
        return self.atom()
