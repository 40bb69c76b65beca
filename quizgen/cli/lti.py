"""The commands that connect the students' site to an LMS."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quizgen.cli.arguments import course_of
from quizgen.cli.terminal import clipped, counted, say, say_table

if TYPE_CHECKING:
    from quizgen.exchange.lti.store import Account
    from quizgen.model.student import Student
    from quizgen.workflows.online.lms import Status

commands = typer.Typer(
    name="lti", help="Connect the site to Moodle, Canvas or another LMS.", no_args_is_help=True
)
OneQuiz = Annotated[Path | None, typer.Argument(metavar="QUIZ", help="One quiz. By default, all.")]

_SETTINGS = """
The LMS then shows a client id and a deployment id. Add them to course.toml:

[[site.lms]]
url = "https://moodle.example.edu"
client_id = "..."
deployment_id = "..."
courses = []  # The site tells you your course's id when you first open it from the LMS.

For any LMS but Moodle, also give its issuer, login_url, token_url and keys_url."""


@commands.callback()
def _needs_extra() -> None:
    from quizgen.exchange.lti.extra import require_extra

    require_extra()


@commands.command()
def setup() -> None:
    """Print what the LMS's administrator must enter."""
    from quizgen.workflows.online import lms

    address, public_key = lms.setup(course_of())
    say("Ask the LMS's administrator to add an external tool with these settings:\n")
    rows = [
        ("LTI version", "LTI 1.3"),
        ("Tool URL (target link)", f"{address}/lti/launch"),
        ("Initiate login URL", f"{address}/lti/login"),
        ("Redirection URI", f"{address}/lti/launch"),
        ("Public keyset (JWK URL)", f"{address}/lti/keys"),
        ("Deep linking", f"on, at {address}/lti/launch"),
        ("Assignment and Grade Services", "on, for grade sync"),
        ("Names and Role Provisioning", "on"),
        ("Share name and email", "always"),
        ("Accept grades from the tool", "always"),
    ]
    say_table(rows, "  ")
    say(f"\nIf the LMS cannot reach the keyset, it can be given this public key:\n\n{public_key}")
    say(_SETTINGS.lstrip())
    if not address.startswith("https:"):
        say(f"\nOnly this computer can reach {address}. First set `url` in [site].", "yellow")


@commands.command()
def roster() -> None:
    """Fetch the class list from the LMS."""
    from quizgen.workflows.online import lms

    found, file = lms.roster(course_of()), lms.ROSTER.as_posix()
    say(f"Wrote {counted(len(found.students), 'student')} to {file}.")
    _say_students("New", found.new)
    _say_students("On your roster, but not matched in the LMS", found.absent)
    _say_waiting(found.left_out)
    if not found.in_use:
        say(f'To make it the course\'s roster, put roster = "{file}" at the top of course.toml.')
    if found.new:
        say("`quizgen build` then draws the new students' papers.")


@commands.command()
def status(quiz: OneQuiz = None) -> None:
    """Show which scores have reached the LMS. Also list accounts that match no student."""
    from quizgen.workflows.online import lms

    _say_status(lms.status(course_of(*filter(None, [quiz])), quiz))


@commands.command()
def send(quiz: OneQuiz = None) -> None:
    """Send the LMS any scores that it lacks. A running site does this by itself."""
    from quizgen.workflows.online import lms

    found = lms.status(course_of(*filter(None, [quiz])), quiz, send=True)
    _say_status(found)
    say(f"Sent {counted(found.arrived, 'score')}.")
    if any(cell.owed for cell in found.cells):
        raise typer.Exit(1)


@commands.command()
def match(
    account: Annotated[
        str,
        typer.Argument(
            metavar="ACCOUNT",
            help="The code that the student sees, or their email or name in the LMS.",
        ),
    ],
    student: Annotated[
        str | None, typer.Argument(metavar="STUDENT", help="The student's id, email or name.")
    ] = None,
    nobody: Annotated[
        bool, typer.Option("--nobody", help="Match it to no student, as for a test account.")
    ] = False,
) -> None:
    """Match an account in the LMS to a student."""
    from quizgen.workflows.online import lms

    if nobody == (student is not None):
        raise typer.BadParameter("give either a student or --nobody", param_hint="STUDENT")
    matched = lms.match(course_of(), account, student)
    say(f"{matched.name or account} in the LMS is now {matched.student or 'no student'}.")


def _say_status(found: "Status") -> None:
    from quizgen.exchange.lti.accounts import handle
    from quizgen.model.marks import format_points

    for column, cells in groupby(found.cells, lambda cell: cell.column):
        say(f"{column.quiz}, in course {column.place.course} of {column.place.issuer}:")
        rows = []
        for cell in cells:
            who, account, score = cell.student, cell.account, cell.standing.score
            points = score and f"{format_points(score.points)}/{format_points(score.out_of)}"
            name = who.name if who else account.name if account else ""
            code = handle(account) if account else ""
            rows.append((who.id if who else "", clipped(name), code, points or "", cell.status))
        say_table([("id", "name", "account", "score", "status"), *sorted(rows)], "  ")
    for name in found.unlinked:
        say(f"{name} has no column in the LMS yet. Add a link to it there, and open that once.")
    _say_waiting(found.waiting)


def _say_waiting(accounts: Sequence["Account"]) -> None:
    from quizgen.exchange.lti.accounts import handle

    if accounts:
        say("These accounts wait for `quizgen lti match ACCOUNT STUDENT`:", "yellow")
        rows = [(handle(e), *map(clipped, (e.name, e.email, e.number))) for e in accounts]
        say_table([("account", "name", "email", "id in the LMS"), *rows], "  ")


def _say_students(title: str, students: Sequence["Student"]) -> None:
    if students:
        say(f"{title}: {', '.join(f'{each.name} ({each.id})' for each in students)}.")
