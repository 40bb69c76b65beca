"""What students get back, whether as files or by mail: their marks and, in time, the solutions."""

from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from quizgen.grading.marks.withholding import without_keys
from quizgen.grading.state import QuizState
from quizgen.model.marks import Sheet
from quizgen.model.paper import Paper
from quizgen.model.student import Student

if TYPE_CHECKING:
    from quizgen.render.html.feedback import FeedbackPages


class Held(Exception):
    """Why a student gets nothing now."""


def sheet_to_return(state: QuizState, student: Student, in_review: bool) -> Sheet:
    """Their sheet, if it may be mailed to them or shown on the site."""
    sheet = state.sheet(student)
    # Such work may be someone else's, so no option lets it go.
    if sheet.doubts:
        raise Held("their submission is in doubt; see `quizgen show`")
    if not sheet.marks or sheet.code is None:
        raise Held("is excused" if sheet.status == "excused" else "has no marks")
    if sheet.status == "review" and not in_review:
        raise Held("is still in review")
    owner = state.everyone.get(state.history.issues[sheet.code].student or "")
    if owner and owner.id != student.id and state.sheet(owner).status != "graded":
        raise Held(f"it shows the key to the paper of {owner.id}, who is not graded yet")
    return sheet


class Feedback:
    """A quiz's feedback at one moment. Nobody gets solutions while anybody can still sit it."""

    def __init__(self, state: QuizState, now: datetime | None = None) -> None:
        self._state, self._timing = state, replace(state.timing, now=now) if now else state.timing
        self.withheld = self._timing.holds_solutions

    @property
    def notes(self) -> list[str]:
        """For the instructor: why there are no solutions yet."""
        timing, sitting = self._timing, self._timing.still_sitting()
        if not self.withheld:
            return []
        if timing.release and timing.now <= timing.release:
            why = f"they are held until {timing.rule.written(timing.release)}"
        elif timing.rule.due and not timing.over:
            why = f"the quiz is not due until {timing.rule.written(timing.rule.due)}"
        else:
            more = f" and {len(sitting) - 5:,} more" if len(sitting) > 5 else ""
            why = f"{', '.join(sitting[:5])}{more} can still sit the quiz"
        return [f"Feedback shows marks but no solutions, as {why}. Run this again after that."]

    @property
    def cautions(self) -> list[str]:
        """What to know before feedback leaves, as it cannot be called back."""
        said = self.notes
        missing = sum(sheet.status == "missing" for sheet in self._state.sheets())
        if missing and not said:
            said = [
                f"Feedback shows the solutions, and {missing:,} of the class have not handed in."
            ]
        if self._state.history.unmatched:
            said.append("Some work is still unmatched, and may change someone's marks.")
        return said

    @cached_property
    def pages(self) -> "FeedbackPages":
        from quizgen.render.html.feedback import FeedbackPages

        return FeedbackPages(self._state.look, self._state.heading)

    def page(self, sheet: Sheet) -> str:
        return self.pages.page(*self.released(sheet)).html.decode()

    def pdf(self, sheet: Sheet) -> bytes:
        from quizgen.render.pdf.documents import feedback_pdf
        from quizgen.render.pdf.marked_scans import ScannedPage

        state, store = self._state, self._state.course.scans
        handed_in = (a.submission for a in state.history.by_student[sheet.student.id].attempts)
        leaves = {each.pages[0]: each.scan_info for each in handed_in if each.scan_info}
        scans = [ScannedPage(store.get(n), leaves[n].places) for n in sheet.pages]
        return feedback_pdf(state.look, state.heading, *self.released(sheet), scans)

    def released(self, sheet: Sheet) -> tuple[Paper, Sheet]:
        paper = self._state.papers[sheet.code or ""]
        return without_keys(paper, sheet) if self.withheld else (paper, sheet)
