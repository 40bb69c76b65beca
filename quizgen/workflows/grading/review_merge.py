"""Take marks from review spreadsheets and copies of the records, except where they conflict."""

from contextlib import ExitStack
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.exchange.review.copies import CopyMerge, is_records, opened_copy
from quizgen.exchange.review.marks import proposals
from quizgen.exchange.review.merging import Merged, weigh
from quizgen.exchange.review.spreadsheets import read_review
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.progress import Progress, silent
from quizgen.workflows.grading.deciding import apply


def review_merge(
    course: Course,
    quiz: QuizName,
    *files: str | Path,
    replace: bool = False,
    as_recorded: bool = False,
    marker: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Merged:
    """Record the spreadsheets' marks in one step. One bad score, and none is recorded.

    A file may also be another copy's records, or its folder. If the quiz was corrected there
    and not here, it is refused, unless `as_recorded` keeps the quiz as it is here.
    `replace` lets them override marks made since the export. `marker` signs rows that name nobody.
    """
    paths = [course.records_in(file) for file in files]
    copies = [path for path in paths if is_records(path)]
    sheets = (path for path in paths if path not in copies)
    rows = [row for path in sheets for row in read_review(path.read_bytes(), str(path))]
    merged = Merged()

    def record(state: QuizState) -> None:
        nonlocal merged
        found, notes = proposals(state, rows)
        merged = weigh(state, found, replace=replace, marker=marker)
        merged.notes = notes
        state.decide(merged.decisions)
        for path, theirs in opened.items():
            copy = CopyMerge(state, theirs, path, merged, replace=replace)
            if not as_recorded:
                copy.require_same_quiz()
            copy.run(with_scans=not dry_run)

    with ExitStack() as stack:
        opened = {path: stack.enter_context(opened_copy(course, path)) for path in copies}
        backup = "merge" if copies else ""
        state = quiz_state(course, quiz)
        moves = apply(state, record, dry_run=dry_run, backup=backup, progress=progress)
    merged.moves = moves
    return merged
