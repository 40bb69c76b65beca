"""Grades that go out: a table for the term, or a filled copy of an LMS's file."""

from pathlib import Path

from flask import Blueprint, request, send_from_directory
from flask.typing import ResponseReturnValue

from quizgen.grading.decisions.actions import changed_since
from quizgen.model.errors import QuizgenError
from quizgen.web.desk.overview import quizzes
from quizgen.web.desk.pages import open_course, page, quiz_file
from quizgen.web.desk.uploads import folder_of, save, saved, uploads
from quizgen.workflows.delivery.gradebook import Exported, WouldReplace, gradebook

views = Blueprint("gradebook", __name__, url_prefix="/gradebook")


@views.get("")
def forms() -> str:
    return _page()


@views.post("")
def write() -> ResponseReturnValue:
    form, store, theirs = request.form, _folder() / "uploads", None
    try:
        if "format" in form:
            name = "gradebook.xlsx" if form["format"] == "xlsx" else "gradebook.csv"
            return _ready(_export(name), filled=False)
        again = form.get("kept") and not request.files.get("into")
        theirs = saved(form["kept"], store) if again else save(uploads("into")[0], store)
        return _ready(_export(f"filled-{theirs.name}", theirs), filled=True)
    except WouldReplace as asked:
        return _page(theirs, f"{asked.grades}\nNothing was written.", replacing=True), 409
    except QuizgenError as error:
        return _page(theirs, str(error)), 400


@views.get("/<file>")
def download(file: str) -> ResponseReturnValue:
    records, after = open_course().course.records, request.args.get("after", 2**62, int)
    if changed_since(records, records.quizzes(), after):
        return _page(error="Marks have changed since that file was made. Make it again."), 409
    return send_from_directory(_folder(), file, as_attachment=True)


def _ready(exported: Exported, filled: bool) -> str:
    after = open_course().course.records.last_entry()
    return page("filled", exported=exported, filled=filled, after=after)


def _page(kept: Path | None = None, error: str = "", replacing: bool = False) -> str:
    return page(
        "gradebook",
        built=quizzes()[0],
        typed=request.values,
        kept=kept and (folder_of(kept), kept.name),
        error=error,
        replacing=replacing,
    )


def _folder() -> Path:
    return open_course().course.root / "build" / "gradebooks"


def _export(name: str, into: Path | None = None) -> Exported:
    form = request.form
    return gradebook(
        open_course().course,
        *(quiz_file(each) for each in form.getlist("quiz") if each),
        out=_folder() / name,
        into=into,
        column=form.get("column", "").strip() or None,
        out_of=form.get("out_of", type=float),
        drop_lowest=max(0, form.get("drop_lowest", 0, int)),
        missing_as_zero=form.get("missing") == "zero",
        force=form.get("open") == "force",
        skip_open=form.get("open") == "skip",
        yes="replace" in form,
    )
