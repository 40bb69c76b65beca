"""Credit for right work on a wrong earlier answer."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from quizgen.checker.answer import Answer
from quizgen.checker.distribution_functions import with_values
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.precise import constant, value_at
from quizgen.checker.evaluation.tolerance import decimal_text, rounded, value_of
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.kinds.choice import Choice
from quizgen.checker.kinds.number import Number
from quizgen.checker.notated import Notated, texts
from quizgen.checker.notation.keys import notation, plain
from quizgen.checker.notation.reading import read_condition, read_formula
from quizgen.checker.notation.scope import scope_of
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node, names_in, number, substitute
from quizgen.checker.result import Result

_SOURCE = re.compile(r"(.+?)(?:\[(\w+)\])?", re.DOTALL)
_DIGITS = 25  # of a formula's value, far more than any answer shows
_MESSAGE = "This follows correctly from your earlier answer."


Earlier = Mapping[str, tuple[Answer, str]]  # each answer, with what the student typed for it


class WithCells(Answer):
    """An answer made of named answers, each of which follows through by itself."""

    cells: Mapping[str, Notated]

    @abstractmethod
    def texts(self, text: str) -> dict[str, str]:
        """What a text gives for each cell. It may raise ReadError."""

    @abstractmethod
    def keys_by_name(self, key: Any) -> dict[str, str]: ...

    @abstractmethod
    def following(self, text: str, rule: Callable[[str, Earlier], Result | None]) -> Result:
        """The verdict if `rule`, given a wrong cell's name and all cells, may give it credit."""


