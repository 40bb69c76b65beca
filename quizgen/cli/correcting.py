"""The commands that settle doubts and correct a quiz after it was handed out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import quizgen
from quizgen.cli.arguments import (
    Marker,
    PaperCode,
    PartName,
    Quiz,
    Reason,
    StudentName,
    Undo,
    Yes,
    course_of,
)
from quizgen.cli.summaries import say_moves
from quizgen.cli.terminal import agreed, progress, say, short

if TYPE_CHECKING:
    from quizgen.grading.changes import Move

commands = typer.Typer()

SubmissionName = Annotated[
    str, typer.Argument(metavar="SUBMISSION", help="The submission's id, or its file's name.")
]


def confirmed(apply: Callable[..., list["Move"]], yes: bool) -> None:
    """Show whose marks a change moves, and make it if the user agrees."""
    if yes:
        say_moves(apply(dry_run=False))
    else:
        say_moves(apply(dry_run=True))
        if not agreed("Apply this?"):
            say("Nothing was changed. To apply it, answer y or add --yes.")
            return
        apply(dry_run=False)
    say("Recorded.")


def _number(text: str) -> float:
    """As a review spreadsheet takes it, with a decimal point or comma."""
    try:
        return float(str(text).replace(",", "."))
    except ValueError:
        raise typer.BadParameter(f"'{text}' is not a number, such as 1 or 0.5") from None


def _recorded(moves: list["Move"]) -> None:
    say_moves(moves)
    say("Recorded.")


@commands.command()
def mark(
    quiz: Quiz,
    student: StudentName,
    part: PartName,
    score: Annotated[
        float | None, typer.Argument(metavar="SCORE", parser=_number, help="The points to give.")
    ] = None,
    retype: Annotated[
        str | None,
        typer.Option(metavar="ANSWER", help="Grade this in place of what the student typed."),
    ] = None,
    comment: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Show this in the student's feedback.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the automatic mark.")] = False,
    paper: PaperCode = None,
    reason: Reason = "",
    marker: Marker = None,
) -> None:
    """Give a part a mark or a comment by hand."""
    if undo == (score is not None or retype is not None or comment is not None):
        raise typer.BadParameter("give a score, --retype or --comment; or else --undo alone")
    course = course_of(quiz)
    _recorded(
        quizgen.mark(
            *(course, quiz, student, part, score),
            retype=retype,
            comment=comment,
            paper=paper,
            reason=reason,
            marker=marker,
        )
    )


@commands.command()
def amend(quiz: Quiz, reason: Reason = "", marker: Marker = None, yes: Yes = False) -> None:
    """Apply your edits to papers that are already built. Their numbers do not change."""
    course = course_of(quiz)
    apply = partial(quizgen.amend, course, quiz, reason=reason, marker=marker, progress=progress)
    confirmed(apply, yes)


@commands.command()
def regrade(quiz: Quiz, reason: Reason = "", marker: Marker = None, yes: Yes = False) -> None:
    """Grade every answer again, for example after an upgrade."""
    course = course_of(quiz)
    apply = partial(quizgen.regrade, course, quiz, reason=reason, marker=marker, progress=progress)
    confirmed(apply, yes)


@commands.command()
def void(
    quiz: Quiz,
    part: PartName,
    full_credit: Annotated[
        bool, typer.Option("--full-credit", help="Give full points to all who handed in, instead.")
    ] = False,
    undo: Undo = False,
    reason: Reason = "",
    marker: Marker = None,
    yes: Yes = False,
) -> None:
    """Take a part out of everyone's total."""
    apply = partial(quizgen.void, course_of(quiz), quiz, part, full_credit=full_credit)
    confirmed(partial(apply, undo=undo, reason=reason, marker=marker), yes)


@commands.command(context_settings={"ignore_unknown_options": True})
def accept(
    quiz: Quiz,
    part: PartName,
    answer: Annotated[
        str,
        typer.Argument(
            metavar="ANSWER",
            help="An answer, or a formula in the exercise's variables, such as m*n/x.",
        ),
    ],
    student: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Accept it on papers with the same key as this student's."),
    ] = None,
    credit: Annotated[
        float,
        typer.Option(
            metavar="SHARE", parser=_number, help="Give this share of the points, from 0 to 1."
        ),
    ] = 1.0,
    undo: Undo = False,
    reason: Reason = "",
    marker: Marker = None,
    yes: Yes = False,
) -> None:
    """Accept another answer to a part."""
    apply = partial(quizgen.accept, course_of(quiz), quiz, part, answer, student=student)
    confirmed(partial(apply, credit=credit, undo=undo, reason=reason, marker=marker), yes)


@commands.command()
def assign(
    quiz: Quiz,
    submission: SubmissionName,
    student: StudentName,
    paper: PaperCode = None,
    page: Annotated[
        int | None,
        typer.Option(metavar="N", help="Give the page's number, if its QR code was not read."),
    ] = None,
    reason: Reason = "",
    marker: Marker = None,
) -> None:
    """Say which student a file or a scanned page belongs to."""
    apply = partial(quizgen.assign, course_of(quiz), quiz, submission, student)
    _recorded(apply(paper=paper, page=page, reason=reason, marker=marker))


@commands.command()
def withdraw(
    quiz: Quiz,
    submission: SubmissionName,
    undo: Undo = False,
    reason: Reason = "",
    marker: Marker = None,
) -> None:
    """Stop a submission from counting. It stays in the records."""
    course = course_of(quiz)
    _recorded(quizgen.withdraw(course, quiz, submission, undo=undo, reason=reason, marker=marker))


@commands.command()
def excuse(
    quiz: Quiz, student: StudentName, undo: Undo = False, reason: Reason = "", marker: Marker = None
) -> None:
    """Excuse a student from a quiz."""
    course = course_of(quiz)
    _recorded(quizgen.excuse(course, quiz, student, undo=undo, reason=reason, marker=marker))


@commands.command()
def extend(
    quiz: Quiz,
    student: StudentName,
    due: Annotated[
        str | None,
        typer.Argument(
            metavar="DUE",
            help="A time such as 2027-09-14T17:00. Give none to waive the late penalty.",
        ),
    ] = None,
    handed_in: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Record when the work came, if its file does not say."),
    ] = None,
    reason: Reason = "",
    marker: Marker = None,
) -> None:
    """Give a student a due date of their own."""
    course = course_of(quiz)
    _recorded(
        quizgen.extend(
            course, quiz, student, due, handed_in=handed_in, reason=reason, marker=marker
        )
    )


@commands.command()
def makeup(
    quiz: Quiz,
    students: Annotated[
        list[str], typer.Argument(metavar="STUDENT", help="Their ids, logins, emails or names.")
    ],
) -> None:
    """Write make-up papers, with new numbers."""
    folder = quizgen.makeup(course_of(quiz), quiz, students, progress=progress)
    say(f"The make-up papers and their keys are in {short(folder)}. Grade them as usual.")


@commands.command()
def restore(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A backup, or the records of another copy.")
    ],
) -> None:
    """Replace the course's records with a backup."""
    kept = quizgen.restore(course_of(), file)
    say(f"The course now has the records of {file}.")
    if kept:
        say(f"What they replace is kept as {' and '.join(map(short, kept))}.")
    say("Run `quizgen build` on each quiz, to bring build/ into line.")
