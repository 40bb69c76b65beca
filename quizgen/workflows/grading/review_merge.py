"""Take marks back from review sheets, except where they conflict."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.course.records import DECISIONS
from quizgen.exchange.review.marks import Proposal, last_entry, proposals
from quizgen.exchange.review.spreadsheets import read_review
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.decisions import ManualMark
from quizgen.model.marks import Mark, Sheet, format_points
from quizgen.model.progress import Progress, silent
from quizgen.workflows.grading.changes import Move, change, marker_name


@dataclass(frozen=True)
class Unapplied:
    student: str
    label: str
    message: str


@dataclass
class Merged:
    decisions: list[ManualMark] = field(default_factory=list)
    unchanged: int = 0
    """How many of the sheets' marks stood already."""
    conflicts: list[Unapplied] = field(default_factory=list)
    """Marks that were not applied."""
    notes: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)


def review_merge(
    course: Course,
    quiz: QuizName,
    *files: str | Path,
    replace: bool = False,
    marker: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Merged:
    """Record the sheets' marks in one step. One bad score, and none is recorded.

    `replace` lets them override marks made since the export. `marker` signs rows that name nobody.
    """
    rows = [row for file in files for row in read_review(Path(file).read_bytes(), str(file))]
    merged = Merged()

    def record(state: QuizState) -> None:
        nonlocal merged
        found, notes = proposals(state, rows)
        merged = weigh(state, found, replace=replace, marker=marker)
        merged.notes = notes
        course.records.add(state.quiz.id, DECISIONS, merged.decisions)

    moves = change(quiz_state(course, quiz), record, dry_run=dry_run, progress=progress)
    merged.moves = moves
    return merged


def weigh(
    state: QuizState, found: Sequence[Proposal], *, replace: bool, marker: str | None
) -> Merged:
    """Sort proposals into those to record, those that stand already, and conflicts."""
    by_student: dict[str, dict[tuple[str, str], list[Proposal]]] = defaultdict(dict)
    for each in found:
        by_student[each.student.id].setdefault((each.slot, each.part), []).append(each)
    merged, signed = Merged(), marker_name(marker)
    for student, parts in by_student.items():
        sheet = state.sheet(state.everyone[student])
        written_on = {each.code for rivals in parts.values() for each in rivals if not each.item}
        for rivals in parts.values():
            first = rivals[0]
            mark = _mark(sheet, first)
            sound = [each for each in rivals if not _outdated(state, sheet, each)]
            comment = "\n".join(dict.fromkeys(each.comment for each in sound if each.comment))
            troubles = [
                f"{each.place}: {_outdated(state, sheet, each)}"
                for each in rivals
                if each not in sound
            ]
            if len(written_on) > 1:
                papers = " and ".join(sorted(written_on))
                troubles = [f"{first.place}: the sheets give this student the papers {papers}."]
            elif len({round(each.score, 4) for each in sound}) > 1:
                both = (f"{each.place} gives {format_points(each.score)}" for each in sound)
                troubles.append(f"{', but '.join(both)}.")
            elif sound:
                newest = max(sound, key=lambda each: each.since)
                mark = _mark(sheet, newest)
                if _stands(state, newest, mark, comment):
                    merged.unchanged += 1
                elif not replace and (why := _overtaken(state, sheet, newest, mark, comment)):
                    troubles.append(f"{newest.place}: {why} --replace overrides that.")
                else:
                    merged.decisions.append(_decision(newest, mark, comment, signed))
            if troubles:
                label = mark.label if mark else _label(state, first)
                merged.conflicts += (Unapplied(student, label, each) for each in troubles)
    return merged


def _mark(sheet: Sheet, proposal: Proposal) -> Mark | None:
    """The mark that the proposal is about, if its paper is the one that counts."""
    marks = sheet.marks if sheet.code == proposal.code else ()
    return next((m for m in marks if (m.slot, m.part) == (proposal.slot, proposal.part)), None)


def _label(state: QuizState, proposal: Proposal) -> str:
    pairs = state.papers[proposal.code].parts()
    labels = (i.label for v, i in pairs if (v.slot, i.name) == (proposal.slot, proposal.part))
    return next(labels, proposal.part)


def _outdated(state: QuizState, sheet: Sheet, proposal: Proposal) -> str:
    """Why the marker was looking at something other than what now counts, if they were."""
    mark, item = _mark(sheet, proposal), proposal.item
    makeup = state.history.issues[proposal.code].series == "makeup"
    if state.history.by_student[sheet.student.id].excusal and not makeup:
        return "the student is excused. Undo that first, if this mark is to count."
    if item and (mark is None or mark.seen != item.seen):
        return "the answer has changed since the export. Export again."
    if item and mark and (mark.group != item.group or mark.points not in (item.points, 0)):
        return "the part was amended since the export. Export again."
    return ""


def _earlier(state: QuizState, proposal: Proposal, since: int = 0) -> list[ManualMark]:
    """People's marks for this part, on any of the student's papers."""
    entries = state.history.by_student[proposal.student.id].marks
    marks = (entry.value for entry in entries if entry.number > since)
    return [each for each in marks if (each.slot, each.part) == (proposal.slot, proposal.part)]


def _stands(state: QuizState, proposal: Proposal, mark: Mark | None, comment: str) -> bool:
    if mark is None:
        return False
    if mark.reason == "void":
        scores = [each.score for each in _earlier(state, proposal) if each.code == proposal.code]
        score = scores[-1] if scores else None
    else:
        score = mark.score
    same = score is not None and abs(score - proposal.score) < 1e-4
    return same and comment in mark.comment


def _overtaken(
    state: QuizState, sheet: Sheet, proposal: Proposal, mark: Mark | None, comment: str
) -> str:
    """What has settled the part in another way since the export."""
    own_history = state.history.by_student[proposal.student.id]
    later = _earlier(state, proposal, proposal.since)
    if mark is None:
        if sheet.marks and last_entry(own_history) > proposal.since:
            return f"paper {sheet.code} counts for this student, not {proposal.code}."
        return ""
    later = [each for each in later if each.code == proposal.code]
    if mark.score is not None and abs(mark.score - proposal.score) < 1e-4:
        if later and comment and mark.comment:
            return f"it was given the comment '{mark.comment[:40]}' since the export."
        return ""
    now = "it is open again" if mark.score is None else f"it has {format_points(mark.score)}"
    if scored := [each for each in later if each.score is not None or each.retyped is not None]:
        return f"{scored[-1].marker} marked it since the export, and {now}."
    if proposal.item:
        settled = mark.score is not None and mark.reason != "void"
        return f"it was settled since the export, and {now}." if settled else ""
    came = any(each.number > proposal.since and not each.withdrawn for each in own_history.attempts)
    if came and mark.seen and (proposal.since or not mark.open):
        return f"an answer was handed in that the sheet does not know of, and {now}."
    return ""


def _decision(proposal: Proposal, mark: Mark | None, comment: str, signed: str) -> ManualMark:
    return ManualMark(
        student=proposal.student.id,
        code=proposal.code,
        slot=proposal.slot,
        part=proposal.part,
        seen=mark.seen if mark else "",
        score=proposal.score,
        out_of=proposal.points,
        retyped=mark.retyped if mark else None,
        comment=comment or (mark.comment if mark else ""),
        reason=f"From {Path(proposal.place).name}",
        marker=proposal.marker or signed,
    )
