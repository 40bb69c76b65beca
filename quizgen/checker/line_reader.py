"""From a typed line to the trees of its final answer. The key plays no part."""

import re
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from quizgen.checker.answer import Answer
from quizgen.checker.errors import ReadError
from quizgen.checker.evaluation.space import Space
from quizgen.checker.notation.commas import comma_readings, with_range_as_condition
from quizgen.checker.notation.labels import may_be_label, members
from quizgen.checker.notation.latex import to_latex
from quizgen.checker.notation.numerals import ungrouped, visible
from quizgen.checker.notation.reading import (
    Reading,
    only_reading,
    readings,
    refuse_program,
    tokenize,
)
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node
from quizgen.checker.prose.lines import IN_DOUBT, Line, final_answer, is_worded
from quizgen.checker.prose.pieces import Piece, Setting, cut, text_of
from quizgen.checker.prose.ranges import with_range
from quizgen.checker.prose.spoken import written

_DOLLARS = re.compile(r"(?i)\$|dollar|peso|usd|cad|aud")
_MAY_BE_PROSE = re.compile(r"[\s:=]|[A-Za-z]{3}\W?$")
_NEEDS_PERSON = "The words beside the answer need a person to read them; give the answer alone."


def _ends_in_remark(pieces: list[Piece], setting: Setting) -> bool:
    """Whether these are an answer that can be read, and then words in brackets."""
    if pieces and pieces[-1].word == ".":
        pieces = pieces[:-1]
    if len(pieces) < 2 or not (remark := pieces[-1].inside):
        return False
    worded = any(piece.word.isalpha() for piece in cut(remark, setting.scope))
    return worded and setting.reads(text_of(pieces[:-1]))


class Link(NamedTuple):
    """One member of a = b = c."""

    tokens: list[Token]
    readings: list[Reading]


class LineReader(Answer):
    """A kind says how a text is cut (`sides`) and read (`read`), and what form it has (`shape`)."""

    space: Space

    @abstractmethod
    def shape(self, raw: Node) -> Node:
        """A raw tree in this kind's form, as it is shown. Raises ReadError if it has none."""

    def sides(self, text: str) -> list[list[Token]]:
        """The members of a text that must each be right."""
        return members(tokenize(text), self.space.scope)

    def read(self, tokens: list[Token]) -> list[Reading]:
        """The raw readings of one member."""
        variants = comma_readings(with_range_as_condition(tokens))
        return [found for variant in variants for found in readings(variant, self.space.scope)]

    def shown_readings(self, text: str) -> list[tuple[str, str]]:
        return [(to_text(tree), to_latex(tree)) for tree in self.trees(text)]

    def trees(self, text: str) -> list[Node]:
        """Each reading of a text's final answer."""
        return self._shapes(self._line(text)[1][-1])

    def understand(self, text: str) -> Node:
        """The tree of a text that has just one reading; of a chain, its last member."""
        return self.shape(only_reading(self._line(text)[1][-1].readings))

    def _line(self, text: str) -> tuple[Line, list[Link]]:
        """The final answer of a text, and the links of its chain. The key plays no part."""
        text, error = visible(text), None
        if text.count("$") == 1 and not _DOLLARS.search(self._options.get("unit", "$")):
            raise ReadError("words", f"Give the answer in {self._options['unit']}, without $.")
        if len(ranged := self._with_range(text)) == 1:
            text = ranged[0]
        if not (is_worded(text) or (" or " in text and self.kind == "number")):
            try:
                return Line(text), self._links(text)
            except ReadError as unread:
                if not _MAY_BE_PROSE.search(text):
                    raise
                error = unread
            refuse_program(text)
        found: dict[str, list[Link]] = {}

        def reads(stretch: str) -> bool:
            with suppress(ReadError):
                links = self._links(written(stretch, setting))
                if all(self._shapes(link) for link in links):
                    found[stretch] = links
            return stretch in found

        setting = self._prose_setting(reads)
        if line := final_answer(text, setting):
            return line, found[line.answer]
        pieces = cut(text, setting.scope)
        if _ends_in_remark(pieces, setting):
            raise ReadError("words", _NEEDS_PERSON)
        prose = [piece for piece in pieces if piece.word.isalpha()]
        if not error and len(prose) < 2:
            self._shapes(self._links(text)[-1])  # its own complaint says more
        raise error if error and len(prose) < 2 else ReadError("words", IN_DOUBT)

    def _with_range(self, text: str) -> list[str]:
        return with_range(text, self._vars) if self.kind in ("expression", "proportional") else []

    def _prose_setting(self, reads: Callable[[str], bool]) -> Setting:
        unit, gamma, var = (self._options.get(name, "") for name in ("unit", "gamma", "var"))
        whole = var not in self.space.domains or self.space.domains[var].integer
        return Setting(self.kind, self.space.scope, reads, unit, gamma, var, whole)

    def _links(self, text: str) -> list[Link]:
        """The members of a chain that can be read. The others must be labels."""
        sides = self.sides(ungrouped(text) if self.kind == "number" else text)
        if len(sides) == 1:
            return [Link(sides[0], self.read(sides[0]))]
        links, error = [], None
        for side in sides:
            try:
                link = Link(side, self.read(side))
                self._shapes(link)
                links.append(link)
            except ReadError as unread:
                if not may_be_label(side, last=side is sides[-1]):
                    raise
                error = unread
        if error and not links:
            raise error
        return links

    def _shapes(self, link: Link) -> list[Node]:
        """Each reading by the rules that has this kind's form. Raises ReadError if none has."""
        trees, errors = [], []
        for reading in link.readings:
            try:
                trees += [self.shape(reading.tree)] if reading.by_the_rules else []
            except ReadError as error:
                errors.append(error)
        if errors and not trees:
            raise errors[0]
        return trees
