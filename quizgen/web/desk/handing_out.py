"""Build a quiz, and get it to the students: on paper, in an LMS, or on the site."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from flask import Blueprint, Response, abort, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from quizgen.course.links import site_settings
from quizgen.grading.state import MAKEUP_FOLDER, QuizState
from quizgen.web.desk import work
from quizgen.web.desk.jobs import Job
from quizgen.web.desk.overview import week_page
from quizgen.web.desk.pages import named_quiz, open_course, quiz_file
from quizgen.web.desk.waiting import begin
from quizgen.workflows.online.links import links

views = Blueprint("handing_out", __name__, url_prefix="/quiz/<name>")

_FILES = {
    "print.pdf": "print.pdf",
    "papers.zip": "students/*",
    "keys.zip": "keys/*",
    "makeup.pdf": f"{MAKEUP_FOLDER}/print.pdf",
    "makeup.zip": f"{MAKEUP_FOLDER}/students/*",
    "makeup-keys.zip": f"{MAKEUP_FOLDER}/keys/*",
}


def begin_build(name: str, place: str, how: str = "") -> ResponseReturnValue:
    building = partial(work.build, quiz_file(name), how == "redraw", how == "as recorded")
    return begin(Job("Building the papers", place, name), building)


@views.post("/build")
def build(name: str) -> ResponseReturnValue:
    return begin_build(name, url_for(".ways", name=name), request.form.get("how", ""))


@views.get("/hand-out")
def ways(name: str) -> str:
    state, site = named_quiz(name), open_course().site
    return week_page(
        "hand_out",
        state,
        ready=[each for each in _FILES if _files(state, each)],
        site=site,
        site_is_open=site and not site.outcome and site.step.title == work.SITE_IS_OPEN,
        settings=state.course.settings.site,
    )


@views.get("/download/<file>")
def download(name: str, file: str) -> Response:
    files = _files(named_quiz(name), file) or abort(404, "Build the quiz from its page first.")
    if file.endswith(".pdf"):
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
    opened = open_course()
    if request.form.get("action") == "stop":
        if opened.site:
            opened.site.stop()
        opened.site = None
    elif not opened.site or opened.site.outcome:
        site_settings(opened.course)
        run_site = current_app.config.get("RUN_SITE") or abort(404, "This desk has no site.")
        opened.site = Job("The students' site", "")
        opened.site.start(opened.course.root, run_site)
    return redirect(url_for(".ways", name=name), 303)


@views.get("/links")
def download_links(name: str) -> Response:
    course, staff = open_course().course, "staff" in request.args
    out = course.root / "build" / ("staff-links.csv" if staff else "links.csv")
    links(course, staff=staff, out=out)
    return send_file(out, as_attachment=True)


def _files(state: QuizState, name: str) -> list[Path]:
    with suppress(KeyError):
        return sorted(each for each in state.folder.glob(_FILES[name]) if each.name[0] != ".")
    return []
