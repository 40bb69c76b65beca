"""The review queue."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.grading import review_queue
from quizgen.grading.conflicts import Conflict, seen_now
from quizgen.grading.hand_marks import (
    HandMark,
    give_marks,
    marks_in,
    undo_marks,
)
from quizgen.grading.scores import read_score
from quizgen.grading.state import QuizState
from quizgen.grading.trial_marks import try_retyping
from quizgen.model.decisions import ManualMark
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points
from quizgen.model.paper import IssuedPart
from quizgen.model.part_names import find_part
from quizgen.web.desk.pages import (
    fragment,
    named_quiz,
    open_course,
    page,
    posted_parts,
    sheet_named,
)

views = Blueprint("review", __name__, url_prefix="/quiz/<name>/review")

_STEP_KEYS = "qwertyio"
_COMMENT_KEYS = "asdgxcvb"
_UNDO_DEPTH = 20
_SHARES = {"full": 1.0, "half": 0.5, "zero": 0.0}


@views.get("")
def answer(name: str) -> str:
    asked = request.args
    return _page(named_quiz(name), asked.get("part", ""), asked.get("student", ""))


@views.post("")
def save(name: str) -> ResponseReturnValue:
    state, seen_parts = named_quiz(name), posted_parts()
    first = seen_parts[0]
    try:
        paper = state.paper_of(sheet_named(state, first.student).student, first.code)
        ((_, part),) = find_part([paper], first.label)
        batch = give_marks(state, seen_parts, _hand_mark(part))
    except QuizgenError as error:
        shown = _page(named_quiz(name), first.label, first.student, str(error))
        return shown, 409 if isinstance(error, Conflict) else 400
    open_course().owe_grades(state)
    made = _joined([*_made(), batch])
    return redirect(
        url_for(".answer", name=name, part=first.label, after=first.student, made=made), 303
    )


@views.post("/undo")
def undo(name: str) -> ResponseReturnValue:
    state = named_quiz(name)
    *earlier, batch = _made() or abort(400, "There is nothing to undo.")
    first = undo_marks(state, batch)[0]
    open_course().owe_grades(state)
    label, made = _label(state, first), _joined(earlier)
    back = url_for(".answer", name=name, part=label, student=first.student, made=made, undone=1)
    return redirect(back, 303)


@views.post("/try")
def verdict(name: str) -> str:
    state, seen = named_quiz(name), posted_parts()[0]
    student = sheet_named(state, seen.student).student
    text = request.form["retype"]
    return fragment("verdict", mark=try_retyping(state, student, seen.label, text))


def _page(state: QuizState, label: str, student: str, error: str = "") -> str:
    parts, made = review_queue.open_parts(state), _made()
    groups = review_queue.groups_of(state, label)
    group = _chosen(state, groups, label if label in parts or student else "", student)
    last = [entry.value for entry in marks_in(state, made[-1])] if made else []
    common = {
        "parts": parts,
        "made": _joined(made),
        "last": last,
        "last_label": _label(state, last[0]) if last else "",
        "undone": "undone" in request.args,
        "error": error,
    }
    if group is None:
        return page("review", state, group=None, **common)
    mark = group.mark
    if mark.label != label:
        groups = review_queue.groups_of(state, mark.label)
    variant, part = group.part(state)
    places = (n for n, each in enumerate(groups) if each.holds(group.sheet.student.id))
    comments = review_queue.reusable_comments(state, mark, len(_COMMENT_KEYS))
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
        typed=request.form,
        **common,
    )


def _chosen(
    state: QuizState, groups: list[review_queue.Group], label: str, student: str
) -> review_queue.Group | None:
    if student:
        joined = (each for each in groups if each.holds(student) and "alone" not in request.args)
        if found := next(joined, None) or review_queue.alone(state, label, student):
            return found
        return review_queue.next_open(state)
    after = request.args.get("after", "")
    if groups and not after:
        return next((each for each in groups if each.mark.open), groups[0])
    return review_queue.next_open(state, label, after)


def _hand_mark(part: IssuedPart) -> HandMark:
    form = request.form
    action, comment = form.get("action"), "\n".join(form.get("comment", "").strip().splitlines())
    if action == "reopen":
        return HandMark(comment="", remove=True)
    if action == "retype":
        if not form["retype"].strip():
            raise QuizgenError("Not saved: type the answer for the checker, or give a score.")
        return HandMark(comment=comment, retype=form["retype"].strip())
    steps = range(len(part.rubric))
    met = [step for step in steps if step in form.getlist("step", int)]
    earned = part.points * sum(part.rubric[step].share for step in met)
    typed = form.get("score", "").strip()
    if action in _SHARES:
        score = _SHARES[action] * part.points
        met = {"full": list(steps), "zero": []}.get(action, met)
    elif met and typed in ("", format_points(earned)):
        score = earned
    elif typed:
        score = read_score(typed, part.points, "Not saved")
    else:
        raise QuizgenError("Not saved: give a score first.")
    return HandMark(score, met, comment)


def _made() -> list[int]:
    """This tab's batches of marks. They travel in its addresses, so each tab undoes its own."""
    pieces = request.values.get("made", "").split(".")
    return [int(each) for each in pieces if each.isdecimal() and len(each) < 16]


def _joined(batches: list[int]) -> str | None:
    return ".".join(map(str, batches[-_UNDO_DEPTH:])) or None


def _label(state: QuizState, made: ManualMark) -> str:
    pairs = state.papers[made.code].parts()
    return next((i.label for v, i in pairs if (v.slot, i.name) == (made.slot, made.part)), "")
