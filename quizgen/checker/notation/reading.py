"""From a typed text to its readings: labels, chains of equal members, commas and ambiguity."""

import re
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from quizgen.checker import limits
from quizgen.checker.errors import ReadError
from quizgen.checker.memory import remembering
from quizgen.checker.notation.calls import BIG_OPERATORS
from quizgen.checker.notation.formulas import condition, scalar
from quizgen.checker.notation.parser import Parser
from quizgen.checker.notation.scanner import Token, scan
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.tree import SIZE, Node, apply, depth, number, walk
from quizgen.checker.notation.vocabulary import CLOSERS, FUNCTIONS, OPENERS

_LINKS = frozenset({"=", "≈", "~", "∝"})
_LINKS_OR_COLON = _LINKS | {":"}
_ORDERS = frozenset({"<", "<=", ">", ">="})
_SUMS = ("sum", "bigsum", "Sigma", "prod", "bigprod")
_SIZED = frozenset({*BIG_OPERATORS, "length"})  # functions that may bring in n
_LEAD_IN = re.compile(
    r"(?:(?:the\s+|my\s+|final\s+)*(?:answer|ans|result)\s*(?:is\b|:)|it\s+is\b|about\b"
    r"|approx(?:imately\b|\.|\b)|roughly\b|proportional\s+to\b|\[1\](?=\s+[-\d]))\s*",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"\*\*(.+)\*\*", re.DOTALL)
_LONE_COMMA = re.compile(r"[-+]?\d+,\d+(?:e[-+]?\d+|%|\*10\^.+)?")
_BETWEEN_LINES = re.compile(r"(?<=[\w)\]])[ \t\r]{0,9}\n(?=\s*(?:[\w(\[.]|-\S))")
_PLAIN_NUMBER = re.compile(r"(-?)([0-9]+(?:\.[0-9]+)?)(?:/([0-9]+))?")
_GROUP = re.compile(r"\d{3}(?:\.\d*)?")
_NAMED_CURVES = ("gamma", "pi", "S", "t")  # a power, prior or survival function
_LETTERS = {"alpha": "a", "beta": "b"}
_COUNTS = ("abcd", "123456789", "0123456789")
_LABEL_PARTS = frozenset(
    {"name", "index", "sample", "at", "order", "list", "num", "mul", "pi", "or"}
)


class Reading(NamedTuple):
    tree: Node
    by_the_rules: bool = True  # False for what the student may have meant instead


def lines_joined(text: str, sign: str) -> str:
    """The text with a sign at each line break that stands between two values."""
    return _BETWEEN_LINES.sub(sign, text)


def tokenize(text: str) -> list[Token]:
    """Tokens, without the words and full stop that make an answer a sentence."""
    body = text.rstrip()
    if body.endswith(".") and not body.endswith(("..", "\\right.")):
        body = body[:-1]
    start = len(body) - len(body.lstrip().removeprefix("'"))  # a spreadsheet's escape
    if emphasis := _EMPHASIS.fullmatch(body, start):
        body, start = body[: emphasis.end(1)], emphasis.start(1)
    if lead_in := _LEAD_IN.match(body, start):
        start = lead_in.end()
    tokens = scan(" " * start + body[start:])
    if len(tokens) > 1 and tokens[-1].text in (".", ";"):
        tokens.pop()
    if len(tokens) > 1 and tokens[-1].text == "..." and "." in tokens[-2].text:
        tokens.pop()  # 0.333...
    if not tokens:
        raise ReadError("syntax", "There is no answer to read.")
    return tokens


def top_level(tokens: Sequence[Token]) -> list[int]:
    """The places of the tokens that stand outside all brackets."""
    places, level = [], 0
    for place, token in enumerate(tokens):
        if token.text in OPENERS:
            level += 1
        elif token.text in CLOSERS:
            level -= 1
        elif not level:
            places.append(place)
    return places


