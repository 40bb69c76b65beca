"""The list items of a page, one setting at a time. None of its code is run."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from quizgen.authoring.exercise import at_line
from quizgen.authoring.markdown.code import repetition
from quizgen.authoring.markdown.page import Bullet, Item, item_of, split


def items_of(bullet: Bullet) -> list[Item]:
    """The settings that share a line. Each has the conditions of the first."""
    first = item_of(bullet.text, bullet.line)
    value, *others = split(first.value, ";")
    rest = (item_of(text, bullet.line) for text in others if text)
    items = [replace(first, value=value)]
    items += (replace(item, clauses=first.clauses + item.clauses) for item in rest)
    for item in items:
        with at_line(item.line):
            repetition(item.clauses)
    return items


def flat(bullets: Iterable[Bullet]) -> Iterator[Item]:
    for bullet in bullets:
        yield from items_of(bullet)
        yield from flat(bullet.under)


def bare(text: str) -> str:
    return text[1:-1].strip() if re.fullmatch("`[^`]*`", text) else text


@lru_cache(maxsize=4096)
def listed(text: str) -> tuple[str, ...]:
    return () if text == "none" else tuple(filter(None, split(text, ",")))
