"""The lists of recent changes, a quiz's and the whole course's, and undoing one."""

from collections.abc import Iterable

from flask import Blueprint, abort, g, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.course.storage.records import REGRADINGS, Entry
from quizgen.grading.decisions import actions
from quizgen.grading.decisions.conflicts import Conflict
from quizgen.grading.decisions.file_edits import bears_on, undo_edit
from quizgen.grading.decisions.undoing import made_by
from quizgen.grading.state import QuizState
from quizgen.model.actions import Action
from quizgen.web.desk.acting import asking, form_token, show
from quizgen.web.desk.handing_out import reprint
from quizgen.web.desk.overview import quizzes
from quizgen.web.desk.pages import Change, changes_to, named_quiz, on_site, open_course, page

views = Blueprint("changes", __name__, url_prefix="/quiz/<name>/changes")
course_views = Blueprint("all_changes", __name__, url_prefix="/changes")

_SHOWN = 50
_TAKES_BACK = (
    "The papers that it drew are taken back, and their files are removed. If students have them "
    "already, leave it as it is."
)
_REWORDS = "If students have the papers as they are now, leave it as it is."


@views.get("")
def listing(name: str, error: str = "") -> str:
    state = named_quiz(name)
    found = [each for each in changes_to(state) if _ours(each.entry)]
    if not on_site():
        found += (each for each in changes_to(None) if _bears_on(each.entry.value, state))
    return _page(state, found, error)


@views.post("/<int:number>/undo")
def undo(name: str, number: int) -> ResponseReturnValue:
    try:
        done = take_back(named_quiz(name), number)
    except Conflict as refusal:
        return listing(name, str(refusal)), 409
    return reprint(name, done) if actions.changes_papers(named_quiz(name), done) else show(done)


@course_views.get("")
def everything(error: str = "") -> str:
    return _page(None, (each for of in (None, *quizzes()[0]) for each in changes_to(of)), error)


@course_views.post("/<int:number>/undo")
def undo_an_edit(number: int) -> ResponseReturnValue:
    opened = open_course()
    try:
        return show(undo_edit(opened.course, number, form_token(), opened.owe_grades))
    except Conflict as refusal:
        return everything(str(refusal)), 409


def take_back(state: QuizState, number: int) -> Entry[Action]:
    """What changes the papers or the verdicts of a whole class shows its moves first."""
    entry = actions.action_numbered(state.course.records, state.quiz.id, number)
    entry = entry or abort(404, "There is no such change.")
    if not _ours(entry) or (on_site() and not actions.only_marks(state, entry)):
        abort(403, "Here you can undo only the marks that you gave.")
    wide = actions.changes_papers(state, entry) or bool(made_by(state, entry, REGRADINGS))
    back = url_for("changes.listing", name=state.quiz.name)
    amended = _REWORDS if any(entry.value.papers) else ""
    caution = _TAKES_BACK if actions.gave_papers(state, entry) else amended
    with asking(state, lambda moves: wide, back, caution) as unseen:
        done = actions.undo(state, number, form_token(), unseen)
    open_course().owe_grades(state)
    return done


def _page(state: QuizState | None, changes: Iterable[Change], error: str) -> str:
    before = request.args.get("before", 2**62, int)
    found = [each for each in changes if each.entry.number < before]
    found.sort(key=lambda each: -each.entry.number)
    return page("changes", state, changes=found[:_SHOWN], more=len(found) > _SHOWN, error=error)


def _bears_on(action: Action, state: QuizState) -> bool:
    return any(bears_on(each.name, state.course.file_name(state.quiz)) for each in action.files)


def _ours(entry: Entry[Action]) -> bool:
    return not on_site() or entry.value.marker == g.person.id
