"""Convert a text once, with holes for its numbers, and fill them in for each student."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from operator import add

from quizgen.model.errors import QuizgenError

Conversion = Callable[..., tuple[str, ...]]

# A hole is itself a number, so that a parser treats it as it would the one that it stands for.
_HOLE = re.compile(r"(?<![\d.])7319(\d{4})(?!\.?\d)")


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
    """Format strings, if every hole comes through whole, and they are right for other numbers."""

    def with_numbers(numbers: list[str]) -> tuple[str, ...]:
        return convert("".join(map(add, between, [*numbers, ""])), *options)

    places = [f"{place:04}" for place in range(len(between) - 1)]
    trial = [str(place + 1) for place in range(len(places))]
    try:
        results = with_numbers([f"7319{place}" for place in places])
        if any(set(_HOLE.findall(result)) != set(places) for result in results):
            return None
        braced = (each.replace("{", "{{").replace("}", "}}") for each in results)
        forms = [_HOLE.sub(r"{\1}", each) for each in braced]
        # A macro may use its argument twice, and set it once in another way.
        if places and with_numbers(trial) != tuple(form.format(*trial) for form in forms):
            return None
    except QuizgenError:
        return None
    return forms
