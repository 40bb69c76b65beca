"""The names that Canvas and Moodle give to uploads, by which they also take feedback back."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from quizgen.course.students.directory import Directory
from quizgen.model.student import Student
from quizgen.tables.cells import plain

Lms = Literal["moodle", "canvas"]

_CANVAS = re.compile(
    r"(?P<name>[^\W\d_][^\W_]*(?:[_-]+[^\W\d_]+)*?)(?P<late>_(?i:late))?_(?P<user>\d+)_"
    r"(?:(?P<file>\d+)_(?!attempt_\d{4}-).+|(?:\d+_)?(?:text|link)\.html)"
)
_CANVAS_QUIZ = re.compile(r"(?P<name>\D+)(?P<user>\d+)_question_\d+_(?P<file>\d+)_.+")
# The default group of a group assignment has no number.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_.*")


@dataclass(frozen=True)
class LmsName:
    lms: Lms
    name: str
    """A student's. In Moodle it may be a group's, or the word for an anonymous participant."""
    number: str
    """Canvas's id of the user, or Moodle's of the participant or the group."""
    file: str = ""
    """Canvas's id of the attachment."""
    late: bool = False
    in_quiz: bool = False
    """Whether it answers a question of a Canvas quiz, not an assignment."""

    @property
    def key(self) -> tuple[str, str, str]:
        """The same for all the files of one uploader."""
        return self.lms, plain(self.name) if self.lms == "moodle" else "", self.number

    def may_name(self, student: Student) -> bool:
        # Some sites put the login before the name.
        names = self.name, self.name.partition("_")[2]
        own = Directory([student])
        return any(plain(n) in student.moodle_names or own.named(n) for n in names if plain(n))


def canvas_name(text: str) -> LmsName | None:
    # Canvas keeps the vowel signs and joiners of a name, which are no letters to a regex.
    text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Mc", "Me", "Cf"))
    # This comes first, since a question's number could pass for a user's.
    if found := _CANVAS_QUIZ.fullmatch(text):
        return LmsName("canvas", found["name"], found["user"], found["file"], in_quiz=True)
    if found := _CANVAS.fullmatch(text):
        return LmsName(
            "canvas", found["name"], found["user"], found["file"] or "", bool(found["late"])
        )
    return None


def moodle_name(text: str) -> LmsName | None:
    found = _MOODLE.fullmatch(text)
    return LmsName("moodle", found["name"], found["number"] or "") if found else None


def lms_name(source: str) -> LmsName | None:
    """From a submission's path. The outermost name counts, since students choose the others."""
    names = re.split(r"[/\\]", unicodedata.normalize("NFC", source))
    for depth, name in enumerate(names, 1):
        # Canvas makes no folders, so one of that shape is the instructor's.
        file = depth == len(names) or (name.lower().endswith(".zip") and depth > 1)
        if found := moodle_name(name) or (canvas_name(name) if file else None):
            return found
    return None
