"""Common ways in which a formula is wrong, for feedback that says more than "no"."""

import math
from decimal import Decimal

from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.compare import key_values
from quizgen.checker.evaluation.points import Points
from quizgen.checker.evaluation.tolerance import significant_digits
from quizgen.checker.notation.tree import SIZE, Node, decimals_in, has_decimal, number, rewrite

# These tell how the answer stands to the key, so none may be shown while a try remains.
MESSAGES = {
    "rounded": "This is off only by rounding; give more digits, or the exact value.",
    "wrong_sign": "The size is right but the sign is wrong; look for a lost minus sign.",
    "reciprocal": "This is one over the right answer; check which quantity you divide by which.",
    "constant_factor": "This is a multiple of the right answer; check your constant factors.",
    "constant_term": "This is off by a constant; look for a term that you lost or added.",
    "n_for_n_minus_1": "Check where n should be n - 1, or the other way round.",
    "factor_n": "This is off by a factor of n; check whether you need a sum or a mean.",
    "complement": "This is one minus the right answer; check which event is asked about.",
    "percent": "This is 100 times too large; write a percentage with its % sign.",
}


def diagnose(key: Node, answer: Node, batches: list[Points]) -> str | None:
    """The reason code of a pattern that holds between the two at ordinary points."""
    batches = batches[1:3] if len(batches) > 2 else batches
    wanted, given = _values(key, batches), _values(answer, batches)
    with np.errstate(all="ignore"):
        ratio, size = given / wanted, abs(wanted)
        usable = np.isfinite(ratio) & (size > 1e-100) & (size < 1e100)
        if len(ratio := ratio[usable]) < 4 or _mostly(ratio, 1):
            return None
        if has_decimal(answer) and _is_rounded(answer, batches, wanted, given, usable):
            return "rounded"
        wanted, given = wanted[usable], given[usable]
        if ratio[0] and _mostly(ratio, ratio[0]):
            return "wrong_sign" if abs(ratio[0] + 1) < 1e-9 else "constant_factor"
        if _mostly(given * wanted, 1):
            return "reciprocal"
        gap = given - wanted
        if abs(gap[0]) > 1e-9 and _mostly(gap, gap[0]):
            return "constant_term"
        if "n" in batches[0].columns:
            n, factor = _values(SIZE, batches)[usable], np.maximum(ratio, 1 / ratio)
            bessel = n / (n - 1)
            if any(_mostly(factor / bessel**power, 1) for power in (1, 2, 0.5)):
                return "n_for_n_minus_1"
            if _mostly(factor / n, 1):
                return "factor_n"
    return None


def _values(node: Node, batches: list[Points]) -> Array:
    found = [key_values(node, points)[0] for points in batches]
    return np.concatenate(found) if found[1:] else found[0]


def _mostly(values: Array, target: float) -> bool:
    """Equal but for the few far points at which floats fail."""
    spare = len(values) // 10
    for value in values.tolist():  # a loop, since it nearly always ends after a few values
        spare -= not math.isclose(value, target, rel_tol=1e-8)
        if spare < 0:
            return False
    return True


def _is_rounded(
    answer: Node, batches: list[Points], wanted: Array, given: Array, usable: Array
) -> bool:
    """Whether less than one unit in the last place of the answer's decimals explains the error."""
    slack = 1e-12 * abs(wanted)
    for literal in map(number, sorted(set(decimals_in(answer)))[:8]):
        value = Decimal(literal.text)
        if significant_digits(value) > 1 and abs(value.adjusted()) < 100:
            unit = Decimal(1).scaleb(int(value.as_tuple().exponent))
            moved = (number(str(value + sign * unit * Decimal("0.8"))) for sign in (-1, 1))
            shifts = [_values(rewrite(answer, {literal: m}.get), batches) - given for m in moved]
            slack = slack + np.fmax(*map(abs, shifts))
    return bool((abs(given - wanted) <= slack)[usable].all())
