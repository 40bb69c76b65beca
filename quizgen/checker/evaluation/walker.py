"""The walk over a tree that both arithmetics share: names, observations and loops."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from quizgen.checker import limits
from quizgen.checker.notation.tree import Node, free_indices

V = TypeVar("V")


class TooLarge(ArithmeticError):
    """The value, or the work to find it, is past a limit."""


class Walker(ABC, Generic[V]):
    """Evaluates trees. `values` maps a variable to its value and a sample to its observations."""

    most_steps = limits.STEPS

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values
        self.indices: dict[str, int] = {}
        self.steps = 0
        self.closed_loops: dict[Node, V] = {}

    @abstractmethod
    def literal(self, text: str) -> V: ...

    @abstractmethod
    def whole(self, value: V) -> int | None:
        """The value as an index, or None if it is no integer."""

    @abstractmethod
    def plus(self, left: V, right: V, /) -> V: ...

    @abstractmethod
    def times(self, left: V, right: V, /) -> V: ...

    @abstractmethod
    def over(self, top: V, bottom: V, /) -> V: ...

    @abstractmethod
    def negative(self, value: V, /) -> V: ...

    @abstractmethod
    def call(self, op: str, args: Sequence[V]) -> V:
        """Any other operation."""

    @abstractmethod
    def ordered(self, observations: Any) -> Any: ...

    def value(self, node: Node) -> V:
        op = node.op
        if op == "name":
            return self.values[node.text]  # type: ignore[no-any-return]
        if op == "num":
            return self.literal(node.text)
        if op == "index":
            return self.literal(str(self.indices[node.text]))
        if op == "loop":
            return self.reduce(node)
        self.steps += 1
        if self.steps > self.most_steps:
            raise TooLarge
        args = node.args
        if op == "mul":
            return self.times(self.value(args[0]), self.value(args[1]))
        if op == "div":
            return self.over(self.value(args[0]), self.value(args[1]))
        if op == "neg":
            return self.negative(self.value(args[0]))
        if op == "add":
            total = self.value(args[0])
            for term in args[1:]:
                total = self.plus(total, self.value(term))
            return total
        if len(args) == 2:  # a comprehension costs a call
            return self.call(op, (self.value(args[0]), self.value(args[1])))
        if op in ("at", "order"):
            sample, index = self.values[node.text], args[0]
            place = self.indices[index.text] if index.op == "index" else self.place(index)
            if place is None or not 1 <= place <= len(sample):
                return self.literal("nan")
            observations: Sequence[V] = sample if op == "at" else self.ordered(sample)
            return observations[place - 1]
        if len(args) == 1:
            return self.call(op, (self.value(args[0]),))
        return self.call(op, [self.value(arg) for arg in args])

    def place(self, node: Node) -> int | None:
        return self.whole(self.value(node))

    def reduce(self, loop: Node) -> V:
        known = self.closed_loops.get(loop)
        if known is not None:
            return known
        terms = self.terms(loop)
        if not terms:
            terms = [self.literal({"sum": "0", "prod": "1"}.get(loop.text, "nan"))]
        result = self.call(loop.text, terms)
        # The mean inside a sum of squares is found once, not once a term.
        if not self.indices or not free_indices(loop):
            self.closed_loops[loop] = result
        return result

    def terms(self, loop: Node) -> list[V]:
        body, index, first, last = loop.args
        start, end = self.place(first), self.place(last)
        if start is None or end is None:
            return [self.literal("nan")]
        self.steps += max(0, end - start)
        if self.steps > self.most_steps:
            raise TooLarge
        outer, terms = self.indices, []
        self.indices = dict(outer)
        for place in range(start, end + 1):
            self.indices[index.text] = place
            terms.append(self.value(body))
        self.indices = outer
        return terms

    def members(self, nodes: Sequence[Node]) -> list[V]:
        """The values of a tuple, in which a member such as sort(X) stands for n values."""
        found: list[V] = []
        for node in nodes:
            if node.text == "each":
                found += self.terms(node) or [self.literal("nan")]
            else:
                found.append(self.value(node))
        return found