@dataclass(frozen=True)
class FollowThrough:
    """A second key, in which each name of `bind` stands for the student's own earlier answer.

    A name is bound to a part ("cutoff") or to one of its values ("posterior[0]"): an entry of a
    matrix counted along rows, a parameter of a law, a member or end point of a set or interval,
    or a blank of a table ("anova[F]"). For a choice, `key` maps option ids to conditions, and for
    a table, blanks to keys.

    Earlier answers that fail a condition in `where`,
    such as a negative variance, earn nothing. With `at`, an earlier formula stands for its value
    there: `at={"p": "2/5"}`, or `at={"X": [3, 5, 9]}` for a sample.

    `fixed` gives the names whose parts a paper leaves out; see `assuming`.
    """

    key: Any
    bind: Mapping[str, str] = field(default_factory=dict)
    credit: float = 1.0
    where: Sequence[str] = ()
    at: Mapping[str, Any] = field(default_factory=dict)
    fixed: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.bind or not all(self.bind.values()):
            raise KeyProblem("A follow-through rule must bind a name to an earlier part.")
        if not 0 < self.credit <= 1:
            raise KeyProblem(f"Follow-through credit lies above 0 and up to 1, not {self.credit}.")
        by_option = isinstance(self.key, Mapping)
        brackets = ("{}", "()") if isinstance(self.key, set | frozenset) else ("[]", "[]")
        key = (
            {name: notation(value) for name, value in self.key.items()}
            if by_option
            else notation(self.key, *brackets)
        )
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "bind", dict(self.bind))
        object.__setattr__(self, "where", tuple(texts(self.where) or ()))
        object.__setattr__(self, "at", {name: plain(value) for name, value in self.at.items()})
        object.__setattr__(self, "credit", float(self.credit))

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the earlier parts that this builds on."""
        return tuple(dict.fromkeys(_source(source)[0] for source in self.bind.values()))

    def assuming(self, keys: Mapping[str, Answer]) -> Self:
        """The rule for a paper without some of its parts, whose true keys then stand in."""
        kept = {name: at for name, at in self.bind.items() if _source(at)[0] not in keys}
        gone = replace(self, bind={name: at for name, at in self.bind.items() if name not in kept})
        values = self._evaluated(gone._entries({p: (a, a.key) for p, a in keys.items()}, keys=True))
        return replace(self, bind=kept, fixed={name: to_text(v) for name, v in values.items()})

    def to_data(self) -> dict[str, Any]:
        key = self.key if isinstance(self.key, str) else dict(self.key)
        data = {"key": key, "bind": dict(self.bind), "credit": self.credit}
        at = {name: x if isinstance(x, str) else list(x) for name, x in self.at.items()}
        optional = {"where": list(self.where), "at": at, "fixed": dict(self.fixed)}
        return data | {name: value for name, value in optional.items() if value}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(**data)

    def check(self, answer: Answer, text: str, earlier: Earlier) -> Result | None:
        """A `correct` result if the text follows from the student's earlier answers, else None.

        Of a table, the result may be partly right.
        """
        if isinstance(answer, WithCells):
            return self._check_cells(answer, text, earlier)
        try:
            given = self._entries(earlier)
            true = self._entries({part: (a, a.key) for part, (a, _) in earlier.items()}, keys=True)
            values, truths = self._values(given, answer), self._evaluated(true)
            if not all(holds(text, values) for text in self.where):
                return None
            derived = self._derive(answer, values)
            for part in self.parts:
                names = [name for name in given if _source(self.bind[name])[0] == part]
                if self._is_no_formula([(given[name], true[name]) for name in names]):
                    return None
                if _is_trivial([(values[name], truths[name]) for name in names], derived, answer):
                    return None
        except (KeyProblem, ReadError, TooLarge):
            return None
        result = derived.check(text)
        if result.verdict != "correct":
            return None
        return replace(result, reason="follow_through", message=_MESSAGE, credit=self.credit)

    def implied(self, answer: Answer, earlier: Earlier) -> Answer:
        """The part as it would be if these earlier answers were right. It may raise."""
        return self._derive(answer, self._values(self._entries(earlier), answer))

    def _check_cells(self, answer: WithCells, text: str, earlier: Earlier) -> Result | None:
        def follow(name: str, typed: Earlier) -> Result | None:
            own = {f"#{cell}": pair for cell, pair in typed.items()}
            return rules[name].check(*typed[name], {**earlier, **own}) if name in rules else None

        try:
            rules = self._by_cell(answer)
            return answer.following(text, follow)
        except (KeyProblem, ReadError):
            return None

    def _by_cell(self, answer: WithCells) -> dict[str, Self]:
        """A rule for each cell whose key builds on an earlier part, with only the names it uses."""
        known = {**{name: f"#{name}" for name in answer.cells}, **self.bind}
        rules = {}
        for name, key in answer.keys_by_name(self.key).items():
            declared = answer.cells[name].space.scope
            scope = scope_of((*declared.variables, *known, *self.fixed), declared.samples)
            tests = (read_condition(test, scope) for test in self.where)
            used = names_in(read_formula(key, scope))
            if not used.isdisjoint(self.bind):
                used = used.union(*map(names_in, tests))
                rules[name] = replace(self, key=key, bind={k: known[k] for k in known if k in used})
        return rules

    def agrees(self, answer: Answer, earlier_keys: Mapping[str, Answer]) -> bool:
        """Whether the true earlier keys give the true key."""
        earlier = {part: (key, key.key) for part, key in earlier_keys.items()}
        try:
            if isinstance(answer, WithCells):
                keys = {**earlier_keys, **{f"#{name}": c for name, c in answer.cells.items()}}
                rules = self._by_cell(answer).items()
                return bool(rules) and all(r.agrees(answer.cells[name], keys) for name, r in rules)
            values = self._values(self._entries(earlier, keys=True), answer)
            possible = all(holds(text, values) for text in self.where)
            return possible and answer.confirms(self._derive(answer, values).key)
        except ReadError as error:
            raise KeyProblem(f"The follow-through key cannot be used. {error}") from None

    def _entries(self, earlier: Earlier, keys: bool = False) -> dict[str, Node]:
        values = {}
        for name, source in self.bind.items():
            part, member = _source(source)
            answer, text = earlier.get(part, (None, ""))
            if isinstance(answer, WithCells):
                places = {str(place): cell for place, cell in enumerate(answer.cells)}
                cell = places.get(member, member)
                if cell not in answer.cells:
                    raise KeyProblem(f"Bind one blank of {part}, as {part}[{places['0']}].")
                text, member = "" if keys else answer.texts(text)[cell], ""
                answer = answer.cells[cell]
            if member and not member.isdecimal():
                raise KeyProblem(f"{part} has no value [{member}]; count from 0.")
            place = int(member) if member else None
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

    def _values(self, entries: Mapping[str, Node], answer: Answer) -> dict[str, Node]:
        """What each name of the rule stands for."""
        scope = answer.space.scope if isinstance(answer, Notated) else scope_of(())
        fixed = {name: read_formula(text, scope) for name, text in self.fixed.items()}
        return fixed | self._evaluated(entries)

    def _evaluated(self, entries: Mapping[str, Node]) -> dict[str, Node]:
        """The entries, with each formula replaced by its value if `at` is given."""
        point: dict[str, Any] = {}
        for name, value in self.at.items():
            if isinstance(value, str):
                point[name] = _value(value)
            else:
                point |= {name: [_value(x) for x in value], "n": Decimal(len(value))}
        return {
            name: _as_number(tree, point) if point and names_in(tree) else tree
            for name, tree in entries.items()
        }

    def _is_no_formula(self, pairs: Sequence[tuple[Node, Node]]) -> bool:
        """Whether numbers were given for formulas, or bare names whose values `at` gives away."""
        bare = ("name", "at") if self.at else ()

        def is_formula(tree: Node) -> bool:
            return bool(names_in(tree)) and tree.op not in bare

        given, true = zip(*pairs, strict=True)
        return any(map(is_formula, true)) and not any(map(is_formula, given))

    def _derive(self, answer: Answer, values: Mapping[str, Node]) -> Answer:
        """The part as it would be if the earlier answers were right."""
        if isinstance(answer, Choice) and isinstance(self.key, Mapping):
            met = {id for id, text in self.key.items() if holds(text, values)}
            return answer.with_key(met | (answer.right - self.key.keys()))
        if not isinstance(answer, Notated) or not isinstance(self.key, str):
            raise KeyProblem("Give conditions by option id for a choice, and notation otherwise.")
        declared = answer.space.scope
        scope = scope_of((*declared.variables, *values), declared.samples)
        key = to_text(
            answer.shape(substitute(answer.read_key(with_values(self.key, values), scope), values))
        )
        try:
            return answer.with_key(key)
        except KeyProblem:
            if isinstance(answer, Number) and answer.tolerance.integer:  # this key need not be
                return answer.mistaken(key)
            raise


def key_at(entry: Node, at: Mapping[str, Any]) -> str:
    """An earlier key's value at a point, as `FollowThrough.at` gives it; exact if it can be."""
    point = {name: plain(value) for name, value in at.items()}
    if all(isinstance(value, str) for value in point.values()):
        trees = {name: read_formula(str(text), scope_of(())) for name, text in point.items()}
        return to_text(substitute(entry, trees))
    tree = FollowThrough("t", {"t": "t"}, at=at)._evaluated({"t": entry})["t"]
    value = Fraction(constant(tree))
    simple = value.limit_denominator(10**8)
    return str(simple) if abs(simple - value) <= abs(value) / 10 ** (_DIGITS - 2) else to_text(tree)


def _value(text: str) -> Decimal:
    return value_of(read_formula(text, scope_of(())))


def _as_number(formula: Node, point: Mapping[str, Any]) -> Node:
    if missing := names_in(formula) - point.keys():
        raise KeyProblem(f"`at` gives no value for {min(missing)}.")
    value = value_at(formula, point)
    if not value.is_finite():
        raise ReadError("no_value", "The earlier formula has no value at `at`.")
    return number(decimal_text(value, _DIGITS))


def _source(source: str) -> tuple[str, str]:
    match = _SOURCE.fullmatch(source)
    assert match is not None
    return match[1], match[2] or ""


def holds(text: str, values: Mapping[str, Node]) -> bool:
    test = substitute(read_condition(with_values(text, values), scope_of(tuple(values))), values)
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

    They do if they are all 0, or if they lead to 0 or to themselves where the true ones do not.
    """
    if any(names_in(given) for given, _ in pairs):
        return False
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
