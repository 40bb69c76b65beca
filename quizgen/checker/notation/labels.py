"""Labels such as `MSE =`, which are dropped, and chains of members that must each be right."""

import re
from collections.abc import Sequence
from itertools import pairwise

from quizgen.checker import limits
from quizgen.checker.errors import ReadError
from quizgen.checker.notation.commas import joined, split, top_level
from quizgen.checker.notation.formulas import scalar
from quizgen.checker.notation.lexicon import DOUBTS
from quizgen.checker.notation.reading import readings
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.tree import walk
from quizgen.checker.notation.vocabulary import CLOSERS, FUNCTIONS, OPENERS

_JOINERS = frozenset({",", ";", ".", "and", "or", "if", "when", "for", "<", ">", "<=", ">="})
_LINKS = frozenset({"=", "≈", "~", "∝"})
_LINKS_OR_COLON = _LINKS | {":"}
_SUMS = ("sum", "bigsum", "Sigma", "prod", "bigprod")
_NAMED_CURVES = ("gamma", "pi", "S", "t")  # a power, prior or survival function
_KNOWN_VALUES = ("e", "pi", "mean")  # Their squares are values too, and no labels.
_LETTERS = {"alpha": "a", "beta": "b"}
_COUNTS = ("abcd", "123456789", "0123456789")
_LABEL_PARTS = frozenset(
    {"name", "index", "sample", "at", "order", "list", "num", "mul", "pi", "or"}
)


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
    sides = [tokens[a + 1 : b] for a, b in pairwise([-1, *cuts, len(tokens)])]
    if any(_ends_in_label(side) for side in sides[1:-1]):
        raise ReadError("shape", "Give the values alone, in order, without their names.")
    if len(sides) > 1 and all(sides[-2:]) and _is_right_label(sides[-1], sides[-2], scope):
        del sides[-1], cuts[-1]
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


def may_be_label(tokens: Sequence[Token], last: bool) -> bool:
    """Whether a link that cannot be read is in other names, and is no value with a word by it."""
    outside = [tokens[place] for place in top_level(tokens)]
    if not _JOINERS.isdisjoint(token.text for token in outside):
        return False
    for before, token in pairwise(tokens):
        if token.kind != "word" or token not in outside or re.fullmatch("d.|dtheta", token.text):
            continue
        if token.text in FUNCTIONS and not last:
            continue
        if before.kind == "num" and token.spaced and (token is tokens[-1] or token.text[2:]):
            return False
        if last and (before.kind == "num" or (token.spaced and before.text not in "+-*/")):
            return False
    if last and not DOUBTS.isdisjoint(token.text.lower() for token in outside):
        return False
    return any(token.kind == "word" for token in tokens)


def _is_right_label(side: Sequence[Token], before: Sequence[Token], scope: Scope) -> bool:
    """Whether this is the `E` of `np = E`, or the `P(B)` of `0.45 = P(B)`."""
    word = side[0].text if len(side) == 1 else ""
    if not is_label(side, scope) or not may_be_label(side, last=True):
        return False
    if word in scope.variables:  # xbar = theta
        sampled = any(t.text[0].upper() in scope.samples for t in before) and word != "n"
        return sampled and _is_formula(before, scope)
    if word != "E" and (_is_formula(side, scope) or len(split(list(side), ("+", "-", "/"))) > 1):
        return False
    if len(before) == 1 and before[0].text in scope.variables:  # in `p = q`, p is the label
        return word == "E" or (side[0].text in ("E", "Var", "P") and side[-1].text in CLOSERS)
    applied = len(side) > 1 and side[1].text in OPENERS
    named = is_label(before, scope) and len(before) > 1 and before[1].text in OPENERS
    return _is_formula(before, scope) and not (named and applied)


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
        if {",", ";", "#"}.intersection(outside) and "|" not in outside:
            return False
        if {"and", "or"} & {*outside} and any(text[0].isdigit() for text in outside):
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
    if tree.op == "pow" and tree.args[1].text == "2" and tree.args[0].op not in _KNOWN_VALUES:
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
