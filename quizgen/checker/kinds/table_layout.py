"""A table's cells, given and blank, from an author's rows or Markdown and back to Markdown."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from string import ascii_uppercase
from typing import Any

from quizgen.checker import limits
from quizgen.checker.errors import KeyProblem
from quizgen.checker.notation.keys import notation

Rows = Sequence[Sequence[str]]

NAME = r"[A-Za-z][A-Za-z0-9_]*"
_BLANK = re.compile(rf"\[\[\s*(?:({NAME})\s*:)?(.*)\]\]", re.DOTALL)
_RULE = re.compile(r":?-+:?")
_BAR = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True)
class Blank:
    """A cell to fill in. Its key may name other blanks, and then follows through from them."""

    key: Any
    name: str = ""


def blank_name(cell: str) -> str | None:
    """The name of a recorded cell, if it is a blank."""
    return cell[2:-2] if cell.startswith("[[") and cell.endswith("]]") else None


def markdown_rows(text: str) -> list[list[str]]:
    """The cells of a Markdown table, without the rule under its header."""
    lines = (line.strip().removeprefix("|") for line in text.splitlines() if line.strip())
    rows = [[cell.strip() for cell in _BAR.split(re.sub(r"(?<!\\)\|$", "", x))] for x in lines]
    return [row for row in rows if not all(map(_RULE.fullmatch, row))]


def laid_out(table: Any, taken: Container[str]) -> tuple[list[list[str]], dict[str, str]]:
    """The rows, with each blank as `[[name]]`, and the blanks' keys along the rows."""
    given = markdown_rows(table) if isinstance(table, str) else table
    rows = [list(map(_cell, row)) for row in given]
    if len(rows) < 2 or any(len(row) != len(rows[0]) for row in rows):
        raise KeyProblem("A table needs a header row and further rows, all of the same length.")
    blanks = [cell for row in rows for cell in row if isinstance(cell, Blank)]
    if not 1 <= len(blanks) <= limits.BLANKS or any(isinstance(c, Blank) for c in rows[0]):
        raise KeyProblem(f"A table has 1 to {limits.BLANKS} blanks, all below its header row.")
    chosen = [blank.name.lower() for blank in blanks if blank.name]
    letters = (letter + str(turn or "") for turn in count() for letter in ascii_uppercase)
    free = (name for name in letters if name not in taken and name.lower() not in chosen)
    keys: dict[str, str] = {}

    def placed(blank: Blank) -> str:
        name = blank.name or next(free)
        if not re.fullmatch(NAME, name) or name in taken or chosen.count(name.lower()) > 1:
            raise KeyProblem(f"The blank {name!r} needs a name of its own, in letters and digits.")
        keys[name] = notation(blank.key)
        return f"[[{name}]]"

    return [[placed(c) if isinstance(c, Blank) else c for c in row] for row in rows], keys


def _cell(cell: Any) -> Blank | str:
    if isinstance(cell, str):
        blank = _BLANK.fullmatch(cell.strip())
        return Blank(blank[2], blank[1] or "") if blank else " ".join(cell.split())
    if isinstance(cell, float):
        return f"{cell:.12g}"
    return cell if isinstance(cell, Blank) else "" if cell is None else notation(cell)


def as_markdown(rows: Rows) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    head, *body = (line(map(_shown, row)) for row in rows)
    return "\n".join([head, line(":-:" for _ in rows[0]), *body])


def _shown(cell: str) -> str:
    if name := blank_name(cell):
        return f"**{name}** = ?"
    # A bar would end the cell.
    in_math = re.sub(r"\$[^$]*\$", lambda math: _BAR.sub(r"\\vert ", math[0]), cell)
    return _BAR.sub(r"\\|", in_math)
