"""Fill an exercise's texts: Markdown with LaTeX math, and Jinja between `<< >>` and `<% %>`."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate
from numbers import Real
from typing import Any

import jinja2
from jinja2 import nodes

from quizgen.authoring import numbers_in_text, numerals
from quizgen.authoring.numerals import Numeral
from quizgen.model.lost_backslashes import lost_backslash
from quizgen.model.math_spans import in_math

# Jinja prints each value between these, since only the finished text shows what is in math.
_OPEN, _CLOSE = "\x02", "\x03"
_VALUE = re.compile(f"{_OPEN}([fmn])(.*?){_CLOSE}", re.DOTALL)
_JINJA = re.compile(r"<[<%#]")
_LONE_STATEMENT = re.compile(r"^ *(<%(?:(?!%>).)*%>)\n", re.MULTILINE)
_LOSSLESS = {"frac", "coef", "power", "matrix", "join"}
_AFTER_NUMERATOR = re.compile(r"\\[dt]?(frac|binom)\s*\{[^{}]*\}$")


def _tagged(value: object) -> str:
    """Tag a value as a plain numeral (n), a compound one (f) or other math (m)."""
    if isinstance(value, str | jinja2.Undefined):
        return str(value)
    return (_tagged_number if type(value) in (int, float, Fraction) else _with_tag)(value)


def _with_tag(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        value = numerals.numeral(value)
    tag = ("f" if value.compound else "n") if isinstance(value, Numeral) else "m"
    return f"{_OPEN}{tag}{numerals.latex(value)}{_CLOSE}"


# A class draws the same few numbers again and again.
_tagged_number = lru_cache(maxsize=4096, typed=True)(_with_tag)


def _join(values: Iterable[object], separator: str = "") -> str:
    return separator.join(map(_tagged, values))


def _table(header: Iterable[object], *rows: Iterable[object]) -> str:
    """A Markdown table. A list or tuple among a row's cells is spread out."""

    def cells(row: Iterable[object]) -> list[str]:
        groups = (cell if numerals.is_row(cell) else [cell] for cell in row)
        printed = (_tagged(cell) for group in groups for cell in group)
        return [re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in printed]

    top = cells(header)
    lines = [top, [":-:"] * len(top), *map(cells, rows)]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n\n"


def _each(format_one: Callable[..., Numeral]) -> Callable[..., object]:
    """Let a filter of one number also take a tuple of them."""

    def apply(value: Any, *arguments: int) -> object:
        if numerals.is_row(value):
            return [apply(member, *arguments) for member in value]
        return format_one(value, *arguments)

    return apply


@cache
def environment() -> jinja2.Environment:
    jinja = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>", undefined=jinja2.StrictUndefined, finalize=_tagged
    )
    jinja.filters.update(
        dec=_each(numerals.decimals),
        sig=_each(numerals.significant),
        frac=_each(numerals.fraction),
        coef=numerals.coefficient,
        power=numerals.power,
        matrix=numerals.matrix,
        join=_join,
    )
    jinja.globals.update(table=_table, zip=zip, min=min, max=max, sum=sum, len=len, abs=abs)
    return jinja


def _parsed(source: str) -> nodes.Template:
    # A statement on a line of its own leaves no empty line, which would end the paragraph.
    source = _LONE_STATEMENT.sub(r"\1", source)
    # Jinja would take the minus of `<<-a>>` for whitespace control, and drop it.
    return environment().parse(source.replace("<<-", "<< -"))


@lru_cache(maxsize=8192)
def _compiled(source: str) -> str | tuple[jinja2.Template, frozenset[str]]:
    """A template and the names that it uses, or the text itself if there is nothing to fill."""
    # Removing the indentation would turn the tab of a mangled \theta into spaces.
    if trouble := lost_backslash(source, as_typed=True):
        raise ValueError(trouble)
    text = inspect.cleandoc(source)
    if not _JINJA.search(text):
        return text
    tree = _parsed(text)
    names = frozenset(node.name for node in tree.find_all(nodes.Name))
    if "self" in names:
        raise ValueError("in a text, write <<name>>, without `self.`")
    template = environment().from_string(tree)
    template.globals = dict(template.globals)  # Each filling copies them, and a chain is slow.
    return template, names


def fill(source: str, owner: object, values: Mapping[str, object] | None = None) -> str:
    """The text, with its names taken from `values` or else from the owner's attributes."""
    compiled = _compiled(source)
    if isinstance(compiled, str):
        return compiled
    template, names = compiled
    context = {name: values[name] for name in names if name in values} if values else {}
    for name in names - context.keys():
        if hasattr(type(owner), name) or name in vars(owner):
            try:
                context[name] = getattr(owner, name)
            except Exception as error:
                # It may stand in a branch that this draw does not take.
                context[name] = jinja2.StrictUndefined(hint=f"'{name}' failed with {error!r}")
    return _place(template.render(context)).strip()


def _place(tagged: str) -> str:
    pieces = _VALUE.split(tagged)
    text, number_ends = "", -1
    for index, math in enumerate(_gaps_in_math(tuple(pieces[::3]))):
        before, tag, printed, after = pieces[3 * index : 3 * index + 4]
        text += before
        if tag == "m":
            text += printed if math else f"${printed}$"
            continue
        number = Numeral(printed.startswith("-"), printed.removeprefix("-"), tag == "f")
        if math:
            follows = len(text.rstrip()) == number_ends and not _AFTER_NUMERATOR.search(text)
            text = numbers_in_text.in_math(text, number, after, follows_number=follows)
            number_ends = len(text) if number.body else -1
        else:
            text = numbers_in_text.in_text(text, number, after)
    return text + pieces[-1]


@lru_cache(maxsize=1024)
def _gaps_in_math(texts: tuple[str, ...]) -> list[bool]:
    """Whether a value between each text and the next stands in a formula."""
    ends = accumulate(len(text) + 1 for text in texts[:-1])
    return in_math("x".join(texts), (end - 1 for end in ends))


@lru_cache(maxsize=1024)
def always_printed(source: str) -> tuple[str, ...]:
    """The names that the text prints whole, whichever branches it takes."""
    found = []
    for output in _parsed(source).body:
        for node in output.nodes if isinstance(output, nodes.Output) else ():
            while isinstance(node, nodes.Filter) and node.name in _LOSSLESS and node.node:
                node = node.node
            if isinstance(node, nodes.Name):
                found.append(node.name)
    return tuple(dict.fromkeys(found))
