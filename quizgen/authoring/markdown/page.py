"""Split an exercise's page into sections, and each into text, list items, code and a solution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from quizgen.authoring.exercise import Slip

_CLAUSE = r"\s+(if|for|when)\s+`([^`]+)`|\s+(otherwise)\b"
_HEAD = rf"(?P<name>(?:[\w.-]|<<.+?>>)+)(?P<clauses>(?:{_CLAUSE})*)"
_ITEM = re.compile(rf"{_HEAD}\s*(?::(?P<value>.*)|(?P<more>;.*))?", re.DOTALL)
_HEADING = re.compile(rf"##\s+{_HEAD}[\s#]*")
_FENCE = re.compile(r"(```+|~~~+)\s*([^`]*)")
_BULLET = re.compile(r"(\s*)-\s+(.*)")
_COMMENT = re.compile(r"^(```+|~~~+).*?^\1|<!--.*?-->", re.DOTALL | re.MULTILINE)
_QUOTED = re.compile(r"`[^`]*`|<<.*?>>|\$[^$]*\$|\"[^\"]*\"|.", re.DOTALL)
_ROLES = ("", "draw", "audit", "figure")

Clauses = tuple[tuple[str, str], ...]


@dataclass
class Bullet:
    """A list item as typed, with those that are indented under it."""

    line: int
    text: str
    under: list["Bullet"] = field(default_factory=list)
    table: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Item:
    """A list item that reads ``name if `condition`: value``."""

    line: int
    name: str
    value: str
    clauses: Clauses = ()


@dataclass(frozen=True)
class Block:
    """Python code. Its line is that of the opening fence."""

    line: int
    role: str
    code: str


@dataclass
class Section:
    """What stands under the title, or under a part's heading. Texts are kept by line number."""

    line: int
    name: str
    clauses: Clauses = ()
    text: dict[int, str] = field(default_factory=dict)
    solution: dict[int, str] = field(default_factory=dict)
    bullets: list[Bullet] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def item_of(text: str, line: int) -> Item:
    match = _ITEM.fullmatch(text.strip())
    if not match:
        raise Slip(
            f"'- {text[:40]}' is no setting. Write '- name: value', with any condition in "
            "backticks before the colon. A list that students read starts its lines with '*'.",
            line,
        )
    return Item(line, match["name"], (match["value"] or match["more"] or "").strip(), _of(match))


def _of(head: re.Match[str]) -> Clauses:
    return tuple((word or last, code) for word, code, last in re.findall(_CLAUSE, head["clauses"]))


def split(text: str, separator: str) -> list[str]:
    """The pieces between separators that stand outside backticks, math, quotes and brackets."""
    if separator not in text:
        return [text.strip()]
    pieces, depth = [""], 0
    for token in _QUOTED.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == separator and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece.strip() for piece in pieces]


def sections_of(source: str) -> Iterator[Section]:
    """The title's section, and then the parts'. Each is read only when it is asked for."""
    source = _without_comments(source) if "<!--" in source else source
    lines = iter(enumerate(source.expandtabs(4).split("\n"), 1))
    number, first = next(((n, line) for n, line in lines if line.strip()), (1, ""))
    if not re.match(r"#\s+\S", first):
        raise Slip("start with the title, as in '# Estimate an arrival rate'.", number)
    section, is_part = Section(number, first[1:].strip()), False
    open_bullet: Bullet | None = None
    in_display = after_blank = False
    for number, line in lines:
        bullet = None if in_display else _BULLET.fullmatch(line)
        if not line.strip():
            in_display = False
            (section.solution or section.text)[number] = ""
        elif fence := _FENCE.fullmatch(line.rstrip()):
            body = []
            for _, inner in lines:
                if inner.rstrip() == fence[1]:
                    break
                body.append(inner)
            else:
                raise Slip(f"this block is never closed. End it with {fence[1]}.", number)
            _add_block(section, is_part, number, [line, *body, fence[1]], fence[2].lower())
            open_bullet = None
        elif re.match(r"#+\s|##\w", line):
            yield section
            section, is_part, open_bullet = _part(line, number), True, None
        elif is_part and line.lstrip().startswith(">") and not (open_bullet and line[0] == " "):
            section.solution[number] = line.lstrip()[1:].removeprefix(" ")
            open_bullet = None
        elif is_part and open_bullet and re.fullmatch(r"\|.*\|", line.strip()):
            section.bullets[-1].table[number] = line.strip()
        elif bullet and (open_bullet or not bullet[1]):
            open_bullet = Bullet(number, bullet[2].strip())
            (section.bullets[-1].under if bullet[1] else section.bullets).append(open_bullet)
        elif open_bullet and (line[0] == " " or not after_blank):
            open_bullet.text += " " + line.strip()
        else:
            _add_text(section, is_part, number, line)
            in_display ^= line.count("$$") % 2 == 1
            open_bullet = None
        after_blank = not line.strip()
    yield section


def _without_comments(source: str) -> str:
    return _COMMENT.sub(lambda found: found[0] if found[1] else "\n" * found[0].count("\n"), source)


def _part(line: str, number: int) -> Section:
    if not (heading := _HEADING.fullmatch(line)):
        raise Slip(
            "a heading starts a part. Write '## name' with one word, or '## name if `condition`'.",
            number,
        )
    return Section(number, heading["name"], _of(heading))


def _add_text(section: Section, is_part: bool, number: int, line: str) -> None:
    # Text this late is most likely a solution that lost its mark, which students must not see.
    if is_part and (section.bullets or section.solution):
        raise Slip(
            "this text follows the part's list or solution. Start it with '>' if it belongs to "
            "the solution, or move it above the list if students are to read it.",
            number,
        )
    section.text[number] = line


def _add_block(section: Section, is_part: bool, number: int, lines: list[str], info: str) -> None:
    language, _, role = info.partition(" ")
    if language == "python" and role.strip() in _ROLES:
        section.blocks.append(Block(number, role.strip(), "\n".join(lines[1:-1])))
    elif language in ("python", *_ROLES[1:]) or role.strip() in _ROLES[1:]:
        raise Slip(
            f"there is no block '{info}'. Write python, alone or with draw, audit or figure.",
            number,
        )
    else:
        for offset, line in enumerate(lines):
            _add_text(section, is_part, number + offset, line)
