"""Read a TOML file into a typed structure, with errors that an instructor can act on."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from quizgen.files import decode
from quizgen.model.errors import QuizgenError
from quizgen.model.math_spans import in_math

T = TypeVar("T")

_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
    "datetime": "a date and time",
}


def read_toml(path: Path, shape: type[T]) -> T:
    try:
        table = tomllib.loads(decode(path.read_bytes(), str(path)).text)
    except tomllib.TOMLDecodeError as error:
        hint = (
            "Put text with LaTeX in 'single quotes'."
            if "Unescaped" in str(error)
            else 'Each line should read `name = "text"`, `name = 3` or `[[problem]]`.'
        )
        raise QuizgenError(f"{error}. {hint}", path) from None
    if damaged := _control_character(table):
        raise QuizgenError(
            f"in {damaged[:60]!r}, double quotes turned a LaTeX backslash into a control "
            "character. Put that text in 'single quotes'.",
            path,
        )
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        raise QuizgenError(f"{explained(str(error), shape)}", path) from None


def _control_character(value: object) -> str | None:
    r"""Text in which `\frac`, `\bar`, `\theta`, `\rho` or `\nu` lost its backslash."""
    if isinstance(value, str):
        suspects = re.finditer(r"[\t\r][a-z]|\n(?:u|eq?)\b", value)
        damaged = any(in_math(value, (each.start() for each in suspects)))
        return value if damaged or "\b" in value or "\f" in value else None
    members = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    )
    return next(filter(None, map(_control_character, members)), None)


def explained(message: str, shape: type) -> str:
    trouble, _, path = message.partition(" - at `$")
    place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path.strip(".`"))
    prefix = f"{place.replace('.', ', ')}: " if place else ""
    if unknown := re.search(r"unknown field `(.*)`", trouble):
        known = _field_names(shape, path)
        close = difflib.get_close_matches(unknown[1].lower(), known, 1, cutoff=0.7)
        mend = f"Did you mean `{close[0]}`?" if close else f"The settings are {', '.join(known)}."
        return f"{prefix}`{unknown[1]}` is not a setting here. {mend}"
    if missing := re.search(r"missing required field `(.*)`", trouble):
        return f"{prefix}add a line that sets `{missing[1]}`."

    def in_words(types: re.Match[str]) -> str:
        names = (name for name in types[1].split(" | ") if name != "null")
        return " or ".join(_TYPE_WORDS.get(name, name) for name in names)

    trouble = re.sub(r"`(.*?)`", in_words, trouble).replace("Invalid enum value", "Cannot be")
    return f"{prefix}{trouble[0].lower()}{trouble[1:]}."


def _field_names(shape: type, path: str) -> list[str]:
    """The settings of the table at a path such as `.problem[0]`."""
    table = _table_in(msgspec.inspect.type_info(shape))
    for name in re.findall(r"\.(\w+)", path):
        inner = (field.type for field in table.fields if field.encode_name == name) if table else ()
        table = next(map(_table_in, inner), None)
    return [field.encode_name for field in table.fields] if table else []


def _table_in(kind: msgspec.inspect.Type) -> msgspec.inspect.StructType | None:
    if isinstance(kind, msgspec.inspect.StructType):
        return kind
    held = (getattr(kind, name, None) for name in ("item_type", "value_type"))
    members = filter(None, [*held, *getattr(kind, "types", ())])
    return next(filter(None, map(_table_in, members)), None)
