"""Printing, and progress bars."""

import logging
import os
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TypeVar
from unicodedata import combining, east_asian_width

import typer

T = TypeVar("T")

# A student's text must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", colour: str | None = None) -> None:
    typer.secho(_CONTROL.sub("?", text), fg=colour)


class Notices(logging.Handler):
    """Prints what any command may come across on its way, such as an edited due time."""

    def emit(self, record: logging.LogRecord) -> None:
        say(with_short_paths(record.getMessage()), "yellow")


def complain(text: str) -> None:
    typer.secho(f"Error: {_CONTROL.sub('?', with_short_paths(text))}", fg="red", err=True)


def with_short_paths(message: str) -> str:
    return message.replace(f"{Path.cwd()}{os.sep}", "")


def agreed(question: str) -> bool:
    """No answer, as from a script, is a no."""
    typer.echo(f"{question} [y/N] ", nl=not sys.stdin.isatty())
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def say_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        say(indent + "  ".join(cells).rstrip())


def _width(text: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two."""
    return sum(1 + (east_asian_width(each) in "WF") for each in text if not combining(each))


def local_time(recorded: str) -> str:
    return f"{datetime.fromisoformat(recorded).astimezone():%Y-%m-%d %H:%M}"


def short(path: Path) -> str:
    """The path from the current folder, if it lies below it."""
    path = path.absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clipped(text: str, width: int = 60) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 3] + "..."


def progress(steps: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    if not sys.stderr.isatty():
        return steps
    from rich.console import Console
    from rich.progress import track

    return track(steps, title, total, console=Console(stderr=True), transient=True)
