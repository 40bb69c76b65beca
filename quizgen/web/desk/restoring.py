"""The backups of the records: what one holds, and putting it in place.

These pages work without the records, and are the only ones while those are lost or damaged.
"""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.course.folder import RECORDS_FILE
from quizgen.course.storage import backups
from quizgen.grading.decisions.actions import COURSE, Pending, already_done
from quizgen.model.errors import QuizgenError
from quizgen.shipped import files_stamp
from quizgen.web.desk.acting import posted, show
from quizgen.web.desk.jobs import warnings
from quizgen.web.desk.pages import open_course, page, when
from quizgen.web.desk.uploads import save, uploads
from quizgen.workflows.corrections.restore import look_into, restore

views = Blueprint("restoring", __name__, url_prefix="/backups")

_UPLOADS = "build/records/uploads"


@views.get("")
def copies() -> ResponseReturnValue:
    """With unusable records, go straight to the newest copy that can replace them."""
    if open_course().records_trouble():
        for name, file in _copies().items():
            with suppress(QuizgenError):
                look_into(open_course().course, file)
                return redirect(url_for(".one", copy=name))
    return _page()


@views.get("/copy")
def one(error: str = "") -> ResponseReturnValue:
    file = _named()
    try:
        found = look_into(open_course().course, file)
    except QuizgenError as unsound:
        return _page(error=str(unsound)), 400
    return _page(chosen=request.args["copy"], found=found, stamp=files_stamp(file), error=error)


@views.post("")
def upload() -> ResponseReturnValue:
    root = open_course().course.root
    file = save(uploads("files")[0], root / _UPLOADS)
    return redirect(url_for(".one", copy=file.relative_to(root).as_posix()), 303)


@views.post("/copy")
def put_in_place() -> ResponseReturnValue:
    opened, asked = open_course(), posted(url_for("overview.course"))
    if not opened.records_trouble() and (
        done := already_done(opened.course.records, COURSE, asked.token)
    ):
        return show(done)
    file, root = _named(), opened.course.root
    if request.form.get("stamp") != files_stamp(file):
        return one("Not restored: that copy has changed since it was shown. This is it now.")
    if busy := next((job for job in opened.jobs.values() if not job.outcome), None):
        return one(f"Not restored. Wait until this has ended: {busy.title}.")
    opened.stop_site()
    with warnings():  # The page has shown them.
        kept = restore(opened.course, file)
    opened.damage, words = "", f"Restored the records from {file.name}."
    # The first is what `records.sqlite` was, unless that is itself what was chosen.
    former = [each.relative_to(root).as_posix() for each in kept[:1] if backups.is_sound(each)]
    way_back = url_for(".one", copy=former[0]) if former else ""
    return show(Pending(opened.course.records, COURSE, asked).done(words, way_back=way_back))


def _copies() -> dict[str, Path]:
    """By their names in the course's folder, the likeliest first."""
    opened = open_course()
    records, root = opened.course.root / RECORDS_FILE, opened.course.root
    replaced = sorted(root.glob(f"{backups.FOLDER}/records-*-replaced.sqlite"), reverse=True)
    files = [*backups.newest_first(records), *replaced]
    if opened.records_trouble() and backups.is_sound(records):
        files.append(records)
    return {each.relative_to(root).as_posix(): each for each in files}


def _named() -> Path:
    root = open_course().course.root
    sent = {each.relative_to(root).as_posix(): each for each in root.glob(f"{_UPLOADS}/*/*/*")}
    return (_copies() | sent).get(request.args["copy"]) or abort(404, "That copy is not here.")


def _page(**context: object) -> str:
    trouble = open_course().records_trouble()
    written = {
        name: when(None, datetime.fromtimestamp(file.stat().st_mtime, UTC).isoformat())
        for name, file in _copies().items()
    }
    shown = {"chosen": "", "found": None, "unusable": trouble, "is_course": not trouble}
    return page("backups", None, written=written, **shown | context)
