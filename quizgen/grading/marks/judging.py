"""What the checker makes of an answer today. Only `recorded_verdicts.py` asks."""

import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path

from quizgen import checker
from quizgen.authoring.parameters import from_json, substitute
from quizgen.checker import FollowThrough, KeyProblem, Result, from_data, judge_recorded
from quizgen.model.decisions import Acceptance
from quizgen.model.marks import Judgement
from quizgen.model.paper import IssuedPart, Variant

Earlier = Mapping[str, tuple[IssuedPart, str]]
"""The student's answers so far in an exercise, by the part's name."""


@cache
def checker_version() -> str:
    """The release, and a hash of the checker's source, which tells two checkouts apart."""
    files = sorted(Path(checker.__file__).parent.rglob("*.py"), key=Path.as_posix)
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    return f"{version('quizgen')}+{hashlib.sha256(source.encode()).hexdigest()[:8]}"


def against_key(part: IssuedPart, text: str) -> Judgement:
    try:
        return _judgement(judge_recorded(part.answer, text, part.mistakes))
    except KeyProblem as error:
        message = f"Its key cannot be used: {error}"
        return Judgement("undecided", "unusable_key", doubtful=True, message=message)


def following_through(part: IssuedPart, text: str, earlier: Earlier) -> Judgement:
    rule, given = FollowThrough.from_data(part.follow or {}), {}
    for name in earlier.keys() & rule.parts:
        before, theirs = earlier[name]
        try:
            given[name] = from_data(before.answer), theirs
        except KeyProblem:
            continue
    result = rule.check(from_data(part.answer), text, given)
    return _judgement(result) if result else _plain(False)


def against_accepted(
    variant: Variant, part: IssuedPart, text: str, further: Acceptance
) -> Judgement:
    wanted = further.answer
    if further.key is None and isinstance(wanted, str):
        wanted = with_parameters(wanted, variant, part)
    if further.as_typed:
        return _plain(text.split() == str(wanted).split())
    try:
        return _plain(from_data(part.answer).with_key(wanted).check(text).verdict == "correct")
    except KeyProblem:
        # A formula may have no value with this paper's numbers.
        return _plain(False)


def with_parameters(formula: str, variant: Variant, part: IssuedPart) -> str:
    """The formula with this paper's numbers in it, except for names that the part keeps."""
    values = {name: from_json(value) for name, value in variant.parameters.items()}
    kept = part.answer.get("vars") or ()
    return substitute(formula, {name: values[name] for name in values.keys() - kept})


def _plain(fits: bool) -> Judgement:
    return Judgement("correct" if fits else "incorrect", "", checker=checker_version())


def _judgement(result: Result) -> Judgement:
    mistake = result.mistake
    doubtful = result.verdict in ("invalid", "undecided") or result.is_near_miss
    return Judgement(
        result.verdict,
        result.reason,
        credit=float(result.credit),
        doubtful=doubtful and result.reason != "blank",
        message=result.message,
        advice=mistake.feedback if mistake else "",
        mistake=(mistake.name or mistake.feedback) if mistake else "",
        read_as=result.read_as,
        read_latex=result.read_latex,
        checker=checker_version(),
    )
