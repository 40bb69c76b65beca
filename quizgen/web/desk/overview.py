"""The course and each quiz at a glance."""

from flask import Blueprint, Response, abort, request, send_from_directory, url_for

from quizgen.exchange.results.feedback import Feedback
from quizgen.exchange.results.report import report_html
from quizgen.grading.review_queue import tally
from quizgen.grading.state import NotBuilt, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.web.desk.pages import document, named_quiz, open_course, page, sheet_named

views = Blueprint("overview", __name__)


@views.get("/")
def course() -> str:
    built, unbuilt, broken = [], [], []
    for path in open_course().course.quiz_files:
        try:
            state = quiz_state(open_course().course, path)
            built.append((state.quiz, tally(state)))
        except NotBuilt:
            unbuilt.append(open_course().course.quiz(path))
        except QuizgenError as error:
            broken.append(str(error))
    return page("course", built=built, unbuilt=unbuilt, broken=list(dict.fromkeys(broken)))


@views.get("/quiz/<name>")
def quiz(name: str) -> str:
    return page("quiz", named_quiz(name))


@views.get("/quiz/<name>/report")
def report(name: str) -> Response:
    state = named_quiz(name)
    shown = report_html(state, url_for("answers.parts", name=name))
    return document(shown, url_for(".quiz", name=name))


@views.get("/quiz/<name>/feedback")
def feedback(name: str) -> Response:
    state = named_quiz(name)
    sheet = sheet_named(state, request.args["student"])
    if not sheet.marks:
        abort(404, f"{sheet.student.id} has no marks yet.")
    return document(
        Feedback(state).page(sheet), url_for("students.student", name=name, id=sheet.student.id)
    )


@views.get("/scans/<path:file>")
def scan(file: str) -> Response:
    if not file.endswith((".png", ".jpg", ".jpeg", ".webp")):
        abort(404)
    return send_from_directory(open_course().course.root / "scans", file)
