"""What the names of a file and its folders say about who handed it in."""

import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from quizgen.course.students.directory import Directory, only
from quizgen.model.student import Student
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.lms_names import canvas_name, moodle_name
from quizgen.submissions.times import read_times
from quizgen.tables.cells import plain

_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_[A-Za-z0-9]+_.+")
_BLACKBOARD = re.compile(r"(?P<start>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>.*)")
_BRIGHTSPACE = re.compile(
    r"\d+-\d+ - (?P<name>.+?) ?- (?P<day>(?:(?! - ).){0,30}?\d{4}(?:(?! - ).){0,10}?),? "
    r"(?P<hour>\d\d?)[:_h]?(?P<minute>\d\d)(?P<half> ?[AaPp]\.?[Mm]\b)?(?:\W.*)?"
)


@dataclass(frozen=True, kw_only=True)
class Upload:
    students: tuple[Student, ...] = ()
    """Who handed it in: several for namesakes or a group, none if the names do not say."""
    handed_in: bool = False
    """Whether an LMS or a student's folder holds it, so that it cannot be one of our outputs."""
    stranger: str = ""
    """The name of an uploader who is known not to be on the roster."""
    guess: Student | None = None
    """Whom the name suggests, too weakly to dispute what the file says."""
    receipt: bool = False
    """Whether it is the LMS's note about an attempt."""
    late: bool = False
    sent: datetime | None = None
    unread_time: str = ""
    serial: int | None = None


def read_upload(names: Sequence[str], issued: IssuedPapers) -> Upload:
    """The outermost name counts, since students choose the inner ones."""
    names = [unicodedata.normalize("NFC", name) for name in names]
    for name in names:
        for pattern in (_canvas, _brightspace, _moodle, _blackboard):
            if upload := pattern(name, issued):
                return upload
    stems = [re.sub(r"(\.[A-Za-z]{1,5})+$", "", name) for name in names]
    for depth, stem in enumerate(stems, 1):
        if student := _spelled_out(stem, issued.directory):
            return Upload(students=(student,), handed_in=depth < len(stems))
    guesses = (issued.directory.find(stem) for stem in reversed(stems))
    # Brightspace puts a list of the uploads into its zip.
    return Upload(guess=next(filter(None, guesses), None), receipt=names[-1] == "index.html")


def chance_names(path: Path, issued: IssuedPapers) -> frozenset[str]:
    """The names that the instructor chose for a path, and that may only seem an uploader's.

    A folder `2027` may be a year as well as an id, unless classmates have folders beside it.
    """
    path = Path(os.path.normpath(path.absolute()))
    names = set()
    for each in [path] if path.is_dir() else [path.parent, path]:
        upload = read_upload([each.name], issued)
        holds_files = each.is_dir() or each.suffix.lower() == ".zip"
        weak = not upload.handed_in if upload.students else upload.handed_in and holds_files
        if weak and not _beside_classmates(each, upload, issued):
            names.add(each.name)
    return frozenset(names)


def _beside_classmates(path: Path, upload: Upload, issued: IssuedPapers) -> bool:
    with suppress(OSError), os.scandir(path.parent) as neighbours:
        owners = (read_upload([each.name], issued).students for each in neighbours)
        return any(students and students != upload.students for students in owners)
    return False


def _spelled_out(stem: str, directory: Directory) -> Student | None:
    """The student whose id or login is the name, or a word in it."""
    words = [word for word in re.split(r"[\s_,()\[\]-]+", stem) if len(word) > 3]
    # In `1.ipynb` or `section/2/` the number is more likely a count than an id.
    whole = [] if stem.isdecimal() and len(stem) < 3 else [stem]
    for texts in (whole, words):
        if found := {student for text in texts if (student := directory.with_account(text))}:
            return only(list(found))
    return None


def _known(student: Student | None, name: str, issued: IssuedPapers) -> tuple[Student, ...]:
    return (student,) if student else tuple(issued.directory.named(name))


def _canvas(name: str, issued: IssuedPapers) -> Upload | None:
    if anonymous := _CANVAS_ANONYMOUS.fullmatch(name):
        return Upload(handed_in=True, late=bool(anonymous["late"]))
    found = canvas_name(name)
    if found is None:
        return None
    numbered = issued.directory.with_lms_id(found.number)
    named = issued.directory.named(found.name)
    students = [numbered] if numbered else [student for student in named if not student.lms_id]
    # Names such as `quiz_1_0012345_final.ipynb` have the same shape.
    if not students and not named and (len(found.number) < 3 or len(found.file or "text") < 3):
        return None
    return Upload(
        students=tuple(students),
        handed_in=True,
        stranger=found.name if issued.has_lms_ids and not students else "",
        late=found.late,
        serial=int(found.file[:18]) if found.file else None,
    )


def _moodle(name: str, issued: IssuedPapers) -> Upload | None:
    found = moodle_name(name)
    if found is None:
        return None
    if members := issued.groups.get(plain(found.name)):
        return Upload(students=tuple(members), handed_in=True)
    # A group's number may be some participant's too, so the name must agree.
    numbered = issued.directory.with_participant(found.number)
    agreed = numbered if numbered and found.may_name(numbered) else None
    return Upload(students=_known(agreed, found.name, issued), handed_in=True)


def _blackboard(name: str, issued: IssuedPapers) -> Upload | None:
    found = _BLACKBOARD.fullmatch(name)
    if found is None:
        return None
    # The title before the login, and the login itself, may have underscores.
    words = found["start"].split("_")
    logins = (issued.directory.with_account("_".join(words[i:])) for i in range(len(words)))
    return Upload(
        students=_known(next(filter(None, logins), None), "", issued),
        handed_in=True,
        receipt=found["rest"] == ".txt",
        sent=_time(found["time"], "%Y-%m-%d-%H-%M-%S"),
    )


def _brightspace(name: str, issued: IssuedPapers) -> Upload | None:
    found = _BRIGHTSPACE.fullmatch(name)
    if found is None:
        return None
    stamp = f"{found['day']} {found['hour']}:{found['minute']} {found['half'] or ''}"
    (moment,) = read_times([" ".join(stamp.split())], issued.due, issued.zone)
    return Upload(
        students=_known(None, found["name"], issued),
        handed_in=True,
        sent=moment.sent,
        unread_time=moment.unread,
    )


def _time(text: str, form: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, form)
    return None
