"""The mark for each part of a paper: the checker's, then the class's decisions, then a person's."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping

import msgspec
from msgspec.structs import replace

from quizgen.authoring.parameters import from_json, substitute
from quizgen.checker import Answer, FollowThrough, KeyProblem, Mistake, Result, from_data
from quizgen.course.records import Entry
from quizgen.grading.history import ClassDecisions
from quizgen.model.decisions import Acceptance, ManualMark, Void
from quizgen.model.marks import Mark
from quizgen.model.paper import IssuedPart, Paper, Variant
from quizgen.model.submission import Response

ManualMarks = Mapping[tuple[str, str], Entry[ManualMark]]


def mark_paper(
    student: str,
    paper: Paper,
    responses: Mapping[str, Response],
    manual: ManualMarks,
    class_decisions: ClassDecisions,
    *,
    by_pen: bool,
) -> Iterator[Mark]:
    """`by_pen` says that nothing was handed in as a file, so a part without a mark is no blank."""
    for variant in paper.variants:
        earlier: dict[str, tuple[Answer, str]] = {}
        lead_up: list[str] = []
        for part in variant.items:
            response = responses.get(part.label)
            mark = _unjudged(student, variant, part, response, lead_up)
            lead_up.append(mark.seen)
            entry = manual.get((variant.slot, part.name))
            current = entry.value if entry and entry.value.seen == mark.seen else None
            if current and current.retyped is not None:
                response = Response(part.label, current.retyped)
            if response is None and (by_pen or part.by_hand):
                message = "It awaits a mark from a person."
                mark = replace(mark, reason="unmarked", message=message)
            else:
                accepted = _applying(class_decisions, variant, part)
                mark = _checked(mark, part, response or Response(part.label, ""), earlier, accepted)
            if entry:
                mark = _with_manual(mark, entry)
            yield _with_void(mark, class_decisions.voids.get((variant.slot, part.name)))


def key_of(part: IssuedPart) -> str:
    """The same for two papers exactly when this part has the same key on both."""
    if part.options:
        return _digest(part.answer["key"], sorted(option.text for option in part.options))
    return _digest(part.answer["kind"], part.answer["key"], part.answer.get("vars"))


def with_parameters(formula: str, variant: Variant, part: IssuedPart) -> str:
    """The formula with this paper's numbers in it, except for names that the part keeps."""
    values = {name: from_json(value) for name, value in variant.parameters.items()}
    kept = part.answer.get("vars") or ()
    return substitute(formula, {name: values[name] for name in values.keys() - kept})


def _applying(
    class_decisions: ClassDecisions, variant: Variant, part: IssuedPart
) -> Iterator[Acceptance]:
    for further in class_decisions.accepted.get((variant.slot, part.name), ()):
        if further.key is None and isinstance(further.answer, str):
            yield replace(further, answer=with_parameters(further.answer, variant, part))
        elif further.key == key_of(part):
            yield further


def _digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:12]


def _unjudged(
    student: str, variant: Variant, part: IssuedPart, response: Response | None, lead_up: list[str]
) -> Mark:
    response = response or Response(part.label, "")
    words = " ".join(response.text.split())
    seen = _digest(words, response.image) if words or response.image else ""
    # With nothing on record the answer lies elsewhere, and a doubt may hide the real one. A proof
    # may rest on the paper's own numbers, and follow-through on the student's earlier answers.
    apart = (
        seen or student,
        response.doubt,
        variant.parameters if part.by_hand or part.follow else None,
        lead_up if part.follow else None,
    )
    return Mark(
        slot=variant.slot,
        part=part.name,
        label=part.label,
        points=part.points,
        score=None,
        answer=response.text,
        verdict="undecided",
        reason="",
        image=response.image,
        page=response.page,
        seen=seen,
        group=_digest(variant.slot, part.name, part.answer, apart),
    )


def _checked(
    mark: Mark,
    part: IssuedPart,
    response: Response,
    earlier: dict[str, tuple[Answer, str]],
    accepted: Iterable[Acceptance],
) -> Mark:
    doubt = response.doubt
    if doubt is None or doubt.reason == "beside_label":
        checked = judged(mark, part, response.text, earlier, accepted)
        # Text that may only be scratch work is taken for the answer if it is right.
        if doubt is None or checked.verdict == "correct":
            return checked
    return replace(mark, reason=doubt.reason, message=doubt.message)


def judged(
    mark: Mark,
    part: IssuedPart,
    text: str,
    earlier: dict[str, tuple[Answer, str]],
    accepted: Iterable[Acceptance],
) -> Mark:
    """The checker's mark. The answer joins `earlier`, for later parts to follow through from."""
    try:
        answer = from_data(part.answer)
    except KeyProblem as error:
        return replace(mark, reason="unusable_key", message=f"Its key cannot be used: {error}")
    result = answer.check(text, [Mistake.from_data(each) for each in part.mistakes])
    credit = result.credit
    if result.verdict != "correct" and result.reason != "blank":
        if part.follow:
            followed = FollowThrough.from_data(part.follow).check(answer, text, earlier)
            if followed and followed.credit > credit:
                result, credit = followed, followed.credit
        for further in accepted:
            if further.credit > credit and _is(answer, further, text):
                result, credit = _accepted(result), further.credit
    earlier[part.name] = answer, text
    doubtful = result.verdict in ("invalid", "undecided") or result.is_near_miss
    return replace(
        mark,
        score=None if doubtful and result.reason != "blank" else credit * part.points,
        verdict=result.verdict,
        reason=result.reason,
        message=result.message,
        advice=result.mistake.feedback if result.mistake else "",
        mistake=_name(result.mistake),
        read_as=result.read_as,
        read_latex=result.read_latex,
    )


def _is(answer: Answer, further: Acceptance, text: str) -> bool:
    if further.as_typed:
        return text.split() == str(further.answer).split()
    try:
        return answer.with_key(further.answer).check(text).verdict == "correct"
    except KeyProblem:
        # A formula may have no value with this paper's numbers.
        return False


def _accepted(result: Result) -> Result:
    return Result(
        verdict="correct",
        reason="accepted",
        message="Your instructor accepts this answer too.",
        read_as=result.read_as,
        read_latex=result.read_latex,
    )


def _name(mistake: Mistake | None) -> str:
    return (mistake.name or mistake.feedback) if mistake else ""


def _with_manual(mark: Mark, entry: Entry[ManualMark]) -> Mark:
    manual = entry.value
    mark = replace(mark, manual=entry.number)
    if manual.seen != mark.seen:
        if not manual.settles:
            return mark
        return replace(
            mark,
            score=None,
            reason="answer_changed",
            message="The answer has changed since a person marked it.",
        )
    mark = replace(mark, comment=manual.comment, retyped=manual.retyped, rubric=manual.rubric)
    if manual.score is None:
        return mark
    # An amendment may have changed what the part is worth.
    score = manual.score * mark.points / (manual.out_of or mark.points)
    if mark.score == score:
        return mark
    return replace(
        mark,
        score=score,
        verdict="correct" if score >= mark.points else "incorrect",
        reason="manual",
        message="Marked by a person.",
        advice="",
    )


def _with_void(mark: Mark, void: Void | None) -> Mark:
    if void is None:
        return mark
    points = mark.points if void.full_credit else 0.0
    outcome = "everyone has its points" if void.full_credit else "it does not count"
    message = f"This part was voided: {outcome}."
    return replace(mark, points=points, score=points, reason="void", message=message, advice="")