def split(tokens: list[Token], signs: Container[str]) -> list[list[Token]]:
    """The stretches between those of the signs that stand outside all brackets."""
    cuts = [place for place in top_level(tokens) if tokens[place].text in signs]
    return [tokens[a + 1 : b] for a, b in pairwise([-1, *cuts, len(tokens)])]


def with_range_as_condition(tokens: list[Token]) -> list[Token]:
    """`1/theta, 0 < x < theta` as `1/theta if 0 < x < theta`."""
    if _ORDERS.isdisjoint([token.text for token in tokens]):
        return tokens
    parts = split(tokens, (",",))
    if [len(split(part, _ORDERS)) > 1 for part in parts] != [False, True] or not parts[0]:
        return tokens
    worded = parts[1][0].text in ("if", "for", "when")
    return tokens if worded else [*parts[0], Token("op", "if", parts[1][0].at), *parts[1]]


def joined(parts: Iterable[list[Token]]) -> list[Token]:
    """The stretches with commas between them."""
    return [token for part in parts for token in (Token("op", ",", part[0].at), *part)][1:]


def members(tokens: list[Token], scope: Scope) -> list[list[Token]]:
    """The sides of a = b = c, without leading labels."""
    if tokens[0].kind == "word" and [token.text for token in tokens[1:3]] == ["<", "-"]:
        tokens = tokens[3:] if tokens[3:] and tokens[3].spaced and not tokens[2].spaced else tokens
    if _LINKS_OR_COLON.isdisjoint([token.text for token in tokens]):
        return [tokens]
    cuts = [
        place
        for place in top_level(tokens)
        if tokens[place].text in _LINKS or (tokens[place].text == ":" and tokens[0].kind == "word")
        if not (place > 1 and tokens[place - 2].text == "_")  # sum_i=1^n and X_n:n
        or not (tokens[place - 3].text in _SUMS or _is_rank(tokens[place:]))
    ]
    if len(cuts) > limits.CHAIN:
        raise ReadError("too_long", f"An answer may chain up to {limits.CHAIN} equal members.")
    sides = [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]
    if any(_ends_in_label(side) for side in sides[1:-1]):
        raise ReadError("shape", "Give the values alone, in order, without their names.")
    dropped = 0
    while dropped < len(cuts):
        side, link = sides[dropped], tokens[cuts[dropped]].text
        # Before an arrow may stand any quantity of the question, as sqrt(n)(T - mu).
        subject = link == "~" and not _is_formula(side, scope)
        if side and not subject and not is_label(side, scope, first=not dropped):
            break
        dropped += 1
    if not all(sides[dropped:]):
        raise ReadError("syntax", "something is missing beside this sign.", tokens[cuts[-1]].at)
    return sides[dropped:]


def without_counted_labels(tokens: list[Token]) -> list[Token]:
    """`a = 4, b = 5` or `w1 = 4, w2 = 5` as `4, 5`. Other labels do not tell the order."""
    inside = tokens[1:-1] if tokens[0].text in OPENERS and tokens[-1].text in CLOSERS else tokens
    entries = [split(entry, ("=", "≈", ":")) for entry in split(inside, (",", ";", "and"))]
    if len(entries) < 2 or not all(len(entry) == 2 and all(entry) for entry in entries):
        return tokens
    labels = ["".join(_LETTERS.get(t.text, t.text) for t in label) for label, _ in entries]
    changing = ["".join(signs) for signs in zip(*labels, strict=False) if len(set(signs)) > 1]
    counts = len(changing) == 1 and any(order.startswith(changing[0]) for order in _COUNTS)
    if not counts or len(set(map(len, labels))) > 1:
        return tokens
    return joined(value for _, value in entries)


def _is_rank(tokens: Sequence[Token]) -> bool:
    return [token.text for token in tokens[:2]] == [":", "n"] and not tokens[1].spaced


def _is_formula(tokens: Sequence[Token], scope: Scope) -> bool:
    try:
        scalar(readings(tokens, scope)[0].tree)
    except ReadError:
        return False
    return True


