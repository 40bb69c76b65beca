"""Printing, and progress bars."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import typer

T = TypeVar("T")

# A student's text must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", colour: str | None = None) -> None:
    typer.secho(_CONTROL.sub("?", text), fg=colour)


def complain(text: str) -> None:
    text = text.replace(f"{Path.cwd()}{os.sep}", "")
    typer.secho(f"Error: {_CONTROL.sub('?', text)}", fg="red", err=True)


def agreed(question: str) -> bool:
    """No answer, as from a script, is a no."""
    say(f"{question} [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def say_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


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
