"""Commas and other separators: between members, in thousands, and as decimal points."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise

from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.vocabulary import CLOSERS, OPENERS

_LONE_COMMA = re.compile(r"[-+]?\d+,\d+(?:e[-+]?\d+|%|\*10\^.+)?")
_FIRST_GROUP = re.compile(r"[1-9]\d{0,2}")
_GROUP = re.compile(r"\d{3}(?:\.\d*)?")
_BETWEEN_LINES = re.compile(r"(?<=[\w)\]])[ \t\r]{0,9}\n(?=\s*(?:[\w(\[.]|-\S))")
_ORDERS = frozenset({"<", "<=", ">", ">="})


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


def joined(parts: Iterable[list[Token]]) -> list[Token]:
    """The stretches with commas between them."""
    return [token for part in parts for token in (Token("op", ",", part[0].at), *part)][1:]


def lines_joined(text: str, sign: str) -> str:
    """The text with a sign at each line break that stands between two values."""
    return _BETWEEN_LINES.sub(sign, text)


def with_range_as_condition(tokens: list[Token]) -> list[Token]:
    """`1/theta, 0 < x < theta` as `1/theta if 0 < x < theta`."""
    if _ORDERS.isdisjoint([token.text for token in tokens]):
        return tokens
    parts = split(tokens, (",",))
    if [len(split(part, _ORDERS)) > 1 for part in parts] != [False, True] or not parts[0]:
        return tokens
    worded = parts[1][0].text in ("if", "for", "when")
    return tokens if worded else [*parts[0], Token("op", "if", parts[1][0].at), *parts[1]]


def comma_readings(tokens: list[Token], integer: bool = False) -> list[list[Token]]:
    """The tokens with 1,234 and 0,25 each made one number; a lone 1,234 has two readings."""
    if not [
        b
        for a, b in pairwise(tokens)
        if b.kind == "num" and (a.text == "}" or (a.kind == "num" if b.spaced else a.text == ","))
    ]:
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


def _join_thousands(tokens: list[Token]) -> list[Token]:
    merged: list[Token] = []
    outside, place = set(top_level(tokens)), 0
    while place < len(tokens):
        token, start = tokens[place], place
        place += 1
        if start in outside and _FIRST_GROUP.fullmatch(token.text):
            while place < len(tokens) and token.text.isdigit():
                comma = tokens[place].text == "," and place + 1 < len(tokens)
                group = tokens[place + comma]
                if not _GROUP.fullmatch(group.text) or group.spaced == comma:
                    break
                token, place = token.changed(text=token.text + group.text), place + 1 + comma
        merged.append(token)
    return merged
