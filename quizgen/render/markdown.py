"""Markdown with math, parsed once for every output format."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from quizgen.model.errors import QuizgenError
from quizgen.model.math_spans import replace_math
from quizgen.render.look import Look
from quizgen.render.math.macros import FormulaError
from quizgen.render.math.mathml import parse_math

# While Markdown is parsed, each formula is one of these private characters. So nothing in math
# is taken for emphasis or a table's bar, and draws that differ only in math share one parse.
INLINE, DISPLAY = "\ue000", "\ue001"
PLACEHOLDER = re.compile(f"[{INLINE}{DISPLAY}]")

PARSER = MarkdownIt("commonmark", {"html": False, "typographer": True})
PARSER.enable(["table", "strikethrough", "smartquotes"]).disable(["image", "code"])


class Formula(NamedTuple):
    latex: str
    display: bool


class Parsed(NamedTuple):
    skeleton: str
    """The Markdown with a placeholder for each formula."""
    formulas: tuple[Formula, ...]

    def fill(self, text: str, typeset: Callable[[Formula], str]) -> str:
        """Put the formulas back into a rendering of the skeleton."""
        if text.count(INLINE) + text.count(DISPLAY) != len(self.formulas):
            raise QuizgenError("a formula would be lost: has a table's row too many cells?")
        formulas = iter(self.formulas)
        return PLACEHOLDER.sub(lambda _: typeset(next(formulas)), text)


def split_math(text: str) -> Parsed:
    formulas = []

    def lift(latex: str, display: bool) -> str:
        formulas.append(Formula(latex, display))
        return DISPLAY if display else INLINE

    skeleton = replace_math(PLACEHOLDER.sub("\ufffd", text), lift)
    return Parsed(skeleton, tuple(formulas))


def syntax_tree(skeleton: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(PARSER.parse(skeleton))


@lru_cache(maxsize=1024)
def plain_text(look: Look, text: str) -> str:
    """One line without markup, for alternative text and the labels of an SVG."""

    def flatten(formula: Formula) -> str:
        try:
            return _spell(parse_math(formula.latex, False, look.macros))
        except FormulaError:
            return formula.latex

    parsed = split_math(text)
    leaves = (node.content or " " * ("break" in node.type) for node in _leaves(parsed.skeleton))
    return parsed.fill("".join(leaves), flatten)


def _leaves(skeleton: str) -> list[SyntaxTreeNode]:
    return [node for node in syntax_tree(skeleton).walk(include_self=False) if not node.children]


_SHAPES = {
    "mfrac": "{}/{}",
    "msqrt": "√{}",
    **dict.fromkeys(("msub", "munder"), "{}_{}"),
    **dict.fromkeys(("msup", "mover"), "{}^{}"),
    **dict.fromkeys(("msubsup", "munderover"), "{}_{}^{}"),
}
_COMBINING = {"ˆ": "\u0302", "¯": "\u0304", "~": "\u0303", "\u0332": "\u0305"}


def _spell(element: Element) -> str:
    if element.tag in ("mi", "mn", "mo", "mtext"):
        text = re.sub("[\u2061\u2063\ufe00\ufe01]", "", "".join(element.itertext()))
        spaced = element.tag == "mo" and text in tuple("=<>≤≥∣") and "lspace" not in element.attrib
        return f" {text} " if spaced else text or " " * ("lspace" in element.attrib)
    parts = [_spell(child) for child in element]
    if element.get("accent"):
        return parts[0] + _COMBINING.get(parts[1], "")
    shape = _SHAPES.get(element.tag, "")
    if shape.count("{}") != len(parts) or not parts:
        return "".join(parts)
    return shape.format(*(f"({p})" if re.search(r"[+−/ ]", p) else p for p in parts))