def _ends_in_label(side: Sequence[Token]) -> bool:
    """Whether this is the `18, b` of `a = 18, b = 10`."""
    commas = (place for place in top_level(side[:-1]) if side[place].text in (",", ";"))
    return any(side[place + 1].kind == "word" for place in commas)


def is_label(tokens: Sequence[Token], scope: Scope, first: bool = True) -> bool:
    """Whether this names the answer, as MSE, I(theta) and sigma^2 do, and is not a second try."""
    if tokens[0].text + tokens[-1].text in ("()", "[]"):  # (T_1, T_2)
        return first and is_tuple_of_names(tokens)
    if tokens[0].text == tokens[-1].text == "|" and len(tokens) == 3:  # the size of a set
        return tokens[1].kind == "word" and tokens[1].text not in scope.declared
    if tokens[0].kind != "word":
        return False
    try:
        tree = readings(tokens, scope)[0].tree
    except ReadError:
        outside = [tokens[place].text for place in top_level(tokens)]
        if "," in outside and "|" not in outside:
            return False
        arithmetic = any(sign in outside[:-1] for sign in "+-*/")
        # L(N)/L(N-1) and dl/dtheta name a quantity; p/n is a formula with a wrong name.
        applied = len(tokens) > 1 and tokens[1].text in ("(", "[") and len(tokens[0].text) < 5
        worded = tokens[0].text in ("d", "dl", "dL", "partial", "p", "z", "t", "log")
        expected = tokens[0].text in ("E", "EX", "EY") and "E" not in scope.declared
        return not arithmetic or applied or expected or (worded and _is_named(outside))
    if not first:
        return False
    if tokens[0].text in _NAMED_CURVES and top_level(tokens) == [0]:
        return True
    if tree.op == "pow" and tree.args[1].text == "2" and tree.args[0].op not in ("e", "pi"):
        tree = tree.args[0]
    if len(tokens) == 1 or tree.op in ("var", "sd") or tokens[1].text in ("bar", "_", "^"):
        return len(tokens) == 1 or (
            not any(token.text in "+-*/" for token in tokens)
            and (tree.op not in ("pow", "loop", "sum", "prod"))
        )
    parts = walk(tree)
    applied = tree.op != "mul" or tokens[1].text in OPENERS
    return applied and all(part.op in _LABEL_PARTS for part in parts)


def is_tuple_of_names(tokens: Sequence[Token]) -> bool:
    """(a', b') or (L(1), L(2)), but not (min(X), max(X))."""
    signs = {token.text for token in tokens[1:-1] if token.kind == "op"}
    calls = any(len(token.text) > 2 and token.text in FUNCTIONS for token in tokens)
    named = signs <= {",", "_", "^", "{", "}", "'", "|", "...", *("" if calls else "()")}
    return tokens[1].kind == "word" and "," in signs and named


def _is_named(outside: Sequence[str]) -> bool:
    if outside[0] in ("p", "z", "t", "log"):  # p-value, z-score, log-likelihood
        return len(outside) == 3 and outside[1] == "-" and len(outside[2]) > 3
    return "/" in outside


def readings(tokens: Sequence[Token], scope: Scope) -> list[Reading]:
    """Every raw tree that the tokens can stand for, the plainest first."""
    resolved = scope.resolve(tokens)
    unsized = "n" not in scope.declared and not _SIZED.isdisjoint([t.text for t in resolved])
    found: list[Reading] = []
    pending: list[tuple[bool, ...]] = [()]
    for taken in pending:
        parser = Parser(resolved, scope, taken)
        try:
            tree = parser.parse()
        except ReadError:
            if not taken:
                raise
            continue
        if len(resolved) > limits.DEPTH and depth(tree) > limits.DEPTH:
            raise ReadError("too_deep", f"An answer may be up to {limits.DEPTH} operations deep.")
        if unsized and SIZE in walk(tree):
            raise ReadError("unknown_name", "There is no sample here, so give a sum both limits.")
        found.append(Reading(tree, parser.by_the_rules))
        for fork in range(len(taken), parser.forks):
            if len(pending) < limits.READINGS:
                pending.append((*taken, *[False] * (fork - len(taken)), True))
    return found


