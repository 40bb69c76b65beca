"""Take marks back from review spreadsheets, except where they conflict."""

from pathlib import Path

from quizgen.course.folder import Course, QuizName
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
    marker: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Merged:
    """Record the spreadsheets' marks in one step. One bad score, and none is recorded.

    `replace` lets them override marks made since the export. `marker` signs rows that name nobody.
    """
    rows = [row for file in files for row in read_review(Path(file).read_bytes(), str(file))]
    merged = Merged()

    def record(state: QuizState) -> None:
        nonlocal merged
        found, notes = proposals(state, rows)
        merged = weigh(state, found, replace=replace, marker=marker)
        merged.notes = notes
        state.decide(merged.decisions)

    moves = apply(quiz_state(course, quiz), record, dry_run=dry_run, progress=progress)
    merged.moves = moves
    return merged
