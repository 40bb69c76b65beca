"""Argument parsing and printing. Commands import their workflows late, to start quickly."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module
from types import ModuleType

import typer
from typer.core import TyperArgument

from quizgen.cli import correcting, desk, handing_out, lti, site, spreadsheets, weekly, writing
from quizgen.cli.arguments import opened
from quizgen.cli.overview import ByJob
from quizgen.cli.terminal import Notices, complain
from quizgen.model.errors import QuizgenError

# Typer has no setting that keeps Python's types, as in "QUIZ <path>", out of the help.
TyperArgument.display_type_rich = lambda self, ctx: None  # type: ignore[method-assign]

app = typer.Typer(
    cls=ByJob,
    help="Auto-graded quizzes with different numbers for every student. Start with `quizgen demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for commands in (
    weekly.commands,
    writing.commands,
    desk.commands,
    site.commands,
    lti.commands,
    correcting.commands,
    handing_out.commands,
    spreadsheets.commands,
):
    app.add_typer(commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"quizgen {version('quizgen')}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", help="Print the version.", is_eager=True, callback=_print_version
    ),
) -> None:
    pass


def _defer(name: str) -> None:
    """Let a library import this module, but load it only if something in it is asked for."""

    def load(attribute: str) -> object:
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]
        return getattr(import_module(name), attribute)

    stand_in = ModuleType(name)
    vars(stand_in)["__getattr__"] = load
    sys.modules.setdefault(name, stand_in)


def main() -> None:
    _defer("soupsieve")  # Beautiful Soup only decodes text for us, and its selectors load slowly.
    # Our arrays are tiny, and idle BLAS threads cost more than they could save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A class makes many small objects and few cycles, so frequent collections find little.
    # Most commands end before the first, and the later ones keep a long command's memory down.
    gc.set_threshold(700_000)
    gc.callbacks.append(lambda *_: gc.set_threshold(100_000, 50))
    atexit.register(gc.freeze)  # Nor need a class be taken apart just before the process ends.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with opened:
            log, notices = logging.getLogger("quizgen"), Notices()
            log.addHandler(notices)
            opened.callback(log.removeHandler, notices)
            app(prog_name="quizgen")
    except QuizgenError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename2 or error.filename}: " if error.filename else ""
        complain(f"{place}{error.strerror or error}. Mend that, then run the command again.")
        sys.exit(1)
