"""The two shapes of review spreadsheet: a row for each open answer, or a grid of students."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from quizgen.course.students.roster_columns import IDS
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Mark, Sheet, format_points
from quizgen.model.paper import IssuedPart, Variant
from quizgen.submissions.labels import LABEL, tidy_label
from quizgen.tables.cells import Cell, Row, plain
from quizgen.tables.table import Header, Table, read_tables

# What must come back stands last, where a row that has slipped a cell is noticed.
ITEM_COLUMNS = (
    *("part", "answer", "reading", "key", "out_of", "score", "comment", "marker", "reason"),
    *("rubric", "prompt", "question", "students", "item"),
)
_GRID_COLUMNS = "student_id", "name", "section", "status", "paper"
_PAPER = "paper", "paper code", "code", "version"
_COMMENT = "comment", "comments"
_WORTH = re.compile(r"\s*(?:[(\[][^()\[\]]*\d[^()\[\]]*[)\]]|/\s*[\d.,]+)\s*$")
_SUMMARIES = "total", "totals", "sum", "mean", "average", "pointspossible"
_MOST_NAMED = 20


@dataclass(frozen=True)
class ItemRow:
    place: str
    item: str
    score: str
    comment: str
    marker: str


@dataclass(frozen=True)
class GridRow:
    place: str
    student: str
    paper: str
    scores: tuple[tuple[str, str], ...]
    """Each filled cell's part and text."""
    comments: Mapping[str, str]
    """By part."""
    marker: str
    export: str


def item_cells(
    reference: str, variant: Variant, item: IssuedPart, mark: Mark, students: Sequence[str]
) -> list[Cell]:
    steps = (f"[{format_points(step.share * item.points)}] {step.text}" for step in item.rubric)
    options = (f"{option.letter}: {option.text}" for option in item.options)
    scan = f"(see scans/{mark.image})" if mark.image else ""
    more = f" and {len(students) - _MOST_NAMED} more" if len(students) > _MOST_NAMED else ""
    cells: dict[str, Cell] = {
        "part": mark.label,
        "answer": "\n".join(filter(None, (mark.answer, scan))) or "(none on record)",
        "reading": "" if item.by_hand else mark.read_as,
        "key": item.key or item.solution,
        "out_of": float(format_points(mark.points)),
        "reason": mark.message or mark.reason,
        "rubric": "\n".join(steps),
        "prompt": "\n".join((item.prompt, *options)),
        "question": variant.question,
        "students": ", ".join(students[:_MOST_NAMED]) + more,
        "item": reference,
    }
    return [cells.get(name) for name in ITEM_COLUMNS]


def grid_rows(
    sheets: Sequence[tuple[Sheet, str]], worth: Mapping[str, set[float]], export: str
) -> list[list[Cell]]:
    """A row for each sheet and its paper. Scores start empty, so that none comes back stale."""
    parts = [
        f"{label} (out of {' or '.join(map(format_points, sorted(points)))})"
        for label, points in worth.items()
    ]
    rows: list[list[Cell]] = [[*_GRID_COLUMNS, *parts, "marker", "export"]]
    for sheet, paper in sheets:
        student = sheet.student
        status = "unmarked" if sheet.status == "missing" else sheet.status
        known = student.id, student.name, student.section, status, paper
        rows.append([*known, *[None] * len(parts), None, export])
    return rows


def read_review(data: bytes, source: str) -> list[ItemRow | GridRow]:
    """The rows that someone has typed in, from every sheet of the file that has either shape."""
    rows: list[ItemRow | GridRow] = []
    recognised = False
    for table in read_tables(data, source):
        if header := table.header("item", "score"):
            rows += _item_rows(table, header)
        elif header := table.header_where(lambda each: each.has(*IDS) and bool(_parts(each))):
            rows += _grid_rows(table, header)
        recognised |= header is not None
    if not recognised:
        raise QuizgenError(
            f"{source}: this holds no marks to merge. It needs the columns item and score, or else "
            "student_id and one for each part (1a, 1b). `quizgen review export` writes both kinds."
        )
    return rows


def _below(table: Table, header: Header) -> Iterator[Row]:
    for row in table.below(header):
        if table.separator and row.width > header.row.width:
            raise QuizgenError(
                f"{table.place(row)}: there are more cells than column titles. Put quotation "
                f"marks around a cell with {table.separator!r} in it, or give the column a title."
            )
        if plain(row.get(0) or row.get(1)) not in _SUMMARIES or row.get(header.column("item")):
            yield row


def _item_rows(table: Table, header: Header) -> Iterator[ItemRow]:
    if header.names.count("score") > 1:
        raise QuizgenError(f"{table.place(header.row)}: two columns are called score. Keep one.")
    columns = [header.column(*names) for names in (["item"], ["score"], _COMMENT, ["marker"])]
    for row in _below(table, header):
        item, score, comment, marker = map(row.get, columns)
        if score or comment:
            yield ItemRow(table.place(row), item.lower(), score, str(comment), str(marker))


def _parts(header: Header) -> dict[int, str]:
    titles = (unicodedata.normalize("NFKC", title) for title in header.row.cells)
    labels = (tidy_label(_WORTH.sub("", title)) for title in titles)
    return {index: label for index, label in enumerate(labels) if re.fullmatch(LABEL, label)}


def _grid_rows(table: Table, header: Header) -> Iterator[GridRow]:
    parts, remarks = _parts(header), {}
    for index, title in enumerate(header.row.cells):
        if "comment" in plain(title):
            remarks[index] = tidy_label(re.sub("(?i)comments?", "", title))
            if remarks[index] not in parts.values():
                raise QuizgenError(
                    f"{table.place(header.row)}: which part is '{title}' about? Title it as in "
                    "'1b comment', or call it 'notes' if students are not to see it."
                )
    columns = [header.column(*names) for names in (IDS, ["name"], _PAPER, ["marker"], ["export"])]
    for row in _below(table, header):
        student, name, paper, marker, export = map(row.get, columns)
        scores = tuple((label, row.get(index)) for index, label in parts.items() if row.get(index))
        if scores:
            comments = {label: str(row.get(index)) for index, label in remarks.items()}
            place = table.place(row)
            yield GridRow(place, student or name, paper, scores, comments, str(marker), export)
