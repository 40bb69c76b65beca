"""The class's answers to one part, grouped by what went wrong, although their numbers differ."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal

from quizgen.grading.marks.outlines import Key
from quizgen.grading.review.copying import Keys, PartName, gist, value
from quizgen.model.marks import Mark, Sheet, format_points

Pair = tuple[Sheet, Mark]
Kind = Literal["mistake", "habit", "wrong", "open", "blank", "right"]

_ORDER: dict[Kind, int] = {"mistake": 0, "habit": 0, "wrong": 1, "open": 2, "blank": 3, "right": 4}
_SHARED = 0.02
"""In a large class, fewer than this share may be off by the same amount by chance."""
_SAME_WORDING = 0.7
_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_RIGHT = {"follow_through": "Follows from an earlier slip", "accepted": "Accepted by you"}


@dataclass(frozen=True)
class AnswerGroup:
    kind: Kind
    title: str
    """For a mistake, the author's Markdown as its first student got it. Otherwise plain text."""
    members: Sequence[Pair]

    @property
    def code(self) -> str:
        """The paper whose numbers the title has."""
        return self.members[0][0].code or ""

    @property
    def anchor(self) -> str:
        return "with-" + self.members[0][0].student.id.encode().hex()


def by_part(sheets: Sequence[Sheet]) -> dict[PartName, list[Pair]]:
    found: dict[PartName, list[Pair]] = defaultdict(list)
    for sheet in sheets:
        for mark in sheet.marks:
            found[mark.slot, mark.part].append((sheet, mark))
    return found


def grouped(keys: Keys, pairs: Sequence[Pair], among: int = 0) -> list[AnswerGroup]:
    """What went wrong comes first, the commonest at the top. They may be `among` more answers."""
    mistakes, groups, plain = _Mistakes(), defaultdict[object, list[Pair]](list), []
    titles: dict[object, tuple[Kind, str]] = {}

    def put(pair: Pair, kind: Kind, title: str, identity: object = None) -> None:
        groups[identity or (kind, title)].append(pair)
        titles.setdefault(identity or (kind, title), (kind, title))

    for pair in pairs:
        sheet, mark = pair
        if mark.score is None:
            put(pair, "open", "Awaiting review")
        elif mark.reason == "void":
            put(pair, "blank", "Voided")
        elif mark.score >= mark.points:
            put(pair, "right", _RIGHT.get(mark.reason, "Right"))
        elif mark.mistake:
            number = mistakes.number(mark.mistake, keys.of(sheet, mark).mistakes)
            put(pair, "mistake", mark.mistake, ("mistake", number))
        elif mark.reason == "blank":
            put(pair, "blank", "No answer")
        elif mark.read_as:
            plain.append((pair, list(habits(keys, sheet, mark))))
        else:
            put(pair, "wrong", _given(mark))
    counts = Counter(habit for _, found in plain for habit in found)
    for pair, found in plain:
        best = max(found, key=lambda habit: (counts[habit], -habit[0]), default=None)
        if best and best[0] == 0:
            put(pair, "mistake", _chosen(keys, *pair) or best[1], best)
        elif best and counts[best] >= max(2, _SHARED * (among or len(pairs))):
            put(pair, "habit", f"The answer is {best[1]}")
        else:
            put(pair, "wrong", _given(pair[1]) if pair[1].score else "Other wrong answers")
    made = (AnswerGroup(*titles[identity], members) for identity, members in groups.items())
    return sorted(made, key=lambda group: (_ORDER[group.kind], -len(group.members), group.title))


def habits(keys: Keys, sheet: Sheet, mark: Mark) -> Iterator[tuple[int, str]]:
    """Ways to describe a wrong answer that students with other numbers could share."""
    key = keys.of(sheet, mark)
    if key.options:
        if all(chosen := _option_ids(key, mark)):
            yield 0, f"the option “{', '.join(chosen)}”"
        return
    yield 1, f"“{gist(mark.read_as or mark.answer)[:80]}”"
    given, right = value(mark.read_as or mark.answer), value(key.text)
    if given and right:
        close = abs(given / right - 1) < 0.01
        yield (5, "within 1% of the key") if close else (2, f"{given / right:.3g} times the key")
        yield 3, f"the key {'+' if given > right else '−'} {abs(given - right):.3g}"
        if abs(given + right - 1) < 1e-3:
            yield 4, "1 − the key"
        if abs(given * right - 1) < 1e-3:
            yield 4, "1 / the key"


def _chosen(keys: Keys, sheet: Sheet, mark: Mark) -> str:
    """The chosen options in the words of the paper that stands for the part."""
    ids = set(_option_ids(keys.of(sheet, mark), mark))
    texts = [each.text for each in keys.examples[mark.slot, mark.part][1].options if each.id in ids]
    return f"Chose: {'; '.join(texts)}" if len(texts) == len(ids) else ""


def _option_ids(key: Key, mark: Mark) -> list[str]:
    letters = (mark.read_as or mark.answer).upper().replace(",", " ").split()
    return sorted(key.options.get(letter.strip("{}()"), "") for letter in letters)


def _given(mark: Mark) -> str:
    return f"Given {format_points(mark.score)} of {format_points(mark.points)}"


class _Mistakes:
    """Tells which named mistakes are the same one, though each paper fills in its own values.

    Their place in the list will not do, since a draw may leave one out.
    """

    def __init__(self) -> None:
        self._known: list[str] = []
        self._numbers: dict[tuple[str, ...], list[int]] = {}
        self._by_shape: dict[bytes, list[int]] = {}

    def number(self, text: str, on_paper: tuple[str, ...]) -> int:
        texts = on_paper if text in on_paper else (text,)
        # Most papers differ only in their digits, which are much quicker to blank than values are.
        shape = "\0".join(texts).encode().translate(_DIGITS)
        if shape not in self._by_shape:
            wordings = tuple(map(_wording, texts))
            if wordings not in self._numbers:
                self._numbers[wordings] = self._matched(wordings)
            self._by_shape[shape] = self._numbers[wordings]
        return self._by_shape[shape][texts.index(text)]

    def _matched(self, wordings: Sequence[str]) -> list[int]:
        """The likest are paired first, and two mistakes of one paper are never the same."""
        likeness = sorted(
            (-SequenceMatcher(None, ours.split(), known.split()).ratio(), place, number)
            for place, ours in enumerate(wordings)
            for number, known in enumerate(self._known)
        )
        numbers: dict[int, int] = {}
        for ratio, place, number in likeness:
            if -ratio >= _SAME_WORDING and place not in numbers and number not in numbers.values():
                numbers[place] = number
        for place, wording in enumerate(wordings):
            if place not in numbers:
                numbers[place] = len(self._known)
                self._known.append(wording)
        return [numbers[place] for place in range(len(wordings))]


@lru_cache(maxsize=16384)
def _wording(text: str) -> str:
    return re.sub(r"\$[^$]*\d[^$]*\$|[-−]?\d[\d.,/]*", "0", text)
