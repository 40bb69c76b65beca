"""The one way in and out for CSV, TSV and xlsx files, told apart by content."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from quizgen.model.errors import QuizgenError
from quizgen.tables.cells import Cell, Row, plain, within_limits
from quizgen.tables.delimited import Delimited, delimited_bytes, read_delimited
from quizgen.tables.workbook import Worksheet, read_workbook, workbook_bytes

MAX_TABLE_MB = 10
_HEADER_WITHIN = 50


@dataclass(frozen=True)
class Header:
    """The row that names the columns. Names match in any case, spacing and punctuation."""

    row: Row
    names: tuple[str, ...]
    """The titles, made `plain`."""

    def column(self, *names: str) -> int | None:
        """The index of the column with the first of these names that is there."""
        return next((self.names.index(n) for n in map(plain, names) if n in self.names), None)

    def has(self, *names: str) -> bool:
        """Whether any of these is there."""
        return self.column(*names) is not None


@dataclass(frozen=True)
class Table:
    source: str
    rows: tuple[Row, ...]
    """Those that hold anything."""
    saved: Delimited | Worksheet

    @property
    def separator(self) -> str | None:
        """None for a workbook."""
        return self.saved.separator if isinstance(self.saved, Delimited) else None

    def place(self, row: Row) -> str:
        return f"{self.source}, row {row.number}"

    def header(self, *wanted: str | Sequence[str]) -> Header | None:
        """The first row with every wanted column, each given by its name or its several names."""
        choices = [(names,) if isinstance(names, str) else names for names in wanted]
        return self.header_where(lambda header: all(header.has(*names) for names in choices))

    def header_where(self, fits: Callable[[Header], bool]) -> Header | None:
        headers = (Header(row, tuple(map(plain, row.cells))) for row in self.rows[:_HEADER_WITHIN])
        return next(filter(fits, headers), None)

    def below(self, header: Header) -> Iterator[Row]:
        """The rows under the header, without its repeats where tables were pasted together."""
        titles = header.row
        for row in self.rows:
            if row.number > titles.number and row.cells[1:] != (titles.cells[1:] or None):
                yield row

    def edited(self, changes: Mapping[tuple[int, int], Cell], insert: int | None = None) -> bytes:
        """The file with new cells at (row number, column index), and all else as it was saved.

        `insert` first opens an empty column at that index, and `changes` counts it.
        """
        by_row: dict[int, dict[int, Cell]] = {}
        for (number, column), cell in changes.items():
            by_row.setdefault(number, {})[column] = cell
        return self.saved.edited(by_row, insert)


def read_tables(data: bytes, source: str) -> list[Table]:
    """The table in a text file, or each visible sheet of a workbook that holds anything."""
    if len(data) > MAX_TABLE_MB * 2**20:
        raise QuizgenError(f"a table may have at most {MAX_TABLE_MB} MB. Split it.", source)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise QuizgenError(
            "this is an old or password-protected Office file. Save it as xlsx or CSV.", source
        )
    sheets: Sequence[tuple[Delimited | Worksheet, Iterable[Row]]]
    if data.startswith(b"PK\x03\x04"):
        sheets = read_workbook(data, source)
    else:
        text = read_delimited(data, source)
        sheets = [(text, within_limits(text.rows(), source))]
    filled = [(saved, kept) for saved, rows in sheets if (kept := list(rows))]
    if not filled:
        raise QuizgenError("the table is empty. Check that it was saved.", source)
    return [
        Table(
            f"{source}, sheet {saved.title}"
            if isinstance(saved, Worksheet) and len(filled) > 1
            else source,
            tuple(rows),
            saved,
        )
        for saved, rows in filled
    ]


def read_table(data: bytes, source: str) -> Table:
    """The table in a file; of a workbook, the sheet with the most cells."""
    return max(read_tables(data, source), key=lambda table: sum(row.width for row in table.rows))


def table_bytes(rows: Iterable[Sequence[Cell]], xlsx: bool = False) -> bytes:
    """A CSV file in UTF-8, or a workbook. No text in it runs as a formula."""
    return workbook_bytes(rows) if xlsx else delimited_bytes(rows)
