"""Evidence that one draw's keys are true and that its checker behaves."""

from collections.abc import Iterator, Mapping
from types import FunctionType, MethodType

from quizgen.authoring.drawing import Draw
from quizgen.authoring.problem import Estimate, Part
from quizgen.checker import Answer, LikelihoodRatio, Number

WIDEST_TOLERANCE = 0.05
# A simulation so rough that a key this far off would pass is no evidence.
_ROUGHEST_ESTIMATE = "1.25"


def faults(draw: Draw, audit: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Each fault, with the name of its part."""
    keys = {part.name: part.answer for part in draw.parts}
    if draw.request.parts is None:
        for name in audit.keys() - keys.keys():
            yield name, "the audit names a part that does not exist"
    for part in draw.parts:
        with draw.request.exercise.blamed(part.name):
            found = [*_mistake_faults(part), *_tolerance_faults(part.answer)]
            if part.name in audit:
                found += _audit_faults(part.answer, audit[part.name])
            if part.follow and not part.follow.agrees(part.answer, keys):
                found.append("its follow-through rule, fed the true keys, does not give its key")
        yield from ((part.name, fault) for fault in found)


def _audit_faults(answer: Answer, found: object) -> Iterator[str]:
    value, error = (found.value, found.error) if isinstance(found, Estimate) else (found, 0.0)
    if not answer.confirms(value, error):
        opaque = isinstance(value, FunctionType | MethodType | LikelihoodRatio)
        shown = "otherwise" if opaque else value
        margin = f" ± {error:.2g}" if error else ""
        yield f"the key is {answer.typed_key}, but the audit found {shown}{margin}"
    elif error and _too_rough(answer, value, error):
        yield f"the audit's error of {error:.2g} is too large to test the key; simulate more"


def _mistake_faults(part: Part) -> Iterator[str]:
    for mistake in part.mistakes:
        typed = part.answer.typed(mistake.key)
        result = part.answer.check(typed, part.mistakes)
        if result.mistake != mistake:
            yield f"the mistake {typed} does not get its own feedback, but: {result.message}"


def _tolerance_faults(answer: Answer) -> Iterator[str]:
    if answer.to_data()["options"].get("rtol", 0) > WIDEST_TOLERANCE:
        yield f"its tolerance accepts answers that are more than {WIDEST_TOLERANCE:.0%} off"


def _too_rough(answer: Answer, value: object, error: float) -> bool:
    if not isinstance(answer, Number) or answer.confirms(0):
        return False
    known = answer.to_data()["options"].get("let")
    return Number(f"{_ROUGHEST_ESTIMATE}*({answer.key})", let=known).confirms(value, error)
