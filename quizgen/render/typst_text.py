"""Markdown with math as Typst content."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from markdown_it.tree import SyntaxTreeNode

from quizgen.render.look import Look
from quizgen.render.markdown import PLACEHOLDER, Formula, image_of, split_math, syntax_tree
from quizgen.render.math.macros import FormulaError, expand_macros
from quizgen.render.math.mathml import parse_math
from quizgen.render.math.typst import is_fenced, typst_math
from quizgen.render.number_holes import converted
from quizgen.render.typst_files import image_path
from quizgen.render.typst_values import Code, literal, quote

_LONG_LIST = 8
"""A formula with this many commas is data, and may break after any of them."""
_SHORT = 10
"""An inline formula of up to this many characters is not broken across lines."""
_WIDE = 48
"""A displayed formula with this many characters is measured, and shrunk if it would overflow."""
_NUMBER_IN_MATH = re.compile(r"(?<=[{(\[ =,+<>/&-])([0-9]+(?:\.[0-9]+)?)(?![\w.])")
_NUMBER_IN_PROSE = re.compile(r"(?<=[A-Za-z,:|\ue000] )([0-9]+(?:\.[0-9]+)?)(?!\w|\.[0-9])")
"""It follows a word, and so is never the number of a list's item."""
_WRAPPERS = {"em": "emph", "strong": "strong", "s": "strike"}


@lru_cache(maxsize=2048)
def typst_content(look: Look, text: str, large: bool = False) -> Code:
    """A Typst expression for the text. With `large`, inline fractions keep their full size."""
    parsed = split_math(text)
    if large:
        parsed = parsed._replace(formulas=tuple(map(enlarged, parsed.formulas)))
    (prose,) = converted(_prose, _NUMBER_IN_PROSE, parsed.skeleton)
    markup = parsed.fill(prose, lambda f: typst_formula(f, look.macros))
    return Code(f"[{markup}]")


def enlarged(formula: Formula) -> Formula:
    cramped = not formula.display and re.search(r"\\(?:frac|binom)", formula.latex)
    return Formula(rf"\displaystyle {formula.latex}", False) if cramped else formula


@lru_cache(maxsize=4096)
def typst_formula(formula: Formula, macros: tuple[tuple[str, str], ...]) -> str:
    try:
        latex = expand_macros(formula.latex, macros)
        code, characters = converted(_math, _NUMBER_IN_MATH, latex, formula.display)
    except FormulaError as error:
        raise FormulaError(formula.latex, error.fault) from None
    pieces = code.split("\0")
    alt = quote(formula.latex)
    if len(pieces) > 1:
        markup = "#h(0.1667em,weak:true);".join(f"${piece}$" for piece in pieces)
        return f"#align(center)[{markup}];" if formula.display else markup
    if not pieces[0]:
        return ""
    length = len(characters.replace("\0", ""))
    if formula.display:
        return f"#{'wide' if length > _WIDE else 'display'}-math({alt},${pieces[0]}$);"
    inline = f"inline-math({alt},${pieces[0]}$)"
    return f"#box({inline});" if 2 < length <= _SHORT else f"#{inline};"


def _math(latex: str, display: bool) -> tuple[str, str]:
    """The code of a formula's pieces, and the characters of its atoms. Nulls part them."""
    root = parse_math(latex, display)
    try:
        return "\0".join(map(typst_math, _breakable(root))), "\0".join(root.itertext())
    except KeyError as error:
        raise FormulaError(latex, f"a PDF cannot show its {error.args[0]}.") from None


def _breakable(root: Element) -> list[list[Element]]:
    """The formula in one piece or, if it is a long list, in a piece for each entry."""
    atoms = _atoms(root)
    if sum(atom.text == "," for atom in atoms) < _LONG_LIST or _is_prose(atoms):
        return [list(root)]
    pieces: list[list[Element]] = [[]]
    for atom in atoms:
        pieces[-1].append(atom)
        if atom.text == "," and atom.get("rspace") != "0":
            pieces.append([])
    return [piece for piece in pieces if piece]


def _is_prose(atoms: list[Element]) -> bool:
    """Whether it has fractions or large operators, which pieces of a line would set small."""
    return any(atom.tag in ("munder", "munderover", "mtable") for atom in atoms)


def _atoms(row: Element) -> list[Element]:
    atoms = []
    for child in row:
        is_list = is_fenced(child) and sum(e.text == "," for e in child) >= _LONG_LIST
        flat = child.tag == "mrow" and not child.attrib and (is_list or not is_fenced(child))
        atoms += _atoms(child) if flat else [child]
    return atoms


@lru_cache(maxsize=2048)
def _prose(skeleton: str) -> tuple[str]:
    return (_children(syntax_tree(skeleton)),)


def _children(node: SyntaxTreeNode) -> str:
    blocks = node.type in ("root", "list_item", "blockquote")
    return ("#parbreak();" if blocks else "").join(map(_node, node.children))


def _node(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return _words(node.content)
        case "softbreak":
            return " "
        case "hardbreak":
            return "#linebreak();"
        case "code_inline":
            return f"#raw({quote(node.content)});"
        case "fence":
            return f"#raw(block:true,{quote(node.content.rstrip())});"
        case "em" | "strong" | "s":
            return f"#{_WRAPPERS[node.type]}[{_children(node)}];"
        case "link":
            address = str(node.attrs["href"])
            return f"#link({quote(address)})[{_children(node)}];" if address else _children(node)
        case "image":
            name, alt = image_of(node)
            if name is None:
                return _words(alt)
            alone = node.parent and len(node.parent.children) == 1
            return f"#picture({quote(image_path(name))},{quote(alt)},{literal(bool(alone))});"
        case "heading":
            return f"#block(sticky:true,strong[{_children(node)}]);"
        case "blockquote":
            return f"#quote(block:true)[{_children(node)}];"
        case "hr":
            return "#line(length:100%,stroke:0.4pt);"
        case "bullet_list":
            return f"#list({_cells(node)});"
        case "ordered_list":
            return f"#enum(start:{node.attrs.get('start', 1)},{_cells(node)});"
        case "table":
            return _table(node)
    return _children(node)


def _words(text: str) -> str:
    text = re.sub(r"(?<!-)---?(?![-a-z])", lambda dashes: "–—"[len(dashes[0]) - 2], text)
    markup = ""
    for piece in re.split(f"({PLACEHOLDER.pattern})", text):
        if PLACEHOLDER.match(piece) or not piece.strip(" "):
            markup += piece
        else:
            # Spaces at the ends stay markup, which Typst drops beside a displayed formula.
            left, right = " " * piece.startswith(" "), " " * piece.endswith(" ")
            markup += f"{left}#{quote(re.sub(' +', ' ', piece.strip(' ')))};{right}"
    return markup


def _cells(node: SyntaxTreeNode) -> str:
    return "".join(f"[{_children(child)}]," for child in node.children)


def _table(node: SyntaxTreeNode) -> str:
    head, *body = (row for section in node.children for row in section.children)
    sides = (str(cell.attrs.get("style", ":center")).split(":")[1] for cell in head.children)
    rows = "".join(map(_cells, body))
    return f"#data-table(({','.join(sides)},),({_cells(head)}),{rows});"
