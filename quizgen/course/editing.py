"""Change the text of a TOML file, keeping its comments and whatever else is not changed."""

import re
import tomllib
from collections.abc import Mapping
from itertools import pairwise

import tomlkit

_HEADER = re.compile(r"^(?:[ \t]*#.*\n)*(?P<header>[ \t]*\[)", re.MULTILINE)
_PROBLEM = re.compile(r"""(?:[ \t]*#.*\n)*[ \t]*\[+\s*["']?problem["']?\s*(?P<end>[.\]])""")


def with_values(text: str, values: Mapping[str, object]) -> str:
    """Names are dotted, as in `online.tries`. None removes a setting, and {} makes a table."""
    document = tomlkit.parse(text)
    for dotted, value in values.items():
        *outer, name = dotted.split(".")
        table = document
        for each in outer:
            if value is not None and each not in table:
                table[each] = {}
            table = table.get(each, {})
            table = table[0] if isinstance(table, list) else table
        if value is None:
            table.pop(name, None)
        else:
            table[name] = value
    return tomlkit.dumps(document)


def split_problems(text: str) -> tuple[str, list[str]]:
    """A quiz's settings, and each `[[problem]]` with the comment above it.

    The library takes such a comment for the end of the table before, so it cannot move them.
    """
    cuts = [0]
    for found in _HEADER.finditer(text):
        cuts += [at for at in (found.start(), found.start("header")) if _is_whole(text[:at])][:1]
    settings = ""
    problems: list[str] = []
    for start, end in pairwise([*cuts, len(text)]):
        header = _PROBLEM.match(section := text[start:end])
        if not header:
            settings += section
        elif header["end"] == "]" or not problems:
            problems.append(section)
        else:
            problems[-1] += section
    return settings, problems


def joined(settings: str, problems: list[str]) -> str:
    return "\n".join(each.strip("\n") + "\n" for each in (settings, *problems) if each.strip())


def _is_whole(text: str) -> bool:
    """Whether it does not break off inside a string or a list."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True
