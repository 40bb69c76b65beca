"""Files that the user names as a command's output."""

from pathlib import Path

from quizgen.course.folder import RECORDS_FILE, SETTINGS_FILE, Course
from quizgen.model.errors import QuizgenError


def output_path(course: Course, named: str | Path) -> Path:
    """The path, unless writing there would destroy part of the course."""
    path = Path(named)
    if path.is_dir():
        raise QuizgenError(f"{path} is a folder. Give --out the name of a file.")
    own = course.root / RECORDS_FILE, course.root / SETTINGS_FILE
    for each in (*own, *course.roster_files, *course.quiz_files):
        if same_file(path, each):
            raise QuizgenError(f"{path} is part of the course. Give --out another name.")
    return path


def same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)
