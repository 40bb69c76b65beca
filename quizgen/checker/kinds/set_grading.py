"""Verdicts on sets: member by member where both are listed, else by their end points."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from quizgen.checker.evaluation.points import describe
from quizgen.checker.evaluation.precise import DEEP, Precise, constant
from quizgen.checker.evaluation.regions import Slice, Universe, ends, stray
from quizgen.checker.evaluation.tolerance import Tolerance, is_whole
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.kinds.forms import BY_MATCH, ROUNDED, grade_member, worst
from quizgen.checker.notation.rearranging import is_rearranged
from quizgen.checker.notation.tree import DOTS, Node, has_decimal, names_in
from quizgen.checker.result import CORRECT, UNSURE, Result, incorrect

DIFFERENT = incorrect("different", "This is not the right set; check its ends and its members.")
_EXTRA = incorrect("extra", "Your set has a member that does not belong; test each one.")
_MISSING = incorrect("missing", "Your members all belong, but there are more; find the rest.")
_SMALL_INTEGERS = re.compile(r"\d{1,3}(?:,\.\.\.,\d{1,3}|(?:,\d{1,3})*)")


def _is_among(value: float, values: Sequence[float]) -> bool:
    return any(math.isclose(value, other) for other in values)


def _integers(tree: Node) -> set[int] | None:
    texts = ["..." if arg == DOTS else arg.text for arg in tree.args]
    if tree.text != "{}" or not _SMALL_INTEGERS.fullmatch(",".join(texts)):
        return None
    return set(range(int(texts[0]), int(texts[2]) + 1) if "..." in texts else map(int, texts))


def _stray(value: float, extra: bool, when: str = "") -> Result:
    if extra:
        return incorrect("extra", f"Your set should not include {value:.7g}{when}; test it.")
    return incorrect("missing", f"Your set should include {value:.7g}{when}; test it.")


@dataclass(frozen=True)
class SetGrader:
    universe: Universe
    endpoints: bool  # whether open and closed ends differ

    def grade_members(self, wanted: Sequence[Node], given: Sequence[Node]) -> Result:
        def best(member: Node, others: Sequence[Node], is_key: bool) -> Result:
            if member in others:
                return CORRECT
            pairs = [(member, other) if is_key else (other, member) for other in others]
            results = [self._grade_member(*pair) for pair in pairs]
            near = [r for r in results if r.verdict != "incorrect" or r.is_near_miss]
            return min(near, key=lambda r: r.verdict != "correct", default=DIFFERENT)

        results = []
        for members, others, fault in (
            (given, wanted, _EXTRA),
            (wanted, given, _MISSING),
        ):
            for member in members:
                results.append(best(member, others, members is wanted))
                if results[-1] is DIFFERENT:
                    return fault
        return worst(results)

    def _grade_member(self, key: Node, answer: Node) -> Result:
        if key.text.isdigit() and answer.text.isdigit():
            return CORRECT if key.text.lstrip("0") == answer.text.lstrip("0") else DIFFERENT
        if key.op != "list" and answer.op != "list":
            return grade_member(key, answer, self.universe.space)
        if key.text == answer.text == "{}":
            return self.grade_members(key.args, answer.args)
        if key.text != answer.text or len(key.args) != len(answer.args):
            return DIFFERENT
        return worst(map(self._grade_member, key.args, answer.args))

    def grade_runs(self, key: Node, answer: Node) -> Result | None:
        """The verdict if both only list small integers, one by one or as {2, ..., 9}."""
        universe, wanted, given = self.universe, _integers(key), _integers(answer)
        if wanted is None or given is None or universe.space.constraints or not universe.discrete:
            return None
        for x in sorted(wanted ^ given):
            low, high, _ = universe.domain
            if x in universe.support if universe.support else low <= x <= high:
                return _stray(x, x in given)
        return CORRECT

    def grade_regions(self, key: Node, answer: Node) -> Result:
        if is_rearranged(key, answer):
            return CORRECT
        slices = list(self.universe.slices(key, answer))
        first = ends(slices[0].wanted)
        fixed = {end for end in first if all(end in ends(s.wanted) for s in slices)}
        results = [self._grade_slice(s, fixed, has_decimal(answer)) for s in slices]
        # What floats alone tell apart is noise, provided that the sets agree somewhere.
        noise = UNSURE if all(each is DIFFERENT for each in results) else CORRECT
        for place, at in enumerate(slices):
            if results[place] is DIFFERENT:
                if self._is_real(key, answer, at):
                    break
                results[place] = noise
        result = worst(results)
        if result is not DIFFERENT:
            return result
        at = slices[results.index(result)]
        found = stray(at.wanted, at.given, self.universe.discrete)
        if found is None or (self.universe.discrete and not found[0].is_integer()):
            return result
        shown = (names_in(key) | names_in(answer)) - {self.universe.var}
        others = describe({k: v for k, v in at.base.point(at.line).items() if k in shown})
        return _stray(*found, f" when {others}" if others else "")

    def _is_real(self, key: Node, answer: Node, at: Slice) -> bool:
        """Whether precise arithmetic sees the difference too; floats fail at far-out values."""
        found = stray(at.wanted, at.given, self.universe.discrete)
        if found is None:
            return True
        point = at.base.point(at.line) | {self.universe.var: Decimal(repr(found[0]))}
        try:
            wanted, given = (Precise(point, DEEP).evaluate(tree) == 1 for tree in (key, answer))
        except TooLarge:
            return False
        # A float cannot hit an isolated point such as sqrt(c) exactly.
        isolated = any(piece.low == piece.high for piece in (*at.wanted, *at.given))
        return wanted != given or (isolated and not wanted)

    def _grade_slice(self, at: Slice, fixed: set[float], decimal: bool) -> Result:
        if len(at.wanted) != len(at.given):
            return DIFFERENT
        results = []
        for wanted, given in zip(ends(at.wanted), ends(at.given), strict=True):
            if wanted == given:
                continue
            if self.universe.discrete or not math.isfinite(wanted - given):
                return DIFFERENT
            if math.isclose(
                wanted, given, rel_tol=1e-10, abs_tol=1e-14 * (not wanted or not given)
            ):
                continue
            values = Decimal(f"{wanted:.13g}"), Decimal(f"{given:.13g}")
            if wanted in fixed:
                rule = Tolerance(integer=is_whole(values[0]))
                match = rule.match_values(*values, decimal or is_whole(values[1]))
                results.append(DIFFERENT if match == "wrong" else BY_MATCH[match])
            else:
                results.append(
                    ROUNDED if decimal and self._is_near(at, wanted, given) else DIFFERENT
                )
        result = worst(results)
        if result.verdict == "correct" and not self.ends_agree(at):
            return incorrect("endpoints", "Check which end points belong to the set.")
        return result

    def ends_agree(self, at: Slice) -> bool:
        closed = [[piece.closed for piece in pieces] for pieces in (at.wanted, at.given)]
        return not self.endpoints or closed[0] == closed[1]

    def _is_near(self, at: Slice, wanted: float, given: float) -> bool:
        """Whether a rounded constant would explain an end point that depends on other names."""
        sizes = [abs(float(x)) for x in at.base.point(at.line).values() if isinstance(x, Decimal)]
        return abs(wanted - given) <= 0.01 * max(abs(wanted), *sizes)

    def strays(self, members: Sequence[Node]) -> bool:
        """Whether a listed value is one that the variable cannot take."""
        low, high, integer = self.universe.domain
        values = [constant(member) for member in members if not names_in(member)]
        values = [value for value in values if value.is_finite() or len(members) == 1]
        return any(not low <= x <= high or (integer and not is_whole(x)) for x in values)

    def all_unsupported(self, members: Sequence[Node]) -> bool:
        """Whether a list names nothing in the support, which is no way to say "none"."""
        support = self.universe.support or ()
        return not any(names_in(m) or _is_among(float(constant(m)), support) for m in members)
