"""The commands that run the students' site, and give out its links."""

import time
from pathlib import Path
from typing import Annotated

import typer

import quizgen
from quizgen.cli.arguments import Marker, Quiz, StudentName, course_of
from quizgen.cli.terminal import counted, say, say_table, short

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            help="Use this port. By default, it is the one in the site's url, or 8000.",
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Listen on this address, if your proxy is on another computer."
        ),
    ] = "127.0.0.1",
) -> None:
    """Run the site for quizzes, homework and practice."""
    from quizgen.web.serving import until_stopped
    from quizgen.web.site.server import favour_short_requests, serving

    with until_stopped(), serving(course_of().root, port, host) as (site, listening):
        favour_short_requests()
        settings, here = site.settings, f"http://{host}:{listening}{site.settings.folder}"
        say(f"The site is listening at {here}/ . Ctrl+C stops it, and loses nothing.")
        if settings.secure:
            say(f"Students reach it through your reverse proxy, at {settings.address}/ .")
        elif listening != settings.port:
            say(f"Links lead to {settings.address}. To change that, set `url` in [site].", "yellow")
        titles = [offer.quiz.title for offer in site.offers.values() if offer.listed]
        say(f"On it: {', '.join(titles)}." if titles else "No built quiz has an [online] section.")
        say("`quizgen links` gives the students' links, and `quizgen links --staff` yours.")
        while True:
            time.sleep(3600)


@commands.command()
def links(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="List only these students or staff.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the links to this CSV file.")
    ] = None,
    staff: Annotated[
        bool, typer.Option("--staff", help="List your own link and your TAs' links.")
    ] = False,
    renew: Annotated[
        bool, typer.Option("--renew", help="Replace the links of the people whom you name.")
    ] = False,
) -> None:
    """List the links that sign people in to the site."""
    if renew and not names:
        raise typer.BadParameter("name whose link to renew", param_hint="--renew")
    found = quizgen.links(course_of(), names=names or (), staff=staff, renew=renew, out=out)
    if out:
        say(f"Wrote {counted(len(found), 'link')} to {short(out)}. Give each person only theirs.")
    else:
        say_table(found)


@commands.command()
def reopen(
    quiz: Quiz,
    student: StudentName,
    minutes: Annotated[float, typer.Argument(metavar="MINUTES", help="The minutes to add.")],
    marker: Marker = None,
) -> None:
    """Give a student more time on the site. This works even after their time has run out."""
    end = quizgen.reopen(course_of(quiz), quiz, student, minutes, marker=marker)
    say(f"{student} can work until {end:%Y-%m-%d %H:%M}.")
