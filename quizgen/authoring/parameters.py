"""The one lossless JSON form of an exercise's parameters."""

import math
import re
import zlib
from collections.abc import Mapping
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from quizgen.authoring.data import MOST_COLUMNS, MOST_ROWS, Data, from_table, to_table
from quizgen.model.data_table import DataTable
from quizgen.model.paper import Variant

_FRACTION = re.compile(r"-?\d+/\d+")
# The first alternative passes over the exponent of a numeral such as 1e-3.
_NAME = re.compile(r"\d[eE][+-]?\d+|(?:<<\s*)?([^\W\d]\w*)(?:\s*>>)?")
# Marks text that would otherwise be read back as a fraction.
_QUOTE = "'"


def record(values: Mapping[str, object]) -> tuple[dict[str, Any], tuple[DataTable, ...]]:
    """A draw's parameters and its tables. What a table holds is stored there alone."""
    data = {name: value for name, value in values.items() if isinstance(value, Data)}
    tables = {name: to_table(name, value) for name, value in data.items()}
    columns = [(name, column) for name, table in tables.items() for column in table.columns]

    def stored(name: str, value: Any) -> object:
        if name in tables:
            # The checksum makes two draws' parameters differ when only their tables do.
            return {"table": name, "crc": zlib.crc32(tables[name].csv.encode())}
        for table, column in columns if _is_array(value) else ():
            held = data[table][column]
            if held.dtype == value.dtype and _same(held, value):
                return {"table": table, "column": column}
        namesakes = [data[table][column] for table, column in columns if column == name]
        if _is_array(value) and namesakes and not any(_same(each, value) for each in namesakes):
            raise ValueError(
                f"`{name}` differs from the column of that name, which is what the student gets. "
                f"Round or change `{name}` before it goes into Data, or rename it"
            )
        try:
            return to_json(value)
        except TypeError as error:
            raise ValueError(f"`{name}` cannot be recorded: {error}") from None

    return {name: stored(name, value) for name, value in values.items()}, tuple(tables.values())


def _same(column: Any, array: Any) -> bool:
    import numpy as np

    both_floats = column.dtype.kind == array.dtype.kind == "f"
    return bool(np.array_equal(column, array, equal_nan=both_floats))


def recall(variant: Variant) -> dict[str, Any]:
    """The values that were recorded."""
    data = {table.name: from_table(table) for table in variant.tables}

    def value(stored: object) -> object:
        match stored:
            case {"table": str(table), "column": str(column)}:
                return data[table][column].copy()
            case {"table": str(table)}:
                return data[table]
        return from_json(stored)

    return {name: value(stored) for name, stored in variant.parameters.items()}


def readable(variant: Variant) -> dict[str, object]:
    """The parameters for other programs: arrays are lists, and a table is its columns by name."""
    if not any(isinstance(stored, dict | list) for stored in variant.parameters.values()):
        return variant.parameters
    columns = {table.name: table.columns for table in variant.tables}

    def plain(value: Any) -> object:
        if _is_array(value):
            return plain(value.tolist()) if value.dtype.kind == "O" else value.tolist()
        if isinstance(value, dict):
            return {str(key): plain(member) for key, member in value.items()}
        if isinstance(value, list | tuple):
            return [plain(member) for member in value]
        return value if isinstance(value, float) else to_json(value)

    return {
        name: plain({each: value[each] for each in columns[name]} if name in columns else value)
        for name, value in recall(variant).items()
    }


def _is_array(value: object) -> bool:
    return type(value).__module__ == "numpy" and getattr(value, "ndim", 0) > 0


def to_json(value: Any) -> object:
    """Whatever JSON has no form of its own for is an object that names its type."""
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    if (isinstance(value, tuple | list | dict) or _is_array(value)) and (
        len(value) > MOST_ROWS or getattr(value, "size", 0) > MOST_ROWS * MOST_COLUMNS
    ):
        raise TypeError(f"it is larger than a table of {MOST_ROWS:,} rows; draw fewer values")
    match value:
        case None | bool() | int():
            return value
        case float():
            return value if math.isfinite(value) else {"float": str(value)}
        case Fraction():
            return f"{value.numerator}/{value.denominator}"
        case str():
            ambiguous = _FRACTION.fullmatch(value) or value.startswith(_QUOTE)
            return _QUOTE + value if ambiguous else value
        case tuple():
            return [to_json(member) for member in value]
        case list():
            return {"list": [to_json(member) for member in value]}
        case dict():
            return {"dict": [to_json(pair) for pair in value.items()]}
    if _is_array(value) and value.dtype.kind in "biufUO":
        members = [to_json(member) for member in value.ravel().tolist()]
        dtype = "str" if value.dtype.kind == "U" else value.dtype.name
        return {"array": members, "dtype": dtype, "shape": list(value.shape)}
    raise TypeError(
        f"it is the {type(value).__name__} {value!r:.40}. A draw holds numbers, text, booleans, "
        "tuples, lists, dicts, arrays and Data; derive anything else from those"
    )


def from_json(value: object) -> Any:
    match value:
        case list():
            return tuple(from_json(member) for member in value)
        case str():
            return Fraction(value) if _FRACTION.fullmatch(value) else value.removeprefix(_QUOTE)
        case {"float": text}:
            return float(text)
        case {"list": members}:
            return list(from_json(members))
        case {"dict": pairs}:
            return dict(from_json(pairs))
        case {"array": members, "dtype": dtype, "shape": shape}:
            import numpy as np

            return np.array(from_json(members), dtype=dtype).reshape(shape)
    return value


def substitute(formula: str, values: Mapping[str, object]) -> str:
    """A formula in the answer notation, with numbers for the names that have them."""

    def number(match: re.Match[str]) -> str:
        value = values.get(match[1])
        return f"({value})" if isinstance(value, Real) else match[0]

    return _NAME.sub(number, formula)


def to_python(value: Any) -> object:
    """The value as a student computes with it: plain numbers, text and lists."""
    if type(value).__module__ == "numpy":
        value = value.tolist()
    match value:
        case bool() | str():
            return value
        case Integral():
            return int(value)
        case Fraction() if value.denominator == 1:
            return value.numerator
        case Real():
            return float(value)
        case tuple() | list() | range():
            return [to_python(member) for member in value]
        case dict():
            return {str(key): to_python(member) for key, member in value.items()}
    raise TypeError(f"a notebook cannot be given the {type(value).__name__} {value!r}")
