"""A page for each part: the class's answers in groups, each of which can be marked or accepted."""

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.exchange.results.report import analysis_of, keys_of
from quizgen.grading.decisions.conflicts import Conflict, seen_now
from quizgen.grading.decisions.hand_marks import HandMark, accept_answers, give_marks
from quizgen.grading.marks.scores import read_score
from quizgen.grading.review.answer_groups import by_part, grouped
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.web.desk.acting import perform, show
from quizgen.web.desk.pages import named_quiz, page, posted_parts
from quizgen.web.desk.review import part_of, posted_note

views = Blueprint("answers", __name__, url_prefix="/quiz/<name>/part")


@views.get("")
def parts(name: str) -> str:
    state = named_quiz(name)
    return page("parts", state, parts=analysis_of(state).parts)


@views.get("/<path:part>")
def part(name: str, part: str) -> str:
    """`part` is a label or, since a pool puts several parts under one label, `SLOT:NAME`."""
    return _page(named_quiz(name), part)


@views.post("/<path:part>")
def save(name: str, part: str) -> ResponseReturnValue:
    accepting = request.form.get("action") == "accept"

    def record(state: QuizState) -> str:
        if "seen" not in request.form:
            raise QuizgenError("Not saved: tick at least one student.")
        seen_parts = posted_parts()
        if accepting:
            return accept_answers(state, seen_parts)
        typed, points = request.form["score"].strip(), part_of(state, seen_parts[0]).points
        if not (typed or posted_note()):
            raise QuizgenError("Not saved: give a score or a note first.")
        score = read_score(typed, points, "Not saved") if typed else None
        return give_marks(state, seen_parts, HandMark(score, further_comment=posted_note()))

    place = url_for(".part", name=name, part=part)
    try:
        return show(perform(named_quiz(name), record, place, ask=lambda moves: accepting))
    except QuizgenError as error:
        shown = _page(named_quiz(name), part, str(error))
        return shown, 409 if isinstance(error, Conflict) else 400


def _page(state: QuizState, wanted: str, error: str = "") -> str:
    found = by_part(state.sheets())
    named = (pairs for (slot, name), pairs in found.items() if wanted == f"{slot}:{name}")
    labelled = (pairs for pairs in found.values() if wanted == pairs[0][1].label)
    pairs = next(named, None) or next(labelled, None)
    if not pairs:
        abort(404, f"Nobody has answered a part '{wanted}' of {state.quiz.name}.")
    keys, first = keys_of(state), pairs[0][1]
    variant, item = keys.examples[first.slot, first.part]
    return page(
        "part",
        state,
        error=error,
        label=first.label,
        part=f"{first.slot}:{first.part}",
        labels={f"{slot}:{name}": each[0][1].label for (slot, name), each in found.items()},
        variant=variant,
        item=item,
        keys=keys,
        groups=grouped(keys, pairs),
        seen=lambda sheet, mark: seen_now(state, sheet, sheet.code, mark.label),
    )
