"""Tables that people will read and type in."""

import io
from collections.abc import Sequence
from pathlib import Path

from quizgen.model.errors import QuizgenError
from quizgen.tables.cells import Cell
from quizgen.tables.table import table_bytes

_NARROWEST, _WIDEST = 10, 45
_TYPED_WIDTHS = {"comment": 35, "marker": 14}


def spreadsheet_bytes(rows: Sequence[Sequence[Cell]], path: Path) -> bytes:
    """CSV or xlsx, as the file's name says."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise QuizgenError(f"{path}: end the name in .csv or .xlsx.")
    if path.suffix.lower() == ".csv":
        return table_bytes(rows)
    import openpyxl
    from openpyxl.styles import Alignment, Font

    book = openpyxl.load_workbook(io.BytesIO(table_bytes(rows, xlsx=True)))
    wrapped = Alignment(wrap_text=True, vertical="top")
    for column in book.active.iter_cols():
        title = column[0]
        title.font = Font(bold=True)
        longest = max(len(str(cell.value or "")) for cell in column)
        width = _TYPED_WIDTHS.get(title.value) or min(max(longest + 2, _NARROWEST), _WIDEST)
        book.active.column_dimensions[title.column_letter].width = width
        for cell in column if longest > _WIDEST else ():
            cell.alignment = wrapped
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
