"""Corrections that bear on the whole class: void a part, or accept a further answer."""

import re

from quizgen.checker import KeyProblem, from_data
from quizgen.course.folder import Course, QuizName
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.verdicts import key_of, with_parameters
from quizgen.model.decisions import Acceptance, Void
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import IssuedPart, Variant
from quizgen.model.part_names import find_part
from quizgen.workflows.grading.changes import Move, decide, marker_name


def void(
    course: Course,
    quiz: QuizName,
    part: str,
    *,
    full_credit: bool = False,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
    dry_run: bool = False,
) -> list[Move]:
    """Take a part out of everyone's total, or give everyone its points."""
    state = quiz_state(course, quiz)
    variant, item = _on_current_papers(state, part)[0]
    decision = Void(
        slot=variant.slot,
        part=item.name,
        full_credit=full_credit,
        undone=undo,
        reason=reason,
        marker=marker_name(marker),
    )
    return decide(state, [decision], dry_run=dry_run, backup="void")


def accept(
    course: Course,
    quiz: QuizName,
    part: str,
    answer: str,
    *,
    student: str | None = None,
    credit: float = 1.0,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
    dry_run: bool = False,
) -> list[Move]:
    """Accept an answer, and whatever equals it, on every paper that it applies to.

    A formula in the exercise's parameters applies to all papers. Any other answer applies to
    the papers that share `student`'s key, who need not be named if there is just one key.
    """
    if not 0 < credit <= 1:
        raise QuizgenError(f"The credit is a share above 0 and up to 1, not {credit:g}.")
    state = quiz_state(course, quiz)
    if student:
        found = find_part([state.paper_of(state.directory.require(student))], part)
    else:
        found = _on_current_papers(state, part)
    variant, item = found[0]
    if item.by_hand:
        raise QuizgenError(f"Part {item.label} is marked by a person. Use `quizgen mark`.")
    formula = any(_is_a_formula(answer, *pair) for pair in found)
    if not formula and len({key_of(item) for _, item in found}) > 1:
        raise QuizgenError(
            f"Part {item.label} has different keys on different papers. Say whose paper this "
            f"fits with --student, or write it as a formula in {', '.join(variant.parameters)}, "
            "with * for each product."
        )
    key = _option_ids(answer, found) if item.options else answer
    decision = Acceptance(
        slot=variant.slot,
        part=item.name,
        key=None if formula else key_of(item),
        answer=key,
        as_typed=not (item.options or formula or _is_a_key(item, answer)),
        credit=credit,
        undone=undo,
        reason=reason,
        marker=marker_name(marker),
    )
    standing = state.history.class_decisions.accepted.get((variant.slot, item.name), [])
    if undo and (decision.key, key) not in {(each.key, each.answer) for each in standing}:
        answers = ", ".join(f"'{each.answer}'" for each in standing) or "none"
        raise QuizgenError(
            f"'{answer}' was not accepted for part {item.label} (accepted: {answers}). To take one "
            "back, give it as it was typed, with the same --student."
        )
    return decide(state, [decision], dry_run=dry_run, backup="accept")


def _on_current_papers(state: QuizState, part: str) -> list[tuple[Variant, IssuedPart]]:
    """The part on the papers that count, or that are still out."""
    codes = {sheet.code for sheet in state.sheets() if sheet.code}
    codes.update(
        issue.code for issue in state.history.shared if issue.drawing == state.edition.drawing
    )
    return find_part((state.papers[code] for code in sorted(codes)), part)


def _is_a_formula(text: str, variant: Variant, part: IssuedPart) -> bool:
    filled = with_parameters(text, variant, part)
    return not part.options and filled != text and _is_a_key(part, filled)


def _is_a_key(part: IssuedPart, text: str) -> bool:
    try:
        from_data(part.answer).with_key(text)
    except KeyProblem:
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
