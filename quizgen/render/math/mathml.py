"""LaTeX to MathML, from which both the PDFs and the web pages are set."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from math_core import LatexError, LatexToMathML

from quizgen.render.math.macros import FormulaError, Rule, expand_macros, macro_rule, rewrite

APPLY = "\u2061"
"""The invisible operator between a function's name and its argument."""

_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)

# Usual LaTeX that math-core lacks, in terms of what it has.
_STAND_INS: dict[str, Rule] = {
    name: macro_rule(body)
    for names, body in {
        "substack": r"\begin{subarray}{c}#1\end{subarray}",
        "mbox hbox textnormal textup": r"\text",
        "tag": r"\qquad\text{(#1)}",
        "notag nonumber allowbreak displaybreak nobreak relax protect hfill strut": "",
        "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge": "",
        "smash mathclap mathllap mathrlap ensuremath lefteqn": "{#1}",
        "intertext shortintertext": r"&\text{#1}\\",
        "pmb": r"\boldsymbol",
        "nicefrac sfrac": "{}^{#1}/_{#2}",
        "dots ldots dotsc dotso": "…",
        "dotsb dotsm dotsi": r"\cdots",
        "colon": r"\mathord{:}\;",
        "cr": r"\\",
        "toprule midrule bottomrule": r"\hline",
    }.items()
    for name in names.split()
} | {"label": (1, lambda _: "")}
_ENVIRONMENTS = {
    **dict.fromkeys(("align", "alignat", "alignedat", "flalign", "split", "eqnarray"), "aligned"),
    **dict.fromkeys(("equation", "displaymath", "gather", "multline"), "gathered"),
}
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\\\\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]", r"\\\\"),
        (r"(\\begin\{align(?:ed)?at\*?\})\{\d+\}", r"\1"),
        (r"\\begin\{smallmatrix\}", r"\\begin{subarray}{c}"),
        (r"\\end\{smallmatrix\}", r"\\end{subarray}"),
        (r"\\tag\*\{", r"\\qquad\\text{"),
        (r"\\mathop\{\\(?:mathrm|text|operatorname)\{([^{}]*)\}\}", r"\\operatorname*{\1}"),
        (r"\\mathop\{\\rm ([^{}]*)\}", r"\\operatorname*{\1}"),
        (r"\\perp\s*((?:\\!\s*)+)\\perp", r"\\mathrel{\\bot\1\\bot}"),
        (r"\\hspace\*", r"\\hspace"),
        (r"\\dots(?=\s*(?:[-+=<>]|\\(?:times|cdot|leq?|geq?|cup|cap)(?![a-zA-Z])))", r"\\cdots"),
        (r"(\\(?:left|right|[bB]igg?[lr]?))\s*<", r"\1\\langle "),
        (r"(\\(?:left|right|[bB]igg?[lr]?))\s*>", r"\1\\rangle "),
    )
]
_RESPELLED = re.compile("|".join(pattern.pattern for pattern, _ in _RESPELLINGS))
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([a-z]+)\*?\}")
_TEXT = re.compile(r"(\\text[a-z]*)\{((?:\\.|[^{}\\]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_UNTAME = re.compile(
    r"\\(?:[a-z]*def|let|[a-z]*command|Declare|hspace|m?kern|[hm]skip|[a-z]*color)"
)
_STRUCTURE = re.compile(r"\\(?:begin|end)\b|\\.|[&%]", re.DOTALL)


def parse_math(latex: str, display: bool, macros: tuple[tuple[str, str], ...] = ()) -> Element:
    return ElementTree.fromstring(to_mathml(latex, display, macros))


def to_mathml(latex: str, display: bool, macros: tuple[tuple[str, str], ...] = ()) -> str:
    """The formula's `<math>` element. Raises FormulaError."""
    try:
        plain = _simplify(expand_macros(latex, macros))
        mathml = _CONVERTER.convert_with_local_state(plain, displaystyle=display)
    except FormulaError as error:
        raise FormulaError(latex, error.fault) from None
    except LatexError as error:
        raise FormulaError(latex, re.sub(r"^\d+: ", "", str(error))) from None
    if "<a " in mathml:
        raise FormulaError(latex, r"equations are not numbered: use \tag{1} and write (1).")
    return mathml.replace("&ApplyFunction;", APPLY)


def is_tame(latex: str) -> bool:
    """Whether LaTeX made from a student's text is small, and can define or place nothing."""
    commands = latex.count("\\") + latex.count("{")
    return 0 < len(latex) <= 2000 and commands <= 200 and not _UNTAME.search(latex)


def css(element: Element) -> dict[str, str]:
    """The declarations in an element's `style`."""
    pairs = (part.partition(":") for part in element.get("style", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def _simplify(latex: str) -> str:
    if control := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", latex):
        raise FormulaError(latex, f"it holds the control character {control[0]!r}.")
    for pattern, replacement in _RESPELLINGS if _RESPELLED.search(latex) else ():
        latex = pattern.sub(replacement, latex)
    if "{eqnarray" in latex:
        latex = re.sub(r"&([^&]*?)&", r"&\1 ", latex)
    latex = _ENVIRONMENT.sub(_rename, rewrite(latex, _STAND_INS))
    if "$" in latex:
        latex = _TEXT.sub(_lift_math, latex)
    return _wrap_lines(latex)


def _rename(match: re.Match[str]) -> str:
    name = _ENVIRONMENTS.get(match[2])
    return rf"\{match[1]}{{{name}}}" if name else match[0]


def _lift_math(match: re.Match[str]) -> str:
    """`\\text{if $x$}` as `\\text{if }{x}`."""
    pieces = re.split(r"(?<!\\)\$", match[2])
    if len(pieces) % 2 == 0:
        return match[0]
    return "".join(f"{'' if i % 2 else match[1]}{{{p}}}" for i, p in enumerate(pieces) if p)


def _wrap_lines(latex: str) -> str:
    """Give line breaks outside any environment one, where math-core would drop them."""
    depth, outer = 0, set()
    for token in _STRUCTURE.findall(latex):
        if token == "%":
            raise FormulaError(latex, r"a bare % would hide the rest of the line. Write \%.")
        depth += (token == r"\begin") - (token == r"\end")
        if not depth:
            outer.add(token)
    if "\\\\" not in outer:
        return latex
    name = "aligned" if "&" in outer else "gathered"
    return rf"\begin{{{name}}}{latex}\end{{{name}}}"
