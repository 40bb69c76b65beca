"""From a typed text to its readings, of which an ambiguous one has several."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from quizgen.checker import limits
from quizgen.checker.errors import ReadError
from quizgen.checker.memory import remembering, remembering_briefly
from quizgen.checker.notation.calls import BIG_OPERATORS
from quizgen.checker.notation.formulas import condition, scalar
from quizgen.checker.notation.parser import Parser
from quizgen.checker.notation.scanner import Token, scan
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.tree import SIZE, Node, apply, depth, number, walk

_SIZED = frozenset({*BIG_OPERATORS, "length"})  # functions that may bring in n
_LEAD_IN = re.compile(
    r"(?:(?:the\s+|my\s+|final\s+)*(?:answer|ans|result)\s*(?:is\b|:)|it\s+is\b|about\b"
    r"|approx(?:imately\b|\.|\b)|roughly\b|proportional\s+to\b|\[1\](?=\s+[-\d]))\s*",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"\*\*(.+)\*\*", re.DOTALL)
_PYTHON = re.compile(
    r"\b(?:np|numpy|math)\.[a-z]|\b(?:sorted|len)\(|[A-Za-z)\]]\.(?:[a-z]{3,}\(|size\b)"
    r"|[A-Za-z)]\[\s*(?:0|-\s*[0-9]+)\s*\]"
)
# The colon or = in these would make them pass for a label; `lambda hat:` is one.
_PROGRAM = re.compile(
    r"(?:^|[=;])\s*(?:def\s+\w+\(|import\s+\w|lambda\s*:"
    r"|lambda\s+(?!(?i:hat|bar|tilde|mle|estimat))\w[\w\s,*]*(?:=[^:={]*)?:)"
)
PLAIN_NUMBER = re.compile(r"(-?)([0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+$)?)(?:/([0-9]+))?")


class Reading(NamedTuple):
    tree: Node
    by_the_rules: bool = True  # False for what the student may have meant instead


def refuse_program(text: str) -> None:
    if (":" in text or "=" in text) and _PROGRAM.search(text):
        raise ReadError("syntax", "Give the formula alone, not a Python function or program.")


def tokenize(text: str) -> list[Token]:
    """Tokens, without the words and full stop that make an answer a sentence."""
    return _tokens(text).copy()


@remembering_briefly
def _tokens(text: str) -> list[Token]:
    body = text.rstrip()
    if body.endswith(".") and not body.endswith(("..", "\\right.")):
        body = body[:-1]
    start = len(body) - len(body.lstrip().removeprefix("'"))  # a spreadsheet's escape
    if body.endswith("**") and (emphasis := _EMPHASIS.fullmatch(body, start)):
        body, start = body[: emphasis.end(1)], emphasis.start(1)
    if lead_in := _LEAD_IN.match(body, start):
        start = lead_in.end()
    refuse_program(body[start:])
    tokens = scan(" " * start + body[start:])
    if "[" in body and _PYTHON.search(body):
        tokens = [token.changed(in_python=True) if token.text == "[" else token for token in tokens]
    if len(tokens) > 1 and tokens[-1].text in (".", ";"):
        tokens.pop()
    if len(tokens) > 1 and tokens[-1].text == "..." and "." in tokens[-2].text:
        tokens.pop()  # 0.333...
    if not tokens:
        raise ReadError("syntax", "There is no answer to read.")
    return tokens


def readings(tokens: Sequence[Token], scope: Scope) -> list[Reading]:
    """Every raw tree that the tokens can stand for, the plainest first."""
    return _readings(tuple(tokens), scope).copy()


@remembering_briefly
def _readings(tokens: Sequence[Token], scope: Scope) -> list[Reading]:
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


def perhaps_meant(tokens: list[Token], scope: Scope, *variants: list[Token]) -> list[Reading]:
    """The readings of what a student may have meant in place of these tokens."""
    found = []
    for variant in variants:
        if variant != tokens:
            with suppress(ReadError):
                found.append(Reading(readings(variant, scope)[0].tree, False))
    return found


@remembering
def read_key(text: str, scope: Scope) -> Node:
    """The one reading of an author's text."""
    if plain := PLAIN_NUMBER.fullmatch(text):  # the commonest key, read without the parser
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
    first, *others = [reading.tree for reading in found if reading.by_the_rules]
    if others:
        raise ReadError("ambiguous", "This can be read in two ways; add * or brackets.")
    return first
