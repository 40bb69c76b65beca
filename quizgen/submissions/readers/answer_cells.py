"""Finding the answers in a notebook's cells, or in a text as one cell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from quizgen.model.errors import QuizgenError
from quizgen.model.paper_codes import PATTERN
from quizgen.model.submission import Doubt, Response
from quizgen.render.notebook import seals
from quizgen.render.notebook.kernel import pool_index
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.labels import INTRO, LABEL, settle, storable, tidy_label
from quizgen.submissions.readers.answer_calls import NOT_RUN, doubted_calls, without_calls
from quizgen.submissions.readers.answer_text import typed_response, unwrapped, without_images
from quizgen.submissions.readers.lines import Passage, pieces
from quizgen.submissions.work import Work

_MENTION = re.compile(rf"(?:^[\W_]{{0,8}}{INTRO}|\banswer\W{{0,8}})({LABEL})(.*)", re.I | re.M)
_TELLING = re.compile(rf"{seals.ANSWER}|{seals.PAPER_CODE}| quizgen ", re.IGNORECASE)

_MATH = re.compile(r"[\d=^*/$<>]|\b[a-z]\)|\b[B-H]\b")
_NO_ANSWER = re.compile(
    r"^[ #*]*(?:(?:from \S+ )?import .*|%\w+.*|%%|In ?\[.*\]:?|-{3,}|!/.*|.*coding[:=].*"
    r"|(?:quiz|week|homework|hw|assignment|exam) ?\d+[ *]*|(?:date|course|section):.*)$",
    re.IGNORECASE | re.MULTILINE,
)
_EMBEDDED = re.compile(r"base64,[A-Za-z0-9+/=]+")
_CODE = re.compile(PATTERN.pattern, re.IGNORECASE)
_MOST_QUOTED = 2000
MAX_CHARACTERS = 1_000_000

_BESIDE = Doubt("beside_label", "Nothing follows the label, but this was typed near it.")
_LABEL_GONE = Doubt("label_missing", "The label was deleted or typed over. See the file.")
_ELSEWHERE = Doubt(
    "elsewhere", "It has no answer under its label, but this may be one. See the file."
)
_NO_ANSWERS = Doubt("no_answers", f"No answer follows a label such as '{seals.ANSWER} 1a:'.")


class NotebookCell(Struct, frozen=True):
    source: str
    code: bool = False
    outputs: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """Its id and its tags."""


@dataclass
class _Findings:
    """What the cells hold, gathered in reading order."""

    answers: list[tuple[Passage, list[str]]] = field(default_factory=list)
    """Each with the student's further cells up to the next label or the next cell of ours."""
    printed: list[Response] = field(default_factory=list)
    loose: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The student's text with no label, by the part or the exercise that it stands under."""
    fields: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    places: set[str] = field(default_factory=set)
    """Of the seals that were met."""
    place: str = ""
    following: list[str] | None = None

    def take(self, cell: NotebookCell) -> None:
        own = []
        for position, piece in enumerate(pieces(cell.source, code=cell.code)):
            if piece.kind == "answer":
                self.place, self.following = piece.tag, []
                self.answers.append((piece, self.following))
                own.append(piece.text)
            elif piece.kind == "loose":
                own.append(piece.text)
                self._take_loose(piece, cell, opens_cell=position == 0)
            else:
                self._note(piece)
                if piece.kind in ("seal", "heading"):
                    self.place, self.following = piece.tag, None
        printed: dict[str, list[str]] = defaultdict(list)
        for output in filter(_TELLING.search, cell.outputs):
            for piece in pieces(output, printed=True):
                if piece.kind == "answer":
                    printed[piece.tag].append(piece.text)
                    self.printed.append(Response(piece.tag, piece.text))
                elif piece.kind != "loose":
                    self._note(piece, "shown ")
        # Prose may speak of a call; a cell that was code and is now Markdown starts a line with it.
        if calls := [text for text in own if cell.code or "\nanswer(" in f"\n{text}"]:
            self.printed += doubted_calls("\n".join(calls), printed)

    def _take_loose(self, piece: Passage, cell: NotebookCell, opens_cell: bool) -> None:
        text = without_calls(piece.text) if cell.code else piece.text
        if not text:
            return
        if opens_cell and self.following == [] and seals.answer_cell_name(self.place) in cell.names:
            self.answers[-1][0].lines += piece.lines  # The answer's cell was split.
        elif cell.code and self.following is None and self.place.isdecimal():
            self.loose["data"].append(text)
        else:
            self.loose[self.place].append(text)
            if self.following is not None:
                self.following.append(text)

    def _note(self, piece: Passage, where: str = "") -> None:
        if piece.kind == "seal":
            self.places.add(piece.tag)
        if piece.text:
            self.fields[where + piece.kind].append(storable(piece.text))


