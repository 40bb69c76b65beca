"""One quiz's results, as they leave for a gradebook."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import mode

from quizgen.course.quiz import Quiz
from quizgen.model.marks import Status
from quizgen.model.student import Student


@dataclass(frozen=True, slots=True)
class Score:
    student: Student
    status: Status
    points: float | None
    out_of: float


@dataclass(frozen=True)
class QuizScores:
    quiz: Quiz
    scores: Mapping[str, Score]
    """By student id."""
    missing_as_zero: bool
    so_far: bool = False
    """Whether a student in review gets the points that are settled, or no result."""

    @cached_property
    def maximum(self) -> float:
        """What most papers are worth. After a redraw, some may be worth more or less."""
        return mode([each.out_of for each in self.scores.values() if each.out_of] or [0.0])

    @cached_property
    def sat(self) -> bool:
        """False for a quiz that is built but still to come, which nobody has missed."""
        return any(each.status in ("graded", "review") for each in self.scores.values())

    def share(self, student: str) -> float | None:
        """The student's result, from 0 to 1, if they have one."""
        score = self.scores.get(student)
        if score is None or not self.maximum:
            return None
        if score.points is not None and score.out_of and (score.status == "graded" or self.so_far):
            return score.points / score.out_of
        return 0.0 if score.status == "missing" and self.missing_as_zero and self.sat else None

    def status(self, student: str) -> Status | None:
        return self.scores[student].status if student in self.scores else None


def students_of(quizzes: list[QuizScores]) -> list[Student]:
    """Everyone in any of the quizzes, with the identities that the last of them knows."""
    scores = (score for quiz in quizzes for score in quiz.scores.values())
    return list({score.student.id: score.student for score in scores}.values())


def listed(names: list[str], most: int = 30) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
