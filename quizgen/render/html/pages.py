"""Web pages whose math needs no script and no network."""

import re
from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache, partial

from markupsafe import Markup, escape

from quizgen.model.figure import Figure
from quizgen.model.math_spans import text_and_math
from quizgen.render.figures.drawing import figure_svg
from quizgen.render.look import Look
from quizgen.render.markdown import INLINE, PARSER, PLACEHOLDER, Formula, plain_text, split_math
from quizgen.render.math.macros import FormulaError
from quizgen.render.math.mathml import is_tame, to_mathml
from quizgen.render.number_holes import Conversion, converted

# Chromium loses thin bars and misplaces these accents; Firefox enlarges these two operators.
_MENDS = {
    '<mo stretchy="false">¯</mo>': '<mspace class="bar" width="0.45em"></mspace>',
    '<mo stretchy="true">\u0332</mo>': '<mrow class="line"></mrow>',
    '<mo stretchy="false">\u20d7</mo>': '<mo class="vec" stretchy="false">→</mo>',
    **{f"<mo>{prime}</mo>": f'<mo class="prime">{prime}</mo>' for prime in "′″‴"},
    ">⊗</mo>": ' largeop="false">⊗</mo>',
    ">⊕</mo>": ' largeop="false">⊕</mo>',
}
# Chromium pads brackets that may stretch, even around one line of symbols.
_NEEDLESS_STRETCH = re.compile(
    r"<mrow><mo((?: lspace=[^ >]*)?>[(\[{]</mo>"
    r"(?:<m[ino](?: [^>]*)?>[^<∑∏∫]*</m[ino]>)+?)<mo(>[)\]}]</mo></mrow>)"
)
# A browser would start a line with the comma after a formula.
_BEFORE_A_STOP = re.compile(f"{INLINE}[.,;:?!)]+")
_EMPTY_HEADING = re.compile(r"<th(?: [^>]*)?></th>")
# What stands around these numbers shows that none starts a list's item, or is a bare exponent.
_NUMBER = re.compile(
    r"""([0-9] (?: (?<=[{}(=,+/&$−-].) | (?<=[^\s>*+.)_^-]\ .) | (?<=[+-]\ .)(?![0-9.]*[.)](?!\S)) )
        [0-9]* (?:\.[0-9]+)? ) (?! \w | \.[0-9] )""",
    re.VERBOSE,
)


@lru_cache(maxsize=2048)
def markdown_html(look: Look, text: str, inline: bool = False) -> Markup:
    """An author's text. With `inline`, a lone paragraph loses its `<p>`. HTML in it stays text."""
    return Markup(_for_any_numbers(_markdown, text, look, inline))


def _for_any_numbers(convert: Conversion, text: str, *options: Hashable) -> str:
    """Draws that differ only in their numbers share one conversion."""
    if "]:" in text:  # A link may find its address by a number.
        return convert(text, *options)[0]
    return converted(convert, _NUMBER, text, *options)[0]


def _markdown(text: str, look: Look, inline: bool) -> tuple[str]:
    parsed = split_math(text)
    html = _for_any_numbers(_prose, parsed.skeleton)
    if inline and html.startswith("<p>") and html.find("</p>") == len(html) - 4:
        html = html[3:-4]
    places = (found.start() for found in PLACEHOLDER.finditer(html))

    def typeset(formula: Formula) -> str:
        place, mathml = next(places), _formula(formula, look.macros)
        in_heading = html.rfind("<thead>", 0, place) > html.rfind("</thead>", 0, place)
        return _named(look, formula, mathml) if in_heading else mathml

    return (parsed.fill(html, typeset),)


@lru_cache(maxsize=256)
def heading_html(look: Look, text: str) -> Markup:
    """What stands in a heading of a table that a template draws itself."""
    parsed = split_math(text)
    html = PARSER.renderInline(parsed.skeleton)
    return Markup(parsed.fill(html, lambda each: _named(look, each, _formula(each, look.macros))))


def _named(look: Look, formula: Formula, mathml: str) -> str:
    """A screen reader says a column's heading with each cell, and needs it as text for that."""
    words = escape(plain_text(look, f"${formula.latex}$"))
    return mathml.replace("<math", f'<math aria-label="{words}"', 1)


@lru_cache(maxsize=2048)
def math_html(latex: str) -> Markup:
    """LaTeX made from a student's text. What cannot be typeset is shown as it is."""
    # Chromium breaks no line within a formula, so a table's blanks are each one of their own.
    return Markup(" ").join(map(_students_formula, latex.split(r"\enspace ")))


def _students_formula(latex: str) -> Markup:
    if is_tame(latex):
        with suppress(FormulaError):
            return Markup(_for_any_numbers(_inline_math, latex))
    return Markup("<code>{}</code>").format(latex) if latex else Markup()


def _inline_math(latex: str) -> tuple[str]:
    return (_formula(Formula(latex, False), ()),)


def html_page(look: Look, template: str, **context: object) -> str:
    """Render a template that may call the `helpers`, and use macros.html."""
    return look.template(template).render(**helpers(look), **context)


def helpers(look: Look) -> dict[str, object]:
    return {
        "md": partial(markdown_html, look),
        "inline_md": partial(markdown_html, look, inline=True),
        "heading_md": partial(heading_html, look),
        "plain": partial(plain_text, look),
        "math": math_html,
        "prose": text_and_math,
        "svg": partial(_svg, look),
    }


@lru_cache(maxsize=256)
def _svg(look: Look, figure: Figure) -> Markup:
    return Markup(figure_svg(figure, look))


@lru_cache(maxsize=2048)
def _prose(skeleton: str) -> tuple[str]:
    html = _EMPTY_HEADING.sub("<td></td>", PARSER.render(skeleton)).rstrip()
    return (_BEFORE_A_STOP.sub(r'<span class="unbroken">\g<0></span>', html),)


@lru_cache(maxsize=4096)
def _formula(formula: Formula, macros: tuple[tuple[str, str], ...]) -> str:
    mathml = to_mathml(*formula, macros)
    for fault, mend in _MENDS.items():
        mathml = mathml.replace(fault, mend)
    return _NEEDLESS_STRETCH.sub(r'<mrow><mo stretchy="false"\1<mo stretchy="false"\2', mathml)
