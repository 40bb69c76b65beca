"""Build a quiz, and get it to the students: on paper, in an LMS, or on the site."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from flask import Blueprint, Response, abort, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from quizgen.course.links import site_settings
from quizgen.course.storage.records import Entry
from quizgen.grading.decisions.actions import COURSE, Pending
from quizgen.grading.decisions.conflicts import Conflict
from quizgen.grading.state import MAKEUP_FOLDER, QuizState
from quizgen.model.actions import Action
from quizgen.web.desk import work
from quizgen.web.desk.acting import posted
from quizgen.web.desk.jobs import Job
from quizgen.web.desk.overview import week_page
from quizgen.web.desk.pages import named_quiz, open_course, quiz_file
from quizgen.web.desk.waiting import begin
from quizgen.workflows.building.build import Drawing
from quizgen.workflows.building.paper_files import CLASS_NOTEBOOK, files_are_current
from quizgen.workflows.online.links import links

views = Blueprint("handing_out", __name__, url_prefix="/quiz/<name>")

_BUILDING = "Building the papers"
_FILES = {
    CLASS_NOTEBOOK: CLASS_NOTEBOOK,
    "print.pdf": "print.pdf",
    "papers.zip": "students/*",
    "keys.zip": "keys/*",
    "makeup.pdf": f"{MAKEUP_FOLDER}/print.pdf",
    "makeup.zip": f"{MAKEUP_FOLDER}/students/*",
    "makeup-keys.zip": f"{MAKEUP_FOLDER}/keys/*",
}


def reprint(name: str, done: Entry[Action]) -> ResponseReturnValue:
    """Have the files follow an action that changed the papers, and then show it."""
    job = Job(_BUILDING, done.value.place, name)
    return begin(job, partial(work.reprint, quiz_file(name), done.number))


@views.post("/build")
def build(name: str) -> ResponseReturnValue:
    asked, place = request.form.get("how"), url_for(".ways", name=name)
    how = Drawing(asked == "redraw", asked == "as recorded", asked == "class notebook")
    building = partial(work.build, quiz_file(name), how, posted(place))
    return begin(Job(_BUILDING, place, name), building)


@views.get("/hand-out")
def ways(name: str) -> str:
    state, site = named_quiz(name), open_course().site
    current = files_are_current(state)
    return week_page(
        "hand_out",
        state,
        current=current,
        ready=[each for each in _FILES if current and _files(state, each)],
        site=site,
        site_is_open=site and not site.outcome and site.step.title == work.SITE_IS_OPEN,
        settings=state.course.settings.site,
    )


@views.get("/download/<file>")
def download(name: str, file: str) -> Response:
    state = named_quiz(name)
    if not files_are_current(state):
        raise Conflict("The files are not up to date. Update them under Hand out.")
    files = _files(state, file) or abort(404, "That file is not built yet.")
    if not file.endswith(".zip"):
        return send_file(files[0], as_attachment=True, download_name=f"{name}-{file}")
    packed = TemporaryFile()  # noqa: SIM115 (the response closes it)
    work.pack(packed, files, files[0].parent)
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name=f"{name}-{file}")


@views.post("/export")
def export(name: str) -> ResponseReturnValue:
    from quizgen.exchange.export.formats import FORMATS

    state, to = named_quiz(name), request.form["to"]
    out = state.folder / f"{name}-{to}{(FORMATS.get(to) or abort(404)).suffix}"
    job = Job(f"Exporting for {to.title()}", url_for(".ways", name=name), name)
    return begin(job, partial(work.export, state.quiz.path, to, out))


@views.post("/site")
def site(name: str) -> ResponseReturnValue:
    opened, place, words = open_course(), url_for(".ways", name=name), ""
    if request.form.get("action") == "stop":
        words = "Stopped the students' site." if opened.stop_site() else ""
    elif not opened.site or opened.site.outcome:
        site_settings(opened.course)
        run_site = current_app.config.get("RUN_SITE") or abort(404, "This desk has no site.")
        opened.site = Job("The students' site", "")
        opened.site.start(opened.course.root, run_site)
        words = "Started the students' site."
    if words:
        Pending(opened.course.records, COURSE, posted(place)).done(words, way_back=place)
    return redirect(place, 303)


@views.get("/links")
def download_links(name: str) -> Response:
    course, staff = open_course().course, "staff" in request.args
    out = course.root / "build" / ("staff-links.csv" if staff else "links.csv")
    links(course, staff=staff, out=out)
    return send_file(out, as_attachment=True)


def _files(state: QuizState, name: str) -> list[Path]:
    found = state.folder.glob(_FILES[name]) if name in _FILES else ()
    return sorted(each for each in found if each.name[0] != ".")
