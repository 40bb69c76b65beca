"""MathML to Typst's math notation.

Every character is escaped and no white space is written, so Typst neither pairs brackets nor
reads names, and spaces the atoms by their classes as TeX does.
"""

import re
from collections.abc import Callable, Iterable
from itertools import chain
from xml.etree.ElementTree import Element

from quizgen.render.math.mathml import APPLY, css
from quizgen.render.typst_values import quote

_NO_FENCE = "\u2063"
_OPENING, _CLOSING = "([{⟨⌊⌈⟦⌜⌞", ")]}⟩⌋⌉⟧⌝⌟"
FENCES = frozenset(_OPENING + _CLOSING + "|‖/\\↑↓" + _NO_FENCE)
_MOVABLE_LIMITS = frozenset("∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆")
_ACCENTS = dict(zip("ˆ¯~˜ˇ¨˘´`˚˙→←↔", "̂̄̃̃̌̈̆́̀̊̇⃗⃖⃡", strict=True))
_SPANNERS = {
    "⏞": "overbrace",
    "⎴": "overbracket",
    "⏜": "overparen",
    "⏟": "underbrace",
    "⎵": "underbracket",
    "⏝": "underparen",
}
_LINE = "\u0332"
_TEXT_STYLES = {"b": "bold", "i": "italic", "em": "italic", "code": "mono", "span": "sans"}
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")


def typst_math(elements: Iterable[Element]) -> str:
    """Raises KeyError for an element that has no counterpart."""
    return "".join(_ELEMENTS[element.tag](element) for element in elements)


def _one(element: Element) -> str:
    return _ELEMENTS[element.tag](element) or '""'


def _symbols(text: str) -> str:
    # A variation selector or an overlay belongs to the character before it.
    if len(text) > 1 and ("\ufe00" <= text[1] <= "\ufe0f" or "\u0300" <= text[1] <= "\u036f"):
        return f"#symbol({quote(text[:2])});{_symbols(text[2:])}"
    return "\\" + text[0] + _symbols(text[1:]) if text else ""


def _identifier(element: Element) -> str:
    text = element.text or ""
    if text.isspace() or (len(text) > 1 and text[0].isascii() and text[1] != "\u0338"):
        return quote(text)
    if text == "…":
        return r"\.#h(0.1667em);" * 3
    if element.get("mathvariant") == "normal":
        return f"upright({_symbols(text)})"
    return (
        _symbols(text) if text[:1].isalnum() else f'class("normal",{_symbols(text) or quote("")})'
    )


def _number(element: Element) -> str:
    text = element.text or ""
    return text if _NUMBER.fullmatch(text) else quote(text)


def _operator(element: Element) -> str:
    text, get = element.text or "", element.get
    if text == APPLY:
        return _gap(get("lspace"))
    if text == _NO_FENCE or not text:
        return ""
    if text.isalpha() and text.isascii():
        return _gap(get("lspace")) + quote(text) + _gap(get("rspace"))
    symbol = _symbols(text)
    if text == "⋯":
        return _gap(get("lspace")) + symbol + _gap(get("rspace"))
    if size := get("minsize"):
        side = "opening" if text in _OPENING else "closing" if text in _CLOSING else "normal"
        side = "relation" if _length(get("lspace")) > 0.2 else side
        return f'class("{side}",lr({symbol},size:#{size}))'
    if text in _OPENING or text in _CLOSING or text in _MOVABLE_LIMITS:
        return symbol
    if text in "|‖":
        if get("stretchy") == "true":
            return f'class("normal",mid({symbol}))'
        side = {"prefix": "opening", "postfix": "closing"}.get(get("form", ""), "normal")
        return f'class("{side}",{symbol})'
    tight = get("rspace") == "0" and (text == "," or get("lspace") == "0")
    return f'class("normal",{symbol})' if tight and text in ",=<>:/.∼→×⋅" else symbol


def _text(element: Element) -> str:
    code = quote("".join(element.itertext()).replace("\xa0", " "))
    for inner in element.iter():
        if inner.tag in _TEXT_STYLES:
            code = f"{_TEXT_STYLES[inner.tag]}({code})"
    return code


def _length(value: str | None) -> float:
    """In ems."""
    match = re.match(r"-?[\d.]+", value or "")
    return float(match[0]) if match else 0.0


