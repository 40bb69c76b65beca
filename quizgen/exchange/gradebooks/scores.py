"""One quiz's results, as they leave for a gradebook."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import mode

from quizgen.course.quizzes.quiz import Quiz
from quizgen.course.students.directory import Directory
from quizgen.model.marks import Sheet, Status
from quizgen.model.student import Student
from quizgen.submissions.lms_names import LmsName


@dataclass(frozen=True)
class QuizScores:
    quiz: Quiz
    scores: Mapping[str, Sheet]
    """By student id."""
    missing_as_zero: bool
    so_far: bool = False
    """Whether a student in review gets the points that are settled, or no result."""
    over: bool = True
    sitting: Collection[str] = ()
    """Those who can still sit it."""
    uploads: Mapping[str, Collection[LmsName]] = field(default_factory=dict)
    """What the LMS called each student's files."""

    @cached_property
    def maximum(self) -> float:
        """What most papers are worth. After a redraw, some may be worth more or less."""
        return mode([each.max_score for each in self.scores.values() if each.max_score] or [0.0])

    @cached_property
    def sat(self) -> bool:
        """False for a quiz that is built but still to come, which nobody has missed."""
        return any(each.status in ("graded", "review") for each in self.scores.values())

    def share(self, student: str) -> float | None:
        """The student's result, from 0 to 1, if they have one."""
        sheet = self.scores.get(student)
        if sheet is None or not self.maximum:
            return None
        if (
            sheet.score is not None
            and sheet.max_score
            and (sheet.status == "graded" or self.so_far)
        ):
            return sheet.score / sheet.max_score
        absent = self.missed(student) if self.over else sheet.status == "missing" and self.sat
        return 0.0 if absent and self.missing_as_zero else None

    def missed(self, student: str) -> bool:
        """Whether it is over for them, with nothing handed in."""
        over = self.over and self.sat and student not in self.sitting
        return over and self.status(student) == "missing"

    def status(self, student: str) -> Status | None:
        return self.scores[student].status if student in self.scores else None


def by_holder(sheets: Sequence[Sheet], enrolled: Sequence[Student]) -> dict[Student, Sheet]:
    """A student whose id has changed in the roster keeps the result that is under the old one."""
    held = {sheet.student: sheet for sheet in sheets}
    directory = Directory(enrolled)
    for old in [each for each in held if each.id not in directory.students]:
        accounts = map(directory.with_account, filter(None, (old.email, old.login)))
        new = next(filter(None, accounts), None) or directory.with_lms_id(old.lms_id)
        if new and new in directory.named(old.name) and held[new].status == "missing":
            held[new] = held.pop(old)
    return held


def students_of(quizzes: list[QuizScores]) -> list[Student]:
    """Everyone in any of the quizzes, with the identities that the last of them knows."""
    scores = (sheet for quiz in quizzes for sheet in quiz.scores.values())
    return list({sheet.student.id: sheet.student for sheet in scores}.values())


def listed(names: list[str], most: int = 30) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
