"""The class report: scores, parts, mistakes and warnings on one page."""

from quizgen.grading.analysis import ENOUGH_STUDENTS, analyse
from quizgen.workflows.issued import IssuedQuiz


def report_html(state: IssuedQuiz) -> str:
    """A page that needs no other file. It names students, so it is for the instructor alone."""
    from quizgen.render.html import html_page

    analysis = analyse(state.sheets(), state.papers)
    fitted = {code for fit in analysis.fits for code in fit.papers}
    return html_page(
        state.look,
        "report.html",
        heading=state.heading,
        analysis=analysis,
        owners={code: _owner(state, code) for code in fitted},
        flagged=[
            (sheet.student, doubt.message)
            for sheet in state.sheets()
            for doubt in sheet.doubts
            if doubt.reason in ("other_paper", "other_id")
        ],
        unmatched=len(state.history.unmatched),
        enough=ENOUGH_STUDENTS,
    )


def _owner(state: IssuedQuiz, code: str) -> str:
    issue = state.history.issues[code]
    if student := state.everyone.get(issue.student or ""):
        return f"{student.name}, {student.id}"
    return f"version {issue.holder}" if issue.series == "version" else "of the class notebook"
