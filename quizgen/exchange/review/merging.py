"""Sort the marks in spreadsheets into new ones, those that stand already, and conflicts."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from quizgen.exchange.review.marks import Proposal
from quizgen.grading.changes import Move
from quizgen.grading.decisions.conflicts import Conflict, Settled, require_no_conflict
from quizgen.grading.decisions.hand_marks import decision_for
from quizgen.grading.marks.scores import same_score
from quizgen.grading.state import QuizState
from quizgen.model.decisions import AnyDecision, ManualMark
from quizgen.model.marks import format_points


class UnappliedMark(NamedTuple):
    student: str
    label: str
    message: str


@dataclass
class Merged:
    submissions: int = 0
    """How many came from another copy of the records."""
    decisions: list[AnyDecision] = field(default_factory=list)
    unchanged: int = 0
    """How many of the marks stood already."""
    conflicts: list[UnappliedMark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)


def weigh(
    state: QuizState, found: Sequence[Proposal], *, replace: bool, marker: str | None
) -> Merged:
    """`marker` signs the rows that name nobody."""
    by_part: dict[tuple[str, str], list[Proposal]] = defaultdict(list)
    written_on: dict[str, set[str]] = defaultdict(set)
    for each in found:
        by_part[each.seen.student, each.seen.label].append(each)
        if each.seen.answer is None:
            written_on[each.seen.student].add(each.seen.code)
    merged = Merged()
    for (student, label), rivals in by_part.items():
        if len(written_on[student]) > 1:
            papers = " and ".join(sorted(written_on[student]))
            troubles = [f"{rivals[0].place}: the rows give this student the papers {papers}."]
        else:
            troubles = list(_merge_part(state, rivals, merged, replace, marker))
        merged.conflicts += (UnappliedMark(student, label, each) for each in troubles)
    return merged


def _merge_part(
    state: QuizState, rivals: Sequence[Proposal], merged: Merged, replace: bool, marker: str | None
) -> Iterator[str]:
    """Adds the mark that the rows agree on to `merged`, and yields their conflicts."""
    sound = []
    for each in rivals:
        conflict = _conflict(state, each)
        if conflict is None or isinstance(conflict, Settled):
            sound.append(each)
        else:
            yield f"{each.place}: {conflict}"
    if not sound:
        return
    newest = max(sound, key=lambda each: each.seen.since)
    if not all(same_score(each.mark.score, newest.mark.score) for each in sound):
        scores = (f"{each.place} gives {format_points(each.mark.score)}" for each in sound)
        yield f"{', but '.join(scores)}."
        return
    comments = dict.fromkeys(each.mark.comment for each in sound if each.mark.comment)
    mark = dataclasses.replace(
        newest.mark, comment="\n".join(comments) or None, marker=newest.mark.marker or marker
    )
    decision = decision_for(state, newest.seen, mark)
    if _stands(state, newest.seen.label, decision):
        merged.unchanged += 1
    elif not replace and (conflict := _conflict(state, dataclasses.replace(newest, mark=mark))):
        yield f"{newest.place}: {conflict} --replace overrides that."
    else:
        merged.decisions.append(decision)


def _conflict(state: QuizState, proposal: Proposal) -> Conflict | None:
    seen = proposal.seen
    if all(part.label != seen.label for part in state.markbook.outline(seen.code)):
        return Conflict(f"an amendment has removed part {seen.label}.")
    try:
        require_no_conflict(state, seen, decision_for(state, seen, proposal.mark))
    except Conflict as conflict:
        return conflict
    return None


def _stands(state: QuizState, label: str, wanted: ManualMark) -> bool:
    mark = state.sheet(state.everyone[wanted.student]).mark_on(wanted.code, label)
    if mark is None:
        return False
    score = mark.score
    if mark.reason == "void":
        own = state.history.by_student[wanted.student]
        made = own.marks_on(wanted.code, wanted.slot, wanted.part)
        score = made[-1].value.score if made else None
    return same_score(score, wanted.score) and wanted.comment in mark.comment
