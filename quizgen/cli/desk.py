"""The command that opens the desk."""

import time
from threading import Thread
from typing import Annotated

import typer

from quizgen.cli.arguments import course_of
from quizgen.cli.terminal import say

commands = typer.Typer()


@commands.command()
def desk(
    port: Annotated[
        int,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            show_default=False,
            help="Use this port. By default, a course keeps the same one.",
        ),
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Print the address, but do not open it.")
    ] = False,
) -> None:
    """Run the course from your browser. In an empty folder, this starts a new course."""
    import webbrowser

    from quizgen.web.desk.server import serving
    from quizgen.web.serving import until_stopped
    from quizgen.web.site.for_desk import run_site

    with until_stopped(), serving(course_of().root, port, run_site) as address:
        say(address)
        say("The desk is open at that address, on this computer only. Ctrl+C closes it.")
        if not no_browser:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(3600)
