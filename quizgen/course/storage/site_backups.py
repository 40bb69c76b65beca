"""The copies in `backups/` of the site's databases, whose rows change and so are copied whole."""

import logging
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from quizgen.course.storage import backups

SITE_FILE = "site.sqlite"
LTI_FILE = "lti/lti.sqlite"

_log = logging.getLogger(__name__)


def copy_of(root: Path, name: str) -> Path:
    return root / backups.FOLDER / f"{Path(name).stem}-latest.sqlite"


def keep_up(root: Path) -> None:
    """Copy those that have changed. If that fails, the work goes on."""
    for name in (SITE_FILE, LTI_FILE):
        path, copy = root / name, copy_of(root, name)
        try:
            if (changed := _changed(path)) and changed != _changed(copy):
                _copy(path, copy)
                os.utime(copy, ns=(changed, changed))
        except (OSError, sqlite3.Error) as error:
            _log.warning("%s could not be copied into backups/: %s.", name, error)


def put_back(root: Path, name: str) -> None:
    """If the file is lost. Starting it anew would end every link, and then replace the copy."""
    path, copy = root / name, copy_of(root, name)
    if _holds_data(copy) and not _holds_data(path):
        # A log left behind would be played into the file that takes this name.
        for end in ("-wal", "-shm"):
            Path(f"{path}{end}").unlink(missing_ok=True)
        _copy(copy, path)
        _log.warning("%s was missing or empty, so backups/%s took its place.", name, copy.name)


def advice(root: Path, name: str, error: Exception) -> str:
    damaged = getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB")
    if damaged and _holds_data(copy_of(root, name)):
        return f"{error}. Stop the site and move this file away: its backup then takes its place."
    return f"{error}. Check that the disk has room and that the folder is writable."


def _holds_data(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _changed(path: Path) -> int:
    files = filter(_holds_data, (path, Path(f"{path}-wal")))
    return max((each.stat().st_mtime_ns for each in files), default=0)


def _copy(source: Path, target: Path) -> None:
    """A damaged file never replaces a sound one."""
    target.parent.mkdir(mode=0o700, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        backups.copy_records(source, draft)
        with closing(backups.connect(draft)) as file:
            if file.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError(f"{source.name} is damaged")
        draft.replace(target)
