"""The table of kinds, and answers as data."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from quizgen.checker.answer import Answer
from quizgen.checker.errors import KeyProblem
from quizgen.checker.kinds.choice import Choice
from quizgen.checker.kinds.distribution import Distribution
from quizgen.checker.kinds.expression import Expression
from quizgen.checker.kinds.interval import Interval
from quizgen.checker.kinds.matrix import Matrix
from quizgen.checker.kinds.minimal_sufficient import MinimalSufficient
from quizgen.checker.kinds.multi_choice import MultiChoice
from quizgen.checker.kinds.number import Number
from quizgen.checker.kinds.proportional import Proportional
from quizgen.checker.kinds.set import Set
from quizgen.checker.kinds.statistic import Statistic
from quizgen.checker.kinds.table import Table
from quizgen.checker.kinds.written import Written
from quizgen.checker.notated import TRUSTING
from quizgen.checker.result import Mistake, Result

_BUILT_IN: tuple[type[Answer], ...] = (
    Number,
    Expression,
    Statistic,
    MinimalSufficient,
    Proportional,
    Distribution,
    Interval,
    Set,
    Matrix,
    Table,
    Choice,
    MultiChoice,
    Written,
)
KINDS: dict[str, type[Answer]] = {cls.kind: cls for cls in _BUILT_IN}

Kind = TypeVar("Kind", bound=type[Answer])


def register_kind(cls: Kind) -> Kind:
    """Make an author's own kind known by its name. It can be used as a class decorator."""
    if not getattr(cls, "kind", "") or KINDS.get(cls.kind) in _BUILT_IN:
        raise KeyProblem(f"{cls.__name__} needs a `kind` name of its own.")
    KINDS[cls.kind] = cls
    return cls


def from_data(data: Mapping[str, Any]) -> Answer:
    """The answer that `to_data` gave, or that a case describes."""
    kind = data.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise KeyProblem(f"There is no kind {kind!r}; the kinds are {', '.join(KINDS)}.")
    try:
        return KINDS[kind].from_data(data)
    except KeyProblem:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise KeyProblem(f"This is no {kind} key with its vars and options: {error}") from error


def judge_recorded(
    data: Mapping[str, Any], text: str, mistakes: Iterable[Mapping[str, Any]]
) -> Result:
    """Judge a text by a key and its mistakes as they were recorded. It may raise KeyProblem.

    The key was valid then. That it still is need only be shown before it counts against an answer.
    """
    before = TRUSTING.set(True)
    try:
        answer = from_data(data)
    finally:
        TRUSTING.reset(before)
    result = answer.check(text)
    if result.verdict == "correct" or result.reason == "blank":
        return result
    return from_data(data).check(text, [Mistake.from_data(each) for each in mistakes])


def judge_case(case: Mapping[str, Any]) -> Result:
    """Judge a case: `kind`, `key`, `answer`, and optionally `vars` and `options`."""
    try:
        answer = from_data(case)
    except KeyProblem as error:
        return Result("undecided", "bad_key", str(error))
    text = case.get("answer")
    return answer.check("" if text is None else str(text))