def read_cells(source: str, cells: Iterable[NotebookCell], issued: IssuedPapers) -> Work:
    found = _Findings()
    size = 0
    for cell in cells:
        size += 20 + len(_EMBEDDED.sub("", cell.source))
        size += sum(map(len, filter(_TELLING.search, cell.outputs)))
        if size > MAX_CHARACTERS:
            raise QuizgenError(
                f"it may hold at most {MAX_CHARACTERS:,} characters of text.", source
            )
        found.take(cell)
    ids = [_plain_value(text) for text in found.fields["shown id"] + found.fields["id"]]
    codes = _codes(found, ids, issued)
    kinds = issued.kinds(codes[0] if codes else None)
    given = [typed_response(p.tag, p.text, kinds.get(p.tag, ""), more) for p, more in found.answers]
    given += (response for response in found.printed if response.label)
    responses = settle(given, kinds)
    answered = {response.label for response in responses if not response.blank}
    untouched = bool(found.places) and not (answered or found.loose or found.printed)
    lost = _lost(found, [label for label in kinds if label not in answered], given, kinds)
    # A file with no answer at all is no attempt, so that a later one can replace it.
    responses = settle([*responses, *lost] if answered else lost, kinds)
    return Work(
        source=source,
        responses=responses,
        doubts=() if answered or untouched else (_NO_ANSWERS,),
        codes=codes,
        ids=tuple(dict.fromkeys(filter(None, ids))),
        name=_plain_value(next(iter(found.fields["name"]), "")),
        key=seals.KEY in found.places,
        untouched=untouched,
        remark=""
        if found.places or found.answers or found.printed
        else "\n".join(text for texts in found.loose.values() for text in texts),
    )


def _plain_value(text: str) -> str:
    return re.sub(r"\\(\W|_)", r"\1", unwrapped(text[:200]))


def _codes(found: _Findings, ids: list[str], issued: IssuedPapers) -> tuple[str, ...]:
    fields: Mapping[str, list[str]] = found.fields
    codes = fields["shown seal"] + [code for code in fields["seal"] if code != seals.CLASS]
    for typed in fields["shown code"] + fields["code"]:
        codes += PATTERN.findall(typed.upper())[:1] or [issued.code(_plain_value(typed))]
    if pool := PATTERN.findall(" ".join(fields["pool"][:1])):
        # The id decides the paper, so clearing the outputs loses nothing.
        codes += [pool[pool_index(typed, len(pool))] for typed in ids if typed]
        codes = codes or [code for code in pool[:1] if code not in issued.papers]
    elif not codes:
        bare = PATTERN.findall("\n".join(found.loose.get("", [])).upper())
        codes = list(filter(issued.knows, bare))
    return tuple(dict.fromkeys(filter(None, codes)))


def _lost(
    found: _Findings, blanks: list[str], given: list[Response], kinds: Mapping[str, str]
) -> Iterator[Response]:
    """A doubt for each unanswered part whose answer may stand where it cannot be read."""
    if not blanks:
        return
    labelled = {response.label for response in given}
    everything = [text for texts in found.loose.values() for text in texts]
    everything += ("\n".join(piece.lines[1:]) for piece, _ in found.answers)
    mentions = {tidy_label(m[1]): m[0] for m in _MENTION.finditer("\n".join(everything))}
    unplaced = "\n\n".join(_unplaced(found, kinds))[:_MOST_QUOTED]
    answers = "\n".join(piece.text for piece, _ in found.answers)
    for label in blanks:
        exercise = re.sub(r"\D", "", label)
        near = found.loose.get(label) or found.loose.get(exercise, [])
        text = without_images(mentions.get(label) or "\n\n".join(near)).strip()
        inline = re.search(
            rf"(?<![^\s,;])(?:{label}[:.)=]|\(?{label[len(exercise) :]}\)\s).*", answers
        )
        if label not in labelled and (found.places or label in mentions):
            yield Response(label, text, _LABEL_GONE)
        elif text:
            yield Response(label, text, _BESIDE)
        elif Response("", "", NOT_RUN) in found.printed:
            yield Response(label, "", NOT_RUN)
        elif len(blanks) < len(kinds) and (unplaced or inline):
            yield Response(label, inline[0] if inline else unplaced, _ELSEWHERE)


def _unplaced(found: _Findings, kinds: Mapping[str, str]) -> Iterator[str]:
    """All that the student added, and that may be any part's answer."""
    for place, texts in found.loose.items():
        for text in map(without_images, texts):
            text = _NO_ANSWER.sub("", _CODE.sub("", text)).strip()
            # Words alone are a greeting above the exercises, and under a proof they are the proof.
            opening = not (place[:1].isdecimal() or place == "data")
            if "[picture]" in text or (
                text and kinds.get(place) != "written" and (not opening or _MATH.search(text))
            ):
                yield text
    for piece, _ in found.answers:
        text = without_images(piece.text)
        doubt = "\n" in text and typed_response(piece.tag, text, kinds.get(piece.tag, "")).doubt
        if (doubt and doubt.reason == "several_lines") or "[picture]" in text:
            yield text
