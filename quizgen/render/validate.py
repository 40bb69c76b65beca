"""Checking that a draw can be printed, before it is recorded for good."""

import re
from collections.abc import Iterator
from functools import lru_cache

from quizgen.model.errors import QuizgenError
from quizgen.model.figure import Figure
from quizgen.model.lost_backslashes import lost_backslash
from quizgen.model.paper import IssuedPart, Variant
from quizgen.render.look import Look
from quizgen.render.markdown import split_math
from quizgen.render.pdf.typeset import unprintable
from quizgen.render.typst_text import typst_content

_CODE = re.compile(r"(```+|~~~+|`+).*?\1", re.DOTALL)
_LEFTOVER = re.compile(r"\\[^A-Za-z(\[]|(\\[A-Za-z]{2,}|\\\((?!.*\\\))|\$(?!\.?\d))", re.DOTALL)


def validate(look: Look, variant: Variant) -> None:
    """Raise QuizgenError, naming the exercise and the part, if a text cannot be typeset."""
    for part, field, text in _texts(variant):
        try:
            check_text(look, text)
        except QuizgenError as error:
            raise QuizgenError(f"{field}: {error}", f"Exercise {variant.problem}", part) from None


@lru_cache(maxsize=2048)
def check_text(look: Look, text: str) -> None:
    """Raise QuizgenError if the Markdown cannot be typeset as its author meant it."""
    if trouble := lost_backslash(text):
        raise QuizgenError(trouble)
    _check_prose(split_math(text).skeleton)
    if lacking := unprintable(look, typst_content(look, text)):
        points = ", ".join(f"U+{ord(character):04X}" for character in sorted(lacking))
        raise QuizgenError(f"no font has {points}. Put one that does in the course's fonts/.")


@lru_cache(maxsize=2048)
def _check_prose(skeleton: str) -> None:
    prose = _CODE.sub("", skeleton)
    for match in _LEFTOVER.finditer(prose):
        if not match[1]:
            continue
        near = re.sub("[\ue000\ue001]", "$…$", prose[max(0, match.start() - 20) : match.end() + 20])
        if match[1] in ("$", r"\("):
            raise QuizgenError(rf"a {match[1]} is never closed near “{near}”. Money is \$.")
        raise QuizgenError(
            f"{match[1]} stands outside math near “{near}”. Put it in $...$, or use Markdown."
        )


def _texts(variant: Variant) -> Iterator[tuple[str, str, str]]:
    yield "", "title", variant.title
    yield "", "question", variant.question
    for text in _figure_texts(variant.figure):
        yield "", "figure", text
    for part in variant.items:
        for field, text in _item_texts(part):
            yield part.name, field, text


def _item_texts(part: IssuedPart) -> Iterator[tuple[str, str]]:
    yield "prompt", part.prompt
    yield "instructions", part.instructions
    yield "key", part.key_shown
    yield "solution", part.solution
    yield from ((f"option {option.id}", option.text) for option in part.options)
    yield from (("a mistake's feedback", mistake.get("feedback", "")) for mistake in part.mistakes)
    yield from (("a mistake", mistake.get("shown", "")) for mistake in part.mistakes)
    yield from (("rubric", step.text) for step in part.rubric)
    yield from (("figure", text) for text in _figure_texts(part.figure))


def _figure_texts(figure: Figure | None) -> list[str]:
    if figure is None:
        return []
    return [figure.caption, figure.x_label, figure.y_label, *(s.label for s in figure.series)]
