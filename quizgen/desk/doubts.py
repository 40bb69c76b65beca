"""Files that are nobody's yet, and doubts about whole submissions."""

from collections.abc import Sequence

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.desk.pages import page, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.workflows.issued import IssuedQuiz
from quizgen.workflows.standing import assign, extend, withdraw

views = Blueprint("doubts", __name__, url_prefix="/quiz/<name>/files")

_SHOWN = 25


@views.get("")
def listing(name: str) -> str:
    return _page(quiz_state(name))


@views.post("")
def settle(name: str) -> ResponseReturnValue:
    state, form = quiz_state(name), request.form
    course, quiz = state.course, state.quiz.path
    try:
        match form["action"]:
            case "assign":
                student, paper = form["student"].strip(), form.get("paper", "").strip() or None
                number = form.get("page", type=int)
                assign(course, quiz, form["submission"], student, paper=paper, page=number)
            case "withdraw" | "restore" as action:
                withdraw(course, quiz, form["submission"], undo=action == "restore")
            case "date" if form["when"]:
                extend(course, quiz, form["student"], handed_in=form["when"])
            case "waive":
                extend(course, quiz, form["student"])
            case _:
                abort(400, "The form was incomplete. Go back, and fill it in.")
    except QuizgenError as error:
        return _page(state, str(error).replace("with --paper", "in the box for the paper")), 400
    return redirect(url_for(".listing", name=name, saved=1), 303)


def _page(state: IssuedQuiz, error: str = "") -> str:
    history, start = state.history, max(request.args.get("start", 0, int), 0)
    # Giving a scan its page number withdraws the unread copy, which is no loss to restore.
    standing = (each.submission for each in history.attempts if not each.withdrawn)
    placed = {work.digest for work in standing if work.leaf}
    lists: dict[str, Sequence[object]] = {
        "unmatched": history.unmatched,
        "doubted": [sheet for sheet in state.sheets() if sheet.doubts],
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
        saved="saved" in request.args,
        following=start + _SHOWN if more else None,
        **{title: each[start : start + _SHOWN] for title, each in lists.items()},
    )
