"""Judge a quiz's recorded answers afresh."""

from quizgen.course.folder import Course, QuizName
from quizgen.course.storage.records import REGRADINGS
from quizgen.grading.changes import Move, signed
from quizgen.grading.marks.judging import checker_version
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.decisions import Regrading
from quizgen.model.progress import Progress, silent
from quizgen.workflows.grading.deciding import apply


def regrade(
    course: Course,
    quiz: QuizName,
    *,
    reason: str = "",
    marker: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> list[Move]:
    """Let today's checker replace the recorded verdicts. Marks by hand and other decisions stay."""
    return apply(
        quiz_state(course, quiz),
        lambda state: record_regrading(state, reason=reason, marker=marker),
        dry_run=dry_run,
        backup="regrade",
        progress=progress,
    )


def record_regrading(state: QuizState, *, reason: str = "", marker: str | None = None) -> None:
    regrading = signed(Regrading(checker=checker_version()), marker, reason)
    state.course.records.add(state.quiz.id, REGRADINGS, [regrading])
