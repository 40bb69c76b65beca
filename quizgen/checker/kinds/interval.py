"""An interval, whose ends are numbers, formulas or statistics."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

from quizgen.checker import audit, instructions
from quizgen.checker.answer import passing
from quizgen.checker.errors import KeyProblem
from quizgen.checker.evaluation.precise import constant
from quizgen.checker.evaluation.tolerance import Tolerance, is_nearer_end, tolerance_of, value_of
from quizgen.checker.kinds.forms import (
    BY_MATCH,
    ROUNDED,
    WRONG_VALUE,
    grade_formula,
    require_value,
    worst,
)
from quizgen.checker.kinds.interval_reading import ends_of, plainly_spelled, read_interval
from quizgen.checker.kinds.number import Number
from quizgen.checker.notated import Notated
from quizgen.checker.notation.keys import notation
from quizgen.checker.notation.reading import Reading, only_reading, tokenize
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node, apply, is_numeral, minus, names_in, number
from quizgen.checker.result import Result

_REVERSED = Result("invalid", "no_value", "The ends are the wrong way round; put the lower first.")


class Interval(Notated):
    kind = "interval"

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        *,
        rtol: float | None = None,
        unit: str | None = None,
        also: Sequence[Any] | str | None = None,
        **declarations: Any,
    ) -> None:
        """`key` is `(low, high)` or `m ± h`; `also` lists further accepted intervals."""
        self.tolerance: Tolerance = tolerance_of(rtol)
        others = [notation(other) for other in ([also] if isinstance(also, str) else also or ())]
        options = {"rtol": rtol and float(rtol), "unit": unit or None, "also": others or None}
        super().__init__(key, vars, options, **declarations)

    def read_key(self, text: str, scope: Scope) -> Node:
        return only_reading(read_interval(tokenize(plainly_spelled(text)), scope))

    def sides(self, text: str) -> list[list[Token]]:
        if unit := self._options.get("unit"):  # it may follow each end
            text = re.sub(rf"(?<=[\d)\]])\s*{re.escape(unit)}(?![A-Za-z])", "", text)
        return super().sides(plainly_spelled(text))

    def read(self, tokens: list[Token]) -> list[Reading]:
        return read_interval(tokens, self.space.scope)

    def shape(self, raw: Node) -> Node:
        return Node("list", ends_of(raw), "()")

    def entries_of(self, tree: Node) -> list[Node]:
        return [self.space.expand(end) for end in tree.args]

    def _ends(self, key: Any) -> list[Node]:
        return self.entries_of(self.shape(self.read_key(notation(key), self.space.scope)))

    @cached_property
    def _keys(self) -> list[Sequence[Node]]:
        return [self.entries(), *map(self._ends, self._options.get("also", ()))]

    def validate(self) -> None:
        for low, high in self._keys:
            require_value(low, self.space)
            require_value(high, self.space)
            if names_in(low) or names_in(high):
                gaps = [points.floats(minus(high, low)) for points in self.space.batches]
                rises = any((gap > 0).any() for gap in gaps)
                backwards = not rises and any((gap < 0).any() for gap in gaps)
            else:
                backwards = constant(low) > constant(high)
            if backwards:
                raise KeyProblem(f"The key {self.key} must give its lower end first.")

    def grade(self, tree: Node) -> Result:
        given = self.entries_of(tree)
        results = [self._grade_ends(key, given) for key in self._keys]
        best = min(results, key=lambda r: (r.verdict != "correct", not passing(r)))
        if best.verdict == "incorrect" and not best.is_near_miss:
            if any(passing(self._grade_ends(key, given[::-1])) for key in self._keys):
                return _REVERSED
            if any(self._has_rounded_margin(key, given) for key in self._keys):
                return ROUNDED
        return best

    def _grade_ends(self, key: Sequence[Node], given: Sequence[Node]) -> Result:
        low, high = map(self._grade_end, key, given)
        result = worst((low, high))
        if result.reason == "rounded" and not self._rounding_explains(key, given):
            low, high = (WRONG_VALUE if end.reason == "rounded" else end for end in (low, high))
            result = worst((low, high))
        if result.verdict != "incorrect":
            return result
        if low.verdict == high.verdict and not result.is_near_miss:
            advice = "Neither end is right; check how you worked out each of them."
            return result if result.reason == "undefined" else replace(WRONG_VALUE, message=advice)
        end = "lower" if result is low else "upper"
        return replace(result, message=f"Look again at the {end} end. {result.message}")

    def _grade_end(self, key: Node, given: Node) -> Result:
        if not names_in(key) and not names_in(given):
            match = self.tolerance.match(key, _summed(given))
            return ROUNDED if match == "wrong" and is_nearer_end(key, given) else BY_MATCH[match]
        if any(not names_in(end) and value_of(end).is_infinite() for end in (key, given)):
            return WRONG_VALUE
        return grade_formula(key, given, self.space)

    def _rounding_explains(self, key: Sequence[Node], given: Sequence[Node]) -> bool:
        """Ends far from 0 are near in ratio even if the margin is wrong, as with z for t."""
        if any(names_in(end) or not constant(end).is_finite() for end in (*key, *given)):
            return True
        slack = abs(constant(minus(*key))) / 100
        for wanted, end in zip(map(constant, key), map(_summed, given), strict=True):
            last = constant(end).normalize().as_tuple().exponent if is_numeral(end) else None
            unit = 0 if last is None else Decimal(1).scaleb(int(last))
            if abs(constant(end) - wanted) > max(slack, unit, abs(wanted) / 1000):
                return False
        return True

    def _has_rounded_margin(self, key: Sequence[Node], given: Sequence[Node]) -> bool:
        """Whether m and h of m ± h are each near, though an end close to 0 is far off."""
        if any(names_in(end) or not constant(end).is_finite() for end in (*key, *given)):
            return False
        wanted, found = (
            (constant(apply("add", *ends)) / 2, constant(minus(*ends)) / 2) for ends in (key, given)
        )
        return not all(map(is_numeral, given)) and all(
            a == b or self.tolerance.match_values(a, b, decimal=True) != "wrong"
            for a, b in zip(wanted, found, strict=True)
        )

    @cached_property
    def _numbers(self) -> list[Number]:
        """The ends, if both are numbers."""
        ends, rtol = self.entries(), self._options.get("rtol")
        return [] if any(map(names_in, ends)) else [Number(to_text(e), rtol=rtol) for e in ends]

    @property
    def typed_key(self) -> str:
        if not self._numbers:
            return super().typed_key
        return "({}, {})".format(*(end.typed_key for end in self._numbers))

    @property
    def shown_key(self) -> str:
        if not self._numbers:
            return super().shown_key
        return r"$({},\ {})$".format(*(end.short_latex for end in self._numbers))

    @property
    def instructions(self) -> str:
        a, b, *_ = instructions.placeholders(self.space)
        names = instructions.in_names(self.space)
        precision = "" if names else f", each end {instructions.PRECISION}"
        unit = f" The unit is {self._options['unit']}." if "unit" in self._options else ""
        return f"An interval{names}, like `({a}, {b})`{precision}.{unit}"

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        """`value` is two ends, or a function of the declared names that returns them."""
        space, ends = self.space, self.entries()
        if not audit.is_function(value):
            pairs = zip(ends, self._ends(value), strict=True)
            return all(audit.same_formula(*pair, space, error) for pair in pairs)

        def found(place: int, point: Mapping[str, Any]) -> Any:
            return audit.call(value, space, point)[place]

        return all(
            audit.follows(end, space, partial(found, place), error)
            if names_in(end)
            else audit.agree(constant(end), found(place, next(audit.audit_points(space))), error)
            for place, end in enumerate(ends)
        )


def _summed(end: Node) -> Node:
    """An end of 50 ± 4.1 as the one numeral that the student means by it."""
    if end.op == "add" and all(map(is_numeral, end.args)):
        return number(str(constant(end)))
    return end
