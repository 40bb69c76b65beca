"""The commands that get papers, feedback and practice to students."""

import sys
from collections import Counter
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import quizgen
from quizgen.cli.arguments import AsRecorded, Quiz, Seed, Yes, course_of, outputs_in
from quizgen.cli.terminal import agreed, counted, local_time, progress, say, say_table, short
from quizgen.model.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.course.folder import Course
    from quizgen.exchange.mail.letters import Letter
    from quizgen.model.delivery import Mailing
    from quizgen.workflows.delivery.send import Mailed

commands = typer.Typer()

_MOST_DUE = 40
_LOGGED = {"begun": "doubtful", "sent": "sent", "refused": "refused"}
_TROUBLES = {
    "held": "Held back:",
    "refused": "Refused by the server, and tried again by the next run:",
    "doubtful": "May or may not have gone. To repeat one, add --student ID --again:",
}


@commands.command()
def send(
    quiz: Quiz,
    feedback: Annotated[bool, typer.Option("--feedback", help="Send the feedback.")] = False,
    makeup: Annotated[bool, typer.Option("--makeup", help="Send the make-up papers.")] = False,
    class_notebook: Annotated[
        bool, typer.Option("--class-notebook", help="Send the one notebook for the whole class.")
    ] = False,
    links: Annotated[
        bool, typer.Option("--links", help="Send each student their link to the site.")
    ] = False,
    student: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Send only to this student. You can repeat this option."),
    ] = None,
    only: Annotated[
        str, typer.Option(metavar="LIST", help="Attach only these kinds of file.")
    ] = "pdf,notebook",
    again: Annotated[
        bool, typer.Option("--again", help="Also send what has already been sent.")
    ] = False,
    in_review: Annotated[
        bool, typer.Option("--in-review", help="Also send feedback that has parts in review.")
    ] = False,
    as_recorded: AsRecorded = False,
    log: Annotated[
        bool, typer.Option("--log", help="Show what has been sent, and send nothing.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Mail each student their paper or feedback. You see the list and confirm it first."""
    flags: dict[Mailing, bool] = {
        "feedback": feedback,
        "makeup": makeup,
        "class-notebook": class_notebook,
        "link": links,
    }
    chosen = [what for what, given in flags.items() if given]
    if len(chosen) > 1:
        raise typer.BadParameter("choose one of --feedback, --makeup, --class-notebook and --links")
    course = course_of(quiz)
    if log:
        _say_log(course, quiz)
        return
    run = partial(
        quizgen.send,
        *(course, quiz, chosen[0] if chosen else "paper"),
        students=student or (),
        only=outputs_in(only, "pdf", "notebook"),
        again=again,
        in_review=in_review,
        as_recorded=as_recorded,
        password=_ask_password,
        progress=progress,
    )
    if not (yes or _confirmed(course, run(dry_run=True))):
        return
    mailed = run(dry_run=False)
    _say_mailed(mailed)
    if mailed.stopped:
        raise QuizgenError(mailed.stopped)
    if any(each.status in ("refused", "doubtful") for each in mailed.letters):
        raise typer.Exit(1)


def _confirmed(course: "Course", planned: "Mailed") -> bool:
    from quizgen.workflows.delivery.send import NO_SETTINGS

    due = [each for each in planned.letters if each.status == "due"]
    _say_letters("To send:", due[:_MOST_DUE], len(due) - _MOST_DUE)
    _say_mailed(planned)
    if not course.settings.mail:
        say(f"Nothing was sent. {NO_SETTINGS}")
    elif not due:
        say("Nothing is due.")
    elif agreed(f"Send {counted(len(due), 'letter')} through {course.settings.mail.host}?"):
        return True
    else:
        say("Nothing was sent. To send, answer y or add --yes.")
    return False


def _ask_password() -> str:
    return str(typer.prompt("Mail password", hide_input=True)) if sys.stdin.isatty() else ""


def _say_letters(title: str, letters: list["Letter"], more: int = 0) -> None:
    if letters:
        say(title)
        rows = [(each.student.id, each.student.name, each.address, each.detail) for each in letters]
        say_table(rows, "  ")
    if more > 0:
        say(f"  and {more:,} more")


def _say_mailed(mailed: "Mailed") -> None:
    for status, title in _TROUBLES.items():
        _say_letters(title, [each for each in mailed.letters if each.status == status])
    for note in mailed.notes:
        say(note, "yellow")
    tally = Counter(each.status for each in mailed.letters).most_common()
    counts = ", ".join(f"{count:,} {status}" for status, count in tally)
    say(f"{counted(len(mailed.letters), 'student')}: {counts}.")


def _say_log(course: "Course", quiz: Path) -> None:
    log = quizgen.mail_log(course, quiz)
    say_table(
        [
            (local_time(at), d.what, d.student, d.address, _LOGGED[d.outcome], d.detail or d.letter)
            for _, at, _, d in log
        ]
        or [("Nothing has been sent.",)]
    )


class Lms(StrEnum):
    MOODLE = "moodle"
    CANVAS = "canvas"


@commands.command()
def feedback(
    quiz: Quiz,
    lms: Annotated[
        Lms | None, typer.Option("--zip", help="Write one zip for this LMS to hand out.")
    ] = None,
    worksheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Include everyone in this Moodle grading worksheet."),
    ] = None,
    in_review: Annotated[
        bool, typer.Option("--in-review", help="Also zip feedback that has parts in review.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the zip here, and not in build/QUIZ.")
    ] = None,
) -> None:
    """Write each student's marks and solutions as a PDF."""
    if lms:
        made = quizgen.feedback_zip(
            course_of(quiz),
            quiz,
            lms.value,
            out=out,
            worksheet=worksheet,
            in_review=in_review,
            progress=progress,
        )
        say(
            f"Wrote {short(made.path)}, with feedback for {counted(len(made.students), 'student')}."
        )
        if made.left_out:
            say("Not in it:", "yellow")
            say_table([(each.id, each.name, why) for each, why in made.left_out], "  ")
        for note in made.notes:
            say(note, "yellow")
        return
    if worksheet or in_review or out:
        raise typer.BadParameter("--worksheet, --in-review and --out go with --zip")
    paths = quizgen.feedback(course_of(quiz), quiz, progress=progress)
    say(f"Feedback PDFs for {counted(len(paths), 'student')} are in {short(paths[0].parent)}.")


@commands.command()
def practice(
    targets: Annotated[
        list[str], typer.Argument(metavar="ID|TOPIC|QUIZ", help="The exercises to include.")
    ],
    draws: Annotated[
        int, typer.Option(min=1, metavar="N", help="Include each exercise this many times.")
    ] = 1,
    seed: Seed = 1,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the PDF here, and not in build/practice."),
    ] = None,
) -> None:
    """Write a practice booklet, with solutions at the back."""
    course = course_of(*map(Path, targets))
    booklet = quizgen.practice(course, *targets, draws=draws, seed=seed, out=out)
    say(f"Wrote {short(booklet.path)}, with {counted(booklet.exercises, 'exercise')}.")
    for note in booklet.notes:
        say(note, "yellow")


@commands.command()
def export(
    quiz: Quiz,
    to: Annotated[str, typer.Option(metavar="LMS", help="Choose moodle or canvas.")],
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Write this file: .xml for Moodle, .zip for Canvas."),
    ],
    draws: Annotated[
        int, typer.Option(metavar="N", help="Export each exercise with this many sets of numbers.")
    ] = 40,
) -> None:
    """Write a quiz as questions that Moodle or Canvas grades."""
    done = quizgen.export(course_of(quiz), quiz, to=to, out=out, draws=draws, progress=progress)
    size = f"{counted(done.questions, 'question')} in {counted(done.pools, 'pool')}"
    say(f"Wrote {short(done.path)}, with {size}. It holds the keys.")
    for note in done.notes:
        say(note)
