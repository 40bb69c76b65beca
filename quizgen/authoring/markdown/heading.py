"""What a page says of itself under its title."""

from collections.abc import Iterable
from typing import Any

from quizgen.authoring.exercise import LEVELS, Slip
from quizgen.authoring.markdown.items import bare, flat, listed
from quizgen.authoring.markdown.page import Item, sections_of

ABOUT = ("tags", "cases", "chapter", "level", "minutes")


def heading_of(source: str) -> tuple[str, dict[str, Any]]:
    """The title and the settings that describe the page. Its parts are not read."""
    head = next(sections_of(source))
    return head.name, about_of(flat(head.bullets))


def about_of(settings: Iterable[Item]) -> dict[str, Any]:
    about: dict[str, Any] = {}
    for item in settings:
        if item.name not in ABOUT:
            continue
        if item.clauses or not item.value:
            raise Slip(f"'{item.name}' takes a value, and no condition.", item.line)
        if item.name == "level" and item.value not in LEVELS:
            raise Slip(f"the level is one of {', '.join(LEVELS)}.", item.line)
        if item.name == "minutes" and not (item.value.isdecimal() and int(item.value)):
            raise Slip("write whole minutes, as in - minutes: 10.", item.line)
        words = tuple(map(bare, listed(item.value)))
        about[item.name] = {"tags": words, "cases": words}.get(item.name, item.value)
    return about | ({"minutes": int(about["minutes"])} if "minutes" in about else {})
