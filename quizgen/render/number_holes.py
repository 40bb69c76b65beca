"""Convert a text once, with holes for its numbers, and fill them in for each student."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache

from quizgen.model.errors import QuizgenError

Conversion = Callable[..., tuple[str, ...]]

# A hole is itself a number, so that a parser treats it as it would the one that it stands for.
_HOLE = re.compile(r"(?<![\d.])7319(\d+)(?!\.?\d)")


def converted(
    convert: Conversion, number: re.Pattern[str], text: str, *options: Hashable
) -> tuple[str, ...]:
    """What `convert(text, *options)` gives. The one group of `number` finds what may vary."""
    pieces = number.split(text)
    forms = _forms(convert, tuple(pieces[::2]), options)
    if forms is None:
        return convert(text, *options)
    return tuple(form.format(*pieces[1::2]) for form in forms)


@lru_cache(maxsize=4096)
def _forms(
    convert: Conversion, between: tuple[str, ...], options: tuple[Hashable, ...]
) -> list[str] | None:
    """Format strings, if every hole comes through whole, and once, in each of the results."""
    holed = "".join(f"{text}7319{place}" for place, text in enumerate(between[:-1])) + between[-1]
    try:
        results = convert(holed, *options)
    except QuizgenError:
        return None
    places = list(range(len(between) - 1))
    if any(sorted(map(int, _HOLE.findall(result))) != places for result in results):
        return None
    return [_HOLE.sub(r"{\1}", each.replace("{", "{{").replace("}", "}}")) for each in results]
