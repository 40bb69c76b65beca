"""Text to tokens. Unicode and LaTeX are reduced here to the words and signs of plain text."""

import re
import unicodedata
from typing import Any, Self

from msgspec import Struct, structs

from quizgen.checker.errors import ReadError
from quizgen.checker.notation.vocabulary import NUMPY, OPERATORS, WORDS


class Token(Struct, frozen=True, gc=False):
    kind: str  # num, word or op; a word later becomes a name, const, func or macro
    text: str
    at: int
    spaced: bool = False  # white space stands before it
    in_python: bool = False  # on a [, that the text is plainly Python

    def changed(self, **fields: Any) -> Self:
        return structs.replace(self, **fields)


_TOKEN = re.compile(
    r"""
    (?P<op>[(),^]|/(?!/)|\*(?!\*)|\+(?!/)|-(?!>))
  | (?P<letters>(?!bar\(|hat\(|count_|shape\[)[A-Za-z]++(?!\.))
  | (?P<digits>[0-9]++(?![.eE]))
  | (?P<gap>[\ $]++)
  | (?P<brace>[{}])
  | (?P<num>(?:[0-9]+\.(?!\.)[0-9]*|\.[0-9]+|[0-9]+)(?:[eE][-+−]?[0-9]+)?)
  | (?P<module>(?:np|numpy|math|sp|sym|sympy|scipy|special|statistics|mpmath|mp)\.
      (?=[A-Za-z]{2}|e\b)|S\.(?=[A-Z][a-z]))
  | (?P<accent>(?:\\|\b(?=(?:bar|hat)\((?<!\ bar\()(?<!\ hat\())(?<!-))
      (?P<mark>bar|overline|hat|widehat|tilde|widetilde)(?![A-Za-z])\s*
      (?:[{(]\s*\\?(?P<inside>[^\W\d_]+)(?:_n|_\{n\})?\s*[})]
        |(?<=\s)(?P<next>[A-Za-z])
        |\\(?P<command>[A-Za-z]+)))
  | (?P<arrow>\\xrightarrow\{\\?\w*\}|(?:->|→)d(?=\s)|[-=]>)
  | (?P<word>Interval\.[LR]?open|as\.(?:numeric|integer)|linalg\.norm|count_nonzero|shape\[0\]
      |[A-Za-z]+)
  | (?P<space>[\s$`\u200b-\u200d\u2060-\u2062\ufeff]+|\\[,;:!\ ()\[\]]
      |\\(?:left|right)\.|\\(?:left|right|middle|[bB]igg?[lrm]?|q?quad|displaystyle|textstyle
      |limits|nolimits|rm|bf)(?![A-Za-z]))
  | (?P<blackboard>\\math(?:bb|bbm|ds)\s*(?:\{\s*[RZN1I]\s*\}|[RZN1I]))
  | (?P<font>\\(?:text(?:rm|bf|it|tt)?|math(?:rm|bf|it|cal|sf|scr|bb|tt)|operatorname\*?|mbox
      |boldsymbol|bm|boxed)(?![A-Za-z])\s*\{?)
  | (?P<begin>\\begin\s*\{(?:array\}\s*\{[lcr|\ ]*|[pbB]?matrix\*?|smallmatrix|d?cases)\})
  | (?P<end>(?:\\\\\s*)?\\end\s*\{[A-Za-z*]+\})
  | (?P<row>\\\\(?:\[[0-9.]+[a-z]{2}\])?)
  | (?P<dots>\.{2,})
  | (?P<raised>[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵃᵇᶜᵈᵏᵐᵖʳˢᵗˣʸᵀᶿ]+)
  | (?P<lowered>[₀-₉₊₋₌₍₎ᵢⱼₖₙₘₐₓ]+)
  | (?P<sign>\\[A-Za-z]+|\\[{}%_]|\*\*|//|%[*/]?%|%in%
      |\+/-|=/=|[<>=:~]=|!=(?<!\S!=)|!=(?!\s)|=<|<>|&&|.)
    """,
    re.VERBOSE | re.DOTALL,
)
# The commonest pieces, which the pattern tries first, and which need no translation.
_AS_TYPED = {"op": "op", "letters": "word", "digits": "num"}
_BLACKBOARD = {"R": "Reals", "Z": "Integers", "N": "Naturals", "1": "indicator", "I": "indicator"}
_MARKS = {"overline": "bar", "widehat": "hat", "widetilde": "tilde"}


