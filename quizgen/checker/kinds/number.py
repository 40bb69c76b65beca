"""A number: exact, or a decimal near enough."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal, localcontext
from functools import cached_property
from typing import Any, Self

from quizgen.checker import instructions
from quizgen.checker.audit import agree
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.diagnosis import MESSAGES
from quizgen.checker.evaluation.precise import NOISE, USUAL, close, constant, context
from quizgen.checker.evaluation.tolerance import (
    DIGITS,
    decimal_text,
    is_approximate,
    is_integer,
    is_nearer_end,
    is_whole,
    significant_digits,
    tolerance_of,
    value_of,
)
from quizgen.checker.kinds.forms import BY_MATCH, WRONG_VALUE, banned_operations, check_form
from quizgen.checker.notated import Notated, texts
from quizgen.checker.notation.commas import comma_readings
from quizgen.checker.notation.formulas import scalar
from quizgen.checker.notation.keys import notation
from quizgen.checker.notation.latex import to_latex
from quizgen.checker.notation.reading import Reading, perhaps_meant, readings
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node, is_numeral, names_in, number
from quizgen.checker.printing import exact, with_whole_digits
from quizgen.checker.result import Mistake, Result, incorrect

_SHORT = 60  # characters of an exact key that anyone would type or want to read
_LONG_FRACTION = re.compile(r"\d{8}/|/\d{8}")
_BURIED_FRACTION = re.compile(r"(?!-?\d+/\d+$).*(?:\d{4}/\d|\d/\d{4})")  # sqrt(345/54872)
_LONG_DECIMAL = 7
_UNIT_NAMES = {
    f"{prefix}{symbol}": f"{size}{name}"
    for prefix, size in {"": "", "k": "kilo", "c": "centi", "m": "milli"}.items()
    for symbol, name in {"g": "gram", "m": "met(?:er|re)", "l": "lit(?:er|re)"}.items()
}
_BEST_FIRST = ("exact", "close", "unsure", "rounded", "wrong")
_CONDITION = re.compile(r"[^=(\[{]*(?<![-=])[<>≤≥](?!-\s)")
_DOT_GROUPED = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_ASIDE = re.compile(r"[(\[]\d*\.?\d+(?:%|/\d+)?[)\]]")


class Number(Notated):
    kind = "number"

    def __init__(
        self,
        key: Any,
        *,
        rtol: float | None = None,
        integer: bool = False,
        probability: bool = False,
        unit: str | None = None,
        also: Any = None,
        without: Sequence[str] | None = None,
        **declarations: Any,
    ) -> None:
        self.tolerance = tolerance_of(rtol, integer, probability)
        options = {
            "rtol": None if rtol is None else float(rtol),
            "integer": integer or None,
            "probability": probability or None,
            "unit": unit or None,
            "also": texts(also),
            "without": texts(without),
        }
        super().__init__(key, options=options, **declarations)

    @property
    def value(self) -> Decimal:
        return value_of(self.formula)

    @property
    def _keys(self) -> list[Node]:
        if "also" not in self._options:
            return [self.formula]
        others = (self.read_key(text, self.space.scope) for text in self._options["also"])
        return [self.formula, *(self.space.expand(scalar(raw)) for raw in others)]

    def shape(self, raw: Node) -> Node:
        return scalar(raw)

    def validate(self) -> None:
        banned_operations(self._options.get("without"))
        for key in self._keys:
            if names_in(key):
                raise KeyProblem(f"The key {self.key} is not a number; use Expression.")
            value_of(key)
        if self.tolerance.integer and not is_whole(self.value):
            raise KeyProblem(f"The key {self.key} is declared an integer, and is not one.")
        if self.tolerance.probability and not 0 <= self.value <= 1:
            raise KeyProblem(f"The key {self.key} is declared a probability, and is not in 0..1.")

    def sides(self, text: str) -> list[list[Token]]:
        if unit := self._options.get("unit"):
            stem = unit.removesuffix("s") if len(unit) > 2 else unit
            # Its first three letters abbreviate a word, as min does minutes.
            word = f"(?i:(?:{re.escape(stem)}|{re.escape(stem[:3])})s?)"
            spelled = word if len(unit) > 2 and unit.isalpha() else re.escape(unit)
            if unit in _UNIT_NAMES:
                spelled = f"(?:{spelled}|{_UNIT_NAMES[unit]}s?)"
            text = re.sub(rf"(?<![A-Za-z]){spelled}(?=[\s.$}}]*(?:[=≈]|$))", "", text)
        if _CONDITION.match(text):
            raise ReadError("shape", "Give the number alone, not a condition.")
        return super().sides(text)

    def read(self, tokens: list[Token]) -> list[Reading]:
        variants = comma_readings(tokens, self.tolerance.integer)
        found = [found for variant in variants for found in readings(variant, self.space.scope)]
        return found + perhaps_meant(tokens, self.space.scope, _without_aside(tokens))

    def grade(self, tree: Node) -> Result:
        answer = self.space.expand(tree)
        if self._vars and names_in(answer):
            return incorrect("different", "A number is needed here, not a formula.")
        matches = [self.tolerance.match(key, answer) for key in self._keys]
        result = BY_MATCH[min(matches, key=_BEST_FIRST.index)]
        if result.verdict == "correct":
            return check_form(tree, self._options.get("without")) or result
        if result is WRONG_VALUE and is_nearer_end(self.formula, answer):
            return BY_MATCH["rounded"]
        if _DOT_GROUPED.fullmatch(tree.text) and self.value == int(tree.text.replace(".", "")):
            message = "This point may mark decimals or thousands; write it so that it is clear."
            return Result("invalid", "ambiguous", message)
        return self._diagnose(constant(answer)) if result is WRONG_VALUE else result

    def _explain(self, result: Result, text: str, mistakes: Iterable[Mistake]) -> Result:
        """A named mistake of 0 or 1 is likelier than a key rounded that far."""
        if result.reason == "rounded" and result.read_as in ("0", "1"):
            named = super()._explain(replace(result, reason="different"), text, mistakes)
            return named if named.mistake else result
        return super()._explain(result, text, mistakes)

    def _diagnose(self, given: Decimal) -> Result:
        wanted = self.value
        if not (wanted and given and wanted.is_finite() and given.is_finite()):
            return WRONG_VALUE
        with localcontext(context(USUAL)):
            slips = {"wrong_sign": -wanted, "reciprocal": 1 / wanted}
            if 0 < wanted < 1:
                slips |= {"complement": 1 - wanted, "percent": 100 * wanted}
            for reason, value in slips.items():
                if abs(given / value - 1) < Decimal("0.002") <= abs(wanted / value - 1) / 10:
                    return incorrect(reason, MESSAGES[reason])
        return WRONG_VALUE

    def _decimal(self, digits: int) -> str:
        """The value to so many digits, and as many of 1 - p for a probability."""
        if not self.value.is_finite():
            return self.key
        if self.tolerance.integer or (is_integer(self.value) and self.value.adjusted() < 15):
            return format(self.value.to_integral_value(), "f")
        if self.tolerance.probability and 0 < self.value < 1:
            digits += max(0, -context(USUAL).subtract(1, self.value).adjusted() - 1)
        return decimal_text(self.value, digits)

    @property
    def key_is_an_answer(self) -> bool:
        return not check_form(self.tree, self._options.get("without"))

    @cached_property
    def _is_readable(self) -> bool:
        """Whether anyone would want the exact key rather than a decimal."""
        tree = exact(self.tree)
        text = to_text(tree)
        return not (len(text) > _SHORT or is_approximate(tree) or _LONG_FRACTION.search(text))

    @cached_property
    def typed_key(self) -> str:
        if self._is_readable and self.key_is_an_answer:
            return super().typed_key
        digits = max(6, 2 - math.floor(math.log10(self.tolerance.rtol or 1e-20)))
        text = self._decimal(with_whole_digits(self.value, digits))
        return text if self.check(text).verdict == "correct" else self.key

    @cached_property
    def shown_key(self) -> str:
        tree = exact(self.tree)
        if not self.value.is_finite():
            return f"${to_latex(tree)}$"
        long = not is_whole(self.value) and significant_digits(self.value) > _LONG_DECIMAL
        if is_numeral(tree) and self._is_readable and not long:
            return f"${to_latex(tree)}$"
        decimal = number(self._decimal(with_whole_digits(self.value, 5)))
        sign = "=" if close(self.value, constant(decimal), USUAL - 2 * NOISE) else r"\approx"
        if is_numeral(tree) or not self._is_readable or _BURIED_FRACTION.match(to_text(tree)):
            return f"${'' if sign == '=' else sign + ' '}{to_latex(decimal)}$"
        return f"${to_latex(tree)} {sign} {to_latex(decimal)}$"

    @property
    def short_latex(self) -> str:
        """The value alone, for where several stand together."""
        if not self.value.is_finite():
            return to_latex(self.formula)
        if re.fullmatch(r"-?\d{1,3}/\d{1,3}", self.key):
            return to_latex(exact(self.tree))
        digits = max(5, 2 - math.floor(math.log10(self.tolerance.rtol or 1e-20)))
        return to_latex(number(self._decimal(digits)))

    @property
    def instructions(self) -> str:
        if self.tolerance.integer:
            line = "An integer"
        else:
            line = f"A number, {instructions.PRECISION}"
            if self.tolerance.probability:
                line += " (near 1, not counting the leading 9s)"
            line += instructions.example(("17/23", "sqrt(3)/7"), self.passes)
        unit = f" The unit is {self._options['unit']}." if "unit" in self._options else ""
        return f"{line}.{unit}{instructions.without(self._options.get('without'))}"

    def loosened(self, key: Any) -> Self:
        """A mistake may be no integer, or no probability, where the key must be one."""
        kept = {k: v for k, v in self._options.items() if k in ("rtol", "unit", "let")}
        try:
            return super().loosened(key)
        except KeyProblem:
            return type(self)(key, **kept)

    def is_near(self, other: Self) -> bool:
        """Whether the other value passes, typed exactly or as a decimal."""
        if all(self.tolerance.is_far(constant(key), other.value) for key in self._keys):
            return False
        typed = [other.value]
        if other.value.is_finite() and not is_whole(other.value):
            typed += [Decimal(other._decimal(digits)) for digits in (DIGITS, DIGITS + 1)]
        return any(
            close(wanted, given, USUAL - 2 * NOISE)
            or self.tolerance.match_values(wanted, given, decimal=True) != "wrong"
            for wanted in map(constant, self._keys)
            for given in typed
        )

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        if type(value).__module__.startswith("sympy") and not value.is_Rational:
            value = value.evalf(30)
        raw = self.read_key(notation(value), self.space.scope)
        found = constant(self.space.expand(scalar(raw)))
        if (
            self.tolerance.integer
            and not error
            and is_whole(found)
            and not isinstance(value, float)
        ):
            return found.to_integral_value() == self.value.to_integral_value()
        return agree(self.value, found, error)


def _without_aside(tokens: list[Token]) -> list[Token]:
    """1/4 (25%) without the second form of the number, which by the rules multiplies it."""
    for place in range(max(1, len(tokens) - 5), len(tokens) - 2):
        if tokens[place].spaced and _ASIDE.fullmatch("".join(t.text for t in tokens[place:])):
            return tokens[:place]
    return tokens
