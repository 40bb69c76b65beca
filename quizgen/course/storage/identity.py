"""Whether the records in a folder are its course's, and up to date. Nothing here changes them."""

import hashlib
import re
import shutil
import sqlite3
import tomllib
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from quizgen.course.storage import backups
from quizgen.course.storage.last_record import holds, last_noted
from quizgen.files import decode, write_file
from quizgen.model.errors import QuizgenError, UnusableRecords

KEPT_OUT_OF_GIT = "# The secret, the keys and students' data stay out of git."
_ID_LINE = re.compile(r"""^[ \t]*(["']?)id\1[ \t]*=.*\n?""", re.MULTILINE)


def id_of(records: Path) -> str | None:
    """The id of the course that these records are of, unless the file is missing or empty.

    It follows from their secret, and tells nothing of it.
    """
    if not records.is_file():
        return None
    with closing(backups.connect(records)) as file:
        if not file.execute("SELECT 1 FROM sqlite_master").fetchone():
            return None
        row = file.execute("SELECT secret FROM course").fetchone()
    return hashlib.sha256(b"course id" + row[0]).hexdigest()[:16] if row else None


def id_of_copy(copy: Path) -> str:
    """As `id_of`, for a file that the user has named."""
    if not copy.is_file():
        raise QuizgenError("there is no such file.", copy)
    if not backups.is_sound(copy) or not (found := id_of(copy)):
        raise QuizgenError("this is not a sound copy of a course's records.", copy)
    return found


def write_id(settings: Path, course_id: str) -> None:
    """Put the id on the file's first line, in place of any other, and change nothing else."""
    path = settings.resolve()
    text, encoding, mark = decode(path.read_bytes(), str(settings))
    if "id" in tomllib.loads(text):
        text = _ID_LINE.sub("", text, count=1)
    end = "\r\n" if "\r\n" in text else "\n"
    line = f'id = "{course_id}"  # ties this course to its records{end}'
    draft = path.with_name(f".{path.name}.{course_id}")
    write_file(draft, mark + (line + text).encode(encoding or "utf-8"))
    with suppress(FileNotFoundError):  # Another command has just done the same.
        shutil.copymode(path, draft)
        draft.replace(path)


def require_own_records(records: Path, course_id: str) -> None:
    """Refuse records that would lead to new numbers, or to grades from an earlier state."""
    try:
        found = id_of(records)
        outdated = found and _is_outdated(records, records)
    except sqlite3.Error as error:
        if isinstance(error, sqlite3.OperationalError) and "no such" not in str(error):
            raise QuizgenError(f"{error}. Check that it can be read.", records) from error
        raise UnusableRecords(f"{error}. {backups.way_back(records)}", records) from error
    if found is None and (course_id or _had_records(records)):
        state = "holds no records" if records.exists() else "is missing"
        trouble = f"{state}, and only the course's records can grade its papers"
        other = "quizgen init DIR --from .", "starts another course, with new numbers"
    elif course_id and found != course_id:
        trouble = f"is another course's: its id is {found}, and course.toml has {course_id}"
        other = "delete the line `id` from course.toml", "if that is what is wrong"
    elif outdated:
        trouble = "is older than the records last used here, or comes from another copy"
        other = f"quizgen restore {records.name}", "goes on with it, without the later changes"
    else:
        return
    fitting = (each for each in backups.newest_first(records) if _fits(each, records, course_id))
    if copy := next(fitting, None):
        way = f"quizgen restore {backups.FOLDER}/{copy.name}", "puts the newest backup back"
    else:
        way = "quizgen restore FILE", f"takes {records.name} from where the course was last used"
    ways = (f"  {step:<{max(len(way[0]), len(other[0]))}}  {does}" for step, does in (way, other))
    git = " Git does not carry the records." if found is None and not copy else ""
    raise UnusableRecords(
        "\n".join([f"{records} {trouble}.{git} Nothing was changed. Choose:", *ways])
    )


def _fits(copy: Path, records: Path, course_id: str) -> bool:
    if not backups.is_sound(copy) or course_id not in ("", id_of(copy)):
        return False
    return id_of(copy) != id_of(records) or not _is_outdated(copy, records)


def _is_outdated(copy: Path, records: Path) -> bool:
    last = last_noted(records)
    with closing(backups.connect(copy)) as file:
        if last is not None:
            return not holds(file, last)
        # The first release left no note, but its keys name the papers that it had drawn.
        query = "SELECT 1 FROM papers WHERE code = ?"
        return any(not file.execute(query, [c]).fetchone() for c in _built_codes(records.parent))


def _built_codes(root: Path) -> set[str]:
    codes = set()
    for path in root.glob("build/*/keys/variants.jsonl"):
        with suppress(OSError, msgspec.DecodeError, KeyError), path.open("rb") as lines:
            codes.add(msgspec.json.decode(lines.readline())["paper"])
    return codes


def _had_records(records: Path) -> bool:
    """For a course with no id, which may also be a folder that was just set up by hand."""
    root = records.parent
    ignored = root / ".gitignore"
    return (
        last_noted(records) is not None
        or bool(backups.newest_first(records))
        or any(root.glob("build/*/students"))
        or (ignored.is_file() and KEPT_OUT_OF_GIT.encode() in ignored.read_bytes())
    )
