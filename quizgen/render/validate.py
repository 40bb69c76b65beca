"""Checking that a draw can be printed, before it is recorded for good."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import typst

from quizgen.model.errors import QuizgenError
from quizgen.model.figure import Figure
from quizgen.model.lost_backslashes import lost_backslash
from quizgen.model.paper import IssuedPart, Variant
from quizgen.render.look import Look
from quizgen.render.markdown import image_of, split_math, syntax_tree
from quizgen.render.pdf.typeset import typesetter, unprintable
from quizgen.render.typst_files import image_path
from quizgen.render.typst_text import typst_content
from quizgen.render.typst_values import quote

_CODE = re.compile(r"(```+|~~~+|`+).*?\1", re.DOTALL)
_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_LEFTOVER = re.compile(r"\\[^A-Za-z(\[]|(\\[A-Za-z]{2,}|\\\((?!.*\\\))|\$(?!\.?\d))", re.DOTALL)


def validate(look: Look, variant: Variant) -> None:
    """Raise QuizgenError, naming the exercise and the part, if a text cannot be typeset."""
    for part, what, text in _texts(variant):
        try:
            check_text(look, text)
        except QuizgenError as error:
            raise QuizgenError(f"{what}: {error}", f"Exercise {variant.problem}", part) from None


def check_text(look: Look, text: str) -> None:
    """Raise QuizgenError if the Markdown cannot be typeset as its author meant it."""
    # In the name of an image, or the code of a character, one digit is not as good as another.
    exact = "![" in text or "&#" in text
    shape = text if exact else text.encode(errors="surrogatepass").translate(_DIGITS)
    _check_wording(look, _Wording(shape, text))


@dataclass(frozen=True)
class _Wording:
    """Texts that differ only in their digits are equal, so the first is checked for them all."""

    shape: str | bytes
    text: str = field(compare=False)


@lru_cache(maxsize=4096)
def _check_wording(look: Look, wording: _Wording) -> None:
    text = wording.text
    if trouble := lost_backslash(text):
        raise QuizgenError(trouble)
    _check_prose(split_math(text).skeleton)
    if "![" in text:
        _check_images(look, split_math(text).skeleton)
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


def _check_images(look: Look, skeleton: str) -> None:
    for node in syntax_tree(skeleton).walk():
        if node.type == "image":
            name, alt = image_of(node)
            if name is None:
                raise QuizgenError(
                    "an image cannot stand here. Put it in a question, a part or the instructions."
                )
            _check_image(look, name, alt)
        elif node.type == "text" and re.search(r"!\[[^\]]*\][(\[]", node.content):
            raise QuizgenError("write an image on one line, as ![what it shows](file.png).")


@lru_cache(maxsize=256)
def _check_image(look: Look, name: str, alt: str) -> None:
    try:
        typesetter(look).compile(f"#image({quote(image_path(name))})")
    except typst.TypstError as error:
        raise QuizgenError(
            f"the image “{alt[:40]}” cannot be printed: {error.message}. Save it afresh."
        ) from None


def _texts(variant: Variant) -> Iterator[tuple[str, str, str]]:
    yield "", "title", variant.title
    yield "", "question", variant.question
    for text in _figure_texts(variant.figure):
        yield "", "figure", text
    for part in variant.items:
        for what, text in _item_texts(part):
            yield part.name, what, text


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
    labels = (series.label for series in figure.series)
    return [figure.caption, figure.alt, figure.x_label, figure.y_label, *labels]
