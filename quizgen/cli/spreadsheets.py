"""The commands that carry marks in spreadsheets: gradebooks and review spreadsheets."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import quizgen
from quizgen.cli.arguments import Marker, Quiz, Yes, course_of
from quizgen.cli.summaries import say_moves
from quizgen.cli.terminal import agreed, counted, progress, say, say_table, short
from quizgen.model.errors import QuizgenError

commands = typer.Typer()
review = typer.Typer(help="Mark in a spreadsheet, and record the marks.", no_args_is_help=True)
commands.add_typer(review, name="review")


class Missing(StrEnum):
    EMPTY = "empty"
    ZERO = "zero"


@commands.command()
def gradebook(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Write the grades to this file.")],
    quizzes: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="QUIZ", help="The quizzes to include. By default, all that are built."
        ),
    ] = None,
    into: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Fill a copy of this gradebook from your LMS."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            metavar="TITLE", help="Fill this column, if it does not have the quiz's title."
        ),
    ] = None,
    out_of: Annotated[
        float | None,
        typer.Option(metavar="N", help="Scale to this maximum, if the column states none."),
    ] = None,
    missing: Annotated[
        Missing, typer.Option(help="Write this for work that is missing.")
    ] = Missing.EMPTY,
    drop_lowest: Annotated[
        int, typer.Option(min=0, metavar="N", help="Drop each student's N worst quizzes.")
    ] = 0,
    keep: Annotated[
        list[Path] | None, typer.Option(metavar="QUIZ", help="Never drop this quiz.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Give students in review their points so far.")
    ] = False,
    skip_open: Annotated[
        bool, typer.Option("--skip-open", help="Give students in review no grade yet.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Fill an LMS's gradebook file, or write a table for the term."""
    from quizgen.workflows.delivery.gradebook import WouldReplace

    export = partial(
        quizgen.gradebook,
        course_of(*quizzes or ()),
        *quizzes or (),
        out=out,
        into=into,
        column=column,
        out_of=out_of,
        missing_as_zero=missing is Missing.ZERO,
        drop_lowest=drop_lowest,
        keep=keep or (),
        force=force,
        skip_open=skip_open,
        progress=progress,
    )
    try:
        exported = export(yes=yes)
    except WouldReplace as asked:
        say(asked.grades, "yellow")
        if not agreed("Replace them?"):
            raise QuizgenError(
                "Nothing was written. To replace them, answer y or add --yes."
            ) from None
        exported = export(yes=True)
    say(f"Wrote {short(exported.path)}.")
    say_table([(title, counted(n, "grade")) for title, n in exported.filled.items()], "  ")
    for note in exported.notes:
        say(note, "yellow")


@review.command()
def export(
    quiz: Quiz,
    part: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="Export only this part. You can repeat this option."),
    ] = None,
    section: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Export only this section. You can repeat this option."),
    ] = None,
    pen: Annotated[
        bool, typer.Option("--pen", help="Write a grid of students and parts, for work on paper.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write this .xlsx or .csv file, and not build/QUIZ/review.xlsx."
        ),
    ] = None,
) -> None:
    """Write the answers in review into a spreadsheet."""
    sheet = quizgen.review_export(
        course_of(quiz), quiz, parts=part or (), sections=section or (), pen=pen, out=out
    )
    say(f"Wrote {short(sheet.path)}, with {counted(sheet.rows, 'row')} to mark.")
    if sheet.rows:
        say(f"Fill in the scores, then run `quizgen review merge {quiz} {short(sheet.path)}`.")
    elif not pen:
        say("No answer is open. For a quiz marked on paper, add --pen.")
    if sheet.doubts:
        doubts = counted(sheet.doubts, "submission")
        say(f"In doubt, and not settled by a score: {doubts}. See `quizgen grade`.", "yellow")


@review.command()
def merge(
    quiz: Quiz,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="Marked spreadsheets, or a TA's copy of the course."),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Let these marks replace any that conflict.")
    ] = False,
    as_recorded: Annotated[
        bool, typer.Option("--as-recorded", help="Keep your quiz, though the copy's was corrected.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would change, but record nothing.")
    ] = False,
    marker: Marker = None,
) -> None:
    """Record the marks from spreadsheets or a TA's copy."""
    merged = quizgen.review_merge(
        course_of(quiz),
        quiz,
        *files,
        replace=replace,
        as_recorded=as_recorded,
        marker=marker,
        dry_run=dry_run,
        progress=progress,
    )
    say_moves(merged.moves)
    if merged.conflicts:
        say(f"{counted(len(merged.conflicts), 'conflict')}, not applied:", "yellow")
        say_table([(each.student, each.label, each.message) for each in merged.conflicts], "  ")
    for note in merged.notes:
        say(note, "yellow")
    already = f"; {merged.unchanged:,} stood already" if merged.unchanged else ""
    done = "Would record" if dry_run else "Recorded"
    work = f"{counted(merged.submissions, 'submission')} and " if merged.submissions else ""
    say(f"{done} {work}{counted(len(merged.decisions), 'mark')}{already}.")
