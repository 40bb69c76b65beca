"""Moodle translates its files' titles, but keeps their order. So the cells tell what they are."""

import re
from collections.abc import Callable, Sequence

from quizgen.tables.cells import plain
from quizgen.tables.table import Header, Table

SUBMITTED = "Last modified (submission)"
EXPORTED = "Last downloaded from this course"

_NUMBER = r"\d+(?:[.,]\d+)?"
_TIME = r"-|(?=.*\d{4}|.*\d[/.]\d+[/.]\d).*\d\s?[:.h時时]\s?\d\d.*|\d{5}[.,]\d+"
_EMAIL = r"\S+@\S+"

_Cells = Sequence[Sequence[str]]
"""A table's cells, column by column."""


def is_worksheet(header: Header) -> bool:
    return header.has("Identifier") and header.has("Grade", "Maximum Grade")


def is_participants(header: Header) -> bool:
    email = "Email address", "E-Mail-Adresse", "Adresse de courriel", "Dirección de correo"
    return header.has(*email) and header.has("Groups", "Gruppen", "Groupes", "Grupos")


def worksheet_header(table: Table) -> Header | None:
    """The header of a grading worksheet, with English names."""
    return table.header_where(is_worksheet) or _by_shape(table, _worksheet)


def export_header(table: Table) -> Header | None:
    """Likewise for the export of a course's grades."""
    return _by_shape(table, _grades)


def participants_header(table: Table) -> Header | None:
    """Likewise for the list of participants. Other tables have its shape, so try it last."""
    return _by_shape(table, _participants)


def _by_shape(table: Table, titles_of: Callable[[_Cells], dict[int, str]]) -> Header | None:
    top = max(table.rows[:10], key=lambda row: row.width)
    header = Header(top, tuple(map(plain, top.cells)))
    rows = [row for row in table.below(header) if row.width > 1][:200]
    if top.width < 4 or not rows or any(re.fullmatch(_EMAIL, cell) for cell in top.cells):
        return None
    titles = titles_of([[row.get(index) for row in rows] for index in range(top.width)])
    names = (plain(titles.get(index, name)) for index, name in enumerate(header.names))
    return Header(top, tuple(names)) if titles else None


def _all(pattern: str, cells: Sequence[str]) -> bool:
    return all(len(cell) < 300 and re.fullmatch(pattern, cell) for cell in cells)


def _those(pattern: str, columns: _Cells) -> list[int]:
    return [index for index, cells in enumerate(columns) if _all(pattern, cells)]


def _worksheet(columns: _Cells) -> dict[int, str]:
    """Identifier, [name, identities,] status, [dates,] [group,] grade, maximum, ..., times."""
    prefixes = {cell.rstrip("0123456789") for cell in columns[0]}
    if len(prefixes) > 1 or not _all(r"\D{2,}\d+", columns[0]):
        return {}
    times = _those(_TIME, columns)
    worth = [
        index
        for index in _those(_NUMBER, columns)
        if index > 2
        and len(set(columns[index])) == 1
        and _all(f"(?:{_NUMBER})?", columns[index - 1])
        and {index + 2, index + 3} & set(times)
        and _all(r"\D+", columns[index + 1])
    ]
    if not worth:
        return {}
    grade = worth[-1] - 1
    later = [index for index in times if index > grade]
    email = _those(_EMAIL, columns[:grade])[:1]
    dashed = _those(r".* -(?: .*)?", columns[:grade])
    status = dashed[0] if dashed else email[0] + 1 if email else min(grade - 1, 2)
    titles = {0: "Identifier", 1: "Full name", status: "Status"}
    titles |= dict.fromkeys(email, "Email address")
    between = [index for index in range(status + 1, grade) if index not in times]
    # With a marking workflow, the last of these may be the marker.
    if len(between) > (later[0] - grade > 3):
        titles[between[0]] = "Group"
    titles |= {grade: "Grade", grade + 1: "Maximum Grade", later[0] - 1: "Grade can be changed"}
    return titles | ({later[0]: SUBMITTED} if len(later) > 1 else {})


def _grades(columns: _Cells) -> dict[int, str]:
    """Names, ID number, institution, department, email, grades, and the time of the export."""
    email = _those(_EMAIL, columns)[:1]
    stamps = [index for index in _those(r"[12]\d{9}", columns) if len(set(columns[index])) == 1]
    if not (email and stamps and stamps[-1] > email[0]):
        return {}
    titles = {email[0]: "Email address", stamps[-1]: EXPORTED}
    return titles | ({0: "First name", 1: "Last name", 2: "ID number"} if email == [5] else {})


def _participants(columns: _Cells) -> dict[int, str]:
    """Names, [ID number,] email, groups, and any scores that we have added."""
    email = next(iter(_those(_EMAIL, columns[:-1])), 0)
    if email not in (2, 3) or _those(r"\D+", columns[:2]) != [0, 1]:
        return {}
    groups, *added = columns[email + 1 :]
    # Long numbers there are somebody's own column of ids.
    if _all(r"\w*\d{4}\w*", groups) or not all(_all(r"(\d{1,3}([.,]\d+)?)?", c) for c in added):
        return {}
    titles = {0: "First name", 1: "Last name", 2: "ID number"}
    return titles | {email: "Email address", email + 1: "Groups"}
