"""What the kinds written in the notation share: declarations, readings, and how they combine."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from quizgen.checker.answer import Answer, passing
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.space import Space, space_of
from quizgen.checker.evaluation.tolerance import is_approximate
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.memory import remembered
from quizgen.checker.notation.commas import comma_readings, with_range_as_condition
from quizgen.checker.notation.keys import notation, plain
from quizgen.checker.notation.labels import is_label, may_be_label, members
from quizgen.checker.notation.latex import to_latex
from quizgen.checker.notation.numerals import ASIDE, read_otherwise, ungrouped, visible
from quizgen.checker.notation.reading import (
    PLAIN_NUMBER,
    Reading,
    only_reading,
    read_key,
    readings,
    refuse_program,
    tokenize,
)
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node
from quizgen.checker.printing import exact, key_markdown, without_long_decimals
from quizgen.checker.prose.lines import IN_DOUBT, Line, final_answer, is_worded
from quizgen.checker.prose.pieces import Setting, cut
from quizgen.checker.prose.ranges import with_range
from quizgen.checker.prose.spoken import written
from quizgen.checker.result import CORRECT, TOO_LARGE, Mistake, Result

_SEVERITY = {"correct": 0, "undecided": 1, "invalid": 2, "incorrect": 3}
_REMEMBERED_LENGTH = 200
_MAY_BE_PROSE = re.compile(r"[\s:=]|[A-Za-z]{3}\W?$")
_STEP = re.compile(r"\n|[→⟶⇒]|[-=]>|\\(?:to|[rR]ightarrow)\b")


def texts(values: Any) -> list[str] | None:
    """An option that lists notation, of which one item may be given bare."""
    if values is None:
        return None
    many = isinstance(values, Iterable) and not isinstance(values, str)
    return [notation(value) for value in (values if many else [values])] or None


def _weight(member: Result) -> tuple[bool, int, bool]:
    """One that cannot be read may be a remark, as in `0.25 when n = 4`, so it decides a chain."""
    return member.verdict == "invalid", _SEVERITY[member.verdict], not member.is_near_miss


def _doubted(result: Result, message: str) -> Result:
    return replace(result, verdict="invalid", reason="ambiguous", message=message, credit=0.0)


class Link(NamedTuple):
    """One member of a = b = c."""

    tokens: list[Token]
    readings: list[Reading]


class Notated(Answer):
    """An answer that is read into a tree.

    A kind says how a raw tree becomes its own form (`shape`) and how that is graded (`grade`).
    """

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        options: Mapping[str, Any] | None = None,
        *,
        where: Sequence[str] | None = None,
        let: Mapping[str, Any] | None = None,
        n: int | None = None,
    ) -> None:
        where = texts(where)
        let = {name: notation(meaning) for name, meaning in (let or {}).items()}
        n = None if n is None else int(n)
        super().__init__(key, vars, where=where, let=let or None, n=n, **(options or {}))
        self.space: Space = space_of(
            tuple(self._vars.items()), tuple(where or ()), tuple(let.items()), n
        )
        # Papers often differ only in `let` and `where`, which do not change how a text is read.
        kind = (type(self), repr(options))
        self._wording = (*kind, self.space.scope, self.key)
        self._declared = (*kind, self.space)
        self._content = (*self._declared, self.key)
        try:
            self.tree: Node = remembered(
                (self._wording, "tree"),
                lambda: self.shape(self.read_key(self.key, self.space.scope)),
            )
            remembered((self._content, "valid"), self.validate)
        except ReadError as error:
            raise KeyProblem(f"The key {self.key[:80]!r} cannot be used. {error}") from None
        except TooLarge:
            raise KeyProblem(f"The key {self.key[:80]!r} is too large to work out.") from None

    def read_key(self, text: str, scope: Scope) -> Node:
        """The raw tree of a key."""
        return read_key(text, scope)

    @abstractmethod
    def shape(self, raw: Node) -> Node:
        """A raw tree in this kind's form, as it is shown. Raises ReadError if it has none."""

    @abstractmethod
    def validate(self) -> None:
        """Raise KeyProblem if the key, in `self.tree`, could never be matched."""

    @abstractmethod
    def grade(self, tree: Node) -> Result:
        """The verdict on one reading."""

    @cached_property
    def formula(self) -> Node:
        """The key with abbreviations written out."""
        return self.space.expand(self.tree)

    @property
    def typed_key(self) -> str:
        return remembered((self._content, "typed"), self._tidy_text)

    def _tidy_text(self) -> str:
        """The tidiest form of the key that is marked right."""
        tidied = exact(self.tree)
        forms = [without_long_decimals(tidied, 6)] if is_approximate(tidied) else []
        texts = (to_text(form) for form in (*forms, tidied) if form != self.tree)
        return next(filter(self.is_right, texts), self.key)

    @property
    def shown_key(self) -> str:
        return key_markdown(self.tree)

    @property
    def _shown(self) -> tuple[str, str]:
        tree = self.tree
        return remembered((self._wording, "shown"), lambda: (to_text(tree), to_latex(tree)))

    def entries(self) -> Sequence[Node]:
        """The values in the key that a later part may build on."""
        return self.entries_of(self.tree)

    def entries_of(self, tree: Node) -> Sequence[Node]:
        return [self.space.expand(tree)]

    def sides(self, text: str) -> list[list[Token]]:
        """The members of a text that must each be right."""
        return members(tokenize(text), self.space.scope)

    def read(self, tokens: list[Token]) -> list[Reading]:
        """The raw readings of one member."""
        variants = comma_readings(with_range_as_condition(tokens))
        return [found for variant in variants for found in readings(variant, self.space.scope)]

    def judge(self, text: str) -> Result:
        if text == self.key and self.key_is_an_answer:
            return Result("correct", "equal", CORRECT.message, *self._shown, 1.0)
        if len(text) > _REMEMBERED_LENGTH:
            return self._judge(text)
        return remembered((self._content, "judged", text), lambda: self._judge(text))

    @property
    def key_is_an_answer(self) -> bool:
        """Whether a student may type the key just as the author did."""
        return True

    def _line(self, text: str) -> tuple[Line, list[Link]]:
        """The final answer of a text, and the links of its chain. The key plays no part."""
        text, error = visible(text), None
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
        prose = [piece for piece in cut(text, setting.scope) if piece.word.isalpha()]
        if not error and len(prose) < 2:
            self._shapes(self._links(text)[-1])  # its own complaint says more
        raise error if error and len(prose) < 2 else ReadError("words", IN_DOUBT)

    def _with_range(self, text: str) -> list[str]:
        return with_range(text, self._vars) if self.kind in ("expression", "proportional") else []

    def _prose_setting(self, reads: Callable[[str], bool]) -> Setting:
        unit, gamma = (self._options.get(name, "") for name in ("unit", "gamma"))
        return Setting(self.kind, self.space.scope, reads, unit, gamma)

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

    def _judge(self, text: str) -> Result:
        if self.kind == "number" and PLAIN_NUMBER.fullmatch(text):  # the commonest answer
            return self._judge_tree(read_key(text, self.space.scope))
        line, links = self._line(text)
        result = self._judge_chain(links)
        for again, offered in line.restated:
            other = self._judge_part(again)
            agrees = other.verdict == "correct" or (other.is_near_miss and not offered)
            if agrees != passing(result) or (offered and not agrees):
                return _doubted(result, "This gives two values that differ; give one answer.")
        if result.verdict == "correct":
            return result
        if self.kind == "number" and (aside := ASIDE.fullmatch(line.answer)):
            first, second = map(self._judge_part, aside.groups())
            if first.verdict == second.verdict == "correct":
                return first
        if result.verdict == "incorrect":
            steps = _STEP.split(line.answer.strip())
            others = [*line.others, *read_otherwise(line.answer), *self._with_range(text)]
            others += [steps[0], steps[-1]] if steps[1:] else []
            if others and any(self._judge_part(other).verdict == "correct" for other in others):
                return _doubted(result, "This can be read in two ways; give the answer alone.")
        return result

    def _judge_part(self, text: str) -> Result:
        try:
            return self._judge_chain(self._links(written(text, self._prose_setting(bool))))
        except ReadError as error:
            return Result("invalid", error.reason, str(error))

    def _judge_chain(self, links: Sequence[Link]) -> Result:
        results = [self._judge_readings(link.readings) for link in links]
        if len(results) == 1:
            return results[0]
        result = max(reversed(results), key=_weight)
        wrong = [link for link, r in zip(links, results, strict=True) if r.verdict != "correct"]
        named = (is_label(link.tokens, self.space.scope) for link in wrong)
        if result.verdict == "incorrect" and len(wrong) < len(links) and all(named):
            return _doubted(result, "One side of this may be a name or a value; give the value.")
        return result

    def _judge_readings(self, found: Sequence[Reading]) -> Result:
        """One verdict for all readings: theirs if they grade alike, else `ambiguous`."""
        if len(found) == 1:
            return self._judge_tree(found[0].tree)
        ruled = [self._judge_tree(reading.tree) for reading in found if reading.by_the_rules]
        if all(result.verdict == "correct" for result in ruled):
            return ruled[0]
        meant = [self._judge_tree(reading.tree) for reading in found if not reading.by_the_rules]
        results = [*ruled, *meant]
        if any(result.verdict == "correct" for result in results):
            right = next(result for result in results if result.verdict == "correct")
            other = next(result for result in ruled if result.verdict != "correct")
            if not other.read_as:  # only one reading makes sense at all
                return right if right in ruled else other
            # In the order of reading, so that the message does not say which is right.
            first, second = (r.read_as for r in sorted((right, other), key=results.index))
            message = f"This can be read as {first} or as {second}; write it so that it is clear."
            return Result("invalid", "ambiguous", message, ruled[0].read_as, ruled[0].read_latex)
        doubtful = (r for r in results if r.is_near_miss or r.verdict == "undecided")
        return next(doubtful, None) or max(ruled, key=lambda result: _SEVERITY[result.verdict])

    def _judge_tree(self, raw: Node) -> Result:
        shown = ("", "")
        try:
            tree = self.shape(raw)
            if tree == self.tree and "without" not in self._options:
                shown, result = self._shown, CORRECT
            else:
                shown = (to_text(tree), to_latex(tree))
                result = self.grade(tree)
        except ReadError as error:
            result = Result("invalid", error.reason, str(error))
        except TooLarge:
            result = TOO_LARGE
        return Result(result.verdict, result.reason, result.message, *shown, result.credit)

    def shown_readings(self, text: str) -> list[tuple[str, str]]:
        return [(to_text(tree), to_latex(tree)) for tree in self.trees(text)]

    def trees(self, text: str) -> list[Node]:
        """Each reading of a text's final answer."""
        return self._shapes(self._line(text)[1][-1])

    def understand(self, text: str) -> Node:
        """The tree of a text that has just one reading; of a chain, its last member."""
        return self.shape(only_reading(self._line(text)[1][-1].readings))

    def mistaken(self, key: Any) -> Self:
        key = plain(key)
        return remembered((self._declared, "mistaken", key), lambda: self.loosened(key))

    def loosened(self, key: Any) -> Self:
        """This answer with another key, and no demand on the form that it is written in."""
        demands = ("also", "without", "solved")
        options = {name: value for name, value in self._options.items() if name not in demands}
        return self.from_data({"key": key, "vars": self._vars, "options": options})

    def collides(self, mistake: Mistake) -> bool:
        return self.passes(mistake.key)

    def passes(self, key: Any) -> bool:
        """Whether another key of this kind would be marked right, or as only rounded."""
        question = (self._content, "passes", plain(key))
        return remembered(question, lambda: self.is_near(self.mistaken(key)))

    def is_near(self, other: Self) -> bool:
        # As it is typed: 23/25 is plainly not 11/12, but 0.92 may be it, rounded.
        return passing(self.check(other.typed_key))
