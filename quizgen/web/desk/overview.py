"""The course and each quiz at a glance."""

from contextlib import suppress

from flask import Blueprint, Response, abort, request, send_from_directory, url_for

from quizgen.course.quizzes.quiz import Quiz
from quizgen.exchange.results.feedback import Feedback
from quizgen.exchange.results.report import report_html
from quizgen.grading.changes import moves_by_edited_rules
from quizgen.grading.decisions.actions import moved_by
from quizgen.grading.review.review_queue import tally
from quizgen.grading.site_work import take_in_site_work
from quizgen.grading.state import NotBuilt, QuizState, quiz_state
from quizgen.grading.week import next_step, without_papers
from quizgen.model.errors import QuizgenError, UnusableRecords
from quizgen.web.desk.pages import document, named_quiz, open_course, page, quiz_file, sheet_named

views = Blueprint("overview", __name__)


def quizzes() -> tuple[list[QuizState], list[Quiz], dict[str, str]]:
    """Those that are built, those that are not, and what is wrong with the rest, by name."""
    course, built, unbuilt, broken = open_course().course, [], [], {}
    for path in course.quiz_files:
        try:
            tally(state := quiz_state(course, path))
            built.append(state)
        except NotBuilt:
            unbuilt.append(course.quiz(path))
        except UnusableRecords:
            raise
        except QuizgenError as error:
            broken[path.stem] = str(error)
    return built, unbuilt, broken


def week_page(template: str, state: QuizState, **context: object) -> str:
    """A page that shows the steps of the week, and whatever the papers lack."""
    from quizgen.course.quizzes.plan import edited_since

    return page(
        template,
        state,
        quiz=state.quiz,
        step=next_step(state),
        edited=edited_since(state.edition, state.quiz, state.course.bank()),
        paperless=without_papers(state),
        **context,
    )


@views.get("/")
def course() -> str:
    built, unbuilt, broken = quizzes()
    rows = [(state.quiz, tally(state), next_step(state)) for state in built]
    return page("course", built=rows, unbuilt=unbuilt, broken=broken, has_roster=_has_roster())


@views.get("/quiz/<name>")
def quiz(name: str) -> str:
    from quizgen.workflows.authoring.new_quiz import try_quiz

    course = open_course().course
    take_in_site_work(course)
    with suppress(NotBuilt):
        pending = moved_by(moves_by_edited_rules(named_quiz(name)))
        open_course().catch_up(named_quiz(name))
        return week_page("quiz", named_quiz(name), pending=pending)
    quiz, trial, error = course.quiz(quiz_file(name)), None, ""
    try:
        trial = try_quiz(course, quiz)
    except QuizgenError as fault:
        error = str(fault)
    ready = _has_roster()
    return page("unbuilt", quiz=quiz, step="build", trial=trial, has_roster=ready, error=error)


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


def _has_roster() -> bool:
    return any(file.is_file() for file in open_course().course.roster_files)
