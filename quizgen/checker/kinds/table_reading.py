"""What a text gives for each blank of a table: by name, in order, or as the table filled in."""

import re
from collections.abc import Sequence

from quizgen.checker.errors import ReadError
from quizgen.checker.kinds.table_layout import Rows, blank_name, markdown_rows

_NOTHING = re.compile(r"[\s?_.…–—-]*")
_MARKS = r"[*`'\"]{0,2}"
_WRAPPED = re.compile(r"\{(.*)\}|(?:dict|c|list|(?:np\.)?array)?\((.*)\)", re.DOTALL)
_TRAILING = re.compile(r"(?:[\s,;]|\band\b|(?<=\n)[-*]){1,40}$")


def read_cells(text: str, rows: Rows) -> dict[str, str]:
    """Each blank's text, along the rows. It is empty where none was given."""
    names = [name for row in rows for cell in row if (name := blank_name(cell))]
    text = text.strip()
    if text.startswith("|") or sum("|" in line for line in text.splitlines()) >= len(rows) > 2:
        found = _from_table(text, rows)
    else:
        wrapped = _WRAPPED.fullmatch(text)
        inside = wrapped and (wrapped[1] or wrapped[2])
        text = inside if inside and _is_balanced(inside) else text
        found = by_name(text, names) or _in_order(text, names)
    return {name: "" if _NOTHING.fullmatch(found.get(name, "")) else found[name] for name in names}


def _label(names: Sequence[str]) -> str:
    name = "|".join(map(re.escape, names))
    return rf"{_MARKS}(?:\(?({name})\){_MARKS}\s*[=:≈]?|({name}){_MARKS}[ \t]*[=:≈](?:\*\*(?=\s))?)"


def by_name(text: str, names: Sequence[str]) -> dict[str, str]:
    """The values of `A = 2, B = 15`; none if the text does not start with a blank's name."""
    text = text[2:] if text.startswith(("- ", "* ")) else text
    spelled = {name.lower(): name for name in names}
    named = re.finditer(rf"(?<![^\s,;]){_label(names)}", text, re.IGNORECASE)
    labels = [label for label in named if _starts_a_value(text[: label.start()], label[0])]
    if not labels or labels[0].start():
        return {}
    found: dict[str, str] = {}
    for label, end in zip(labels, [*(x.start() for x in labels[1:]), len(text)], strict=True):
        name, typed = spelled[(label[1] or label[2]).lower()], text[label.end() : end]
        value = _TRAILING.sub("", typed).strip()
        runs_on = end < len(text) and re.fullmatch(r"(?:.*=)?[ \t]*", typed)  # A = B = 2
        if runs_on or found.setdefault(name, value) != value:
            raise ReadError("ambiguous", f"Give {name} one value, and put a comma after it.")
    return found


def _starts_a_value(before: str, label: str) -> bool:
    """A line that starts `B =` is B's, however unfinished the one before it is."""
    if before.endswith("\n") and label.endswith("="):
        return True
    # In `B = 30 / A = 15` the A is working, and in `max(1, A)` an argument.
    working = re.search(r"(?:[+/^]|\w ?[-*]) *$", before[-9:])
    return not working and _is_balanced(before, closers=False)


def _is_balanced(text: str, closers: bool = True) -> bool:
    """Whether every bracket is closed, and with `closers`, whether every one was opened."""
    level = 0
    for sign in re.findall(r"[(){}]", text):
        level += 1 if sign in "({" else -1
        if level < 0 and closers:
            return False
        level = max(level, 0)
    return not level


def _in_order(text: str, names: Sequence[str]) -> dict[str, str]:
    flat = re.sub(r"[\[\]]", "", re.sub(r"^\[1\](?=\s)", "", text)).strip().rstrip(",;")
    # The widest sign that gives the right count wins, so that a value may hold a comma.
    for signs in (r"\s*[;\n]\s*", r"\s*(?:,\s|[;\n])\s*", r"\s*[,;\n]\s*", r"\s+"):
        values: list[str] = []
        for piece in re.split(signs, flat):
            if values and not _is_balanced(values[-1], closers=False):
                values[-1] += f", {piece}"
            else:
                values.append(piece.rstrip(","))
        if len(values) == len(names) and "=" not in flat:
            return dict(zip(names, values, strict=True))
    raise ReadError("shape", f"Give each value after its blank's name, as in {names[0]} = 2.")


def _from_table(text: str, rows: Rows) -> dict[str, str]:
    width = len(rows[0])
    if "\n" not in text:  # a form may have put its rows on one line
        text = re.sub(rf"((?:\|(?:\\\||[^|])*){{{width}}}\|) *", "\\1\n", text)
    typed = markdown_rows(text)
    rows = rows[1:] if len(typed) == len(rows) - 1 else rows
    if len(typed) != len(rows) or any(len(row) != width for row in typed) or _moved(typed, rows):
        raise ReadError("shape", "Keep the table's rows and columns as they are given.")
    return {
        name: by_name(value, [name]).get(name, value)
        for row, values in zip(rows, typed, strict=True)
        for cell, value in zip(row, values, strict=True)
        if (name := blank_name(cell))
        if _bare(value) != name.lower()
    }


def _bare(cell: str) -> str:
    return re.sub(r"[\s*$\\]", "", cell).lower()


def _moved(typed: Rows, rows: Rows) -> bool:
    """Whether a row's or a column's heading stands in the place of another."""
    for given, found in ((rows[0], typed[0]), ([r[0] for r in rows], [r[0] for r in typed])):
        headings = {_bare(cell) for cell in given} - {""}
        for cell, value in zip(given, found, strict=True):
            if not blank_name(cell) and _bare(value) in headings - {_bare(cell)}:
                return True
    return False
