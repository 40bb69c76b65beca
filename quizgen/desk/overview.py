"""The course and each quiz at a glance."""

from flask import Blueprint, Response, abort, request, send_from_directory

from quizgen.desk.pages import document, office, page, quiz_state, sheet_named
from quizgen.model.errors import QuizgenError
from quizgen.render.html import feedback_page
from quizgen.workflows.issued import NotBuilt, issued
from quizgen.workflows.queue import tally
from quizgen.workflows.report import report_html

views = Blueprint("overview", __name__)


@views.get("/")
def course() -> str:
    built, unbuilt, broken = [], [], []
    for path in office().course.quiz_files:
        try:
            state = issued(office().course, path)
            built.append((state.quiz, tally(state)))
        except NotBuilt:
            unbuilt.append(office().course.quiz(path))
        except QuizgenError as error:
            broken.append(str(error))
    return page("course", built=built, unbuilt=unbuilt, broken=list(dict.fromkeys(broken)))


@views.get("/quiz/<name>")
def quiz(name: str) -> str:
    return page("quiz", quiz_state(name), results=None)


@views.get("/quiz/<name>/report")
def report(name: str) -> Response:
    state = quiz_state(name)
    written = state.folder / "grades" / "report.html"
    if written.exists() and not office().owes_grades(state):
        return document(written.read_text(encoding="utf-8"))
    return document(report_html(state))


@views.get("/quiz/<name>/feedback")
def feedback(name: str) -> Response:
    state = quiz_state(name)
    sheet = sheet_named(state, request.args["student"])
    if not sheet.marks:
        abort(404, f"{sheet.student.id} has no marks yet.")
    paper = state.paper_of(sheet.student)
    return document(feedback_page(state.look, state.heading, paper, sheet))


@views.get("/scans/<path:file>")
def scan(file: str) -> Response:
    if not file.endswith((".png", ".jpg", ".jpeg", ".webp")):
        abort(404)
    return send_from_directory(office().course.root / "scans", file)
