"""The table of data that an exercise gives each student."""

import csv
import io
import keyword
import math
import re
from collections.abc import Sized
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

from quizgen.model.data_table import ColumnType, DataTable

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

MOST_ROWS, MOST_COLUMNS = 10_000, 20
_MOST_DIGITS = 12
_PRINTED_ROWS, _FIRST_ROWS, _LINE = 30, 3, 80
"""A longer table prints only its first rows. A line has room for about so many characters."""
_TYPES: dict[str, ColumnType] = {"b": "int", "i": "int", "u": "int", "f": "float", "U": "str"}
# What a spreadsheet, R or pandas would take for a formula, a number or a missing value.
_NOT_TEXT = re.compile(
    r"[=+@\s].*|.*[\s]|-.*|[\d.]+(e[+-]?\d+)?|#?n/?a|nan|null|none|inf|.*[\x00-\x1f].*|.{61,}|",
    re.IGNORECASE | re.DOTALL,
)


class Data:
    """Named columns of one length, such as `Data(x=x, y=y)`. `data.x` is a NumPy array.

    It rounds nothing, so a key that is computed from a column rests on the student's own numbers.
    """

    def __init__(self, **columns: "ArrayLike") -> None:
        if not 0 < len(columns) <= MOST_COLUMNS:
            raise ValueError(f"Data takes 1 to {MOST_COLUMNS} named columns, as in Data(x=x, y=y)")
        self._columns = {name: _column(name, values) for name, values in columns.items()}
        if len({len(values) for values in self._columns.values()}) > 1:
            sizes = ", ".join(f"{name} has {len(each)}" for name, each in self._columns.items())
            raise ValueError(f"the columns of Data need the same number of rows, but {sizes}")

    def __getitem__(self, name: str) -> "NDArray[Any]":
        if name not in self._columns:
            raise ValueError(f"the data have no column {name!r}, only {', '.join(self._columns)}")
        return self._columns[name]

    def __getattr__(self, name: str) -> "NDArray[Any]":
        if name.startswith("_") or name not in self._columns:
            raise AttributeError(f"the data have no column {name!r}")
        return self._columns[name]

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Data) and self._csv == other._csv

    def __hash__(self) -> int:
        return hash(self._csv)

    def __repr__(self) -> str:
        return f"<Data: {len(self)} rows of {', '.join(self._columns)}>"

    @cached_property
    def _csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(self._columns)
        writer.writerows(zip(*map(_written, self._columns.values()), strict=True))
        return text.getvalue()


def to_table(name: str, data: Data) -> DataTable:
    types = {column: _TYPES[values.dtype.kind] for column, values in data._columns.items()}
    if name in types:
        raise ValueError(f"the table and one of its columns are both called {name}; rename one")
    return DataTable(name=name, columns=types, csv=data._csv)


def from_table(table: DataTable) -> Data:
    import numpy as np

    columns = zip(table.columns.items(), zip(*table.cells(), strict=True), strict=True)
    return Data(**{name: np.array(cells, dtype=kind) for (name, kind), cells in columns})


def _column(name: str, given: "ArrayLike") -> "NDArray[Any]":
    import numpy as np

    if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
        raise ValueError(f"a column cannot be called {name!r}; use a name such as wait_time")
    if isinstance(given, Sized) and len(given) > MOST_ROWS:
        raise ValueError(f"the column {name} has more than {MOST_ROWS:,} rows; simulate fewer")
    values = np.array(given)
    if values.ndim != 1 or not values.size:
        raise ValueError(f"the column {name} must be a list or an array with one value a row")
    if values.dtype.kind == "O" and all(isinstance(each, Real) for each in values):
        values = values.astype(float)
    if values.dtype.kind not in _TYPES:
        raise ValueError(f"the column {name} must hold only numbers or only text")
    values = values.astype(_TYPES[values.dtype.kind])
    if values.dtype.kind == "f":
        if np.isinf(values).any():
            raise ValueError(f"the column {name} holds an infinite value")
        values += 0.0  # Leaves no -0.0.
        if _places(values) is None:
            raise ValueError(
                f"the column {name} is not rounded. Round it where you draw it, as in "
                f"{name} = (...).round(2), so that the keys rest on what the student gets"
            )
    elif values.dtype.kind == "U":
        for text in sorted(set(values.tolist())):
            if _NOT_TEXT.fullmatch(text):
                raise ValueError(
                    f"the column {name} holds the text {text[:20]!r}, which would not be read "
                    "back from a CSV as it is; use a short word"
                )
    values.flags.writeable = False
    return values


def _places(values: "NDArray[Any]") -> int | None:
    """The fewest decimals that give every value exactly, unless that takes too many digits."""
    import numpy as np

    known = values[~np.isnan(values)]
    largest = float(np.abs(known).max(initial=0))
    whole_digits = math.floor(math.log10(largest)) + 1 if largest else 0
    for places in range(min(max(_MOST_DIGITS - whole_digits, 0), 20) + 1):
        if (known.round(places) == known).all():
            return places
    return None


def _written(values: "NDArray[Any]") -> list[str]:
    if values.dtype.kind != "f":
        return list(map(str, values.tolist()))
    form = f"%.{_places(values)}f"
    return [form % value if value == value else "NaN" for value in values.tolist()]


def whereabouts(table: DataTable, exercise: int) -> str:
    return (
        f"the file `…{table.file_ending(exercise)}` that comes with your paper, "
        f"and your notebook loads them as `{table.name}`"
    )


def printed(table: DataTable, exercise: int) -> str:
    """Markdown that shows a small table whole, and says where any table is."""
    rows, names = table.cells(), list(table.columns)
    where = whereabouts(table, exercise)
    whole = len(rows) <= _PRINTED_ROWS
    shown = rows if whole else rows[:_FIRST_ROWS]
    widths = [max(map(len, column)) + 3 for column in zip(names, *shown, strict=True)]
    if sum(widths) > _LINE:
        listed = ", ".join(f"`{name}`" for name in names)
        return f"The data have {len(rows):,} rows and the columns {listed}. They are in {where}."
    if not whole:
        start = f"All {len(rows):,} rows of the data are in {where}. They begin:"
        return f"{start}\n\n{_markdown(table, shown, 1)}"
    # Blocks of rows stand side by side, to save paper.
    blocks = max(1, min(_LINE // (sum(widths) + 4), math.ceil(len(rows) / 5)))
    return f"{_markdown(table, shown, blocks)}\n\nThese {len(rows)} rows are also in {where}."


def _markdown(table: DataTable, rows: list[list[str]], blocks: int) -> str:
    def cell(text: str, kind: ColumnType) -> str:
        return re.sub(r"[^\w ]|_", _escaped, text) if kind == "str" else text.replace("-", "−")

    kinds = list(table.columns.values())
    height = math.ceil(len(rows) / blocks)
    blocks = math.ceil(len(rows) / height)
    body = [list(map(cell, row, kinds)) for row in rows]
    body += [[""] * len(kinds)] * (height * blocks - len(rows))
    lines = [
        [[f"`{name}`" for name in table.columns]] * blocks,
        [[":--" if kind == "str" else "--:" for kind in kinds]] * blocks,
        *(body[row::height] for row in range(height)),
    ]
    gaps = (" | - | " if number == 1 else " | | " for number in range(len(lines)))
    return "\n".join(
        f"| {gap.join(' | '.join(block) for block in line)} |"
        for gap, line in zip(gaps, lines, strict=True)
    )


def _escaped(sign: re.Match[str]) -> str:
    """As a character reference, since a backslash before a bracket would open math."""
    return f"&#{ord(sign[0])};"