def _gap(value: str | None) -> str:
    return f"#h({ems:.4f}em);" if (ems := _length(value)) else ""


def _space(element: Element) -> str:
    return _gap(element.get("width") or css(element).get("margin-left"))


def is_fenced(element: Element) -> bool:
    """Whether it is a `\\left ... \\right` group."""
    return len(element) > 1 and all(
        end.tag == "mo"
        and end.text in FENCES
        and end.get("stretchy") != "false"
        and "minsize" not in end.attrib
        for end in (element[0], element[-1])
    )


def _row(element: Element) -> str:
    if (
        len(element) == 3
        and (element[0].text, element[2].text) == ("(", ")")
        and _is_pile(element[1])
    ):
        code = _styled(element[1], f"binom({_one(element[1][0])},{_one(element[1][1])})")
    elif is_fenced(element):
        left, right = (
            "#box();" if end.text == _NO_FENCE else _symbols(end.text or "")
            for end in (element[0], element[-1])
        )
        code = f"lr({left}{typst_math(element[1:-1])}{right})"
        code = _gap(element[0].get("lspace")) + code + _gap(element[-1].get("rspace"))
    elif len(element) and element[0].text in ("−", "+", "±"):
        # The sign of `{-3}` belongs to the number, whatever stands before the braces.
        code = f'class("normal",\\{element[0].text}){typst_math(element[1:])}'
    else:
        code = typst_math(element)
    return _styled(element, code) if element.attrib and code else code


def _styled(element: Element, code: str) -> str:
    if size := _size(element):
        code = f"{size}({code})"
    style = css(element)
    if color := style.get("color"):
        code = f"#text(fill:rgb({quote(color)}),${code}$);"
    return _gap(style.get("padding-left")) + code + _gap(style.get("padding-right"))


def _size(element: Element) -> str:
    script = {"1": "script", "2": "sscript"}.get(element.get("scriptlevel", ""))
    return script or {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""), "")


def _is_pile(element: Element) -> bool:
    """Whether it is a fraction without a bar."""
    return "linethickness" in element.attrib and not _length(element.get("linethickness"))


def _fraction(element: Element) -> str:
    above, below = map(_one, element)
    if _is_pile(element):
        return _styled(element, f"vec(delim:#none,gap:#0.35em,{above},{below})")
    return _styled(element, f"frac({above},{below})")


def _scripts(*places: str) -> Callable[[Element], str]:
    def attach(element: Element) -> str:
        base, *scripts = element
        code = _one(base)
        if (base.tag == "mo" and base.text not in FENCES) or base.tag in ("munder", "mover"):
            code = f"scripts({code})"
        return _attach(code, places, scripts)

    return attach


def _limits(*places: str) -> Callable[[Element], str]:
    def attach(element: Element) -> str:
        base, *scripts = element
        code = _one(base)
        if "true" in (element.get("accent"), element.get("accentunder")):
            return _accent(code, scripts[0], over=places == ("t",))
        if base.tag == "mo" and scripts[0].tag in ("mover", "munder") and _is_strut(scripts[0][1]):
            # An arrow as long as its labels, such as \xrightarrow.
            code = f'class("normal",stretch({code},size:#(100%+0.1em)))'
            scripts = [script[0] for script in scripts]
        if base.text not in _MOVABLE_LIMITS or base.get("movablelimits") == "false":
            code = f"limits({code})"
        return _attach(code, places, scripts)

    return attach


def _is_strut(element: Element) -> bool:
    return element.tag == "mspace"


def _attach(base: str, places: Iterable[str], scripts: Iterable[Element]) -> str:
    named = (f",{place}:{_one(script)}" for place, script in zip(places, scripts, strict=False))
    return f"attach({base}{''.join(named)})"


def _multiscripts(element: Element) -> str:
    base, *scripts = element
    places = ("bl", "tl") if scripts[0].tag == "mprescripts" else ("br", "tr", "bl", "tl")
    return _attach(_one(base), places, (s for s in scripts if s.tag != "mprescripts"))


