"""Feedback as PDF, loose or in a zip for an LMS."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from quizgen.course.folder import Course, QuizName
from quizgen.course.output_paths import output_file
from quizgen.exchange.results.feedback import Feedback, Held, sheet_to_return
from quizgen.exchange.results.files import write_results
from quizgen.exchange.results.lms_zip import ZipNames, zip_bytes
from quizgen.files import file_stem, write_file
from quizgen.grading.site_work import take_in_site_work
from quizgen.grading.state import quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.progress import Progress, silent
from quizgen.model.student import Student
from quizgen.submissions.lms_names import Lms
from quizgen.workflows.grading.deciding import by_current_rules


@dataclass(frozen=True)
class FeedbackZip:
    path: Path
    students: tuple[Student, ...]
    left_out: tuple[tuple[Student, str], ...]
    """Each with the reason."""
    notes: tuple[str, ...]


def feedback(course: Course, quiz: QuizName, *, progress: Progress = silent) -> list[Path]:
    """Write a PDF for each student who has marks. Whatever changes a mark deletes that PDF."""
    take_in_site_work(course)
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


def feedback_zip(
    course: Course,
    quiz: QuizName,
    lms: Lms,
    *,
    out: str | Path | None = None,
    worksheet: str | Path | None = None,
    in_review: bool = False,
    progress: Progress = silent,
) -> FeedbackZip:
    """Write what `send` would mail as feedback into a zip, for "moodle" or "canvas" to hand out.

    Students are reached by the names of their uploads, or by Moodle's grading `worksheet`.
    """
    if lms not in get_args(Lms):
        raise QuizgenError(f"A zip of feedback is for {' or '.join(get_args(Lms))}.")
    take_in_site_work(course)
    state = by_current_rules(quiz_state(course, quiz), progress)
    own = state.folder / f"feedback-{lms}.zip"
    target = output_file(course, out or own, "feedback", replaceable=lambda _: out is None)
    names = ZipNames(state, lms, Path(worksheet) if worksheet else None)
    sheets, left_out = {}, []
    for student in state.students:
        try:
            sheet = sheet_to_return(state, student, in_review)
            sheets[names.of(student)] = sheet
        except Held as why:
            left_out.append((student, str(why)))
    if not sheets:
        reasons = (f"{student.id} {student.name}: {why}" for student, why in left_out[:30])
        raise QuizgenError(
            "\n  ".join(["The zip would reach nobody, so none was written.", *reasons])
        )
    given = Feedback(state)
    target.write(
        zip_bytes({n: given.pdf(sheets[n]) for n in progress(list(sheets), "Typesetting")})
    )
    reached = tuple(sheet.student for sheet in sheets.values())
    return FeedbackZip(target.path, reached, tuple(left_out), tuple(given.cautions))
