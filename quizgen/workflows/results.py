"""Write `grades/` from the records: the tables, a feedback page each, and the class report."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from quizgen.course.files import file_stem, write_file
from quizgen.course.tables import table_bytes
from quizgen.exchange.grade_tables import answer_rows, grade_rows, labels_of
from quizgen.grading.history import Attempt
from quizgen.model.marks import Sheet
from quizgen.model.progress import Progress, silent
from quizgen.model.shipped import code_stamp, files_stamp
from quizgen.workflows.issued import IssuedQuiz
from quizgen.workflows.report import report_html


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


def write_results(state: IssuedQuiz, progress: Progress = silent) -> Results:
    with state.writing() as state:
        folder = state.folder / "grades"
        sheets = state.sheets(progress)
        codes = [sheet.code for sheet in sheets if sheet.code] or list(state.papers)
        labels = labels_of(sheets, [state.papers[code] for code in codes[:1]])
        write_file(folder / "grades.csv", table_bytes(grade_rows(sheets, labels)))
        write_file(folder / "answers.csv", table_bytes(answer_rows(sheets)))
        _write_feedback(state, folder / "feedback", sheets, progress)
        write_file(folder / "report.html", report_html(state))
        state.memory.save()
        return Results(folder, tuple(sheets), tuple(state.history.unmatched))


def _write_feedback(
    state: IssuedQuiz, folder: Path, sheets: Sequence[Sheet], progress: Progress
) -> None:
    """Only those with marks get a page, since it shows the keys."""
    look, heading = state.look, state.heading
    manifest = state.folder / ".feedback"
    written: dict[str, bytes] = {}
    with suppress(OSError, msgspec.DecodeError):
        written = msgspec.msgpack.decode(manifest.read_bytes(), type=dict[str, bytes])
    common = repr((look, heading, code_stamp(), files_stamp(look.templates))).encode()
    pages = {f"{file_stem(sheet.student.id)}.html": sheet for sheet in sheets if sheet.marks}
    stamps = {
        name: hashlib.sha256(common + state.markbook.stamp(sheet.student)).digest()
        for name, sheet in pages.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    present = {path.name for path in folder.glob("*.html")}
    stale = [name for name in pages if name not in present or written.get(name) != stamps[name]]
    # A PDF is made on request, and must not outlive the marks that it shows.
    fresh = pages.keys() - stale
    for path in folder.glob("*.pdf"):
        if path.with_suffix(".html").name not in fresh:
            path.unlink()
    if stale:
        from quizgen.render.html import feedback_page

        manifest.unlink(missing_ok=True)
        for name in progress(stale, "Writing feedback"):
            sheet = pages[name]
            paper = state.papers[sheet.code or ""]
            write_file(folder / name, feedback_page(look, heading, paper, sheet))
    for name in present - pages.keys():
        (folder / name).unlink()
    write_file(manifest, msgspec.msgpack.encode(stamps))
