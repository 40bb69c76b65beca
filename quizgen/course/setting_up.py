"""Change a course's settings and its roster."""

import shutil
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import msgspec

from quizgen.course.editing import with_values
from quizgen.course.folder import SETTINGS_FILE, Course
from quizgen.course.settings import Settings
from quizgen.course.students.directory import respelled
from quizgen.course.students.roster import read_roster
from quizgen.course.toml import explained
from quizgen.files import decode, write_file
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student


@dataclass(frozen=True)
class RosterChange:
    students: Sequence[Student]
    added: Sequence[Student]
    dropped: Sequence[Student]
    changed: Sequence[tuple[Student, Student]]


def checked_settings(text: str, values: Mapping[str, object]) -> str:
    text = with_values(text, values)
    try:
        settings = msgspec.convert(tomllib.loads(text), Settings)
    except msgspec.ValidationError as error:
        raise QuizgenError(explained(str(error), Settings), "Not saved") from None
    if "site.url" in values and settings.site.trouble:
        raise QuizgenError(settings.site.trouble, "Not saved")
    return text


def change_settings(course: Course, values: Mapping[str, object]) -> None:
    path = course.root / SETTINGS_FILE
    write_file(path, checked_settings(decode(path.read_bytes(), str(path)).text, values))


def class_of(course: Course) -> list[Student]:
    """Nobody, before there is a roster."""
    files = [file for file in course.roster_files if file.is_file()]
    return read_roster(*files) if files else []


def roster_change(course: Course, file: Path) -> RosterChange:
    """What putting this file in place of the first roster would do."""
    try:
        before = {each.id: each for each in class_of(course)}
    except QuizgenError:
        before = {}  # Replacing it is the mend.
    after = respelled(read_roster(file, *course.roster_files[1:], known=before), before)
    staying = {each.id for each in after}
    return RosterChange(
        students=after,
        added=[each for each in after if each.id not in before],
        dropped=[each for each in before.values() if each.id not in staying],
        changed=[(before[each.id], each) for each in after if before.get(each.id, each) != each],
    )


def roster_name(course: Course, file: Path) -> str:
    """The name that this file would get as the first roster."""
    return Path(_rosters(course)[0]).with_suffix(file.suffix.lower() or ".csv").as_posix()


def _rosters(course: Course) -> Sequence[str]:
    named = course.settings.roster
    return [named] if isinstance(named, str) else named or ["roster.csv"]


def replace_roster(course: Course, file: Path) -> None:
    """Whatever is replaced is kept in `backups/`."""
    roster_change(course, file)
    (first, *others), name = _rosters(course), roster_name(course, file)
    if (course.root / name).exists():
        (course.root / "backups").mkdir(exist_ok=True)
        shutil.copy2(course.root / name, mkdtemp(prefix="roster-", dir=course.root / "backups"))
    write_file(course.root / name, file.read_bytes())
    if name != first:
        change_settings(course, {"roster": [name, *others] if others else name})
