"""Feedback as the PDF that a student gets back."""

from quizgen.grading.state import QuizState
from quizgen.model.marks import Sheet


def feedback_document(state: QuizState, sheet: Sheet) -> bytes:
    """The PDF that a student gets back, whether as a file or by mail."""
    from quizgen.render.pdf.documents import feedback_pdf
    from quizgen.render.pdf.marked_scans import ScannedPage

    handed_in = (each.submission for each in state.history.by_student[sheet.student.id].attempts)
    leaves = {each.pages[0]: each.scan_info for each in handed_in if each.scan_info}
    store = state.course.scans
    scans = [ScannedPage(store.get(n), leaves[n].places) for n in sheet.pages]
    return feedback_pdf(state.look, state.heading, state.papers[sheet.code or ""], sheet, scans)