def _accent(base: str, accent: Element, *, over: bool) -> str:
    mark = accent.text or ""
    if mark == _LINE:
        return f"{'overline' if over else 'underline'}({base})"
    if mark in _SPANNERS:
        return f"{_SPANNERS[mark]}({base})"
    if not over:
        return f"attach(limits({base}),b:stretch({_symbols(mark)}))"
    size = ",size:#(100%+0.4em)" if accent.get("stretchy") == "true" else ""
    return f"accent({base},\\u{{{ord(_ACCENTS.get(mark, mark)):x}}}{size})"


def _enclosure(element: Element) -> str:
    code, notation = typst_math(element) or '""', element.get("notation", "")
    up, down = "updiagonalstrike" in notation, "downdiagonalstrike" in notation
    if up or down:
        return f"cancel({code},cross:#{str(up and down).lower()},inverted:#{str(not up).lower()})"
    whole = f'text(top-edge:"bounds",bottom-edge:"bounds",$display({code})$)'
    return f"#box(stroke:0.4pt,inset:3pt,{whole});"


def _table(element: Element) -> str:
    rows = [list(row) for row in element]
    across = {i for i, row in enumerate(rows) if row and "border-top" in css(row[0])}
    if len(rows) > 1 and not any(len(cell) for cell in rows[-1]):
        rows.pop()  # All that follows a final `\\` or `\hline`.
    if not any(rows):
        return ""
    down = {i + 1 for row in rows for i, cell in enumerate(row) if "border-right" in css(cell)}
    across |= {0} if "border-top" in css(element) else set()
    down |= {0} if "border-left" in css(element) else set()
    if across or down:
        return _ruled(rows, across, down)
    size, first = _size(element) or "inline", css(rows[0][0])
    if first.get("text-align") == "right" and first.get("padding-right") == "0":
        # `aligned`: each pair of columns meets at an alignment point.
        cells = [
            [typst_math(row[i]) + "&" + typst_math(chain(*row[i + 1 : i + 2]))
             for i in range(0, len(row), 2)]
            for row in rows
        ]  # fmt: skip
        gaps = "row-gap:#0.55em,column-gap:#2em"
    else:
        cells = [[_cell(cell) for cell in row] for row in rows]
        row_gap = {"script": 0.15, "display": 0.55}.get(size, 0.3)
        gaps = f"row-gap:#{row_gap}em,column-gap:#{0.5 if size == 'script' else 1}em"
    body = ";".join(",".join(f"{size}({cell or quote('')})" for cell in row) for row in cells)
    return f"mat(delim:#none,{gaps},{body};)"


def _ruled(rows: list[list[Element]], across: set[int], down: set[int]) -> str:
    """An array with lines, which a Typst matrix cannot draw at its edges."""
    lines = [f"grid.hline(y:{y},stroke:0.4pt)" for y in sorted(across)]
    lines += [f"grid.vline(x:{x},stroke:0.4pt)" for x in sorted(down)]
    cells = [
        f"grid.cell(x:{x},y:{y},align:horizon+{css(cell).get('text-align', 'center')},"
        f"$inline({typst_math(cell) or quote('')})$)"
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    ]
    return f"#grid(columns:{max(map(len, rows))},inset:0.5em,{','.join(cells + lines)});"


def _cell(cell: Element) -> str:
    code, side = typst_math(cell), css(cell).get("text-align")
    return "&" + code if side == "left" else code + "&" if side == "right" else code


def _phantom(element: Element) -> str:
    return f"#hide(${typst_math(element)}$);"


def _padded(element: Element) -> str:
    if element.get("width") == "0":
        return f"#box(width:0pt,${typst_math(element)}$);"
    return _row(element)


_ELEMENTS: dict[str, Callable[[Element], str]] = {
    "mi": _identifier,
    "mn": _number,
    "mo": _operator,
    "mtext": _text,
    "mspace": _space,
    "mrow": _row,
    "mstyle": _row,
    "mpadded": _padded,
    "mphantom": _phantom,
    "mfrac": _fraction,
    "msqrt": lambda element: f"sqrt({typst_math(element) or quote('')})",
    "mroot": lambda element: f"root({_one(element[1])},{_one(element[0])})",
    "msub": _scripts("b"),
    "msup": _scripts("t"),
    "msubsup": _scripts("b", "t"),
    "munder": _limits("b"),
    "mover": _limits("t"),
    "munderover": _limits("b", "t"),
    "mmultiscripts": _multiscripts,
    "menclose": _enclosure,
    "mtable": _table,
}
