"""Feedback as PDF."""

from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.exchange.results.files import write_results
from quizgen.files import file_stem, write_file
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Sheet
from quizgen.model.progress import Progress, silent


def feedback(course: Course, quiz: QuizName, *, progress: Progress = silent) -> list[Path]:
    """Write a PDF for each student who has marks. Whatever changes a mark deletes that PDF."""
    state = quiz_state(course, quiz)
    if not any(sheet.marks for sheet in state.sheets(progress)):
        raise QuizgenError(f"{state.quiz.path}: nobody has marks yet. Run `quizgen grade` first.")
    # This deletes the PDFs that are out of date, so those that remain can stay.
    folder = write_results(state, progress).folder / "feedback"
    with state.writing() as state:
        sheets = {folder / f"{file_stem(s.student.id)}.pdf": s for s in state.sheets() if s.marks}
        for path in progress([path for path in sheets if not path.exists()], "Typesetting"):
            write_file(path, feedback_document(state, sheets[path]))
    return list(sheets)


def feedback_document(state: QuizState, sheet: Sheet) -> bytes:
    """The PDF that a student gets back, whether as a file or by mail."""
    from quizgen.render.pdf.documents import feedback_pdf
    from quizgen.render.pdf.marked_scans import ScannedPage

    handed_in = (each.submission for each in state.history.by_student[sheet.student.id].attempts)
    leaves = {each.pages[0]: each.scan_info for each in handed_in if each.scan_info}
    store = state.course.scans
    scans = [ScannedPage(store.get(n), leaves[n].places) for n in sheet.pages]
    return feedback_pdf(state.look, state.heading, state.papers[sheet.code or ""], sheet, scans)
