"""The class report: scores, parts, mistakes and warnings on one page."""

from weakref import WeakKeyDictionary

from quizgen.grading.marks.markbook import Memory
from quizgen.grading.review.analysis import ENOUGH_STUDENTS, Analysis, analyse
from quizgen.grading.review.copying import Keys
from quizgen.grading.state import QuizState
from quizgen.model.part_names import find_part

_keys: WeakKeyDictionary[Memory, tuple[object, Keys]] = WeakKeyDictionary()
_analyses: WeakKeyDictionary[QuizState, Analysis] = WeakKeyDictionary()


def keys_of(state: QuizState) -> Keys:
    """Kept from one mark to the next, as marks do not change the papers."""
    known = _keys.get(state.memory)
    if known is None or known[0] != state.history.standing:
        known = _keys[state.memory] = state.history.standing, Keys(state.markbook)
    return known[1]


def analysis_of(state: QuizState) -> Analysis:
    if state not in _analyses:
        _analyses[state] = analyse(state.sheets(), keys_of(state))
    return _analyses[state]


def report_html(state: QuizState, parts_at: str = "") -> str:
    """A page that needs no other file. It names students, so it is for the instructor alone.

    `parts_at` is the address of the desk's pages for the parts, to which it then links.
    """
    from quizgen.render.html.pages import html_page

    analysis = analysis_of(state)
    fitted = {code for fit in analysis.fits for code in fit.papers}
    return html_page(
        state.look,
        "report.html",
        heading=state.heading,
        analysis=analysis,
        parts_at=parts_at,
        on_paper=lambda code, part: find_part([state.papers[code]], part.name)[0],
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


def _owner(state: QuizState, code: str) -> str:
    issue = state.history.issues[code]
    if student := state.everyone.get(issue.student or ""):
        return f"{student.name}, {student.id}"
    return f"version {issue.holder}" if issue.series == "version" else "of the class notebook"
