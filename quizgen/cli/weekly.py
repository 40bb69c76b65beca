"""The commands of a usual week."""

from pathlib import Path
from typing import Annotated

import typer

import quizgen
from quizgen.cli.arguments import AsRecorded, Quiz, StudentName, Yes, course_of, outputs_in
from quizgen.cli.terminal import agreed, counted, progress, say, say_table, short

commands = typer.Typer()


@commands.command()
def demo(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder for the sample course.")
    ] = Path("build/demo"),
) -> None:
    """Make a sample course, and grade a made-up class."""
    from quizgen.cli.summaries import say_class, say_results

    results = quizgen.demo(folder, progress=progress)
    say(f"Made-up students sat a quiz in the sample course {short(folder)}.\n")
    say_class(results.sheets)
    say()
    say_results(results)
    say(f"Their papers and the worked keys are in {short(results.folder.parent)}.")
    with quizgen.Course(folder) as course:
        student = quizgen.links(course)[0]
    say(f"To see its site as {student.name}, run `quizgen serve` in {short(folder)}, and open")
    say(f"  {student.address}")
    say("Start a course of your own with `quizgen init DIR`.")


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the new course.")],
    semester: Annotated[
        bool, typer.Option("--semester", help="Add 14 weekly quizzes and two exams on inference.")
    ] = False,
    probability: Annotated[
        bool,
        typer.Option("--probability", help="Add 14 weekly quizzes and two exams on probability."),
    ] = False,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="DIR",
            help="Copy the quizzes, exercises and settings of an earlier course.",
        ),
    ] = None,
) -> None:
    """Start a course in a new folder."""
    quizgen.init(folder, semester=semester, probability=probability, source=source).close()
    say(f"Made the course {folder}. Put your class in its roster.csv, and there run:")
    say("  quizgen build quizzes/week01.toml")
    if source:
        say("The quizzes still have last year's dates.")


@commands.command()
def build(
    quiz: Quiz,
    roster: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Use this class list. On a built quiz, it adds students."
        ),
    ] = None,
    only: Annotated[
        str, typer.Option(metavar="LIST", help="Write only these kinds of file.")
    ] = "pdf,notebook,key",
    redraw: Annotated[
        bool, typer.Option("--redraw", help="Draw new papers. The old ones can still be graded.")
    ] = False,
    as_recorded: AsRecorded = False,
    class_notebook: Annotated[
        bool, typer.Option("--class-notebook", help="Also write one notebook for the whole class.")
    ] = False,
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="Write only this student's files.")
    ] = None,
) -> None:
    """Write each student's paper and its worked key."""
    built = quizgen.build(
        course_of(quiz),
        quiz,
        roster=roster or (),
        only=outputs_in(only, "pdf", "notebook", "key"),
        redraw=redraw,
        as_recorded=as_recorded,
        class_notebook=class_notebook,
        student=student,
        progress=progress,
    )
    students, drawn = counted(built.students, "student"), counted(built.drawn, "new paper")
    say(f"Built {short(built.folder)} for {students} ({drawn}).")
    if student:
        say("Only their own files were written.")
    else:
        say_table([row for row in _BUILT.items() if (built.folder / row[0]).exists()], "  ")
    if built.length:
        say(built.length)
    for note in built.notes:
        say(note, "yellow")


_BUILT = {
    "students/": "to hand out",
    "print.pdf": "to print, double-sided",
    "class.ipynb": "one notebook for the whole class, with a pool of papers of its own",
    "makeup/": "make-up papers and their keys",
    "keys/": "worked keys, for you alone",
}


@commands.command()
def grade(
    quiz: Quiz,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="Files, folders, zips or scans. Give none to update the results."
        ),
    ] = None,
    roster: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also use this class list to tell whose work is whose."),
    ] = None,
    on_time: Annotated[
        bool,
        typer.Option("--on-time", help="Count work that shows no time as handed in on time."),
    ] = False,
    yes: Yes = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the scores, but record nothing.")
    ] = False,
) -> None:
    """Grade what was handed in, adding it to what was graded before."""
    from quizgen.cli.summaries import say_dry_run, say_intake, say_results, say_slips
    from quizgen.grading.intake.batches import SlipError
    from quizgen.grading.state import quiz_state
    from quizgen.workflows.grading.grade import grade_batch

    course, files = course_of(quiz), paths or ()
    try:
        graded = quizgen.grade(
            course,
            quiz,
            *files,
            roster=roster or (),
            on_time=on_time,
            yes=yes,
            dry_run=dry_run,
            progress=progress,
        )
    except SlipError as slip:
        say_intake(slip.intake, recorded=False)
        say_slips(slip.intake)
        if not agreed("Record it all the same?"):
            say("Nothing was recorded. If the files are right, answer y or add --yes.")
            raise typer.Exit(1) from None
        state = quiz_state(course, quiz)
        say_results(grade_batch(state, slip.intake.batch, yes=True, progress=progress))
        return
    if dry_run:
        say_dry_run(graded)
        return
    if paths:
        say_intake(graded.intake, recorded=True)
    say_results(graded)


@commands.command()
def show(quiz: Quiz, student: StudentName) -> None:
    """Show a student's questions, answers, keys and marks."""
    from quizgen.cli.student_record import say_record

    say_record(quizgen.show(course_of(quiz), quiz, student))
