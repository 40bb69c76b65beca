"""Feedback as PDF."""

import logging
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.exchange.results.feedback import Feedback
from quizgen.exchange.results.files import write_results
from quizgen.files import file_stem, write_file
from quizgen.grading.state import quiz_state
from quizgen.model.errors import QuizgenError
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
        given = Feedback(state)
        for path in progress([path for path in sheets if not path.exists()], "Typesetting"):
            write_file(path, given.pdf(sheets[path]))
    for note in given.notes:
        logging.getLogger(__name__).warning(note)
    return list(sheets)
