"""One verdict from several: on the readings of a text, and on the members of a = b = c."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from quizgen.checker.line_reader import Link
from quizgen.checker.notation.labels import is_label
from quizgen.checker.notation.reading import Reading
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.tree import Node
from quizgen.checker.result import Result

Judge = Callable[[Node], Result]

_SEVERITY = {"correct": 0, "undecided": 1, "invalid": 2, "incorrect": 3}


def _weight(member: Result) -> tuple[bool, int, bool]:
    """One that cannot be read may be a remark, as in `0.25 when n = 4`, so it decides a chain."""
    return member.verdict == "invalid", _SEVERITY[member.verdict], not member.is_near_miss


def doubted(result: Result, message: str) -> Result:
    return replace(result, verdict="invalid", reason="ambiguous", message=message, credit=0.0)


def judge_chain(links: Sequence[Link], judge: Judge, scope: Scope) -> Result:
    if len(links) == 1:
        return _judge_readings(links[0].readings, judge)
    results = [_judge_readings(link.readings, judge) for link in links]
    result = max(reversed(results), key=_weight)
    wrong = [link for link, r in zip(links, results, strict=True) if r.verdict != "correct"]
    named = (is_label(link.tokens, scope) for link in wrong)
    # Working is often typed with too few brackets, or carried on from link to link.
    working = links[2:] or sum(token.kind == "num" for token in links[0].tokens) > 2
    if result.verdict == "incorrect" and working and results[-1].verdict == "correct":
        return doubted(result, "The sides of this are not all equal; give the final value alone.")
    if result.verdict == "incorrect" and len(wrong) < len(links) and all(named):
        return doubted(result, "One side of this may be a name or a value; give the value.")
    return result


def _judge_readings(found: Sequence[Reading], judge: Judge) -> Result:
    """One verdict for all readings: theirs if they grade alike, else `ambiguous`."""
    if len(found) == 1:
        return judge(found[0].tree)
    ruled = [judge(reading.tree) for reading in found if reading.by_the_rules]
    if all(result.verdict == "correct" for result in ruled):
        return ruled[0]
    meant = [judge(reading.tree) for reading in found if not reading.by_the_rules]
    results = [*ruled, *meant]
    if any(result.verdict == "correct" for result in results):
        right = next(result for result in results if result.verdict == "correct")
        other = next(result for result in ruled if result.verdict != "correct")
        if not other.read_as:  # only one reading makes sense at all
            return right if right in ruled else other
        # In the order of reading, so that the message does not say which is right.
        first, second = (r.read_as for r in sorted((right, other), key=results.index))
        message = f"This can be read as {first} or as {second}; write it so that it is clear."
        return Result("invalid", "ambiguous", message, ruled[0].read_as, ruled[0].read_latex)
    doubtful = (r for r in results if r.is_near_miss or r.verdict == "undecided")
    return next(doubtful, None) or max(ruled, key=lambda result: _SEVERITY[result.verdict])
