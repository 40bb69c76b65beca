"""Markdown with math, parsed once for every output format."""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from quizgen.model.errors import QuizgenError
from quizgen.model.images import ADDRESS, LINK, data_uri
from quizgen.model.math_spans import replace_math
from quizgen.render.look import Look
from quizgen.render.math.macros import FormulaError
from quizgen.render.math.mathml import parse_math

# While Markdown is parsed, each formula is one of these private characters. So nothing in math
# is taken for emphasis or a table's bar, and draws that differ only in math share one parse.
INLINE, DISPLAY = "\ue000", "\ue001"
PLACEHOLDER = re.compile(f"[{INLINE}{DISPLAY}]")

PARSER = MarkdownIt("commonmark", {"html": False, "typographer": True})
PARSER.enable(["table", "strikethrough", "smartquotes"]).disable("code")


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


def plain_alts(text: str) -> str:
    """Alternative text is an attribute, in which no formula can be set."""
    if "](image:" not in text:
        return text

    def plain(link: re.Match[str]) -> str:
        words = replace_math(link[1], lambda latex, _: plain_text(Look(), f"${latex}$"))
        words = re.sub(r"[$\\`*_|\[\]<]", lambda sign: f"&#{ord(sign[0])};", words)
        return f"![{words}](image:{link[2]})"

    return LINK.sub(plain, text)


def image_of(node: SyntaxTreeNode) -> tuple[str | None, str]:
    """An image's name, if it is a recorded one, and its alternative text."""
    address = ADDRESS.fullmatch(str(node.attrs["src"]))
    return address and address[1], html.unescape(node.content)


def image_tag(name: str, alt: str) -> str:
    return f'<img alt="{html.escape(alt)}" src="{data_uri(name)}">'


def _image_html(_: object, tokens: list[Token], index: int, *__: object) -> str:
    name, alt = image_of(SyntaxTreeNode([tokens[index]], create_root=False))
    return image_tag(name, alt) if name else html.escape(alt)


PARSER.add_render_rule("image", _image_html)


def split_math(text: str) -> Parsed:
    formulas = []

    def lift(latex: str, display: bool) -> str:
        formulas.append(Formula(latex, display))
        return DISPLAY if display else INLINE

    skeleton = replace_math(PLACEHOLDER.sub("\ufffd", plain_alts(text)), lift)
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
