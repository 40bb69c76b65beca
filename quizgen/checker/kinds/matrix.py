"""A matrix or a vector, equal entry by entry."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from quizgen.checker import audit, instructions
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.tolerance import value_of
from quizgen.checker.kinds.forms import grade_member, require_value, worst
from quizgen.checker.notated import Notated
from quizgen.checker.notation.commas import lines_joined, with_decimal_commas
from quizgen.checker.notation.formulas import scalar
from quizgen.checker.notation.keys import notation
from quizgen.checker.notation.labels import members, without_counted_labels
from quizgen.checker.notation.matrices import rows_of, with_commas
from quizgen.checker.notation.reading import Reading, perhaps_meant, readings, tokenize
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.tree import Node, names_in
from quizgen.checker.result import Result, incorrect


def _size(tree: Node) -> tuple[int, ...]:
    """Rows and columns; a vector may be either, so it has a length only."""
    size = (len(tree.args), len(tree.args[0].args))
    return (max(size),) if 1 in size else size


class Matrix(Notated):
    kind = "matrix"

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        *,
        free: Iterable[Sequence[int] | int] | None = None,
        **declarations: Any,
    ) -> None:
        """`free` lists the (row, column) of entries where any value is right, counted from 0."""
        self.free = [[at, 0] if isinstance(at, int) else list(map(int, at)) for at in free or ()]
        super().__init__(
            notation(key, "[]", "[]"), vars, {"free": self.free or None}, **declarations
        )

    def sides(self, text: str) -> list[list[Token]]:
        if "[,1]" in text:  # R prints the number of each column and row
            text = re.sub(r"\[(?:,\d+|\d+,)\]", "", text).strip()
        if "\n" in text and re.fullmatch(r"(?:[\d.\s]|-(?=[\d.]))+", text):  # 4 -1 is a row
            text = f"[{lines_joined(text.strip(), ';')}]"
        if not re.search(r"[;\\]|\[\s*\[", text):
            text = lines_joined(text, ";")
        tokens = tokenize(text)
        is_vector = len(_size(self.tree)) == 1
        sides = members(without_counted_labels(tokens) if is_vector else tokens, self.space.scope)
        if any(len(side) > 1 and side[-1].kind == "word" for side in sides[:-1]):  # a=4 b=5
            raise ReadError("shape", "Give the values alone, in order, without their names.")
        return sides

    def read(self, tokens: list[Token]) -> list[Reading]:
        scope, spaced = self.space.scope, with_commas(tokens)
        others = perhaps_meant(spaced, scope, tokens, with_commas(with_decimal_commas(tokens)))
        found = readings(spaced, scope)
        if found[0].tree.op == "binomial":  # LaTeX's shortest way to a column of two
            others.append(Reading(Node("list", found[0].tree.args), False))
        return found + others

    def shape(self, raw: Node) -> Node:
        rows = (Node("list", tuple(map(scalar, row)), "[]") for row in rows_of(raw))
        return Node("list", tuple(rows), "[]")

    def entries_of(self, tree: Node) -> list[Node]:
        return [self.space.expand(entry) for row in tree.args for entry in row.args]

    def _fixed(self, tree: Node) -> list[tuple[int, Node, Node]]:
        """The place, key and given value of each entry that is not free."""
        size = _size(self.tree)
        free = {row * size[1] + column if size[1:] else row + column for row, column in self.free}
        pairs = enumerate(zip(self.entries(), self.entries_of(tree), strict=True))
        return [(place, key, given) for place, (key, given) in pairs if place not in free]

    def validate(self) -> None:
        size = _size(self.tree)
        for row, column in self.free:
            inside = row < size[0] and column < size[1] if size[1:] else row + column < size[0]
            if min(row, column) < 0 or not inside or (not size[1:] and row and column):
                raise KeyProblem(f"`free` names ({row}, {column}), outside the key; count from 0.")
        for entry in self.entries():
            require_value(entry, self.space)

    def _is_constant(self, value: Node) -> bool:
        results = (grade_member(entry, value, self.space) for entry in self.entries())
        return all(result.verdict == "correct" for result in results)

    def grade(self, tree: Node) -> Result:
        size = _size(self.tree)
        if _size(tree) != size:
            if _size(tree) == (1,) and self._is_constant(self.entries_of(tree)[0]):
                raise ReadError("shape", "Give every entry, even where they are equal.")
            return incorrect("wrong_shape", "Check how many rows and columns are asked for.")
        for entry in self.entries_of(tree) if self.free else ():
            if not names_in(entry):
                value_of(entry)
        results = {place: grade_member(k, a, self.space) for place, k, a in self._fixed(tree)}
        result = worst(results.values())
        if result.verdict != "incorrect":
            return result
        place = next(place for place, found in results.items() if found is result)
        at = f"row {place // size[1] + 1}, column {place % size[1] + 1}" if size[1:] else ""
        return replace(
            result, message=f"Look again at {at or f'entry {place + 1}'}. {result.message}"
        )

    @property
    def instructions(self) -> str:
        a, b, c, d = instructions.placeholders(self.space)
        return (
            f"A vector or matrix{instructions.in_names(self.space)}, like `[{a}, {b}]` or"
            f" `[[{a}, {b}], [{c}, {d}]]`; {instructions.PRECISION}."
        )

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        tree = self.with_key(value).tree
        return _size(tree) == _size(self.tree) and all(
            audit.same_formula(key, found, self.space, error) for _, key, found in self._fixed(tree)
        )
