"""Moodle XML: a category for each pool, and an embedded-answers question for each draw."""

import base64
import html
import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from quizgen.checker import Mistake, Number, from_data
from quizgen.exchange.export.margins import decimal, how_to_type, is_ordinary, margins_of
from quizgen.exchange.export.pools import Draw, Format, Pool
from quizgen.exchange.export.texts import BOX, Texts, clean
from quizgen.model.paper import Heading, IssuedPart
from quizgen.render.look import Look

_FIELD_START = re.compile(r"\{(?=\d*:|#)")
_ROOMY = ' style="display: inline-block; padding: 0.3em"'
_EMOTICON = re.compile(r"\((?=(?:h|heart|y|n| )\))|[:;](?=[()]|-[DPpIX/])|-(?=[()\[\]|])")
"""Moodle would show part (h) as a heart. It leaves math alone."""


class Moodle(Format):
    suffix = ".xml"

    def takes(self, number: Number) -> bool:
        return True

    def write(self, heading: Heading, pools: Sequence[Pool], look: Look) -> bytes:
        quiz, texts = Element("quiz"), Texts(look, _math, _guarded, "@@PLUGINFILE@@/")
        add = partial(_question, quiz, texts)
        if heading.instructions:
            _category(quiz, heading.title)
            add("description", "00 Instructions", texts.html(heading.instructions), "", 0)
        for pool in pools:
            _category(quiz, heading.title, pool.name)
            for number, draw in enumerate(pool.draws, 1):
                text = texts.question(draw, partial(_field, texts, _weights(draw)))
                name, solutions = f"{pool.name}, draw {number:02}", texts.solutions(draw)
                if draw.graded:
                    add("cloze", name, text, solutions, pool.graded_points)
                else:
                    _as_essay(
                        add("essay", name, text, solutions, pool.essay_points), texts, solutions
                    )
            if pool.has_box:
                _category(quiz, heading.title)
                box = add("essay", f"{pool.name}, written parts", BOX, "", pool.essay_points)
                _as_essay(box, texts, texts.marking(pool))
        indent(quiz)
        return bytes(tostring(quiz, encoding="UTF-8", xml_declaration=True))

    def notes(self, pools: Sequence[Pool]) -> Iterator[str]:
        steps = ["Import it into a question bank as Moodle XML. Then add to a quiz, in this order:"]
        for pool in pools:
            points = pool.graded_points or pool.essay_points
            steps.append(f"  a random question from “{pool.name}”, with the mark {points:g}")
            if pool.has_box:
                steps.append(f"  the question “{pool.name}, written parts”")
        yield "\n".join(steps)


def _math(latex: str, display: bool) -> str:
    text = html.escape(_FIELD_START.sub("{ ", latex), quote=False)
    return rf"\[{text}\]" if display else rf"\({text}\)"


def _guarded(text: str) -> str:
    return _EMOTICON.sub("\\g<0>\u2060", _FIELD_START.sub("{\u2060", text))


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = clean(text)
    return element


def _html(parent: Element, tag: str, text: str, texts: Texts) -> None:
    element = _text(parent, tag, text, format="html")
    for name in dict.fromkeys(re.findall(r'@@PLUGINFILE@@/([^"]+)"', text)):
        name = unquote(name)
        if name in texts.files:
            file = SubElement(element, "file", name=name, path="/", encoding="base64")
            file.text = base64.b64encode(texts.files[name]).decode()


def _category(quiz: Element, *names: str) -> None:
    path = "/".join(html.escape(name, quote=False).replace("/", "//") for name in names)
    _text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{path}")


def _question(
    quiz: Element, texts: Texts, kind: str, name: str, text: str, feedback: str, points: float
) -> Element:
    question = SubElement(quiz, "question", type=kind)
    _text(question, "name", html.escape(name, quote=False))
    _html(question, "questiontext", text, texts)
    _html(question, "generalfeedback", feedback, texts)
    if kind != "cloze":  # whose mark is the sum of its weights
        SubElement(question, "defaultgrade").text = f"{points:g}"
    return question


def _as_essay(question: Element, texts: Texts, marking: str) -> None:
    """A photograph of handwriting will do in place of text."""
    settings = {"responseformat": "editor", "responserequired": "0", "attachments": "3"}
    for name, value in settings.items():
        SubElement(question, name).text = value
    _html(question, "graderinfo", marking, texts)


def _weights(draw: Draw) -> dict[str, int]:
    """Whole numbers in the ratio of the points."""
    exact = {x.name: Fraction(x.points).limit_denominator(1000) for x in draw.graded}
    scale = math.lcm(*(each.denominator for each in exact.values()))
    return {name: max(1, int(each * scale)) for name, each in exact.items()}


def _field(texts: Texts, weights: dict[str, int], part: IssuedPart) -> str:
    answer, mistakes = from_data(part.answer), [Mistake.from_data(x) for x in part.mistakes]
    if isinstance(answer, Number):
        kind, hint = "NUMERICAL", how_to_type(answer)
        answers = _numbers(answer, mistakes, texts)
    elif part.kind == "multi_choice":
        kind, hint = "MULTIRESPONSE", "Tick all that apply. Wrong ticks cost credit."
        answers = _ticks(part, texts)
    else:
        kind, hint = "MULTICHOICE_V", ""
        answers = _choices(part, mistakes, texts)
    hint = hint and f"<p><small>{texts.html(hint, inline=True)}</small></p>"
    return f"{hint}<div>{{{weights[part.name]}:{kind}:{'~'.join(answers)}}}</div>"


def _numbers(answer: Number, mistakes: Sequence[Mistake], texts: Texts) -> Iterator[str]:
    """Moodle takes the first that fits."""
    for value, error in margins_of(answer):
        yield f"={decimal(value)}:{decimal(error)}"
    for mistake in mistakes:
        wrong = answer.mistaken(mistake.key)
        for value, error in margins_of(wrong) if is_ordinary(wrong) else ():
            yield _answer(mistake.credit, f"{decimal(value)}:{decimal(error)}", mistake, texts)


def _choices(part: IssuedPart, mistakes: Sequence[Mistake], texts: Texts) -> Iterator[str]:
    answer = from_data(part.answer)
    for option in part.options:
        result = answer.check(option.letter, mistakes)
        yield _answer(result.credit, _embedded(option.text, texts, _ROOMY), result.mistake, texts)


def _ticks(part: IssuedPart, texts: Texts) -> Iterator[str]:
    """With the checker's shares. Moodle needs a tick, so a last option stands for none."""
    right = [option.letter in part.key.split(", ") for option in part.options]
    for option, is_right in zip(part.options, right, strict=True):
        share = (1 if is_right else -1) / right.count(is_right)
        yield _answer(share, _embedded(option.text, texts, _ROOMY), None, texts)
    yield _answer(-1 if any(right) else 1, _embedded("None of these", texts, _ROOMY), None, texts)


def _answer(credit: float, text: str, mistake: Mistake | None, texts: Texts) -> str:
    share = "=" if credit == 1 else f"%{100 * credit:.5f}".rstrip("0").rstrip(".") + "%"
    return share + text + (f"#{_embedded(mistake.feedback, texts)}" if mistake else "")


def _embedded(markdown: str, texts: Texts, style: str = "") -> str:
    """Moodle decodes entities here once, and splits at each ~, # and } that is not escaped."""
    text = f"<span{style}>{texts.html(markdown, inline=True)}</span>".replace("~", "&#126;")
    return text.replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")
