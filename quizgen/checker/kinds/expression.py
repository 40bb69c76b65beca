"""A formula that equals the key everywhere on the declared domains."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from quizgen.checker import audit, instructions
from quizgen.checker.errors import KeyProblem
from quizgen.checker.evaluation.compare import far_apart, key_values
from quizgen.checker.kinds.forms import check_form, grade_formula, require_value
from quizgen.checker.notated import Notated, texts
from quizgen.checker.notation.commas import with_range_as_condition
from quizgen.checker.notation.formulas import scalar
from quizgen.checker.notation.keys import notation
from quizgen.checker.notation.reading import only_reading, readings, tokenize
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.tree import Node
from quizgen.checker.result import Result


class Expression(Notated):
    kind = "expression"

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        *,
        where: Sequence[str] | None = None,
        let: Mapping[str, Any] | None = None,
        n: int | None = None,
        also: Any = None,
        without: Sequence[str] | None = None,
    ) -> None:
        forms = {"also": texts(also), "without": texts(without)}
        super().__init__(key, vars, forms, where=where, let=let, n=n)

    def read_key(self, text: str, scope: Scope) -> Node:
        """A key may state its range as students do: `2*y, 0 < y < 1`."""
        if "," in text and ("<" in text or ">" in text):
            return only_reading(readings(with_range_as_condition(tokenize(text)), scope))
        return super().read_key(text, scope)

    def formula_of(self, key: Any) -> Node:
        return self.space.expand(scalar(self.read_key(notation(key), self.space.scope)))

    @cached_property
    def _keys(self) -> list[Node]:
        return [self.formula, *map(self.formula_of, self._options.get("also", ()))]

    def shape(self, raw: Node) -> Node:
        return scalar(raw)

    def validate(self) -> None:
        for key in self._keys:
            require_value(key, self.space)
        if check_form(self.tree, self._options.get("without")):
            raise KeyProblem(f"The key {self.key} uses a function that `without` forbids.")

    def grade(self, tree: Node) -> Result:
        answer = self.space.expand(tree)
        results = []
        for key in self._keys:
            results.append(grade_formula(key, answer, self.space))
            if results[-1].verdict == "correct":
                return check_form(tree, self._options.get("without")) or results[-1]
        return next((r for r in results if r.is_near_miss or r.reason == "unsure"), results[0])

    @property
    def instructions(self) -> str:
        example = instructions.example(instructions.formula_examples(self.space), self.passes)
        form = instructions.without(self._options.get("without"))
        return f"An exact formula{instructions.in_names(self.space)}{example}.{form}"

    def is_near(self, other: Self) -> bool:
        points = self.space.batches[len(self.space.batches) // 2]
        given = key_values(other.formula, points)[0]
        if all(far_apart(key_values(key, points)[0], given) for key in self._keys):
            return False
        return super().is_near(other)

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        space = self.space
        if audit.is_function(value):
            return audit.follows(self.formula, space, lambda p: audit.call(value, space, p), error)
        return audit.same_formula(self.formula, self.formula_of(value), space, error)
