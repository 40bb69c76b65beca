"""Tables as text: CSV, TSV and their kin. Use them through `quizgen.tables.table`."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from quizgen.files import Decoded, decode
from quizgen.model.errors import QuizgenError
from quizgen.tables.cells import Cell, Row

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
# Apostrophes in front are guarded too, so that reading can take off exactly one.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_QUOTED = re.compile(r'[;\t"\r\n]')
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


@dataclass(frozen=True)
class Delimited:
    """A text table as it was saved."""

    source: str
    saved: Decoded
    separator: str

    def rows(self) -> Iterator[Row]:
        for number, (cells, raw) in enumerate(self._records(), 1):
            if number > 1 or not _SEPARATOR_LINE.match(raw):
                yield Row(number, tuple(map(_unguarded, cells)) if "'" in raw else tuple(cells))

    def edited(self, changes: Mapping[int, Mapping[int, Cell]], insert: int | None) -> bytes:
        records = []
        for number, (cells, raw) in enumerate(self._records(), 1):
            moves = insert is not None and len(cells) > insert and not _SEPARATOR_LINE.match(raw)
            if moves or number in changes:
                raw = self._edited_record(raw, changes.get(number, {}), insert if moves else None)
            records.append(raw)
        try:
            return self.saved.byte_order_mark + "".join(records).encode(self.saved.encoding)
        except UnicodeEncodeError:
            raise QuizgenError(
                "its encoding cannot hold the new cells. Save it as UTF-8 text.", self.source
            ) from None

    def _edited_record(self, raw: str, changes: Mapping[int, Cell], insert: int | None) -> str:
        body = raw.rstrip("\r\n")
        separator = re.escape(self.separator)
        fields = re.findall(
            rf'((?: *"(?:[^"]|"")*")?[^{separator}]*){separator}', body + self.separator
        )
        quoted = all(field.startswith('"') for field in fields)
        empty = _field(None, self.separator, quoted)
        if insert is not None:
            fields.insert(insert, empty)
        for column, cell in changes.items():
            fields += [empty] * (column + 1 - len(fields))
            fields[column] = _field(cell, self.separator, quoted)
        return self.separator.join(fields) + raw[len(body) :]

    def _records(self) -> Iterator[tuple[list[str], str]]:
        """Each row's cells, and the text that they were read from."""
        lines = list(io.StringIO(self.saved.text, newline=""))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        start = 0
        try:
            for cells in reader:
                own = lines[start : reader.line_num]
                if len(own) > 1:  # A stray quotation mark would swallow the rows below it.
                    next(csv.reader(own, reader.dialect, strict=True))
                yield cells, "".join(own)
                start = reader.line_num
        except csv.Error:
            raise QuizgenError(
                f"line {start + 1}: a quotation mark is not closed, or a cell has "
                f"over {csv.field_size_limit():,} characters. Close the quotation or cut the cell.",
                self.source,
            ) from None


def read_delimited(data: bytes, source: str) -> Delimited:
    saved = decode(data, source)
    if stated := _SEPARATOR_LINE.match(saved.text):
        return Delimited(source, saved, stated[1])
    return Delimited(source, saved, max(_SEPARATORS, key=lambda mark: _fit(saved.text, mark)))


class _Fields(dict[Cell, str]):
    """Cells as they are written. Texts repeat, and are kept; numbers are not, as 1 equals 1.0."""

    def __missing__(self, cell: Cell) -> str:
        field = _field(cell, ",")
        if isinstance(cell, str):
            self[cell] = field
        return field


def delimited_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    field = _Fields().__getitem__
    return b"".join([f"{','.join(map(field, row))}\n".encode() for row in rows])


def _fit(text: str, separator: str) -> tuple[float, int]:
    """The share of the first rows that this separator cuts into equally many cells, and how many.

    `csv.Sniffer` is misled by title rows and by the commas in answers.
    """
    widths: Counter[int] = Counter()
    reader = csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=separator)
    with suppress(csv.Error):
        widths.update(len(cells) for cells in islice(reader, 200) if cells)
    shares = ((count / widths.total(), width) for width, count in widths.items() if width > 1)
    return max(shares, default=(0, 0))


def _field(cell: Cell, separator: str, quoted: bool = False) -> str:
    text = "" if cell is None else str(cell)
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    # Quoting the other separators too keeps a spreadsheet in any locale from cutting there.
    if quoted or separator in text or text.startswith(" ") or _QUOTED.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
