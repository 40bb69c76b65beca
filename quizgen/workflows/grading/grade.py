"""Grade a quiz: take in what was handed in, then write the results from the records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from quizgen.course.folder import Course, QuizName
from quizgen.course.storage.scan_store import ScanStore
from quizgen.exchange.results.feedback import Feedback
from quizgen.exchange.results.files import Results, write_results
from quizgen.grading.intake.batches import Batch, Intake, judged_keys, plan, read_files, record
from quizgen.grading.marks.lateness import lacks_a_time
from quizgen.grading.site_work import still_working, take_in_site_work
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.marks import Sheet
from quizgen.model.progress import Progress, silent

_MOST_NAMED = 10


@dataclass(frozen=True, kw_only=True)
class Graded(Results):
    intake: Intake
    keys: tuple[Sheet, ...] = ()
    """In a dry run, what each key scores. These also stand in `sheets` for their students."""


def grade(
    course: Course,
    quiz: QuizName,
    *paths: str | Path,
    roster: Sequence[str | Path] = (),
    on_time: bool = False,
    yes: bool = False,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Graded:
    """Add these files, folders and zips to what was graded before.

    A run that looks like a slip raises `QuizgenError` and records nothing, unless `yes` is given.
    A `dry_run` judges everything, keys too, and records nothing. `roster` names further files that
    give the students other identities, such as a Moodle worksheet. `on_time` says that work of
    unknown time was not late: that in these files or, with none, all of it.
    """
    take_in_site_work(course)
    state = quiz_state(course, quiz)
    files, rosters = [Path(path) for path in paths], [Path(path) for path in roster]

    def read(scans: ScanStore | None = None) -> Batch:
        batch = read_files(state, files, rosters=rosters, scans=scans, progress=progress)
        return replace(batch, on_time="its own" if files else "all") if on_time else batch

    if not dry_run:
        return grade_batch(state, read(), yes=yes, progress=progress)
    with TemporaryDirectory() as scans:
        intake = plan(state, read(ScanStore(Path(scans))), progress)
    keys = judged_keys(quiz_state(course, quiz), intake.batch)
    by_student = {sheet.student.id: sheet for sheet in keys}
    sheets = [by_student.get(sheet.student.id, sheet) for sheet in intake.sheets]
    return _graded(state, intake, sheets, keys)


def grade_batch(
    state: QuizState, batch: Batch, *, yes: bool = False, progress: Progress = silent
) -> Graded:
    """As `grade`, for work that has been read already."""
    intake = record(state, batch, yes=yes, progress=progress)
    return _graded(state, intake, write_results(state, progress).sheets)


def _graded(
    state: QuizState, intake: Intake, sheets: Sequence[Sheet], keys: Sequence[Sheet] = ()
) -> Graded:
    return Graded(
        folder=state.folder / "grades",
        sheets=tuple(sheets),
        unmatched=intake.unmatched,
        added=intake.added,
        repeated=intake.repeated,
        skipped=intake.skipped,
        notes=tuple(_notes(state, sheets)),
        intake=intake,
        keys=tuple(keys),
    )


def _notes(state: QuizState, sheets: Sequence[Sheet]) -> Iterator[str]:
    """Ways in which these marks may not be the ones that the instructor has in mind."""
    from quizgen.course.quizzes.plan import edited_since

    state = quiz_state(state.course, state.quiz)
    if working := still_working(state):
        named = ", ".join(working) if len(working) <= _MOST_NAMED else f"{len(working):,} students"
        yield f"Still working on the site, and missing until their sittings end: {named}."
    if untimed := sum(map(lacks_a_time, sheets)):
        yield (
            f"The work of {untimed:,} of the class may be late. If it came from Moodle, grade the "
            "assignment's grading worksheet too. Otherwise use `quizgen extend` with --handed-in "
            f"for any that was late, and `quizgen grade {state.quiz.name} --on-time` for the rest."
        )
    yield from Feedback(state).notes
    if edited := edited_since(state.edition, state.quiz, state.course.bank()):
        yield (
            f"Graded by the keys as issued, though {' and '.join(edited)} changed since. "
            f"`quizgen amend {state.quiz.name}` applies the change."
        )
