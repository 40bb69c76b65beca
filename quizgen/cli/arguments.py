"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from quizgen.course.folder import Course

Quiz = Annotated[Path, typer.Argument(metavar="QUIZ.toml", help="The quiz file, or just its name.")]
StudentName = Annotated[str, typer.Argument(help="The student's id, login, email or name.")]
PartName = Annotated[str, typer.Argument(help="A label such as 1b, or the part's name.")]
PaperCode = Annotated[
    str | None, typer.Option(help="The paper's code or version, if the student may have several.")
]
Reason = Annotated[str, typer.Option(help="Why, for the records.")]
Marker = Annotated[str | None, typer.Option(help="Who decides; by default, your login.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take this decision back.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


def course_of(*quizzes: Path) -> "Course":
    """The course that holds the quiz file, or else the current folder."""
    from quizgen.course.folder import Course

    return Course.around(*(quiz for quiz in quizzes if quiz.is_file()))