def comma_readings(tokens: list[Token], integer: bool = False) -> list[list[Token]]:
    """The tokens with 1,234 and 0,25 each made one number; a lone 1,234 has two readings."""
    if not any(b.kind == "num" and (b.spaced or a.text in ",}") for a, b in pairwise(tokens)):
        return [tokens]
    for place in range(len(tokens) - 3, 0, -1):  # LaTeX writes 1{,}234
        if [token.text for token in tokens[place : place + 3]] == ["{", ",", "}"]:
            tokens = [*tokens[:place], tokens[place + 1], *tokens[place + 3 :]]
    grouped = _join_thousands(tokens)
    lone = _LONE_COMMA.fullmatch("".join(token.text for token in tokens))
    place = 1 if tokens[0].kind == "num" else 2
    if not lone or tokens[place].text != "," or tokens[place + 1].spaced:
        return [grouped]
    digits = f"{tokens[place - 1].text}.{tokens[place + 1].text}"
    decimal = [*tokens[: place - 1], tokens[place - 1].changed(text=digits), *tokens[place + 2 :]]
    if len(grouped) == len(tokens):
        return [decimal]
    return [grouped] if integer else [grouped, decimal]


def with_decimal_commas(tokens: list[Token]) -> list[Token]:
    """[2,5; 3,1] or [2,5, 3,1] as [2.5, 3.1]; unchanged unless the separators differ so."""
    if not any(a.text == ";" or (a.text == "," and b.spaced) for a, b in pairwise(tokens)):
        return tokens
    merged: list[Token] = []
    for token in tokens:
        parts = [*merged[-2:], token]
        if [p.text.isdigit() or p.text for p in parts] == [True, ",", True] and not token.spaced:
            merged[-2:] = [parts[0].changed(text=f"{parts[0].text}.{token.text}")]
        else:
            merged.append(token)
    return merged


def perhaps_meant(tokens: list[Token], scope: Scope, *variants: list[Token]) -> list[Reading]:
    """The readings of what a student may have meant in place of these tokens."""
    found = []
    for variant in variants:
        with suppress(ReadError):
            found += readings(variant, scope)[:1] if variant != tokens else []
    return [Reading(reading.tree, False) for reading in found]


def _join_thousands(tokens: list[Token]) -> list[Token]:
    merged: list[Token] = []
    outside, place = set(top_level(tokens)), 0
    while place < len(tokens):
        token, start = tokens[place], place
        place += 1
        if start in outside and re.fullmatch(r"[1-9]\d{0,2}", token.text):
            while place < len(tokens) and token.text.isdigit():
                comma = tokens[place].text == "," and place + 1 < len(tokens)
                group = tokens[place + comma]
                if not _GROUP.fullmatch(group.text) or group.spaced == comma:
                    break
                token, place = token.changed(text=token.text + group.text), place + 1 + comma
        merged.append(token)
    return merged


@remembering
def read_key(text: str, scope: Scope) -> Node:
    """The one reading of an author's text."""
    if plain := _PLAIN_NUMBER.fullmatch(text):  # the commonest key, read without the parser
        sign, top, bottom = plain.groups()
        size = apply("div", number(top), number(bottom)) if bottom else number(top)
        return apply("neg", size) if sign else size
    return only_reading(readings(tokenize(text), scope))


@remembering
def read_formula(text: str, scope: Scope) -> Node:
    return scalar(read_key(text, scope))


@remembering
def read_condition(text: str, scope: Scope) -> Node:
    return condition(read_key(text, scope))


def only_reading(found: Sequence[Reading]) -> Node:
    first, *others = (reading.tree for reading in found if reading.by_the_rules)
    if others:
        raise ReadError("ambiguous", "This can be read in two ways; add * or brackets.")
    return first
