"""The review queue. Each address shows one student's answer, or the group that shares it."""

from collections.abc import Sequence

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.grading.decisions.conflicts import Conflict, SeenPart, seen_now
from quizgen.grading.decisions.hand_marks import HandMark, give_marks, with_their_note
from quizgen.grading.marks.scores import read_score
from quizgen.grading.review import review_queue
from quizgen.grading.review.review_queue import Group
from quizgen.grading.state import QuizState
from quizgen.grading.trial_marks import try_retyping
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points
from quizgen.model.paper import IssuedPart
from quizgen.model.part_names import find_part
from quizgen.web.desk.acting import perform, show
from quizgen.web.desk.pages import fragment, named_quiz, page, posted_parts, sheet_named

views = Blueprint("review", __name__, url_prefix="/quiz/<name>/review")

_STEP_KEYS = "qwertyio"
_COMMENT_KEYS = "asdgxcvb"
_SHARES = {"full": 1.0, "half": 0.5, "zero": 0.0}


@views.get("")
def answer(name: str) -> ResponseReturnValue:
    state, asked = named_quiz(name), request.args
    label, student = asked.get("part", ""), asked.get("student", "")
    if student:
        who = sheet_named(state, student).student
        group = review_queue.group_of(state, label, student, apart="alone" in asked)
        gone = "" if group else f"{who.name or who.id} has no answer to {label} on record."
        return _page(state, group, gone)
    if "end" not in asked and (first := review_queue.first_of(state, label)):
        return redirect(_address(name, first))
    return _page(state, None)


@views.post("")
def save(name: str) -> ResponseReturnValue:
    state, seen_parts = named_quiz(name), posted_parts()
    first, apart = seen_parts[0], 1 if len(seen_parts) == 1 else None
    place = url_for(".answer", name=name, part=first.label, student=first.student, alone=apart)

    def record(state: QuizState) -> str:
        return give_marks(state, seen_parts, _hand_mark(part_of(state, first), first.open))

    try:
        done = perform(state, record, place)
    except QuizgenError as error:
        state, students = named_quiz(name), {seen.student for seen in seen_parts}
        shown = _page(state, review_queue.still_alike(state, first.label, students), str(error))
        return shown, 409 if isinstance(error, Conflict) else 400
    if not first.open:
        return show(done)
    following = review_queue.next_open(named_quiz(name), first.label, first.student)
    end = url_for(".answer", name=name, end=1)
    return show(done, _address(name, following) if following else end)


@views.post("/try")
def verdict(name: str) -> str:
    state, seen = named_quiz(name), posted_parts()[0]
    student = sheet_named(state, seen.student).student
    text = request.form["retype"]
    return fragment("verdict", mark=try_retyping(state, student, seen.label, text))


def part_of(state: QuizState, seen: SeenPart) -> IssuedPart:
    paper = state.paper_of(sheet_named(state, seen.student).student, seen.code)
    return find_part([paper], seen.label)[0][1]


def posted_note() -> str:
    return "\n".join(request.form.get("comment", "").strip().splitlines())


def _address(name: str, group: Group) -> str:
    return url_for(".answer", name=name, part=group.mark.label, student=group.sheet.student.id)


def _page(state: QuizState, group: Group | None, error: str = "") -> str:
    common = {"parts": review_queue.open_parts(state), "error": error, "typed": request.form}
    if group is None:
        return page("review", state, group=None, **common)
    mark = group.mark
    groups = review_queue.groups_of(state, mark.label)
    variant, part = group.part(state)
    places = (n for n, each in enumerate(groups) if each.holds(group.sheet.student.id))
    comments = review_queue.reusable_comments(state, mark, len(_COMMENT_KEYS))
    shown = request.form.get("comment_was", "")
    return page(
        "review",
        state,
        group=group,
        groups=groups,
        place=next(places, None),
        variant=variant,
        item=part,
        seen_parts=[seen_now(state, s, s.code or "", mark.label) for s, _ in group.members],
        lead_up=review_queue.lead_up(group.sheet, mark) if part.follow else [],
        comments=list(zip(_COMMENT_KEYS, comments, strict=False)),
        step_keys=_STEP_KEYS,
        note=with_their_note(posted_note(), shown, mark.comment),
        **common,
    )


def _edited(field: str) -> bool:
    """Whether the box differs from the `_was` field that the page sent with it."""
    form = request.form
    return field in form and form[field].split() != form.get(f"{field}_was", "").split()


def _hand_mark(part: IssuedPart, is_open: bool) -> HandMark:
    form, comment = request.form, posted_note()
    action, meant = form.get("action", "score"), form.get("retype", "").strip()
    retype = meant if _edited("retype") and meant else None
    if action == "reopen":
        return HandMark(comment=comment if _edited("comment") else "", remove=True)
    # A score that was given for the old text must not outlive an edit of it.
    if action == "retype" or (action == "score" and retype and not _edited("score")):
        if not meant:
            raise QuizgenError("Not saved: type the answer for the checker, or give a score.")
        return HandMark(comment=comment, retype=meant)
    met = [step for step in range(len(part.rubric)) if step in form.getlist("step", int)]
    score = _score(part, action, met)
    if score is None and (is_open or not _edited("comment")):
        raise QuizgenError("Not saved: give a score first.")
    return HandMark(score, met, comment, retype)


def _score(part: IssuedPart, action: str, met: Sequence[int]) -> float | None:
    earned = part.points * sum(part.rubric[step].share for step in met)
    typed = request.form.get("score", "").strip()
    if action in _SHARES:
        return _SHARES[action] * part.points
    if action != "score":
        abort(400, "The form was damaged. Load the page again.")
    if met and typed in ("", format_points(earned)):
        return earned
    return read_score(typed, part.points, "Not saved") if typed else None
