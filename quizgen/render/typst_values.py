"""Python values as Typst code. Text always becomes a string, so it is never read as markup."""

import re
from collections.abc import Mapping

from jinja2 import Undefined

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_ESCAPES = {"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": " ", "\r": ""}


class Code(str):
    """Typst code of our own making, which a template inserts as it is."""


def quote(text: str) -> str:
    for character, escape in _ESCAPES.items():
        text = text.replace(character, escape)
    return '"' + (text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)) + '"'


def literal(value: object) -> str:
    match value:
        case Code() | Undefined():  # The latter raises the error that names it.
            return str(value)
        case str():
            return quote(value)
        case None | bool():
            return str(value).lower()
        case int() | float():
            return repr(value)
        case Mapping():
            pairs = (f"{quote(str(key))}:{literal(item)}" for key, item in value.items())
            return f"({','.join(pairs) or ':'})"
        case list() | tuple():
            return f"({''.join(literal(item) + ',' for item in value)})"
    return quote(str(value))
