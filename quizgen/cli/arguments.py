"""Arguments and options that several commands share."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quizgen.model.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.course.folder import Course

Quiz = Annotated[Path, typer.Argument(metavar="QUIZ", help="The quiz file, or just its name.")]
StudentName = Annotated[
    str, typer.Argument(metavar="STUDENT", help="The student's id, login, email or name.")
]
PartName = Annotated[
    str, typer.Argument(metavar="PART", help="A label such as 1b, or the part's name.")
]
PaperCode = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="Say which paper was answered, by its code or version."),
]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Keep this reason in the records.")]
Marker = Annotated[
    str | None, typer.Option(metavar="NAME", help="Record this name in place of your login.")
]
Undo = Annotated[bool, typer.Option("--undo", help="Take this decision back.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]
AsRecorded = Annotated[
    bool, typer.Option("--as-recorded", help="Use the papers as first built, ignoring later edits.")
]
Seed = Annotated[
    int, typer.Option(min=0, metavar="N", help="Change this to get other random numbers.")
]

opened = ExitStack()
"""The courses to close when the command ends."""


def course_of(*quizzes: Path) -> "Course":
    """The course that holds the quiz file, or else the current folder."""
    from quizgen.course.folder import Course
    from quizgen.grading.site_work import take_in_site_work

    course = opened.enter_context(Course.around(*(quiz for quiz in quizzes if quiz.is_file())))
    # What is wrong with the course is for the command to say, or to mend.
    with suppress(QuizgenError):
        take_in_site_work(course)
    return course


def outputs_in(only: str, *known: str) -> list[str]:
    """The words of an --only option."""
    outputs = [word.lower().removesuffix("s") for word in only.replace(",", " ").split()]
    if not outputs or not set(outputs) <= set(known):
        raise typer.BadParameter(f"choose from {', '.join(known)}", param_hint="--only")
    return outputs
