"""Wrong answers that would be right on someone else's paper.

Answers are compared by value or spelling, not by the checker: every student is held against every
paper, and that must stay cheap.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from quizgen.grading.marks.markbook import Markbook
from quizgen.grading.marks.outlines import Key
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import IssuedPart, Variant
from quizgen.model.student import Student

_FALSE_ALARMS = 0.1
"""How many students in a whole class may be expected to be named by chance."""
_NUMBER = re.compile(r"(-?\d{1,15}(?:\.\d{1,20})?(?:e[+-]?\d\d?)?)(?:/([1-9]\d{0,15}))?")

PartName = tuple[str, str]


class Fit(NamedTuple):
    student: Student
    labels: tuple[str, ...]
    papers: tuple[str, ...]
    """The codes of the papers on which those answers are all right."""


class Keys:
    """The keys of all papers that a student may hold, without the rest of them."""

    def __init__(self, markbook: Markbook) -> None:
        self.by_part: dict[PartName, dict[str, Key]] = defaultdict(dict)
        for code in (issue.code for issue in markbook.history.standing):
            for key in markbook.outline(code):
                self.by_part[key.slot, key.name][code] = key
        self.examples: dict[PartName, tuple[Variant, IssuedPart]] = {
            where: (variant, part)
            for where, keys in self.by_part.items()
            for variant, part in markbook.papers[next(reversed(keys))].parts()
            if where == (variant.slot, part.name)
        }

    def of(self, sheet: Sheet, mark: Mark) -> Key:
        return self.by_part[mark.slot, mark.part][sheet.code or ""]


@lru_cache(maxsize=32768)
def value(text: str) -> float | None:
    """The value of a plain decimal or fraction."""
    found = _NUMBER.fullmatch("".join(text.split()))
    return float(found[1]) / int(found[2] or 1) if found else None


@lru_cache(maxsize=32768)
def gist(text: str) -> str:
    """Equal for two spellings of a number to four digits, or of a formula but for spaces."""
    number = value(text)
    if number is None:
        return "".join(text.split())
    return f"{number:.0f}" if abs(number) >= 1e4 else f"{number:.4g}"


def unexplained(mark: Mark) -> bool:
    """Whether it is a wrong answer that no named mistake, nor any credit, accounts for."""
    judged = mark.verdict == "incorrect" and mark.reason not in ("blank", "void")
    return judged and mark.score == 0 and bool(mark.answer) and not mark.mistake


class _Index:
    """For one part, the papers on which each answer is right."""

    def __init__(self, keys: dict[str, Key]) -> None:
        self.papers: dict[str, set[str]] = defaultdict(set)
        for code, key in keys.items():
            if key.text and not key.options:
                self.papers[gist(key.text)].add(code)
        self._size = len(keys)
        pairs = sum(len(codes) * (len(codes) - 1) for codes in self.papers.values())
        self._collisions = pairs / max(self._size * (self._size - 1), 1)

    def chance(self, answer: str) -> float:
        """That an honest wrong answer like this one is the key of one given paper."""
        digits = len(re.sub(r"\D", "", answer).strip("0"))
        common = (len(self.papers[answer]) - 1) / self._size
        return min(max(self._collisions, common, 3 * 0.1 ** min(digits, 6)), 1)


def fits_elsewhere(sheets: Sequence[Sheet], keys: Keys) -> list[Fit]:
    wrong: list[tuple[Sheet, list[Mark]]] = []
    for sheet in sheets:
        if marks := [m for m in sheet.marks if unexplained(m) and _is_typed(keys, sheet, m)]:
            wrong.append((sheet, marks))
    parts = {(mark.slot, mark.part) for _, marks in wrong for mark in marks}
    indexes = {part: _Index(keys.by_part[part]) for part in parts}
    for sheet in sheets:
        for mark in sheet.marks:
            # What is copied is a neighbour's spelling of the key, which may not be ours.
            right = mark.verdict == "correct" and mark.reason not in ("follow_through", "manual")
            index = right and indexes.get((mark.slot, mark.part))
            if index and _is_typed(keys, sheet, mark):
                index.papers[gist(mark.read_as)].add(sheet.code or "")
    tries = len(wrong) * max((len(found) - 1 for found in keys.by_part.values()), default=0)
    fits = (_fit(sheet, marks, indexes, tries) for sheet, marks in wrong)
    return list(filter(None, fits))


def _is_typed(keys: Keys, sheet: Sheet, mark: Mark) -> bool:
    return bool(mark.read_as) and not keys.of(sheet, mark).options


def _fit(
    sheet: Sheet, wrong: list[Mark], indexes: dict[PartName, _Index], tries: int
) -> Fit | None:
    clues = []
    for mark in wrong:
        index, answer = indexes[mark.slot, mark.part], gist(mark.read_as)
        papers = index.papers.get(answer)
        if papers and sheet.code not in papers:
            clues.append((index.chance(answer), mark.label, papers))
    clues.sort(key=lambda clue: clue[0])
    for start in range(len(clues)):
        if tries * math.prod(chance for chance, _, _ in clues[start:]) > _FALSE_ALARMS:
            break
        common, together, labels = clues[start][2], 1.0, set()
        for chance, label, papers in clues[start:]:
            if both := common & papers:
                common, together = both, together * chance
                labels.add(label)
        # Any of their wrong answers might have been the ones to agree.
        if tries * together * math.comb(len(wrong), len(labels)) <= _FALSE_ALARMS:
            in_order = tuple(mark.label for mark in wrong if mark.label in labels)
            return Fit(sheet.student, in_order, tuple(sorted(common)))
    return None
