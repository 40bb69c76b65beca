"""Corrections for the class and for one student. Each shows its moves before it is recorded."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.course.storage.records import Entry
from quizgen.grading.changes import signed
from quizgen.grading.decisions.acceptance import acceptance, voiding
from quizgen.grading.decisions.actions import Record, apply_rules
from quizgen.grading.decisions.conflicts import Conflict
from quizgen.grading.decisions.extensions import extension
from quizgen.grading.state import QuizState
from quizgen.model.actions import Action
from quizgen.model.decisions import AnyDecision, Excusal
from quizgen.model.student import Student
from quizgen.web.desk.acting import perform, posted, show
from quizgen.web.desk.handing_out import reprint
from quizgen.web.desk.overview import week_page
from quizgen.web.desk.pages import named_quiz, open_course, sheet_named, when
from quizgen.workflows.corrections.absences import draw_makeups
from quizgen.workflows.corrections.amend import amendment
from quizgen.workflows.corrections.regrade import record_regrading

views = Blueprint("corrections", __name__, url_prefix="/quiz/<name>/correct")


@views.get("")
def forms(name: str) -> str:
    state = named_quiz(name)
    codes = [sheet.code for sheet in state.sheets() if sheet.code]
    codes += [issue.code for issue in state.current("version").values()]
    # A pool sets different parts under one label, and those are chosen on the part's own page.
    parts = state.papers[codes[0]].parts() if codes else ()
    return week_page("corrections", state, parts=list(parts))


@views.post("/void")
def void(name: str) -> ResponseReturnValue:
    part, how = request.form["part"], request.form["how"]
    words = {"full": "Everyone gets the points of", "undo": "Counting"}.get(how, "Voided")

    def record(state: QuizState) -> str:
        _decide(state, voiding(state, part, full_credit=how == "full", undo=how == "undo"))
        return f"{words} part {part}{' again' * (how == 'undo')}."

    return show(_perform(name, record, backup="void"))


@views.post("/accept")
def accept(name: str) -> ResponseReturnValue:
    form = request.form
    part, answer, student = form["part"], form["answer"].strip(), form.get("student") or None
    credit = form.get("percent", 0.0, float) / 100

    def record(state: QuizState) -> str:
        _decide(state, acceptance(state, part, answer, student=student, credit=credit, undo=False))
        return f"Accepted {answer} for part {part}, at {credit:.0%} of its points."

    return show(_perform(name, record, backup="accept"))


@views.post("/regrade")
def regrade(name: str) -> ResponseReturnValue:
    def record(state: QuizState) -> str:
        record_regrading(state, reason=_reason())
        return "Judged every answer afresh."

    return show(_perform(name, record, backup="regrade"))


@views.post("/rules")
def rules(name: str) -> ResponseReturnValue:
    state, place = named_quiz(name), url_for("overview.quiz", name=name)
    done = apply_rules(state, posted(place))
    open_course().owe_grades(state)
    return show(done) if done else redirect(place, 303)


@views.post("/amend")
def amend(name: str) -> ResponseReturnValue:
    def record(state: QuizState) -> str:
        amendment(state, reason=_reason())(state)
        return "Amended the papers. They keep their numbers and codes."

    return reprint(name, _perform(name, record, backup="amend"))


@views.post("/student")
def student(name: str) -> ResponseReturnValue:
    who, action = sheet_named(named_quiz(name), request.form["id"]).student, request.form["action"]
    called = who.name or who.id

    def record(state: QuizState) -> str:
        if action == "makeup":
            return _make_up(state, who)
        if action in ("excuse", "count"):
            _decide(state, Excusal(student=who.id, undone=action == "count"))
            return f"Excused {called}." if action == "excuse" else f"{called} is not excused."
        granted = extension(state, who.id, request.form["due"] if action == "extend" else None)
        _decide(state, granted)
        if granted.due is None:
            return f"{called}'s work is never late."
        return f"{called} has until {when(state, granted.due.isoformat())}."

    place = url_for("students.student", name=name, id=who.id)
    done = _perform(name, record, place)
    return reprint(name, done) if action == "makeup" else show(done)


def _make_up(state: QuizState, who: Student) -> str:
    """The field `makeup` holds the code of the one that the page showed, if any."""
    held, called = state.history.by_student[who.id].makeup, who.name or who.id
    if held and held.code != request.form.get("makeup"):
        raise Conflict(f"Nothing was drawn: {called} was given make-up {held.code} meanwhile.")
    draw_makeups(state, [who.id])
    return f"Drew a make-up paper for {called}{f', in place of {held.code}' if held else ''}."


def _perform(name: str, record: Record, place: str = "", backup: str = "") -> Entry[Action]:
    place = place or url_for("overview.quiz", name=name)
    backup = backup if "confirmed" in request.form else ""  # Showing the moves needs none.
    return perform(named_quiz(name), record, place, ask=lambda moves: True, backup=backup)


def _decide(state: QuizState, decision: AnyDecision) -> None:
    state.decide([signed(decision, reason=_reason())])


def _reason() -> str:
    return request.form.get("reason", "").strip()
