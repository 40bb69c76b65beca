"""A minimal sufficient statistic: any one-to-one function of the key."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, islice, product
from typing import Any

from quizgen.checker import instructions, limits
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.arrays import np
from quizgen.checker.evaluation.compare import compare, compare_at, watched
from quizgen.checker.evaluation.extremes import own_numbers
from quizgen.checker.evaluation.partitions import Budget, Samples, Witness, literals_in
from quizgen.checker.evaluation.points import describe, telling_sizes
from quizgen.checker.evaluation.tolerance import value_of
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.evaluation.wrappers import by_rank, unwrap
from quizgen.checker.kinds.forms import ROUNDED, from_finding, grade_formula, require_value
from quizgen.checker.kinds.statistic import ONE_SAMPLE
from quizgen.checker.notated import Notated
from quizgen.checker.notation.commas import joined, lines_joined, split
from quizgen.checker.notation.formulas import each, scalar
from quizgen.checker.notation.labels import members
from quizgen.checker.notation.matrices import with_commas
from quizgen.checker.notation.reading import Reading, perhaps_meant, readings, tokenize
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.sequences import fill_dots
from quizgen.checker.notation.tree import (
    DOTS,
    SIZE,
    Node,
    apply,
    has_decimal,
    names_in,
    number,
    substitute,
)
from quizgen.checker.result import UNSURE, Result, incorrect

_LARGEST_SIZE = 130
_EQUIVALENT = Result("correct", "equivalent", "Correct.", credit=1.0)
_FAULTS = {
    "not_sufficient": (
        "This is not sufficient: the samples {} and {} give it the same value, yet their"
        " likelihoods are not proportional. Keep all that the likelihood needs of the data."
    ),
    "not_minimal": (
        "This is sufficient but not minimal: the samples {} and {} have proportional likelihoods,"
        " yet it tells them apart. Drop what the likelihood does not need."
    ),
}


@dataclass(frozen=True)
class LikelihoodRatio:
    """For an audit: `likelihood(theta, sample)`, some values of theta, and a lattice of data."""

    likelihood: Callable[[Any, Any], Any]
    parameters: Sequence[Any]
    values: Sequence[Any] = (1, 2, 3, 4)


class MinimalSufficient(Notated):
    kind = "minimal_sufficient"

    def __init__(self, key: Any, vars: Mapping[str, str] | None = None, **options: Any) -> None:
        super().__init__(key, vars or ONE_SAMPLE, **options)

    def sides(self, text: str) -> list[list[Token]]:
        """Each member may have a label of its own, as in T_1 = min(X), T_2 = max(X)."""
        tokens, scope = tokenize(lines_joined(text, ",")), self.space.scope
        sides = [members(part, scope) for part in split(tokens, (",", ";", "and")) if part]
        if len(sides) < 2 or any(len(side) > 1 for side in sides):
            return members(tokens, scope)
        return [joined(side[0] for side in sides)]

    def read(self, tokens: list[Token]) -> list[Reading]:
        scope = self.space.scope
        return readings(tokens, scope) + perhaps_meant(tokens, scope, with_commas(tokens))

    def shape(self, raw: Node) -> Node:
        found = _members(raw)
        if not 1 <= len(found) <= limits.MEMBERS:
            raise ReadError("too_long", f"A statistic has 1 to {limits.MEMBERS} members.")
        return found[0] if len(found) == 1 else Node("list", tuple(found), "()")

    def entries_of(self, tree: Node) -> list[Node]:
        return [
            self.space.expand(member) for member in (tree.args if tree.op == "list" else [tree])
        ]

    def validate(self) -> None:
        if not self.space.samples:
            raise KeyProblem('Declare a sample, as in vars={"X": "sample:real"}.')
        for member in self.entries():
            require_value(_summed(member), self.space)

    def grade(self, tree: Node) -> Result:
        key, answer = self.entries(), self.entries_of(tree)
        # A name that the key itself uses is a known constant, not a parameter.
        known = set().union(*map(names_in, key)) - {"n", *self.space.samples}
        settled = []
        for member in answer:
            if fault := self._undefined(_summed(member)):
                return fault
            for parameter in sorted(names_in(member) - known - {"n", *self.space.samples}):
                fixed = substitute(member, {parameter: number(self._setting(parameter, 0))})
                if compare(_summed(member), _summed(fixed), self.space).outcome != "same":
                    message = f"A statistic cannot depend on {parameter}; use the data alone."
                    return incorrect("not_statistic", message)
                member = fixed
            settled.append(member)
        key, answer = ([*dict.fromkeys(map(unwrap, side))] for side in (key, settled))
        size = self.space.expand(SIZE)
        if {by_rank(one, size) for one in key} == {by_rank(one, size) for one in answer}:
            return _EQUIVALENT
        spaces = list(self._sample_spaces(known, key, answer))
        for reason, same, other in (("not_sufficient", answer, key), ("not_minimal", key, answer)):
            try:
                found = None if set(other) <= set(same) else _search(spaces, same, other)
            except TooLarge:
                return UNSURE
            if found:
                if self._is_rounded(key, answer):
                    return ROUNDED
                return incorrect(reason, _message(reason, *found))
        # The search sees nothing of a member that is past the range of floats.
        points = self.space.batches[0]
        seen = all(np.isfinite(points.floats(_summed(member))).any() for member in answer)
        return _EQUIVALENT if seen else UNSURE

    def _is_rounded(self, key: Sequence[Node], answer: Sequence[Node]) -> bool:
        """Whether this is the key with a constant cut short, as sum(X^0.333) for sum(X^(1/3))."""
        if len(key) != len(answer) or not any(map(has_decimal, answer)):
            return False
        pairs = zip(map(_summed, key), map(_summed, answer), strict=True)
        return all(
            grade_formula(*pair, self.space).reason in ("equal", "rounded") for pair in pairs
        )

    def _undefined(self, member: Node) -> Result | None:
        if not names_in(member):
            value_of(member)
            return None
        keys = [_summed(key) for key in self.entries()]
        for points in self.space.batches[:3]:
            values, strained = watched(member, points)
            for place in np.flatnonzero(~np.isfinite(values) & ~np.asarray(strained))[:3]:
                finding = compare_at(apply("add", *keys), member, points.point(int(place)))
                if finding.outcome == "undefined":
                    return from_finding(finding, names_in(member), "")
        return None

    def _setting(self, name: str, count: int) -> str:
        points = self.space.batches[0]
        return f"{points.columns[name][count % points.count]:.7g}"

    def _sample_spaces(
        self, known: set[str], key: Sequence[Node], answer: Sequence[Node]
    ) -> Iterator[Samples]:
        literals, budget = literals_in([*key, *answer]), Budget()
        # A statistic of k members can only be seen to lose something when n is larger than k.
        largest = max(len(key), len(answer)) + 2
        discrete = self.space.domains[self.space.samples[0]].integer
        sizes = dict.fromkeys([3, 2, 4, 5, max(largest, 8 if discrete else 6)])
        sizes |= dict.fromkeys(telling_sizes(own_numbers(key, answer), _LARGEST_SIZE))
        for count in range(2 if known else 1):
            settings = {name: float(self._setting(name, count)) for name in sorted(known)}
            for size in self.space.sizes(list(sizes)):
                yield Samples(self.space, size or 0, settings, literals, budget)

    @property
    def instructions(self) -> str:
        x = self.space.samples[0]
        examples = (f"(sum({x}_i^{k}), {x}_1)" for k in (5, 7))
        allowed = instructions.names(self.space, leaving=self.space.domains)
        return (
            f"One statistic, or several in brackets, in terms of {allowed}"
            f"{instructions.example(examples, self.passes)}."
        )

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        if not isinstance(value, LikelihoodRatio):
            return super().confirms(value)
        key, tested = self.entries(), False
        if len(self.space.samples) > 1 or set().union(*map(names_in, key)) - {
            "n",
            *self.space.samples,
        }:
            raise KeyProblem("A LikelihoodRatio needs one sample, and known constants in `let`.")
        for size in self.space.sizes((2, 3, 4)):
            samples = _small_samples(value.values, size or 0)
            rows = [[value.likelihood(t, np.array(s)) for t in value.parameters] for s in samples]
            likelihoods = np.array(rows, dtype=float)
            possible = likelihoods.max(axis=1) > 0
            shapes = likelihoods[possible] / likelihoods[possible].max(axis=1, keepdims=True)
            vectors = np.array(samples, dtype=float)[possible].T
            statistics = Samples(self.space, size or 0, {}, ()).values(key, vectors).T
            for shape, statistic in zip(shapes, statistics, strict=True):
                proportional = np.isclose(shapes, shape, rtol=1e-8, atol=0).all(axis=1)
                equal = np.isclose(statistics, statistic, rtol=1e-10, atol=1e-12).all(axis=1)
                if (proportional != equal).any():
                    return False
                tested |= not equal.all()
        return tested


def _small_samples(values: Sequence[Any], size: int) -> list[tuple[Any, ...]]:
    """Every sample from the values, or in sorted order only where those would be too many."""
    if len(values) ** size <= 400:
        return list(product(values, repeat=size))
    return list(islice(combinations_with_replacement(values, size), 500))


def _members(raw: Node) -> list[Node]:
    if raw.op in ("list", "and"):
        if DOTS in raw.args:
            return [scalar(fill_dots("each", raw.args))]
        return [member for arg in raw.args for member in _members(arg)]
    if raw.op == "sample" or (raw.op == "sort" and raw.args[0].op == "sample"):
        return [each(raw)]
    return [scalar(raw)]


def _summed(member: Node) -> Node:
    """One number that has a value wherever the member has."""
    return member.changed(text="sum") if member.text == "each" else member


def _search(
    spaces: Sequence[Samples], same: Sequence[Node], other: Sequence[Node]
) -> tuple[Samples, Witness] | None:
    for samples in spaces:
        if witness := samples.on_lattice(same, other):
            return samples, witness
    largest = max(samples.size for samples in spaces)
    for samples in spaces:
        if samples.size in (3, largest) and (witness := samples.on_level_sets(same, other)):
            return samples, witness
    return None


def _message(reason: str, samples: Samples, witness: Witness) -> str:
    shown = (describe(samples.split(vector)) for vector in witness)
    known = f" (Here {describe(samples.known)}.)" if samples.known else ""
    return _FAULTS[reason].format(*shown) + known
