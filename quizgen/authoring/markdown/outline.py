"""What a part's section says, read and checked once for all draws."""

import inspect
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from types import CodeType

from quizgen.authoring.exercise import Slip, at_line
from quizgen.authoring.markdown import code
from quizgen.authoring.markdown.items import bare, flat, items_of
from quizgen.authoring.markdown.keys import holes_of
from quizgen.authoring.markdown.page import Bullet, Item, Section, item_of
from quizgen.authoring.markdown.settings import Entry, require_known
from quizgen.authoring.markdown.texts import checked, suggestion
from quizgen.checker import KINDS, Answer, Choice, Written
from quizgen.checker.kinds.follow_through import WithCells

OF_EVERY_PART = ("points", "space", "follow", "at", "provided", "credit")
_MISTAKE = re.compile(r"`([^`]+)`\s*(\S.*)", re.DOTALL)
_WEIGHT = re.compile(r"(.*?)\s*(?:\(weight (\d*\.?\d+)\))?", re.DOTALL)


@dataclass(frozen=True)
class Outline:
    heading: Item
    prompt: str
    solution: str
    kinds: tuple[Entry, ...]
    """The first whose condition holds gives the kind and the key."""
    settings: tuple[Item, ...]
    mistakes: tuple[tuple[str, Entry], ...]
    """Each one's key, and an item whose value is its feedback."""
    code: CodeType | None
    figure: CodeType | None


@cache
def options_of(kind: type[Answer]) -> tuple[str, ...]:
    """The named arguments of a kind, and of the kinds that it hands further ones on to."""
    names: list[str] = []
    for cls in kind.__mro__:
        if "__init__" in vars(cls):
            _, _, *arguments = inspect.signature(vars(cls)["__init__"]).parameters.values()
            names += (each.name for each in arguments if each.kind is not each.VAR_KEYWORD)
            if cls is Answer or all(each.kind is not each.VAR_KEYWORD for each in arguments):
                break
    if issubclass(kind, Choice):
        names.append("choices")
    return tuple(name for name in dict.fromkeys(names) if name not in ("key", "options"))


def kind_named(name: str) -> type[Answer] | None:
    return KINDS.get(name) or KINDS.get(name.replace("-", "_"))


def outline_of(section: Section, known: set[str], path: str) -> Outline:
    """`known` holds the names so far, and gains those that the part's blocks set."""
    with at_line(section.line):
        known.update(code.repetition(section.clauses)[1])
    body = [each for b in section.blocks if not b.role for each in code.statements(b, path)]
    known.update(code.assigned(body))
    kinds, settings, mistakes = [], list[Item](), []
    for bullet in section.bullets:
        name = item_of(bullet.text, bullet.line).name
        if bullet.table and not issubclass(kind_named(name) or Answer, WithCells):
            message = "move this table above the list, or put it right under '- table'."
            raise Slip(message, min(bullet.table))
        if name == "mistake":
            mistakes.append(_mistake(bullet, known))
        elif kind := kind_named(name):
            kinds.append(_kind(bullet, kind, known))
        else:
            settings += flat([bullet])
    options = [name for entry in kinds for name in options_of(kind_of(entry))]
    for item in settings if not kinds else ():
        if item.name not in OF_EVERY_PART and item.value.startswith("`"):
            mend = suggestion(item.name, KINDS, f"The kinds are {', '.join(KINDS)}.")
            raise Slip(f"'{item.name}' is no kind of answer. {mend}", item.line)
    if not kinds:
        raise Slip("this part has no key. Add one, such as - number: `n/total`.", section.line)
    for before, entry in pairwise(kinds):
        if not before.item.clauses:
            raise Slip("this part has a key already. Give the first a condition.", entry.item.line)
    require_known(settings, [*dict.fromkeys(options), "mistake", *OF_EVERY_PART], "this part")
    return Outline(
        Item(section.line, section.name, "", section.clauses),
        checked(section.text, known),
        checked(section.solution, known),
        tuple(kinds),
        tuple(settings),
        tuple(mistakes),
        code.compiled(body, path) if body else None,
        figure_of(section, path),
    )


def kind_of(entry: Entry) -> type[Answer]:
    return KINDS.get(entry.item.name) or KINDS[entry.item.name.replace("-", "_")]


def figure_of(section: Section, path: str) -> CodeType | None:
    blocks = [block for block in section.blocks if block.role == "figure"]
    if blocks[1:]:
        raise Slip("there is a figure here already. Keep one.", blocks[1].line)
    return code.ending_in_figure(blocks[0], path) if blocks else None


def _kind(bullet: Bullet, kind: type[Answer], known: Collection[str]) -> Entry:
    item, *settings = items_of(bullet)
    members: list[Item] = []
    if issubclass(kind, Written):
        members = [_with_text(_step(each), known) for each in bullet.under]
    elif issubclass(kind, Choice):
        members = [_with_text(item_of(each.text, each.line), known) for each in bullet.under]
    else:
        settings += flat(bullet.under)
        if not re.fullmatch("`[^`]+`|[^`]*", item.value):
            raise Slip(
                f"write the key in backticks, as in - {item.name}: `n/total`, and put a semicolon "
                "before any setting on its line.",
                item.line,
            )
        if bullet.table and item.value:
            raise Slip("this has a key and a table. Keep one.", item.line)
        if not (bullet.table or item.value):
            raise Slip(f"the key is missing. Write - {item.name}: `key`.", item.line)
        item = replace(item, value=item.value or checked(bullet.table, known))
        with at_line(item.line):
            holes_of(bare(item.value))
    require_known([item], [item.name], "this part")
    require_known(settings, [*options_of(kind), *OF_EVERY_PART], f"the kind {item.name}")
    return Entry(replace(item, value=bare(item.value)), tuple(settings), tuple(members))


def _step(bullet: Bullet) -> Item:
    """A rubric's step, named by its weight."""
    has_clause = re.match(r"(if|for) `", bullet.text)
    item = item_of(f"step{' ' if has_clause else ': '}{bullet.text}", bullet.line)
    weighed = _WEIGHT.fullmatch(item.value)
    assert weighed is not None
    return replace(item, name=weighed[2] or "1", value=weighed[1])


def _mistake(bullet: Bullet, known: Collection[str]) -> tuple[str, Entry]:
    item = item_of(bullet.text, bullet.line)
    if not (match := _MISTAKE.fullmatch(item.value)) or match[2].startswith(";"):
        raise Slip("write - mistake: `key` and then what to tell the student.", item.line)
    settings = tuple(flat(bullet.under))
    require_known(settings, ("name", "credit"), "a mistake")
    with at_line(item.line):
        holes_of(match[1].strip())
    return match[1].strip(), Entry(_with_text(replace(item, value=match[2]), known), settings)


def _with_text(item: Item, known: Collection[str]) -> Item:
    if not item.value:
        raise Slip(f"'{item.name}' has no text. Write - {item.name}: and its words.", item.line)
    with at_line(item.line):
        looped = code.repetition(item.clauses)[1]
    checked({item.line: item.value}, {*known, *looped})
    return item
