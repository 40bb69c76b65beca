"""Start a new exercise in a course."""

import re
from pathlib import Path

from quizgen.course.folder import Course
from quizgen.files import write_file
from quizgen.model.errors import QuizgenError
from quizgen.shipped import EXAMPLES

_NAME = r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*"


def new_exercise(course: Course, exercise_id: str) -> Path:
    """Write a working exercise into the course, to be edited into one's own."""
    if not re.fullmatch(f"{_NAME}/{_NAME}", exercise_id):
        raise QuizgenError(
            f"'{exercise_id}' is not an id. Write TOPIC/NAME in lower-case letters, digits and "
            "dashes, such as moments/poisson-mean."
        )
    path = course.root / "problem_bank" / f"{exercise_id.replace('_', '-')}.md"
    if taken := course.bank().paths.get(exercise_id.replace("_", "-")):
        copy = path.with_suffix(taken.suffix)
        raise QuizgenError(
            f"{exercise_id} exists already, in {taken}. Choose another name, or edit "
            f"{'that file' if taken.is_relative_to(course.root) else f'a copy of it at {copy}'}."
        )
    write_file(path, (EXAMPLES / "exercise.md").read_bytes())
    return path
