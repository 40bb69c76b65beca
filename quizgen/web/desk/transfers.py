"""Files that come in to be graded, and gradebooks that go out."""

import re
import tempfile
from pathlib import Path, PureWindowsPath

from flask import Blueprint, Response, request, send_from_directory
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from quizgen.files import WINDOWS_DEVICE
from quizgen.grading.actions import already_done
from quizgen.grading.intake import Intake, SlipError, read_files, record
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.web.desk.acting import form_token, perform, show
from quizgen.web.desk.pages import named_quiz, open_course, page
from quizgen.workflows.delivery.gradebook import Exported, WouldReplace, gradebook

views = Blueprint("transfers", __name__)

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')
_LONGEST_NAME = 200


@views.post("/quiz/<name>")
def hand_in(name: str) -> ResponseReturnValue:
    state = named_quiz(name)
    if done := already_done(state, form_token()):
        return show(done)
    store = state.folder / "uploads"
    agreed = request.form.getlist("agreed")
    paths: list[Path] = []
    taken: list[Intake] = []

    def take(state: QuizState) -> str:
        taken.append(record(state, batch, yes=bool(agreed)))
        files = paths[0].name + (f" and {len(paths) - 1} more" if paths[1:] else "")
        return f"Took in {files}." if taken[0].new else f"Found nothing new in {files}."

    try:
        # They are kept, since a doubt may send the marker to the file itself.
        paths = [_saved(each, store) for each in agreed]
        paths = paths or [_save(each, store) for each in _uploads("files")]
        batch = read_files(state, paths)
        done = perform(state, take, request.path)
    except SlipError as slip:
        waiting = [path.parent.parent.name for path in paths]
        return page("quiz", named_quiz(name), intake=slip.intake, waiting=waiting)
    except QuizgenError as error:
        return page("quiz", named_quiz(name), error=f"Nothing was graded. {error}"), 400
    return page("quiz", named_quiz(name), intake=taken[0], waiting=[], done=done)


@views.get("/gradebook")
def term_table() -> Response:
    suffix = ".xlsx" if request.args.get("format") == "xlsx" else ".csv"
    return download(_export(f"gradebook{suffix}").path.name)


@views.post("/gradebook")
def fill_gradebook() -> str:
    with tempfile.TemporaryDirectory() as folder:
        theirs = _save(_uploads("into")[0], Path(folder))
        try:
            return page("filled", exported=_export(f"filled-{theirs.name}", theirs))
        except WouldReplace as asked:
            mend = "Nothing was written. To replace them, go back and tick “Replace”."
            raise QuizgenError(f"{asked.grades}\n{mend}") from None


@views.get("/gradebook/<file>")
def download(file: str) -> Response:
    return send_from_directory(_gradebooks(), file, as_attachment=True)


def _gradebooks() -> Path:
    return open_course().course.root / "build" / "gradebooks"


def _export(name: str, into: Path | None = None) -> Exported:
    return gradebook(
        open_course().course,
        out=_gradebooks() / name,
        into=into,
        out_of=request.form.get("out_of", type=float),
        missing_as_zero=request.values.get("missing") == "zero",
        force=request.values.get("open") == "force",
        skip_open=request.values.get("open") == "skip",
        yes="replace" in request.form,
    )


def _uploads(field: str) -> list[FileStorage]:
    if uploads := [each for each in request.files.getlist(field) if each.filename]:
        return uploads
    raise QuizgenError("No file was chosen. Choose or drop one, and try again.")


def _save(upload: FileStorage, store: Path) -> Path:
    """In a new folder, under one whose name cannot be taken for a student's id."""
    store.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=store), "dropped")
    folder.mkdir()
    path = folder / _safe_name(upload.filename or "")
    upload.save(path)
    return path


def _saved(folder: str, store: Path) -> Path:
    """The file that `_save` put in the folder of this name."""
    files = store.glob(f"{folder}/dropped/*") if re.fullmatch(r"\w+", folder) else ()
    for path in files:
        return path
    raise QuizgenError("The files are no longer here. Drop them again.")


def _safe_name(given: str) -> str:
    """Spaces and accents stay, because an LMS's file name says whose work it is."""
    name = Path(_UNSAFE.sub("_", PureWindowsPath(given).name).strip(" .") or "file")
    stem = name.stem.encode()[:_LONGEST_NAME].decode(errors="ignore")
    return ("_" if WINDOWS_DEVICE.fullmatch(stem) else "") + stem + name.suffix[:12]
