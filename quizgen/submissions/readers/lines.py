"""Sorting the lines of a notebook or a text into our words, labelled answers and the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from quizgen.render.notebook import seals
from quizgen.submissions.labels import LABEL, tidy_label

_STYLE = r"(?:[*_`]|</?(?:b|i|u|em|strong|span|font|p|h\d)\b[^<>]{0,80}>)"
_LEAD = rf"(?:[\s>#+-]|\d{{1,2}}[.)]\s|{_STYLE}){{0,20}}+"
_GAP = rf"(?:\s|{_STYLE}){{0,8}}+"
_LABELLED = (
    rf"{_GAP}(?:(?:to|for) )?(?:part )?"
    rf"(?P<label>\d{{1,3}} ?[a-z]{{1,2}}(?![a-z])|{LABEL}){_GAP}[:：]"
)
_ANSWER = re.compile(rf"(?P<lead>{_LEAD}){seals.ANSWER}{_LABELLED}", re.IGNORECASE)
# After a word, as in a proof's "by Answer 1a: ...", it is a mention and no label.
_INNER = re.compile(rf"(?<=[\d.,;:)\]}}$])\s*(?=[*_]{{0,2}}{seals.ANSWER}(?i:{_LABELLED}))")
_HEADING = re.compile(
    rf"{_LEAD}(?:{seals.PART} (?P<part>\w+) \([\d.]+ points?\)"
    rf"|(?:{seals.EXERCISE}|Question|Problem) (?P<exercise>\d+)(?:[.:] [A-Z].*|\W*$))"
)
_FIELD = re.compile(
    rf"{_LEAD}(?:(?P<id>{seals.STUDENT_ID}|student[ _]?(?:id|number))"
    rf"|(?P<code>{seals.PAPER_CODE})|(?P<pool>{seals.POOL_CODES[1:]}(?= = ))"
    rf"|(?P<early>(?P<short_id>id|student|e-?mail)|(?P<short_code>paper|code)|(?P<name>name)))"
    rf"{_GAP}[:：=](?P<value>.*)",
    re.IGNORECASE,
)

Kind = Literal["seal", "heading", "answer", "id", "code", "pool", "name", "loose"]


@dataclass
class Passage:
    """A run of lines. `tag` is the place of a seal or a heading, or the label of an answer."""

    kind: Kind
    tag: str = ""
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def pieces(text: str, code: bool = False, printed: bool = False) -> Iterator[Passage]:
    """Cut up a cell's source or its output. A seal's piece holds just the paper's code."""
    lines = text.splitlines()
    piece = Passage("loose")
    early, brief, index = not code and not printed, False, 0
    while index < len(lines):
        line = lines[index]
        index += 1
        if line.startswith(seals.TITLE):
            continue
        if " quizgen " in line and (seal := seals.SEAL.search(line)):
            yield piece
            yield Passage("seal", seal["place"], [seal["code"]])
            end = seals.sealed_until(lines, index, seal["sum"]) or index
            yield from _pool(lines[index:end]) if seal["code"] == seals.CLASS else ()
            # Typing can land on the seal's own line.
            beside = (line[: seal.start()] + line[seal.end() :].replace("-->", "", 1)).strip("# ")
            piece, index = Passage("loose"), end
            if not beside:
                continue
            line = beside
        for part in _INNER.split(line) if seals.ANSWER in line[1:] and not code else [line]:
            if opened := _opening(part, early):
                yield piece
                piece = opened
                early = early and piece.kind != "answer"
                # What follows a printed line or a comment is more output or code.
                brief = printed or (code and part.lstrip().startswith("#"))
            elif _goes_on(piece, brief):
                piece.lines.append(part)
            else:
                yield piece
                piece = Passage("loose", lines=[part])
    yield piece


def unfinished(text: str) -> bool:
    """Whether a formula is cut off: inside brackets or math, or after an operator."""
    # An interval such as (0, 1] closes with a bracket of another shape.
    return (
        sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))
        or text.count("\\begin") > text.count("\\end")
        or text.count("$$") % 2 == 1
        or text.replace("$$", "").count("$") % 2 == 1
        or text.rstrip().endswith(tuple("=+-*/^,"))
    )


def _goes_on(piece: Passage, brief: bool) -> bool:
    if piece.kind == "loose" or (piece.kind == "answer" and not brief):
        return True
    if piece.kind == "answer":
        return len(piece.lines) < 50 and unfinished(piece.text)
    return piece.kind == "id" and not brief and len(piece.lines) < 4 and not piece.text


def _pool(lines: list[str]) -> Iterator[Passage]:
    for line in lines:
        if line.startswith(f"{seals.POOL_CODES} = "):
            yield Passage("pool", lines=[line])


def _opening(line: str, early: bool) -> Passage | None:
    """The piece that this line starts, if any. Short forms such as `ID:` count only `early`."""
    if found := _ANSWER.match(line):
        typed = _after_label(line[: found.end()], line[found.end() :])
        return Passage("answer", tidy_label(found["label"]), [typed])
    if found := _HEADING.match(line):
        return Passage("heading", found["part"] or found["exercise"])
    found = _FIELD.match(line)
    if found is None or (found["early"] and not early):
        return None
    value = found["value"]
    if found["pool"]:
        return Passage("pool", lines=[value])
    if line[found.start("value") - 1] == "=":  # Python, where a name is no id
        typed_id = re.match(r"""\s*(?:(["'])(.*?)\1|(\w*\d\w*)\s*(?:#|$))""", value)
        if typed_id is None or found["early"]:
            return None
        return Passage("id", "python", [typed_id[2] or typed_id[3] or ""])
    value = _after_label(line[: found.start("value")], value)
    kind: Kind = "name" if found["name"] else "id" if found["id"] or found["short_id"] else "code"
    return Passage(kind, lines=[value])


def _after_label(label: str, rest: str) -> str:
    """The rest of the line, without the end of any bold or italic type that the label opened."""
    rest = rest.strip()
    label = label.lstrip().removeprefix("* ")
    for mark in reversed(re.findall(r"\*+|(?<![a-zA-Z])_+|`|<(?=\w)\w+", label)):
        closer = f"</{mark[1:]}>" if mark.startswith("<") else mark
        if label.count(closer) % 2 != mark.startswith("<"):
            rest = (
                rest.removeprefix(closer) if rest.startswith(closer) else rest.removesuffix(closer)
            )
    return rest.strip()
