"""Keep the files that a form sends."""

import re
import tempfile
from pathlib import Path, PureWindowsPath

from flask import request
from werkzeug.datastructures import FileStorage

from quizgen.files import WINDOWS_DEVICE
from quizgen.model.errors import QuizgenError

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')
_LONGEST_NAME = 200


def uploads(field: str) -> list[FileStorage]:
    if uploads := [each for each in request.files.getlist(field) if each.filename]:
        return uploads
    raise QuizgenError("No file was chosen. Choose or drop one, and try again.")


def save(upload: FileStorage, store: Path) -> Path:
    """In a new folder, under one whose name cannot be taken for a student's id."""
    store.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=store), "dropped")
    folder.mkdir()
    path = folder / _safe_name(upload.filename or "")
    upload.save(path)
    upload.close()
    return path


def folder_of(file: Path) -> str:
    """The name by which `saved` finds it again."""
    return file.parent.parent.name


def saved(folder: str, store: Path) -> Path:
    """The file that `save` put in the folder of this name."""
    files = store.glob(f"{folder}/dropped/*") if re.fullmatch(r"\w+", folder) else ()
    for path in files:
        return path
    raise QuizgenError("The files are no longer here. Drop them again.")


def _safe_name(given: str) -> str:
    """Spaces and accents stay, because an LMS's file name says whose work it is."""
    name = Path(_UNSAFE.sub("_", PureWindowsPath(given).name).strip(" .") or "file")
    stem = name.stem.encode()[:_LONGEST_NAME].decode(errors="ignore")
    return ("_" if WINDOWS_DEVICE.fullmatch(stem) else "") + stem + name.suffix[:12]
