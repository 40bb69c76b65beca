"""Check a page's texts as it is loaded, so that a slip is reported at its own line."""

import difflib
import re
from collections.abc import Collection, Mapping

import jinja2
from jinja2 import meta

from quizgen.authoring.exercise import Slip
from quizgen.authoring.texts import environment

_TAG = re.compile(r"<<(?:(?!<<).)*?>>|<%.*?%>|<#.*?#>", re.DOTALL)
_STRAY = re.compile(r"<<|>>|<%|%>")


def suggestion(word: str, known: Collection[str], otherwise: str) -> str:
    close = difflib.get_close_matches(word, list(known), 1)
    return f"Did you mean '{close[0]}'?" if close else otherwise


def checked(lines: Mapping[int, str], known: Collection[str]) -> str:
    """The text of these numbered lines, all of whose names must be known."""
    text, numbers = "\n".join(lines.values()), list(lines)

    def line_at(place: int) -> int:
        return numbers[text.count("\n", 0, place)]

    if stray := _STRAY.search(_TAG.sub(lambda tag: " " * len(tag[0]), text)):
        raise Slip(
            rf"this {stray[0]} has no partner. Write <<value>>, or \ll and \gg in a formula.",
            line_at(stray.start()),
        )
    if not _TAG.search(text):
        return text.strip("\n")
    try:
        names = meta.find_undeclared_variables(environment().parse(text))
    except jinja2.TemplateSyntaxError as error:
        line = numbers[min(error.lineno, len(numbers)) - 1]
        raise Slip(f"this text cannot be filled in: {error.message}", line) from None
    for name in sorted(names - set(known)):
        uses = (tag for tag in _TAG.finditer(text) if re.search(rf"\b{name}\b", tag[0]))
        mend = suggestion(name, known, "Set it in a python block above.")
        raise Slip(f"'{name}' has no value. {mend}", line_at(next(uses).start()))
    return text.strip("\n")
