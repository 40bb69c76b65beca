"""A student's tables of data as Python that needs no file beside the notebook."""

import base64
import inspect
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any

from quizgen.model.data_table import DataTable


# The source of the next two runs in a student's kernel, so they keep to what Python 3.8 reads.
def _table(name: str, columns: "Any", packed: str) -> "Any":
    """Each column as an array, and the whole as a DataFrame, as far as the libraries are there."""
    import base64
    import contextlib
    import csv
    import zlib

    rows = list(csv.reader(zlib.decompress(base64.b64decode(packed)).decode().splitlines()))
    types: Any = {"int": int, "float": float, "str": str}
    names: Any = {}
    whole: Any = {}
    for place, (variable, kind) in enumerate(columns):
        names[variable] = [types[kind](row[place]) for row in rows[1:]]
        whole[rows[0][place]] = list(names[variable])
    with contextlib.suppress(ImportError):
        numpy = __import__("numpy")
        names = {variable: numpy.array(values) for variable, values in names.items()}
        whole = numpy.rec.fromarrays(list(whole.values()), names=list(whole))
        whole = __import__("pandas").DataFrame(whole)
    return {**names, name: whole}


class _Data:
    """An exercise's names and values. Its tables are unpacked afresh each time."""

    def __init__(self, values: "Any", *tables: "Any") -> None:
        self.values, self.tables = values, tables

    def __iter__(self) -> "Any":
        yield from self.values.items()
        for table in self.tables:
            yield from _table(*table).items()


@cache
def loader_source(whole_class: bool = False) -> str:
    sources = [inspect.getsource(_table), inspect.getsource(_Data) if whole_class else ""]
    text = "\n\n".join(sources).strip()
    return text.replace(': "Any"', "").replace(' -> "Any"', "").replace(": Any", "")


def variables(tables: tuple[DataTable, ...], free: Callable[[str], str]) -> list[list[str]]:
    """What each table's columns are called. A name that two tables share gets the table's."""
    every = [name for table in tables for name in (table.name, *table.columns)]
    return [
        [free(name) if every.count(name) == 1 else f"{table.name}_{name}" for name in table.columns]
        for table in tables
    ]


def arguments(table: DataTable, name: str, columns: list[str]) -> str:
    """Those of `_table`, as source. The data are one line, in case an editor folds no cell."""
    packed = base64.b64encode(zlib.compress(table.csv.encode(), 1)).decode()
    return repr((name, list(zip(columns, table.columns.values(), strict=True)), packed))
