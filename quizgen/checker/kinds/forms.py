"""Verdicts that several kinds share: on one formula, on one member of a whole, on form."""

import math
from collections.abc import Iterable

from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.compare import Finding, compare, compare_at, far_batches, key_values
from quizgen.checker.evaluation.diagnosis import MESSAGES, diagnose
from quizgen.checker.evaluation.points import describe
from quizgen.checker.evaluation.precise import constant
from quizgen.checker.evaluation.space import Space
from quizgen.checker.evaluation.tolerance import Tolerance, is_approximate, is_whole, value_of
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.notation.tree import ZERO, Node, apply, free_indices, names_in, walk
from quizgen.checker.notation.vocabulary import FUNCTIONS
from quizgen.checker.result import CORRECT, TOO_LARGE, UNSURE, Result, incorrect

ROUNDED = incorrect("rounded", MESSAGES["rounded"])
WRONG_VALUE = incorrect("different", "This is not the right value; check each step of your work.")
CLOSE = Result("correct", "close", "Correct, to the precision asked for.", credit=1.0)
_ISOLATED = "This is wrong only at single points, as{}; check your < and <= signs."
_DIFFERS = "This gives the wrong value{}; try those values in each step of your work."
BY_MATCH = {
    "exact": CORRECT,
    "close": CLOSE,
    "rounded": ROUNDED,
    "wrong": WRONG_VALUE,
    "unsure": UNSURE,
}


def from_finding(finding: Finding, shown: Iterable[str], claim: str) -> Result:
    """The verdict that a comparison supports; `claim` has `{}` for the point that refutes."""
    if not finding.refutes:
        return {"same": CORRECT, "too_large": TOO_LARGE}.get(finding.outcome, UNSURE)
    names = set(shown)
    point = describe({name: value for name, value in finding.point.items() if name in names})
    where = f" at {point}" if point else ""
    if finding.outcome == "undefined":
        return incorrect("undefined", f"This has no real value{where}; check its parts there.")
    if finding.outcome == "isolated":
        return incorrect(
            "isolated_point",
            _ISOLATED.format(where),
        )
    return incorrect("different", claim.format(where))


def grade_formula(key: Node, answer: Node, space: Space) -> Result:
    """Equal everywhere, or else the likeliest reason why not."""
    if not names_in(answer):
        value_of(answer)
    finding = compare(key, answer, space)
    if finding.outcome == "differs":
        if not names_in(key) and not names_in(answer):
            near = Tolerance().match(key, answer)
            return BY_MATCH["rounded" if near == "close" else near]
        if reason := diagnose(key, answer, space.batches):
            return incorrect(reason, MESSAGES[reason])
    elif finding.outcome == "undefined":
        _refuse_zero_divisor(answer)
    shown = names_in(key) | names_in(answer) if finding.refutes else ()
    return from_finding(finding, shown, _DIFFERS)


def _refuse_zero_divisor(answer: Node) -> None:
    """Refuse a formula with a part that is undefined whatever the names are, as theta/0."""
    for part in walk(answer):
        divisor = part.args[1] if part.op == "div" else None
        if divisor and not (names_in(divisor) or free_indices(divisor) or constant(divisor)):
            raise ReadError("no_value", "This divides by zero; check its denominators.")


def grade_member(key: Node, answer: Node, space: Space) -> Result:
    """A member of a matrix, law or set: a constant follows the number rule, an integer exactly."""
    if names_in(key) or names_in(answer):
        return grade_formula(key, answer, space)
    exact = is_whole(constant(key)) and not is_approximate(key)
    match = Tolerance(integer=exact).match(key, answer)
    # Gamma(22, 3) for Gamma(21.5, 3) comes from another prior, not from rounding.
    halves = match == "rounded" and not exact and is_whole(constant(apply("add", key, key)))
    if halves and is_whole(constant(answer)):
        return WRONG_VALUE
    return BY_MATCH[match]


def worst(results: Iterable[Result]) -> Result:
    """The verdict on a whole from those on its members."""
    order = {"invalid": 4, "incorrect": 3, "undecided": 1, "correct": 0}
    return max(
        results,
        key=lambda r: (2 if r.is_near_miss else order[r.verdict], r.reason == "close"),
        default=CORRECT,
    )


def require_value(key: Node, space: Space) -> None:
    """Refuse a key that has a value nowhere."""
    if not names_in(key):
        value_of(key)
    elif not any(
        any(map(math.isfinite, key_values(key, points)[0]))
        or compare_at(key, key, points.point(0)).outcome in ("same", "hidden")
        for points in space.batches
    ) and not far_batches(key, space):
        raise KeyProblem("The key has no real value on the declared domains.")


def never_holds(test: Node, space: Space) -> bool:
    """Whether a condition fails at the ordinary points, and past each of its breakpoints too."""
    try:
        if any(points.meet([test]).any() for points in space.batches):
            return False
    except TooLarge:
        return False
    return compare(ZERO, apply("indicator", test), space).outcome in ("same", "undefined")


def banned_operations(without: Iterable[str] | None) -> dict[str, str]:
    """The operation behind each function name that a part forbids."""
    banned = {}
    for name in without or ():
        if name not in FUNCTIONS:
            raise KeyProblem(f"`without` names {name}, which is no function of the notation.")
        banned[FUNCTIONS[name]] = name
    return banned


def check_form(tree: Node, without: Iterable[str] | None) -> Result | None:
    """The verdict on a right value that uses a forbidden function, if this one does."""
    if not without:
        return None
    banned = banned_operations(without)
    for part in walk(tree):
        op = part.text if part.op == "loop" else part.op
        op = "exp" if op == "pow" and part.args[0].op == "e" else op
        if op in banned:
            return incorrect("form", f"The value is right, but write it without {banned[op]}.")
    return None
