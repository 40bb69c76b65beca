"""The copies of the records in `backups/`.

Records only grow, so `records-latest.sqlite` is kept up to date by copying the new rows alone.
A day's first change sets it aside under its date, and starts it anew.
"""

import re
import sqlite3
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

FOLDER = "backups"
LATEST = "records-latest.sqlite"
DAYS_KEPT = 7
CORRECTIONS_KEPT = 5
_PATIENCE_SECONDS = 600
_DATED = re.compile(r"records-[\d-]+-(?P<occasion>[a-z][\w-]*)\.sqlite")
_KEPT_FOR_GOOD = "format-", "replaced"


def back_up(records: Path, occasion: str) -> Path:
    """Copy all that has been committed."""
    copy = _copied(records, dated_name(records, datetime.now(), occasion))
    _prune(copy.parent)
    return copy


def keep_up(records: Path) -> None:
    """Bring the latest copy up to date. The caller keeps other writers waiting."""
    latest = records.parent / FOLDER / LATEST
    if latest.exists():
        written = datetime.fromtimestamp(latest.stat().st_mtime)
        if written.date() == date.today() and _extended(latest, records):
            return
        latest.replace(dated_name(records, written, "daily"))
    _copied(records, latest)
    _prune(latest.parent)


def dated_name(records: Path, time: datetime, occasion: str) -> Path:
    folder = records.parent / FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"records-{time:%Y%m%d-%H%M%S-%f}-{occasion}.sqlite"


def newest_first(records: Path) -> list[Path]:
    copies = (records.parent / FOLDER).glob("records-*.sqlite")
    return sorted((each for each in copies if "replaced" not in each.name), reverse=True)


def is_sound(copy: Path) -> bool:
    """Whether SQLite finds nothing damaged in it. This reads the whole file."""
    try:
        with closing(connect(copy)) as file:
            sound = file.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
            return sound and bool(file.execute("SELECT secret FROM course").fetchone())
    except sqlite3.Error:
        return False


def way_back(records: Path) -> str:
    """What to tell someone whose records are damaged."""
    if copy := next(filter(is_sound, newest_first(records)), None):
        return f"Run `quizgen restore {FOLDER}/{copy.name}` to put the newest sound backup back."
    return "No sound backup is here. With a copy from elsewhere, run `quizgen restore FILE`."


def connect(path: Path) -> sqlite3.Connection:
    """Open a file that is there already."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(address, timeout=_PATIENCE_SECONDS, uri=True)


def copy_records(source: Path, target: Path) -> None:
    """Page by page, so that a change that is under way is left out whole."""
    target.touch(mode=0o600)
    with closing(connect(source)) as original, closing(connect(target)) as copy:
        original.backup(copy)


def _copied(records: Path, copy: Path) -> Path:
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    draft = copy.with_name(".partial")
    try:
        draft.unlink(missing_ok=True)
        copy_records(records, draft)
        copy.with_name(f"{copy.name}-journal").unlink(missing_ok=True)
        return draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)


def _extended(copy: Path, records: Path) -> bool:
    """Add the rows that the copy lacks, unless it is no earlier state of these records."""
    tables = "SELECT name, user_version FROM sqlite_master, pragma_user_version WHERE type='table'"
    try:
        with closing(connect(records)) as source, closing(connect(copy)) as target:
            # The records have just reached the disk. Waiting for it again would halve the pace.
            target.execute("PRAGMA synchronous = OFF")
            names = source.execute(tables).fetchall()
            if names != target.execute(tables).fetchall():
                return False
            for name, _ in names:
                query = f"SELECT rowid, * FROM {name}"
                last = target.execute(f"{query} ORDER BY rowid DESC LIMIT 1").fetchone()
                rows = source.execute(f"{query} WHERE rowid >= ?", [last[0] if last else 0])
                if last and rows.fetchone() != last:
                    return False
                blanks = ", ".join("?" * (len(rows.description) - 1))
                target.executemany(f"INSERT INTO {name} VALUES ({blanks})", (r[1:] for r in rows))
            target.commit()
    except sqlite3.Error:
        return False
    return True


def _prune(folder: Path) -> None:
    days: list[Path] = []
    corrections: list[Path] = []
    for path in sorted(folder.iterdir()):
        if (name := _DATED.fullmatch(path.name)) and not name[1].startswith(_KEPT_FOR_GOOD):
            (days if name["occasion"] == "daily" else corrections).append(path)
    for path in days[:-DAYS_KEPT] + corrections[:-CORRECTIONS_KEPT]:
        path.unlink(missing_ok=True)
