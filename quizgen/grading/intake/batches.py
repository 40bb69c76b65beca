"""The one way in for work: read it, judge it, show what it would change, and then record it."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import structs

from quizgen.course.storage.records import ENROLMENTS, SUBMISSIONS
from quizgen.course.storage.scan_store import ScanStore
from quizgen.grading.changes import Move, change, follow_rules, signed
from quizgen.grading.enrolling import enrol
from quizgen.grading.intake.slips import signs_of_a_slip
from quizgen.grading.intake.unknown_times import on_time, with_unknown_times
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.work.resubmissions import arrivals
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Sheet
from quizgen.model.progress import Progress, silent
from quizgen.model.student import Student
from quizgen.model.submission import Attempt, Skipped, Submission

if TYPE_CHECKING:
    from quizgen.submissions.readers.hand_in_lists import HandIn

_EXCUSED = "kept, but its student is excused; `quizgen excuse --undo` makes it count"
_OUTDATED = "graded before; a later attempt counts, unless you `quizgen withdraw` that"


@dataclass(frozen=True)
class Batch:
    """What came in. Answers that need no reading come as `Batch([submission])`."""

    found: Sequence[Submission | Skipped]
    rosters: Sequence[Path] = ()
    """Further rosters that it was read with. They are recorded with it."""
    hand_ins: Sequence["HandIn"] = ()
    """Who handed in when, by an LMS's list."""
    on_time: Literal["its own", "all"] | None = None
    """Which work of unknown time was not late, as a person says."""


@dataclass(frozen=True, kw_only=True)
class Intake:
    """What a batch holds, and what recording it does."""

    batch: Batch
    new: tuple[Submission, ...]
    repeated: int
    """How many of its submissions were recorded before."""
    skipped: tuple[tuple[str, str], ...]
    """What does not count, and why."""
    moves: tuple[Move, ...]
    slips: tuple[str, ...]
    """Why it looks like a slip. An ordinary run has none."""
    sheets: tuple[Sheet, ...]
    """The class, once it is recorded."""
    unmatched: tuple[Attempt, ...]

    @property
    def unread(self) -> list[tuple[str, str]]:
        """The new files that gave no answers and are kept for a person to see, and why."""
        kept = (each for each in self.new if each.doubts and not each.responses)
        return [
            (each.source, each.doubts[0].message)
            for each in kept
            if not (each.scan_info and each.scan_info.number)
        ]

    @property
    def added(self) -> int:
        return len(self.new) - len(self.unread)

    @property
    def changed(self) -> list[Move]:
        """The moves of students who had a mark already."""
        return [move for move in self.moves if move.before.score is not None]

    def in_totals(self) -> "Intake":
        """Without the class's marks, and so small enough to keep."""
        pairs = ((move.before, move.after) for move in self.moves)
        moves = (Move(*(structs.replace(sheet, marks=()) for sheet in pair)) for pair in pairs)
        return replace(self, moves=tuple(moves), sheets=())


class SlipError(QuizgenError):
    """A run that looks like a slip. Nothing was recorded."""

    def __init__(self, intake: Intake) -> None:
        signs = " ".join(intake.slips)
        super().__init__(f"Nothing was recorded. {signs} If the files are right, add --yes.")
        self.intake = intake


def read_files(
    state: QuizState,
    paths: Sequence[Path],
    *,
    rosters: Sequence[Path] = (),
    scans: ScanStore | None = None,
    progress: Progress = silent,
) -> Batch:
    """What each file is. Pictures of scanned pages go to `scans`, by default the course's."""
    from quizgen.grading.intake.lms_uploads import groups_in
    from quizgen.grading.intake.reading import issued_papers
    from quizgen.submissions import read_submissions
    from quizgen.submissions.readers.hand_in_lists import hand_in_lists

    lists = list(hand_in_lists([*paths, *rosters]))
    # A worksheet tells who its participants are. Canvas's report has no ids of ours.
    reports = {each.path for each in lists if not each.is_worksheet}
    rosters = [path for path in (*rosters, *(each.path for each in lists)) if path not in reports]
    with state.course.records.trial() if rosters else nullcontext():
        issued = issued_papers(_with_rosters(state, rosters), scans)
    issued = replace(issued, groups=groups_in(lists, issued.directory))
    titles = state.quiz.title, state.quiz.name
    hand_ins = [hand_in for each in lists for hand_in in each.hand_ins(titles, issued)]
    return Batch(list(read_submissions(paths, issued, progress)), rosters, hand_ins)


