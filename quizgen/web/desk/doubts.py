"""Files that are nobody's yet, and doubts about whole submissions."""

from collections.abc import Sequence

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.grading.changes import signed
from quizgen.grading.decisions.actions import lowers_a_score
from quizgen.grading.decisions.assigning import assign_submission, find_attempt, withdrawals
from quizgen.grading.decisions.conflicts import Conflict
from quizgen.grading.decisions.extensions import extension
from quizgen.grading.intake.unknown_times import on_time
from quizgen.grading.marks.lateness import lacks_a_time
from quizgen.grading.state import QuizState
from quizgen.grading.student_history import share_of
from quizgen.grading.work.page_owners import ID_DOUBTS
from quizgen.model.errors import QuizgenError
from quizgen.model.submission import Doubt
from quizgen.web.desk.acting import perform, show
from quizgen.web.desk.pages import named_quiz, page, sheet_named

views = Blueprint("doubts", __name__, url_prefix="/quiz/<name>/files")

_SHOWN = 25
_INCOMPLETE = "The form was incomplete. Go back, and fill it in."


@views.get("")
def listing(name: str) -> str:
    return _page(named_quiz(name))


@views.post("")
def settle(name: str) -> ResponseReturnValue:
    assigning, owner = request.form["action"] == "assign", request.args.get("of")
    place = url_for("students.student", name=name, id=owner) if owner else request.path
    try:
        done = perform(
            named_quiz(name), _decide, place, ask=lambda moves: assigning and lowers_a_score(moves)
        )
    except QuizgenError as error:
        return _page(named_quiz(name), str(error)), 409 if isinstance(error, Conflict) else 400
    return show(done)


def _decide(state: QuizState) -> str:
    form = request.form
    match form["action"]:
        case "assign":
            return _assign(state)
        case "withdraw" | "restore" as action:
            file = find_attempt(state, form["submission"]).submission.source
            state.decide(map(signed, withdrawals(state, form["submission"], action == "restore")))
            return f"{'Restored' if action == 'restore' else 'Withdrew'} {file}."
        case "date" | "waive" as action if action == "waive" or form["when"]:
            came, who = (
                form["when"] if action == "date" else None,
                sheet_named(state, form["student"]).student,
            )
            state.decide([signed(extension(state, who.id, handed_in=came))])
            done = "Recorded when the work came" if came else "Waived lateness"
            return f"{done} for {who.name or who.id}."
        case "on time":
            # Not the work that has come in since the page was shown.
            seen = (a.id for a in state.history.attempts if a.number <= form.get("last", 0, int))
            state.decide(map(signed, on_time(state, set(seen))))
            return "Counted the work of unknown time as on time."
        case _:
            return abort(400, _INCOMPLETE)


def _assign(state: QuizState) -> str:
    form = request.form
    paper, number = form.get("paper", "").strip() or None, form.get("page", type=int)
    students = [state.directory.require(each.strip()) for each in form.getlist("student")]
    submissions = form.getlist("submission")
    if not 0 < len(students) == len(submissions) or (form.get("page") and number is None):
        abort(400, _INCOMPLETE)
    for submission, shown in zip(submissions, form.getlist("shown"), strict=False):
        _require_unmoved(state, submission, shown)
    for submission, student in zip(submissions, students, strict=True):
        now = named_quiz(state.quiz.name)
        assign_submission(now, submission, student.id, paper=paper, page=number)
    if students[1:]:
        return f"Confirmed the names on {len(students)} copies."
    file = find_attempt(state, submissions[0]).submission.source
    return f"Assigned {file} to {students[0].name or students[0].id}."


def _require_unmoved(state: QuizState, submission: str, shown: str) -> None:
    """`shown` is whose the page said that it was."""
    work = find_attempt(state, submission).submission
    if (work.student or "") != shown:
        raise Conflict(
            f"Not saved: {work.source} has meanwhile gone to {work.student or 'nobody'}. "
            "This is how things stand now."
        )


def _only_near_ids(doubts: Sequence[Doubt]) -> bool:
    return {doubt.reason for doubt in doubts} == {"near_id"}


def _page(state: QuizState, error: str = "") -> str:
    history, start = state.history, max(request.args.get("start", 0, int), 0)
    # Giving a scan its page number withdraws the unread copy, which is no loss to restore.
    counting = (each.submission for each in history.attempts if not each.withdrawn)
    placed = {work.digest for work in counting if work.scan_info}
    doubted = [sheet for sheet in state.sheets() if sheet.doubts]
    lists: dict[str, Sequence[object]] = {
        "unmatched": history.unmatched,
        "to_name": [
            attempt
            for sheet in doubted
            if _only_near_ids(sheet.doubts)
            for attempt in history.by_student[sheet.student.id].attempts
            if _only_near_ids(attempt.submission.doubts)
        ],
        "doubted": [sheet for sheet in doubted if not _only_near_ids(sheet.doubts)],
        "withdrawn": [
            each
            for each in history.attempts
            if each.withdrawn and each.submission.digest not in placed
        ],
    }
    more = any(len(each) > start + _SHOWN for each in lists.values())
    return page(
        "doubts",
        state,
        error=error,
        id_doubts=ID_DOUBTS,
        untimed=sum(map(lacks_a_time, doubted)),
        share_of=share_of,
        following=start + _SHOWN if more else None,
        **{title: each[start : start + _SHOWN] for title, each in lists.items()},
    )
