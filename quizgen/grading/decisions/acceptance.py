"""Which papers a further accepted answer applies to, and how it is compared."""

import re

from quizgen import checker
from quizgen.grading.marks.verdicts import key_of
from quizgen.grading.state import QuizState
from quizgen.model.decisions import Acceptance, Void
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import IssuedPart, Variant
from quizgen.model.part_names import find_part


def acceptance(
    state: QuizState, name: str, answer: str, *, student: str | None, credit: float, undo: bool
) -> Acceptance:
    """The decision to accept this answer to the part of this name or label."""
    if not 0 < credit <= 1:
        raise QuizgenError(f"The credit is a share above 0 and up to 1, not {credit:g}.")
    if student:
        found = find_part([state.paper_of(state.directory.require(student))], name)
    else:
        found = find_part((state.papers[code] for code in current_codes(state)), name)
    variant, part = found[0]
    if part.by_hand:
        raise QuizgenError(f"Part {part.label} is marked by a person. Use `quizgen mark`.")
    formula = any(_is_a_formula(answer, *pair) for pair in found)
    if not formula and len({key_of(part) for _, part in found}) > 1:
        raise QuizgenError(
            f"Part {part.label} has different keys on different papers. Say whose paper this "
            f"fits with --student, or write it as a formula in {', '.join(variant.parameters)}, "
            "with * for each product."
        )
    key = _option_ids(answer, found) if part.options else answer
    decision = Acceptance(
        slot=variant.slot,
        part=part.name,
        key=None if formula else key_of(part),
        answer=key,
        as_typed=not (part.options or formula or _is_a_key(part, answer)),
        credit=credit,
        undone=undo,
    )
    accepted = state.history.class_decisions.accepted.get((variant.slot, part.name), [])
    if undo and (decision.key, key) not in {(each.key, each.answer) for each in accepted}:
        answers = ", ".join(f"'{each.answer}'" for each in accepted) or "none"
        raise QuizgenError(
            f"'{answer}' was not accepted for part {part.label} (accepted: {answers}). To take one "
            "back, give it as it was typed, with the same --student."
        )
    return decision


def voiding(state: QuizState, name: str, *, full_credit: bool, undo: bool) -> Void:
    variant, part = find_part(state.one_of_each_make(current_codes(state)), name)[0]
    return Void(slot=variant.slot, part=part.name, full_credit=full_credit, undone=undo)


def current_codes(state: QuizState) -> list[str]:
    """Of the papers that count, or that are still out."""
    codes = {sheet.code for sheet in state.sheets() if sheet.code}
    codes.update(
        issue.code for issue in state.history.shared if issue.drawing == state.edition.drawing
    )
    return sorted(codes)


def _is_a_formula(text: str, variant: Variant, part: IssuedPart) -> bool:
    from quizgen.grading.marks.judging import with_parameters

    filled = with_parameters(text, variant, part)
    return not part.options and filled != text and _is_a_key(part, filled)


def _is_a_key(part: IssuedPart, text: str) -> bool:
    try:
        checker.from_data(part.answer).with_key(text)
    except checker.KeyProblem:
        return False
    return True


def _option_ids(answer: str, found: list[tuple[Variant, IssuedPart]]) -> str | tuple[str, ...]:
    """Options by id, or by letter if every paper shows them in one order."""
    part = found[0][1]
    names = {option.id.casefold(): option.id for option in part.options}
    if all(other.options == part.options for _, other in found):
        names |= {option.letter.casefold(): option.id for option in part.options}
    words = re.split(r"[\s,;]+", answer.strip().casefold())
    if not set(words) <= names.keys() or (part.kind == "choice" and len(words) > 1):
        ids = ", ".join(option.id for option in part.options)
        raise QuizgenError(
            f"'{answer}' is not an option of part {part.label}. Give its id ({ids}), or its letter "
            "together with --student, since the letters differ from paper to paper."
        )
    chosen = tuple(sorted({names[word] for word in words}))
    return chosen[0] if part.kind == "choice" else chosen
