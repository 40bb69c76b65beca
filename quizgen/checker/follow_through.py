"""Credit for right work on a wrong earlier answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Self

from quizgen.checker.answer import Answer
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.precise import constant
from quizgen.checker.evaluation.tolerance import rounded, value_of
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.kinds.choice import Choice
from quizgen.checker.kinds.number import Number
from quizgen.checker.notated import Notated, texts
from quizgen.checker.notation.keys import notation
from quizgen.checker.notation.reading import read_condition
from quizgen.checker.notation.scope import scope_of
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node, names_in, substitute
from quizgen.checker.result import Result

_SOURCE = re.compile(r"(.+?)(?:\[(\d+)\])?", re.DOTALL)
_MESSAGE = "This follows correctly from your earlier answer."


@dataclass(frozen=True)
class FollowThrough:
    """A second key, in which each name of `bind` stands for the student's own earlier answer.

    A name is bound to a part ("cutoff") or to one of its values ("posterior[0]"): an entry of a
    matrix counted along rows, a parameter of a law, or a member or end point of a set. For a
    choice, `key` maps option ids to conditions. Earlier answers that fail a condition in `where`,
    such as a negative variance, earn nothing.
    """

    key: Any
    bind: Mapping[str, str] = field(default_factory=dict)
    credit: float = 1.0
    where: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not self.bind or not all(self.bind.values()):
            raise KeyProblem("A follow-through rule must bind a name to an earlier part.")
        if not 0 < self.credit <= 1:
            raise KeyProblem(f"Follow-through credit lies above 0 and up to 1, not {self.credit}.")
        by_option = isinstance(self.key, Mapping)
        brackets = ("{}", "()") if isinstance(self.key, set | frozenset) else ("[]", "[]")
        key = dict(self.key) if by_option else notation(self.key, *brackets)
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "bind", dict(self.bind))
        object.__setattr__(self, "where", tuple(texts(self.where) or ()))
        object.__setattr__(self, "credit", float(self.credit))

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the earlier parts that this builds on."""
        return tuple(dict.fromkeys(_source(source)[0] for source in self.bind.values()))

    def to_data(self) -> dict[str, Any]:
        key = self.key if isinstance(self.key, str) else dict(self.key)
        data = {"key": key, "bind": dict(self.bind), "credit": self.credit}
        return data | {"where": list(self.where)} if self.where else data

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["key"], data["bind"], data.get("credit", 1.0), data.get("where", ()))

    def check(
        self, answer: Answer, text: str, earlier: Mapping[str, tuple[Answer, str]]
    ) -> Result | None:
        """A `correct` result if the text follows from the student's earlier answers, else None."""
        try:
            values = self._values(earlier)
            true = self._values({part: (a, a.key) for part, (a, _) in earlier.items()}, keys=True)
            if not all(_holds(text, values) for text in self.where):
                return None
            derived = self._derive(answer, values)
            for part in self.parts:
                names = [name for name in values if _source(self.bind[name])[0] == part]
                if _is_trivial([(values[name], true[name]) for name in names], derived, answer):
                    return None
        except (KeyProblem, ReadError, TooLarge):
            return None
        result = derived.check(text)
        if result.verdict != "correct":
            return None
        return replace(result, reason="follow_through", message=_MESSAGE, credit=self.credit)

    def agrees(self, answer: Answer, earlier_keys: Mapping[str, Answer]) -> bool:
        """Whether the true earlier keys give the true key."""
        earlier = {part: (key, key.key) for part, key in earlier_keys.items()}
        try:
            values = self._values(earlier, keys=True)
            possible = all(_holds(text, values) for text in self.where)
            return possible and answer.confirms(self._derive(answer, values).key)
        except ReadError as error:
            raise KeyProblem(f"The follow-through key cannot be used. {error}") from None

    def _values(
        self, earlier: Mapping[str, tuple[Answer, str]], keys: bool = False
    ) -> dict[str, Node]:
        values = {}
        for name, source in self.bind.items():
            part, place = _source(source)
            answer, text = earlier.get(part, (None, ""))
            if not isinstance(answer, Notated):
                raise KeyProblem(f"{part} is not an earlier part that has a value.")
            if not keys and answer.check(text).verdict == "invalid":
                raise ReadError("no_value", "The earlier answer is blank or cannot be read.")
            entries = answer.entries() if keys else answer.entries_of(answer.understand(text))
            if place is None and len(entries) != 1:
                raise KeyProblem(f"{part} has {len(entries)} values; bind one, as {part}[0].")
            if len(entries) != len(answer.entries()) and place is not None:
                raise KeyProblem(f"The answer to {part} has another shape than its key.")
            if (place or 0) >= len(entries):
                raise KeyProblem(f"{part} has no value [{place}]; count from 0.")
            values[name] = entries[place or 0]
            if not _is_possible(answer, values[name]):
                raise ReadError("no_value", "The earlier answer is no probability.")
        return values

    def _derive(self, answer: Answer, values: Mapping[str, Node]) -> Answer:
        """The part as it would be if the earlier answers were right."""
        if isinstance(answer, Choice) and isinstance(self.key, Mapping):
            met = {id for id, text in self.key.items() if _holds(text, values)}
            return answer.with_key(met | (answer.right - self.key.keys()))
        if not isinstance(answer, Notated) or not isinstance(self.key, str):
            raise KeyProblem("Give conditions by option id for a choice, and notation otherwise.")
        declared = answer.space.scope
        scope = scope_of((*declared.variables, *values), declared.samples)
        tree = answer.shape(substitute(answer.read_key(self.key, scope), values))
        derived = answer.mistaken(to_text(tree))  # which need not be an integer, for one
        if isinstance(derived, Number) and not _is_possible(answer, derived.formula):
            raise KeyProblem(f"The follow-through key {derived.key} is no probability.")
        return derived if isinstance(derived, Number) else answer.with_key(derived.key)


