"""Write a new quiz file."""

import tempfile
from pathlib import Path

import msgspec
import tomli_w
from msgspec.structs import replace

from quizgen.course.folder import Course
from quizgen.course.plan import plan_of
from quizgen.course.quiz import QuizFile, read_quiz
from quizgen.files import file_stem
from quizgen.model.errors import QuizgenError


def write_quiz(course: Course, name: str, quiz: QuizFile) -> Path:
    """Write `quizzes/NAME.toml`, if it would build. It never replaces a file."""
    name = name.strip().removesuffix(".toml")
    if file_stem(name) != name:
        raise QuizgenError(
            f"'{name}' cannot be a file's name. Use letters, digits and dashes, as in week02."
        )
    path = course.root / "quizzes" / f"{name}.toml"
    if any(other.stem.casefold() == name.casefold() for other in course.quiz_files):
        raise QuizgenError(f"{path} exists already. Give the new quiz another name.")
    if course.records.papers(name):
        raise QuizgenError(f"The records hold papers of a quiz '{name}'. Choose another name.")
    settings = tomli_w.dumps(msgspec.to_builtins(replace(quiz, problem=[])))
    problems = (f"[[problem]]\n{tomli_w.dumps(msgspec.to_builtins(p))}" for p in quiz.problem)
    text = "\n".join([settings, *problems]).lstrip()
    _require_sound(course, path, text)
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    return path


def _require_sound(course: Course, path: Path, text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder, path.name)
        trial.write_text(text, encoding="utf-8")
        try:
            plan_of(read_quiz(trial), course.bank())
        except QuizgenError as error:
            raise error.at("Not written") if error.place == str(trial) else error from None
