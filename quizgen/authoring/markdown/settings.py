"""What the list items of a section say, and their values in one draw."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from quizgen.authoring.exercise import Slip, at_line
from quizgen.authoring.markdown.code import Names, expression, occurrences
from quizgen.authoring.markdown.items import bare, listed
from quizgen.authoring.markdown.keys import Filler
from quizgen.authoring.markdown.page import Item
from quizgen.authoring.markdown.texts import suggestion
from quizgen.authoring.texts import fill

_PYTHON = re.compile(r"`?<<((?:(?!>>).)+)>>`?")
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?")
_FLAGS = {"": True, "yes": True, "true": True, "no": False, "false": False}
_PAIR = re.compile(r"(\w+)\s*(?:[=:\s]\s*(.+))?", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    """A list item with the settings that belong to it alone."""

    item: Item
    settings: tuple[Item, ...] = ()
    members: tuple[Item, ...] = ()
    """The options of a choice, or the steps of a rubric."""


def require_known(items: Iterable[Item], known: Collection[str], place: str) -> None:
    settled = set()
    for item in items:
        if item.name not in known:
            mend = suggestion(item.name, known, f"It takes {', '.join(known)}.")
            raise Slip(f"'{item.name}' is no setting of {place}. {mend}", item.line)
        if item.name in settled:
            raise Slip(
                f"'{item.name}' is set already. Join the two, or give the first a condition.",
                item.line,
            )
        if any(word != "if" for word, _ in item.clauses):
            raise Slip(f"'{item.name}' takes a condition only as if `...`.", item.line)
        if not item.clauses:
            settled.add(item.name)


def in_force(items: Iterable[Item], names: Names) -> dict[str, Item]:
    """For each name, the first item whose condition holds."""
    found: dict[str, Item] = {}
    for item in items:
        if item.name not in found:
            with at_line(item.line):
                if occurrences(item.clauses, names):
                    found[item.name] = item
    return found


@lru_cache(maxsize=4096)
def pairs(text: str) -> dict[str, str]:
    """`a = 1, b` as {a: 1, b: b}."""
    found = {}
    for piece in (each for outer in listed(text) for each in listed(bare(outer))):
        if not (pair := _PAIR.fullmatch(piece)):
            raise ValueError(f"'{piece}' must start with a name, as in theta positive or p = 1/2.")
        found[pair[1]] = bare(pair[2] or pair[1])
    return found


def value_of(item: Item, filler: Filler) -> Any:
    """A setting's value. Only `vars`, `let` and `at` have a form of their own."""
    with at_line(item.line):
        if python := _PYTHON.fullmatch(item.value):
            value = eval(expression(python[1]), filler.names)
            if item.name in ("where", "also") and value:
                return [filler.value(x) if isinstance(x, str) else x for x in _many(value)]
            return value
        if item.name == "vars":
            return {name: _text(word, filler.names) for name, word in pairs(item.value).items()}
        if item.name in ("let", "at"):
            return {name: _meaning(name, text, filler) for name, text in pairs(item.value).items()}
        if item.value.lower() in _FLAGS:
            return _FLAGS[item.value.lower()]
        is_notation = item.name in ("where", "also", "support", "n")
        values = [_single(text, filler, is_notation) for text in listed(item.value)]
        return values[0] if len(values) == 1 else values or None


def _many(value: Any) -> Iterable[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _meaning(name: str, text: str, filler: Filler) -> Any:
    if name == text and name not in filler.names:
        raise ValueError(f"'{name}' has no value. Set it in a python block, or write {name} = ...")
    value = Filler(filler.names, {}, set(filler.symbols) - {name}).value
    is_sample = text.startswith("[") and text.endswith("]")
    return list(map(value, listed(text[1:-1]))) if is_sample else value(text)


def _single(text: str, filler: Filler, is_notation: bool) -> Any:
    if _NUMBER.fullmatch(text):
        return int(text) if text.lstrip("-").isdigit() else float(text)
    if python := _PYTHON.fullmatch(text):
        return eval(expression(python[1]), filler.names)
    if text.startswith("`") or is_notation:
        return filler.value(bare(text))
    if text.startswith("(") and text.endswith(")"):
        return [_single(member, filler, False) for member in listed(text[1:-1])]
    return _text(text[1:-1] if re.fullmatch('".*"', text) else text, filler.names)


def _text(text: str, names: Names) -> str:
    return fill(text, Entry, names) if "<" in text else text


def word_of(text: str, names: Names) -> str:
    """The name of a part or an option, with any `<<value>>` in it filled."""
    if "<<" not in text:
        return text
    return re.sub("<<(.+?)>>", lambda found: str(eval(expression(found[1]), names)), text)