def plan(state: QuizState, batch: Batch, progress: Progress = silent) -> Intake:
    """What `record` would do. Nothing is recorded."""
    with state.course.records.trial():
        return _take(follow_rules(state, progress, trial=True), batch, progress)


def record(
    state: QuizState, batch: Batch, *, yes: bool = False, progress: Progress = silent
) -> Intake:
    """Record the new work, or raise `SlipError`. The caller brings `grades/` up to date."""
    state = follow_rules(state, progress)
    with state.course.records.transaction():
        intake = _take(state, batch, progress)
        if intake.slips and not yes:
            raise SlipError(intake)
    return intake


def judged_keys(state: QuizState, batch: Batch) -> list[Sheet]:
    """What each key in it would score. No student's work or marks come into that."""
    from quizgen.grading.trial_marks import try_answers

    sheets = []
    own = state.current("own")
    for key in (each.key for each in batch.found if isinstance(each, Skipped) and each.key):
        issue = own.get(key.student or "")
        if not (code := key.code or (issue and issue.code)):
            continue
        paper = state.papers[code]
        answers = {each.label: each.text for each in key.responses if not each.blank}
        marks = tuple(try_answers(paper, answers))
        nobody = Student(code, f"{paper.series} {paper.holder}")
        sheets.append(
            Sheet(
                student=state.everyone.get(key.student or "", nobody),
                status="review" if any(mark.open for mark in marks) else "graded",
                code=code,
                marks=marks,
                score=round(sum(mark.score or 0.0 for mark in marks), 9),
                max_score=round(paper.points, 9),
            )
        )
    return sheets


def _take(state: QuizState, batch: Batch, progress: Progress) -> Intake:
    """Call it in a transaction, so that what is judged is what is recorded."""
    from quizgen.grading.intake.lms_uploads import hand_in_times, warn_of_gaps

    records, quiz = state.course.records, state.quiz.id
    read = [each for each in batch.found if isinstance(each, Submission)]

    def add(before: QuizState) -> None:
        records.add(quiz, SUBMISSIONS, with_unknown_times(before, new))
        if batch.hand_ins:
            after = quiz_state(before.course, before.quiz)
            after.decide(map(signed, hand_in_times(after, batch.hand_ins, read)))
        if batch.on_time:
            after = quiz_state(before.course, before.quiz)
            ids = {each.id for each in (*read, *new)} if batch.on_time == "its own" else None
            after.decide(map(signed, on_time(after, ids)))

    state = _with_rosters(state, batch.rosters)
    new, repeated, outdated = arrivals(read, records.entries(quiz, SUBMISSIONS), state.history)
    moves = change(state, add, progress=progress)
    state = quiz_state(state.course, state.quiz)
    warn_of_gaps(state, batch.hand_ins, read)
    excused = {sheet.student.id for sheet in state.sheets() if sheet.status == "excused"}
    skipped = [(each.source, each.why) for each in batch.found if isinstance(each, Skipped)]
    skipped = list(dict.fromkeys(skipped))
    skipped += ((each.source, _OUTDATED) for each in outdated)
    return Intake(
        batch=batch,
        new=tuple(new),
        repeated=repeated,
        skipped=(*skipped, *((e.source, _EXCUSED) for e in new if e.student in excused)),
        moves=tuple(moves),
        slips=tuple(signs_of_a_slip(state, new, moves)),
        sheets=tuple(state.sheets()),
        unmatched=tuple(state.history.unmatched),
    )


def _with_rosters(state: QuizState, rosters: Sequence[Path]) -> QuizState:
    course = state.course
    if rosters:
        recorded = course.records.latest(state.quiz.id, ENROLMENTS)
        own = recorded.files if recorded and recorded.files else course.roster_files
        enrol(course, state.quiz, list(dict.fromkeys(Path(f).resolve() for f in (*own, *rosters))))
    return quiz_state(course, state.quiz)
