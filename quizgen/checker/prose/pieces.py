"""A line cut into words, signs and stretches of formula. Brackets are kept whole."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from quizgen.checker.notation.lexicon import GRAMMAR, NOUNS, plain
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.vocabulary import CONSTANTS, FUNCTIONS, GREEK_NAMES

ARROW = r"=+>|[⇒⟹∴]|\\(?:Rightarrow|Longrightarrow|implies|therefore)\b"
_PIECE = re.compile(
    rf"""(?P<arrow>{ARROW})
      | (?P<link>(?<![<>!=])=(?![=<])|[≈≃≅~∼∝]|:(?!\d)|:(?<!\d:)|\\(?:approx|sim|propto)\b)
      | (?P<stop>;|,(?!\d)|,(?<!\d,)|\n|(?:(?<!\.)\.|(?<=[A-Za-z]{{3}})!)(?=\s|$)
          |(?<=\s)(?:—|--?|–)(?=\s+[A-Za-z]{{2,}}\b(?![(\[_^]))|—(?=[A-Za-z]{{2}})
          |(?<=\s)\#(?=\s(?!of\b)))
      | (?P<space>[^\S\n]+)
      | (?P<open>[(\[{{]) | (?P<close>[)\]}}]) | (?P<other>[A-Za-z]+|.)""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = {"≃": "≈", "≅": "≈", "∼": "~", r"\approx": "≈", r"\sim": "~", r"\propto": "∝"}
_SIGNS |= {"\n": ".", "!": ".", "—": "-", "–": "-", "--": "-", "#": ";"}
_WORD = re.compile(
    r"[A-Za-zÀ-ÖØ-öø-ÿ]+(?:['’][a-z]*|[-–](?:[A-Za-zÀ-ÿ]{3,}|to))*|i\.e|b/c|\?+", re.I
)
_MARKUP = re.compile(
    r"\\(?:text\w{0,2}|mbox)\s*\{([^{}]*)\}|\$|(?<!\\)\\(?:[,;! ()\[\]]|q?quad\b)"
    r"|(?<!\S)\*\*(?=\S)|(?<=\S)\*\*(?![^\s.,])|[✓✔∎□]\s*$"
)
_OPERATORS = "+-−*/^×·_"


class Setting(NamedTuple):
    """What the grammar may know of a part. The key is no part of it."""

    kind: str
    scope: Scope
    reads: Callable[[str], bool]
    """Whether a text is, just as it stands, an answer of this kind."""
    unit: str = ""
    gamma: str = ""
    var: str = ""
    whole: bool = False
    """Whether `var` takes only whole values."""

    @property
    def is_region(self) -> bool:
        return self.kind in ("set", "interval")

    @property
    def is_choice(self) -> bool:
        return self.kind in ("choice", "multi_choice")

    @property
    def is_single(self) -> bool:
        """Whether the answer is one value, so that a comma or `or` cannot be part of it."""
        return self.kind in ("number", "expression", "statistic", "proportional")

    def is_own_unit(self, word: str) -> bool:
        own, stem = self.unit.lower().removesuffix("s"), word.removesuffix("s")
        return bool(own) and len(stem) > 2 and own.startswith(stem)


class Piece(NamedTuple):
    text: str
    at: int
    word: str
    """A word of prose in lower case, or a sign of the grammar; empty for formula."""

    @property
    def end(self) -> int:
        return self.at + len(self.text)

    @property
    def has_digit(self) -> bool:
        """Whether it holds a number, other than in a name such as H0."""
        return bool(re.search(r"(?<![A-Za-z_\d])\d", self.text))

    @property
    def inside(self) -> str | None:
        """What its brackets hold, if it is all in round or square ones."""
        bracketed = self.text[0] + self.text[-1] in ("()", "[]")
        return self.text[1:-1] if bracketed and _is_nested(self.text[1:-1]) else None


def _is_nested(text: str) -> bool:
    level = 0
    for sign in text:
        level += (sign in "([") - (sign in ")]")
        if level < 0:
            return False
    return True


def unmarked(text: str) -> str:
    """The text with spaces in place of the markup that parts prose from formula."""

    def blank(match: re.Match[str]) -> str:
        return f"{match[1] or ''} ".rjust(len(match[0]))

    return _MARKUP.sub(blank, text)


def cut(text: str, scope: Scope) -> list[Piece]:
    pieces: list[Piece] = []
    level, joined = 0, False
    for match in _PIECE.finditer(text):
        group, part = match.lastgroup, match[0]
        if level or group in ("open", "close", "other"):
            before = pieces.pop() if joined else Piece("", match.start(), "")
            pieces.append(Piece(before.text + part, before.at, ""))
            level, joined = max(0, level + (group == "open") - (group == "close")), True
            continue
        joined = False
        if group != "space":
            sign = "=>" if group == "arrow" else _SIGNS.get(part, part)
            pieces.append(Piece(part, match.start(), sign))
    return [
        piece._replace(word=plain(piece.text)) if _is_prose(pieces, place, scope) else piece
        for place, piece in enumerate(pieces)
    ]


def _is_prose(pieces: Sequence[Piece], place: int, scope: Scope) -> bool:
    text = pieces[place].text
    if pieces[place].word or not _WORD.fullmatch(text):
        return False
    before = pieces[place - 1] if place else None
    after = pieces[place + 1] if place + 1 < len(pieces) else None
    if text in ("a", "A", "I") and after and not after.word:
        if text not in scope.declared:
            return text == "a" or bool(re.fullmatch(r"[a-z']{2,}", after.text))
        return text == "I" and plain(after.text) in GRAMMAR
    if text == "choose" and before and after and _is_operand(before) and _is_operand(after):
        return False
    if text in scope.declared or (len(text) == 1 and text != "?"):
        return False
    if (before and not before.word and before.text[-1] in _OPERATORS) or (
        after and not after.word and after.text in _OPERATORS
    ):
        return plain(text) in GRAMMAR and not _spells_names(text, scope)
    if plain(text) in GRAMMAR or plain(text) in NOUNS:
        return True
    if after and after.text in ("law", "distribution"):
        return True
    return not (text in FUNCTIONS or text in CONSTANTS or _resembles_name(text, scope))


def _is_operand(piece: Piece) -> bool:
    """Whether this is plainly formula, as both sides of `30 choose k` are."""
    return not piece.word and not re.fullmatch(r"[A-Za-z'’]{2,}|[Ii]", piece.text)


def _spells_names(word: str, scope: Scope) -> bool:
    return all(letter in scope.declared for letter in word)


def _resembles_name(word: str, scope: Scope) -> bool:
    """Whether this may be names run together or misspelt, which must not pass for a noun."""
    if word.lower() in GREEK_NAMES or _spells_names(word, scope):
        return True
    if word.islower() and not re.search("[aeiouy]", word) and word not in ("df", "rv", "pts"):
        return True
    names = [name for name in scope.variables if len(name) > 2]
    return bool(names and get_close_matches(word.lower(), names, 1, 0.8))


def words_of(pieces: Sequence[Piece]) -> list[str]:
    return [piece.word for piece in pieces]


def text_of(pieces: Sequence[Piece]) -> str:
    """The pieces as they were typed."""
    text = ""
    for piece in pieces:
        text = text.ljust(piece.at - pieces[0].at) + piece.text
    return text
