"""Start a course."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from quizgen.course.folder import RECORDS_FILE, SETTINGS_FILE, Course
from quizgen.course.output_paths import WRITTEN
from quizgen.course.setting_up import checked_settings
from quizgen.course.storage.identity import KEPT_OUT_OF_GIT, id_of, write_id
from quizgen.course.storage.last_record import NOTE
from quizgen.course.storage.records import Records
from quizgen.course.storage.site_backups import SITE_FILE
from quizgen.course.zones import computer_zone
from quizgen.files import decode, write_file
from quizgen.model.errors import QuizgenError
from quizgen.shipped import EXAMPLES

# What holds the secret, keys or personal data.
_PRIVATE = (
    *(f"{RECORDS_FILE}*", f"{SITE_FILE}*", "backups/", "scans/", "build/", "roster*", "links*"),
    *(NOTE, WRITTEN, ".drafts/"),
)
_REUSED = SETTINGS_FILE, "quizzes", "problem_bank", "templates", "fonts"


def init(
    folder: str | Path,
    *,
    semester: bool = False,
    probability: bool = False,
    source: str | Path | None = None,
) -> Course:
    """Make a course that builds at once. No file that is already there is overwritten.

    `semester` adds fourteen weeks of quizzes on inference, and `probability` fourteen on
    probability. `source` is an earlier course, whose quizzes and settings are taken over, but not
    its students, its secret or its id.
    """
    root = Path(folder)
    if semester and probability:
        raise QuizgenError(
            "A course holds one semester. Choose --semester (inference) or --probability, "
            "and start the other in a folder of its own."
        )
    if (root / SETTINGS_FILE).exists():
        raise QuizgenError(f"{root} is a course already. Name a new folder.")
    if source is not None and not Path(source, SETTINGS_FILE).is_file():
        raise QuizgenError(f"{source} is not a course: it has no {SETTINGS_FILE}.")
    root.mkdir(parents=True, exist_ok=True)
    _ignore_in_git(root)
    if source is not None:
        if not (root / "roster.csv").exists():
            write_file(root / "roster.csv", "id,name,email,section\n")
        for name in _REUSED:
            _copy(Path(source, name), root / name)
    if semester or probability:
        _copy(EXAMPLES / ("probability" if probability else "semester"), root / "quizzes")
    if source is None:
        _copy(EXAMPLES / "starter", root)
    return _begin(root)


def start_course(root: Path, settings: Mapping[str, object]) -> Course:
    """Make a course with these settings, and no example students or quizzes."""
    text = checked_settings("", settings)
    _ignore_in_git(root)
    write_file(root / SETTINGS_FILE, text)
    return _begin(root)


def _begin(root: Path) -> Course:
    _name_zone(root)
    Records(root / RECORDS_FILE).close()  # This draws the secret.
    write_id(root / SETTINGS_FILE, id_of(root / RECORDS_FILE) or "")
    return Course(root)


def _name_zone(root: Path) -> None:
    if not Course(root).settings.timezone:
        path = root / SETTINGS_FILE
        line = f'timezone = "{computer_zone()}"  # of due dates, and of times that name no zone\n'
        write_file(path, line + decode(path.read_bytes(), str(path)).text)


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        target.mkdir(exist_ok=True)
        for child in source.iterdir():
            if child.name != "__pycache__":
                _copy(child, target / child.name)
    elif source.exists() and not target.exists():
        shutil.copyfile(source, target)


def _ignore_in_git(root: Path) -> None:
    path = root / ".gitignore"
    before = path.read_bytes().rstrip() + b"\n\n" if path.exists() else b""
    lines = KEPT_OUT_OF_GIT, *_PRIVATE, "__pycache__/"
    write_file(path, before + "\n".join(lines).encode() + b"\n")
