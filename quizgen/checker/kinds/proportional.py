"""A formula up to a positive factor that is free of some names, as a likelihood or a prior."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from quizgen.checker import audit, instructions
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.breakpoints import breaks, has_kinks
from quizgen.checker.evaluation.compare import Finding, combine, compare_on, far_apart, key_values
from quizgen.checker.evaluation.diagnosis import diagnose
from quizgen.checker.evaluation.points import Points
from quizgen.checker.evaluation.precise import INFINITY, Precise
from quizgen.checker.evaluation.tolerance import value_of
from quizgen.checker.kinds.forms import ROUNDED, from_finding, require_value
from quizgen.checker.notated import Notated, texts
from quizgen.checker.notation.formulas import scalar
from quizgen.checker.notation.keys import notation
from quizgen.checker.notation.rearranging import is_rearranged
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.tree import (
    ONE,
    ZERO,
    Node,
    apply,
    factors,
    free_indices,
    has_decimal,
    names_in,
)
from quizgen.checker.result import CORRECT, Result, incorrect

_GROUPS, _PER_GROUP = 12, 6
_FLAT = re.compile(r"\b(?:a )?(?:constant|const|flat|uniform)(?=[\s.}$]*$)", re.IGNORECASE)
_WRONG_SIGN = "Check the sign and the support: should this be positive, negative or zero{}?"
_COUNTING = ("binomial", "factorial", "Gamma", "beta")


class Proportional(Notated):
    kind = "proportional"

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        *,
        wrt: Sequence[str] | None = None,
        where: Sequence[str] | None = None,
        let: Mapping[str, Any] | None = None,
        n: int | None = None,
    ) -> None:
        self.wrt = tuple(texts(wrt) or (vars if vars and len(vars) == 1 else ()))
        super().__init__(key, vars, {"wrt": list(self.wrt)}, where=where, let=let, n=n)

    def sides(self, text: str) -> list[list[Token]]:
        return super().sides(_FLAT.sub("1", text))

    def shape(self, raw: Node) -> Node:
        return scalar(raw)

    def validate(self) -> None:
        if not self.wrt or not set(self.wrt) <= self.space.domains.keys():
            raise KeyProblem("`wrt` must list the declared names that the factor is free of.")
        require_value(self.formula, self.space)

    def grade(self, tree: Node) -> Result:
        answer = self.space.expand(tree)
        if answer.op == "beta" and not names_in(answer).intersection(self.wrt):
            raise ReadError("shape", "Give the density as a formula, not by its name.")
        if not names_in(answer):
            value_of(answer)
        key, answer = self._kernel(self.formula), self._kernel(answer)
        if is_rearranged(key, answer):
            return CORRECT
        # answer = c * key exactly when answer(w) * key(w') = key(w) * answer(w') and signs match.
        crossed = apply("mul", key, self._primed(answer)), apply("mul", answer, self._primed(key))
        paired = list(self._paired(key, answer))
        signs = combine(self._signs(key, answer, paired))
        shown = names_in(key) | names_in(answer)
        if signs.outcome != "same":
            return from_finding(signs, shown, _WRONG_SIGN)
        finding = combine(compare_on(*crossed, p, confirm=not k) for k, p in enumerate(paired))
        if finding.outcome != "differs":
            return from_finding(finding, shown, "")
        if has_decimal(answer) and diagnose(*crossed, paired[:1]) == "rounded":
            return ROUNDED
        names = " and ".join(self.wrt)
        return incorrect(
            "not_proportional",
            f"A factor with {names} in it is missing or wrong; check each one.",
        )

    def _signs(self, key: Node, answer: Node, paired: list[Points]) -> Iterator[Finding]:
        signs = apply("sign", key), apply("sign", answer)
        for points in paired:
            yield compare_on(*signs, points, confirm=False)
        yield compare_on(*signs, self._batches[0], confirm=False)
        # A factor such as 500 - n, or log(tau), is not positive everywhere.
        tests = [
            apply("lt", factor, ZERO)
            for factor in factors(answer)
            if factor.op in ("add", "log") and not names_in(factor).intersection(self.wrt)
        ]
        if tests or has_kinks((key, answer)):
            base = self._batches[0].take(np.arange(min(3, self._batches[0].count)))
            others = self.space.domains.keys() - self.wrt
            for found in breaks((key, answer, *tests), self.space, base, others):
                yield compare_on(*signs, found.around()[1], confirm=False)

    def _kernel(self, node: Node) -> Node:
        """Without counting factors such as C(n, y), which are positive wherever data can be."""
        if node.op in _COUNTING and not names_in(node).intersection(self.wrt):
            return (
                ONE
                if names_in(node) or free_indices(node) or 0 < value_of(node) < INFINITY
                else node
            )
        if node.op in ("mul", "div"):
            return Node(node.op, tuple(map(self._kernel, node.args)))
        if node.op == "loop" and node.text == "prod":
            return node.changed(args=(self._kernel(node.args[0]), *node.args[1:]))
        return node

    def _primed(self, node: Node) -> Node:
        """The formula at the second set of values of the `wrt` names."""
        moved = node.op in ("name", "at", "order") and node.text in self.wrt
        return Node(node.op, tuple(map(self._primed, node.args)), node.text + "'" * moved)

    @cached_property
    def _batches(self) -> list[Points]:
        sized = (self.space.points(size) for size in self.space.sizes((3, 2, 6)))
        return [points for points in sized if points.count] or self.space.batches

    def _paired(self, key: Node, answer: Node) -> Iterator[Points]:
        """Groups of points that differ only in `wrt`, each paired with its group's reference."""
        for batch in self._batches:
            groups = np.repeat(np.arange(min(_GROUPS, batch.count)), _PER_GROUP)
            donors = batch.take((groups + np.arange(len(groups)) % _PER_GROUP * 7) % batch.count)
            moved = {name: donors.columns[name] for name in self.wrt}
            points = Points({**batch.take(groups).columns, **moved}, len(groups))
            allowed = np.flatnonzero(self.space.allows(points))
            points, groups = points.take(allowed), groups[allowed]
            if has_kinks((key, answer, *self.space.constraints)):
                points, groups = self._with_probes(key, answer, points, groups)
            with np.errstate(all="ignore"):
                distance = np.nan_to_num(abs(np.log(abs(points.floats(key)))), nan=np.inf)
            order = np.lexsort((distance, groups))
            reference = points.take(order[np.searchsorted(groups[order], groups)])
            primed = {name + "'": reference.columns[name] for name in self.wrt}
            yield Points({**points.columns, **primed}, points.count)

    def _with_probes(
        self, key: Node, answer: Node, points: Points, groups: Array
    ) -> tuple[Points, Array]:
        # One name after another, so that a support bounded in two of them is still entered.
        for name in self.wrt:
            with np.errstate(all="ignore"):
                order = np.lexsort((-np.arange(points.count), points.floats(key) == 0, groups))
            starts = order[np.diff(groups[order], prepend=-1) > 0]
            if len(self.wrt) > 1:
                starts = np.flatnonzero(np.arange(points.count) % 2 == 0)[-96:]
            base, homes = points.take(starts), groups[starts]
            for found in breaks((key, answer), self.space, base, [name]):
                origins, near = found.around((0.2, 0.7))
                points, groups = points.join(near), np.concatenate([groups, homes[origins]])
        return points, groups

    def is_near(self, other: Self) -> bool:
        return not far_apart(self._ratios, other._ratios) and super().is_near(other)

    @cached_property
    def _ratios(self) -> Array:
        """The key at some points over the key with only `wrt` changed, which no factor affects."""
        points = self._batches[0]
        moved = {name: points.columns[name][..., ::-1] for name in self.wrt}
        others = Points({**points.columns, **moved}, points.count)
        with np.errstate(all="ignore"):
            ratios = key_values(self.formula, points)[0] / others.floats(self.formula)
        return np.where(self.space.allows(others), ratios, np.nan)

    @property
    def instructions(self) -> str:
        examples = instructions.formula_examples(self.space, self.wrt)
        free = ", ".join(f"`{name}`" for name in self.wrt)
        return (
            f"A formula{instructions.in_names(self.space)}"
            f"{instructions.example(examples, self.passes)}."
            f" Positive factors free of {free} may be left out."
        )

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        if not audit.is_function(value):
            return self.is_right(notation(value))
        points = next(self._paired(self.formula, self.formula))
        sizes = np.zeros(points.count)
        for column in points.columns.values():
            if column.ndim:
                sizes = np.maximum(sizes, np.atleast_2d(abs(column)).max(axis=0))
        moves = (points.columns[name] != points.columns[name + "'"] for name in self.wrt)
        ordinary = np.any([np.atleast_2d(move).any(axis=0) for move in moves], axis=0)
        # Small values, or else the smallest that the constraints allow.
        ordinary &= sizes <= max([29, *np.sort(sizes[ordinary])[:5]])
        wanted = points.floats(self.formula)
        ordinary &= (wanted == 0) | (abs(np.log10(abs(wanted) + 1e-300)) < 140)
        checks = []
        for place in np.flatnonzero(ordinary)[:40]:
            both = points.point(int(place))
            point = {name: x for name, x in both.items() if not name.endswith("'")}
            other = point | {name: both[name + "'"] for name in self.wrt}
            keys = [Precise(at).evaluate(self.formula) for at in (point, other)]
            found = [float(audit.call(value, self.space, at)) for at in (point, other)]
            if keys[1] and found[1]:
                same_sign = (keys[1] > 0) == (found[1] > 0)
                checks.append(
                    same_sign and audit.agree(keys[0] / keys[1], found[0] / found[1], error)
                )
            elif found[1]:
                checks.append(False)
        return bool(checks) and all(checks)