def scan(text: str) -> list[Token]:
    """Split a text into numbers, words and signs."""
    scanner = _Scanner()
    scanner.read(text)
    return scanner.tokens


class _Scanner:
    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.spaced = False
        self.after_module = False
        self.braces: list[bool] = []  # for each open brace, whether it only set a font
        self.environments: list[str] = []

    def read(self, text: str, origin: int | None = None) -> None:
        """Scan `text`; what stands for one typed character is all placed at its `origin`."""
        for match in _TOKEN.finditer(text):
            group, piece = match.lastgroup, match[0]
            at = match.start() if origin is None else origin
            if group in _AS_TYPED and not self.after_module:
                self.tokens.append(Token(_AS_TYPED[group], piece, at, self.spaced))
                self.spaced = False
            elif group in ("gap", "space"):
                if piece == "\\ " and self.tokens and self.tokens[-1].text in ("Reals", "R"):
                    self.add("op", "setminus", at)
                else:
                    self.spaced = True
            elif group in ("sign", "brace"):
                self.sign(piece, at)
            elif group in ("letters", "word"):
                word = NUMPY.get(piece, piece) if self.after_module else piece
                self.add("word", word.replace(".", ""), at)
            elif group == "num":
                self.add("num", piece.replace("−", "-").removesuffix("."), at)
            else:
                self.markup(match, at)

    def add(self, kind: str, text: str, at: int) -> None:
        self.tokens.append(Token(kind, text, at, self.spaced))
        self.spaced = self.after_module = False

    def signs(self, signs: str, at: int) -> None:
        for sign in signs.split():
            self.add("op", sign, at)

    def drop_punctuation(self) -> None:
        """A cell of LaTeX's `cases` may end as a clause does."""
        if self.environments[-1] == "cases" and self.tokens[-1].text in (",", ";", "."):
            self.tokens.pop()

    def sign(self, piece: str, at: int) -> None:
        if piece == "{":
            self.braces.append(False)
        elif piece == "}" and self.braces and self.braces.pop():
            return
        if piece == "&" and self.environments:
            self.drop_punctuation()
            self.signs("if" if self.environments[-1] == "cases" else ",", at)
        elif piece in OPERATORS:
            self.add("op", OPERATORS[piece], at)
        elif piece in WORDS:
            self.add("word", WORDS[piece], at)
        elif piece == "\\":
            self.add("op", "setminus", at)
        elif piece[0] == "\\":
            self.add("word", piece[1:], at)
        elif (plain := unicodedata.normalize("NFKD", piece)) != piece:
            self.read(f"({plain})" if "⁄" in plain else plain, at)
        else:
            self.add("op", piece, at)  # refused by the parser, unless it is part of a label

    def markup(self, match: re.Match[str], at: int) -> None:
        group, piece = match.lastgroup, match.group()
        if group == "module":
            self.after_module = True
        elif group == "accent":
            letter = match["inside"] or match["next"] or match["command"]
            self.add(
                "word", WORDS.get(letter, letter) + _MARKS.get(match["mark"], match["mark"]), at
            )
        elif group == "blackboard":
            self.add("word", _BLACKBOARD[piece.rstrip("} \t\n")[-1]], at)
        elif group == "font":
            if piece.endswith("{"):
                self.braces.append(True)
        elif group == "arrow":
            self.add("op", "~", at)
        elif group == "dots":
            self.add("op", piece[:3], at)
        elif group in ("raised", "lowered"):
            plain = unicodedata.normalize("NFKD", piece)
            self.read(("^{%s}" if group == "raised" else "_{%s}") % plain, at)
        elif group == "begin":
            self.environments.append("cases" if "cases" in piece else "matrix")
            self.signs("(" if "cases" in piece else "[ [", at)
        elif not self.environments:
            if group == "end":
                raise ReadError("bracket", "this \\end has no \\begin.", at)
            if not piece.endswith("]"):  # a doubled backslash, as Markdown editors leave it
                self.spaced = True
        elif group == "row":
            self.drop_punctuation()
            self.signs("," if self.environments[-1] == "cases" else "] , [", at)
        else:
            self.drop_punctuation()
            self.signs(")" if self.environments.pop() == "cases" else "] ]", at)
