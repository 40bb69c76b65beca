"""The commands for choosing and writing exercises."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import quizgen
from quizgen.cli.arguments import Seed, course_of
from quizgen.cli.terminal import complain, counted, progress, say, say_table, short
from quizgen.model.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.authoring.listing import Listing

commands = typer.Typer()


@commands.command("list")
def list_bank(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD", help="List only exercises that have all these words."),
    ] = None,
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="List only this topic.")] = None,
    tag: Annotated[
        str | None, typer.Option(metavar="NAME", help="List only exercises with this tag.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False,
) -> None:
    """List the exercises in the bank."""
    broken: list[QuizgenError] = []
    text = " ".join(words or ())
    found = quizgen.exercises(course_of(), text, topic=topic, tag=tag, on_error=broken.append)
    if as_json:
        fields = "id", "title", "cases", "topic", "tags", "chapter", "level", "minutes"
        say(
            json.dumps([{name: getattr(each, name) for name in fields} for each in found], indent=2)
        )
    elif found:
        say_table([(each.id, _described(each)) for each in found])
    else:
        say("No exercise matches.")
    if broken:
        raise QuizgenError("\n".join(map(str, broken)))


def _described(exercise: "Listing") -> str:
    cases = f" [{', '.join(exercise.cases)}]" if exercise.cases else ""
    chapter = exercise.chapter and f"ch. {exercise.chapter}"
    facts = [chapter, exercise.level, f"{exercise.minutes:g} min" if exercise.minutes else ""]
    known = ", ".join(filter(None, facts))
    return exercise.title + cases + (f" ({known})" if known else "")


@commands.command()
def new(
    exercise: Annotated[
        str, typer.Argument(metavar="TOPIC/NAME", help="The new id, such as moments/arrivals.")
    ],
) -> None:
    """Write a working exercise into the course, for you to edit."""
    say(f"Wrote {short(quizgen.new_exercise(course_of(), exercise))}. While you edit it:")
    say(f"  quizgen preview {exercise} --watch\n  quizgen check {exercise}")


@commands.command()
def preview(
    target: Annotated[str, typer.Argument(metavar="ID|QUIZ", help="An exercise or a quiz.")],
    draws: Annotated[
        int, typer.Option(min=1, max=200, metavar="N", help="Write this many samples.")
    ] = 1,
    case: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show this case of the exercise.")
    ] = None,
    seed: Seed = 1,
    watch: Annotated[
        bool, typer.Option("--watch", help="Write the sample again whenever you save.")
    ] = False,
) -> None:
    """Write sample papers with their keys. Nothing is recorded."""
    from quizgen.workflows.authoring.preview import saves

    first = course_of(Path(target))
    if watch:
        say("Watching for saves. Ctrl+C stops.")
    listed = False
    for course in saves(first, target) if watch else [first]:
        try:
            paths = quizgen.preview(
                course, target, draws=draws, case=case, seed=seed, progress=progress
            )
        except QuizgenError as error:
            if not watch:
                raise
            complain(str(error))
        else:
            say(f"Redrawn at {time.strftime('%X')}." if listed else "\n".join(map(short, paths)))
            listed = True


@commands.command()
def check(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID|TOPIC|QUIZ", help="What to test. By default, every exercise."),
    ] = None,
    draws: Annotated[
        int, typer.Option(min=1, metavar="N", help="Test each case with this many sets of numbers.")
    ] = 10,
    seed: Seed = 1,
) -> None:
    """Test exercises with many different numbers."""
    from quizgen.cli.summaries import copying_share, say_checked

    course = course_of(*map(Path, targets or ()))
    found = quizgen.check(course, targets or (), draws=draws, seed=seed, progress=progress)
    for checked in found:
        say_checked(checked)
    failed = sum(bool(checked.failures) for checked in found)
    say(f"\nChecked {counted(len(found), 'case')}, {counted(draws, 'draw')} each: {failed} failed.")
    if len(found) > 1 and (share := copying_share(found)):
        say(f"In all, {share}.")
    if failed:
        say("See a failing draw with `quizgen preview ID --seed SEED --case CASE`.")
        raise typer.Exit(1)


@commands.command()
def judge(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Lines of JSON with kind, key and answer, or - for standard input."
        ),
    ],
) -> None:
    """Compare answers with keys from a file, without a course."""
    from quizgen.workflows.authoring.judge import judge_lines

    data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    for verdict in judge_lines(course_of(), data, "standard input" if file == "-" else file):
        print(json.dumps(verdict))
