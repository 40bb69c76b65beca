"""The mark for each part of a paper: the checker's, then the class's decisions, then a person's."""

import hashlib
from collections.abc import Iterator, Mapping

import msgspec
from msgspec.structs import replace

from quizgen.course.storage.records import Entry
from quizgen.grading.marks.recorded_verdicts import Verdicts
from quizgen.grading.marks.scores import same_score
from quizgen.grading.work.history import ClassDecisions
from quizgen.model.decisions import Acceptance, ManualMark, Void
from quizgen.model.marks import Judgement, Mark
from quizgen.model.paper import IssuedPart, Paper, Variant
from quizgen.model.submission import Response

ManualMarks = Mapping[tuple[str, str], Entry[ManualMark]]


def mark_paper(
    student: str,
    paper: Paper,
    responses: Mapping[str, Response],
    manual: ManualMarks,
    class_decisions: ClassDecisions,
    verdicts: Verdicts,
    *,
    by_pen: bool,
) -> Iterator[Mark]:
    """`by_pen` says that nothing was handed in as a file, so a part without a mark is no blank."""
    for variant in paper.variants:
        earlier: dict[str, tuple[IssuedPart, str]] = {}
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
                text, doubt = (response.text, response.doubt) if response else ("", None)
                if doubt is None or doubt.reason == "beside_label":
                    accepted = _applying(class_decisions, variant, part)
                    judgement = verdicts.on(student, variant, part, text, earlier, accepted)
                    earlier[part.name] = part, text
                    # Text that may only be scratch work is taken for the answer if it is right.
                    if doubt is None or judgement.verdict == "correct":
                        mark, doubt = _judged(mark, judgement), None
                if doubt:
                    mark = replace(mark, reason=doubt.reason, message=doubt.message)
            if entry:
                mark = _with_manual(mark, part, entry)
            yield _with_void(mark, class_decisions.voids.get((variant.slot, part.name)))


def key_of(part: IssuedPart) -> str:
    """The same for two papers exactly when this part has the same key on both."""
    if part.options:
        return _digest(part.answer["key"], sorted(option.text for option in part.options))
    return _digest(part.answer["kind"], part.answer["key"], part.answer.get("vars"))


def _applying(
    class_decisions: ClassDecisions, variant: Variant, part: IssuedPart
) -> Iterator[Acceptance]:
    for further in class_decisions.accepted.get((variant.slot, part.name), ()):
        if further.key is None or further.key == key_of(part):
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


def _judged(mark: Mark, judgement: Judgement) -> Mark:
    return replace(
        mark,
        score=None if judgement.doubtful else judgement.credit * mark.points,
        verdict=judgement.verdict,
        reason=judgement.reason,
        message=judgement.message,
        advice=judgement.advice,
        mistake=judgement.mistake,
        read_as=judgement.read_as,
        read_latex=judgement.read_latex,
        checker=judgement.checker,
    )


def _with_manual(mark: Mark, part: IssuedPart, entry: Entry[ManualMark]) -> Mark:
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
    mark = replace(mark, comment=manual.comment, retyped=manual.retyped)
    if manual.score is None:
        return mark
    # An amendment may have changed what the part is worth.
    score = manual.score * mark.points / (manual.out_of or mark.points)
    if mark.score == score:
        return mark
    full = score >= mark.points
    # What the checker found wrong still explains points that are lost, and nothing else.
    faulted = mark.verdict == "incorrect" and not full
    explains = faulted and not (mark.open or mark.advice or mark.reason == "blank")
    return replace(
        mark,
        score=score,
        verdict="correct" if full else "incorrect",
        reason="manual",
        message=f"Marked by a person. {mark.message if explains else ''}".strip(),
        advice=mark.advice if faulted else "",
        mistake=mark.mistake if faulted else "",
        rubric=_steps_met(part, manual.rubric, score),
    )


def _steps_met(part: IssuedPart, ticked: tuple[int, ...], score: float) -> tuple[int, ...]:
    """A student is told which steps were met only if those add up to the score."""
    if score >= part.points:
        return tuple(range(len(part.rubric)))
    shares = (step.share for number, step in enumerate(part.rubric) if number in ticked)
    return ticked if same_score(sum(shares) * part.points, score) else ()


def _with_void(mark: Mark, void: Void | None) -> Mark:
    if void is None:
        return mark
    points = mark.points if void.full_credit else 0.0
    outcome = "everyone has its points" if void.full_credit else "it does not count"
    message = f"This part was voided: {outcome}."
    return replace(
        mark, points=points, score=points, reason="void", message=message, advice="", rubric=()
    )
