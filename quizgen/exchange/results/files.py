"""Write `grades/` from the records: the tables, a feedback page each, and the class report."""

from dataclasses import dataclass
from pathlib import Path

from quizgen.exchange.results.pages import write_feedback
from quizgen.exchange.results.report import report_html
from quizgen.exchange.results.tables import answer_rows, grade_rows, labels_of
from quizgen.files import write_file
from quizgen.grading.changes import follow_rules
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.marks import Sheet
from quizgen.model.progress import Progress, silent
from quizgen.model.submission import Attempt
from quizgen.tables.table import table_bytes


@dataclass(frozen=True)
class Results:
    folder: Path
    sheets: tuple[Sheet, ...]
    unmatched: tuple[Attempt, ...]
    """Work that belongs to no student yet."""
    added: int = 0
    repeated: int = 0
    """How many of the submissions just read had been recorded before."""
    skipped: tuple[tuple[str, str], ...] = ()
    """Files that were passed over, and why."""
    notes: tuple[str, ...] = ()


def update_results(state: QuizState, progress: Progress = silent) -> None:
    """Bring `grades/` up to date after a change, if grading has begun."""
    state = quiz_state(state.course, state.quiz)
    if (state.folder / "grades").exists() or any(s.status != "missing" for s in state.sheets()):
        write_results(state, progress)


def write_results(state: QuizState, progress: Progress = silent) -> Results:
    with follow_rules(state, progress).writing() as state:
        folder = state.folder / "grades"
        sheets = state.sheets(progress)
        codes = [sheet.code for sheet in sheets if sheet.code] or list(state.papers)
        labels = labels_of(sheets, [state.papers[code] for code in codes[:1]])
        write_file(folder / "grades.csv", table_bytes(grade_rows(sheets, labels)))
        write_file(folder / "answers.csv", table_bytes(answer_rows(sheets)))
        write_feedback(state, folder / "feedback", sheets, progress)
        write_file(folder / "report.html", report_html(state))
        state.memory.save()
        return Results(folder, tuple(sheets), tuple(state.history.unmatched))