def _source(source: str) -> tuple[str, int | None]:
    match = _SOURCE.fullmatch(source)
    assert match is not None
    return match[1], None if match[2] is None else int(match[2])


def _holds(text: str, values: Mapping[str, Node]) -> bool:
    test = substitute(read_condition(text, scope_of(tuple(values))), values)
    if names_in(test):
        raise KeyProblem(f"The condition {text} can build on numbers only.")
    return bool(value_of(test))


def _is_possible(answer: Answer, value: Node) -> bool:
    """Whether a value lies in 0..1, if the part is declared a probability."""
    if not isinstance(answer, Number) or not answer.tolerance.probability:
        return True
    return not names_in(value) and 0 <= value_of(value) <= 1


def _is_trivial(pairs: Sequence[tuple[Node, Node]], derived: Answer, answer: Answer) -> bool:
    """Whether the values given for one earlier part, beside its true ones, leave no work to do.

    They do if they are all 0, if they lead to 0 or to themselves where the true ones do not, or if
    they are numbers in place of formulas.
    """
    if any(names_in(given) for given, _ in pairs):
        return False
    if any(names_in(true) for _, true in pairs):
        return True
    values, truths = (_constants(side) for side in zip(*pairs, strict=True))
    if values == truths:
        return False
    if isinstance(derived, Notated) and isinstance(answer, Notated):
        results, keys = _constants(derived.entries()), _constants(answer.entries())
        if results and not any(results) and any(keys):
            return True
        if results == values and keys != truths:
            return True
    return not any(values) or not all(value.is_finite() for value in values)


def _constants(trees: Sequence[Node]) -> list[Decimal]:
    """The values of some trees, to be compared; none if any holds a name."""
    if any(names_in(tree) or tree.op == "list" for tree in trees):
        return []
    return [rounded(constant(tree), 20) for tree in trees]
