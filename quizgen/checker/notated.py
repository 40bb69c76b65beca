"""What the kinds written in the notation share: declarations, readings, and how they combine."""

from abc import abstractmethod
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from quizgen.checker.answer import Answer
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.space import Space, space_of
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.notation.keys import notation
from quizgen.checker.notation.latex import to_latex
from quizgen.checker.notation.reading import (
    Reading,
    comma_readings,
    members,
    read_key,
    readings,
    tokenize,
)
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node
from quizgen.checker.result import TOO_LARGE, Mistake, Result

_REMEMBERED = 4096
_trees: OrderedDict[str, Node] = OrderedDict()
_collisions: OrderedDict[tuple[str, Any], bool] = OrderedDict()
_SEVERITY = {"correct": 0, "undecided": 1, "invalid": 2, "incorrect": 3}


def _remember(memory: OrderedDict[Any, Any], key: Any, value: Any) -> None:
    memory[key] = value
    if len(memory) > _REMEMBERED:
        memory.popitem(last=False)


def texts(values: Any) -> list[str] | None:
    """An option that lists notation, of which one item may be given bare."""
    if values is None:
        return None
    many = isinstance(values, Iterable) and not isinstance(values, str)
    return [notation(value) for value in (values if many else [values])] or None


class Notated(Answer):
    """An answer that is read into a tree.

    A kind says how a raw tree becomes its own form (`shape`) and how that is graded (`grade`).
    """

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        *,
        where: Sequence[str] | None = None,
        let: Mapping[str, Any] | None = None,
        n: int | None = None,
        **options: Any,
    ) -> None:
        where = texts(where)
        let = {name: notation(meaning) for name, meaning in (let or {}).items()}
        n = None if n is None else int(n)
        super().__init__(key, vars, where=where, let=let or None, n=n, **options)
        self.space: Space = space_of(
            tuple(self._vars.items()), tuple(where or ()), tuple(let.items()), n
        )
        self._content = repr((type(self), self.key, self._vars, self._options))
        tree = _trees.get(self._content)
        try:
            self.tree: Node = tree or self.shape(self.read_key(self.key, self.space.scope))
            if tree is None:
                self.validate()
                _remember(_trees, self._content, self.tree)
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
    def shown_key(self) -> str:
        return f"${to_latex(self.tree)}$"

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
        scope = self.space.scope
        return [found for variant in comma_readings(tokens) for found in readings(variant, scope)]

    def judge(self, text: str) -> Result:
        results = [self._judge_readings(self.read(side)) for side in self.sides(text)]
        if len(results) == 1:
            return results[0]
        return max(results, key=lambda r: (_SEVERITY[r.verdict], r.reason != "rounded"))

    def _judge_readings(self, found: Sequence[Reading]) -> Result:
        """One verdict for all readings: theirs if they grade alike, else `ambiguous`."""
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
        doubtful = (r for r in results if r.reason == "rounded" or r.verdict == "undecided")
        return next(doubtful, None) or max(ruled, key=lambda result: _SEVERITY[result.verdict])

    def _judge_tree(self, raw: Node) -> Result:
        shown = ("", "")
        try:
            tree = self.shape(raw)
            shown = (to_text(tree), to_latex(tree))
            result = self.grade(tree)
        except ReadError as error:
            result = Result("invalid", error.reason, str(error))
        except TooLarge:
            result = TOO_LARGE
        return Result(result.verdict, result.reason, result.message, *shown, result.credit)

    def understand(self, text: str) -> Node:
        """The tree of a text that has just one reading; of a chain, its last member."""
        found = [r.tree for r in self.read(self.sides(text)[-1]) if r.by_the_rules]
        if len(found) > 1:
            raise ReadError("ambiguous", "This can be read in two ways.")
        return self.shape(found[0])

    def collides(self, mistake: Mistake) -> bool:
        question = (self._content, mistake.key)
        known = _collisions.get(question)
        if known is None:
            known = super().collides(mistake)
            _remember(_collisions, question, known)
        return known
