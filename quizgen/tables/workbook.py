"""Tables as xlsx workbooks. Use them through `quizgen.tables.table`."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from quizgen.model.errors import QuizgenError
from quizgen.tables.cells import Cell, DateCell, Row, within_limits

MAX_UNPACKED_MB = 30
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Worksheet:
    """One sheet of a workbook as it was saved."""

    data: bytes
    title: str

    def edited(self, changes: Mapping[int, Mapping[int, Cell]], insert: int | None) -> bytes:
        book = _open(self.data)
        sheet = book[self.title]
        if insert is not None:
            sheet.insert_cols(insert + 1)
        for number, cells in changes.items():
            for column, cell in cells.items():
                _fill(sheet.cell(number, column + 1), cell)
        return _saved(book)


def read_workbook(data: bytes, source: str) -> list[tuple[Worksheet, list[Row]]]:
    """The sheets that are not hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_UNPACKED_MB * 2**20:
            with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl drops
                return [
                    (Worksheet(data, sheet.title), list(within_limits(_rows(data, sheet), source)))
                    for sheet in _open(data, read_only=True).worksheets
                    if sheet.sheet_state == "visible"
                ]
    except QuizgenError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise QuizgenError(
            "this is not an xlsx workbook, or it is damaged. Save it as xlsx or CSV.", source
        ) from None
    raise QuizgenError(f"it unpacks to over {MAX_UNPACKED_MB} MB. Save it as CSV.", source)


def workbook_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for row in rows:
        sheet.append([_fill(WriteOnlyCell(sheet), cell) for cell in row])
    return _saved(book)


def _open(data: bytes, **options: bool) -> Any:
    import openpyxl

    return openpyxl.load_workbook(io.BytesIO(data), **options)


def _saved(book: Any) -> bytes:
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state too small a size, which would hide rows.
    yield from sheet.iter_rows()


def _rows(data: bytes, sheet: Any) -> Iterator[Row]:
    values = None  # of formulas, which take a second reading
    for number, typed in enumerate(_cells(sheet), 1):
        if values is None and any(cell.data_type == "f" for cell in typed):
            calculated = _open(data, read_only=True, data_only=True)[sheet.title]
            values = islice(_cells(calculated), number - 1, None)
        yield Row(number, tuple(map(_text, typed, next(values) if values else typed)))


def _text(typed: Any, shown: Any) -> str:
    # A formula that was never calculated has no value, but it is not a blank.
    cell = typed if shown.value is None and shown.data_type == "n" else shown
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, date | time | timedelta):
        return DateCell(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if abs(value) >= 1e15 or value != int(value):
            return f"{value:.15G}"  # A spreadsheet keeps no more digits than these.
        padded = re.fullmatch("0+", cell.number_format)
        return str(int(value)).zfill(len(padded[0]) if padded and value >= 0 else 0)
    return str(value)


def _fill(target: Any, cell: Cell) -> Any:
    if isinstance(cell, str):
        target.value = _NOT_IN_XML.sub("\ufffd", cell)
        target.data_type = "s"
        target.number_format = "@"  # It stays text when someone edits it.
    else:
        target.value = cell
    return target
