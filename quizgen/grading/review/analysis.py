"""Item analysis: how the class did on each part, and signs that a key may be wrong."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quizgen.grading.review.answer_groups import AnswerGroup, by_part, grouped, habits
from quizgen.grading.review.copying import Fit, Keys, fits_elsewhere, unexplained
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import IssuedPart, Variant
from quizgen.model.part_names import full_name

ENOUGH_STUDENTS = 30
"""With fewer, a correlation's 95% interval is wider than 0.7, and says nothing."""
_FEWEST_TO_WARN = 3
_NEARLY_NOBODY = 0.1
_MANY = 0.25
_Z = 1.96


class Interval(NamedTuple):
    """An estimate and its 95% limits."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class PartAnalysis:
    label: str
    variant: Variant
    example: IssuedPart
    """One student's, to name the part by."""
    outcomes: Counter[str]
    """How many were `right`, `partial`, `wrong`, `blank`, `open` or `void`."""
    success: float | None
    """The share of the points earned, among settled marks."""
    mistakes: list[AnswerGroup]
    """The wrong answers that have something in common, the commonest first."""
    difficulty: Interval | None
    """The share of the points lost."""
    discrimination: Interval | None
    """The correlation with the score on the other parts."""
    warnings: list[str]

    @property
    def name(self) -> str:
        return full_name(self.variant, self.example)


@dataclass(frozen=True)
class Analysis:
    statuses: Counter[str]
    percents: list[float]
    """In order. A student in review counts with their points so far."""
    parts: list[PartAnalysis]
    fits: list[Fit]

    @property
    def hardest(self) -> list[PartAnalysis]:
        """The parts on which points were lost, the hardest first.

        One that is mostly in review is left out, as its settled marks are mainly the blanks.
        """
        known = (part for part in self.parts if 2 * part.outcomes["open"] < part.outcomes.total())
        lost = (part for part in known if part.success is not None and part.success < 1)
        return sorted(lost, key=lambda part: part.success or 0)

    @property
    def commonest(self) -> list[tuple[PartAnalysis, AnswerGroup]]:
        """The mistakes of all parts, by how many students made them."""
        found = ((part, group) for part in self.parts for group in part.mistakes)
        return sorted(found, key=lambda pair: -len(pair[1].members))

    @property
    def histogram(self) -> list[int]:
        """How many scores fall in each tenth. Full marks count with the last."""
        tenths = Counter(min(int(round(percent, 6) // 10), 9) for percent in self.percents)
        return [tenths[tenth] for tenth in range(10)]

    @property
    def summary(self) -> dict[str, float]:
        if not self.percents:
            return {}
        middle = {
            "Mean": statistics.fmean(self.percents),
            "Median": statistics.median(self.percents),
        }
        return middle | {"Lowest": self.percents[0], "Highest": self.percents[-1]}


def analyse(sheets: Sequence[Sheet], keys: Keys) -> Analysis:
    marked = [sheet for sheet in sheets if sheet.marks]
    totals = {id(sheet): _settled(sheet) for sheet in marked}
    parts = [_part(keys, pairs, totals) for pairs in by_part(marked).values()]
    scores = ((sheet.score or 0, sheet.max_score) for sheet in marked)
    return Analysis(
        Counter(sheet.status for sheet in sheets),
        sorted(100 * earned / at_stake for earned, at_stake in scores if at_stake),
        sorted(parts, key=_place),
        fits_elsewhere(marked, keys),
    )


def _place(part: PartAnalysis) -> tuple[int, str, int, str]:
    return part.variant.number, part.variant.slot, len(part.label), part.label


def _settled(sheet: Sheet) -> tuple[float, float]:
    """The points earned and the points at stake, on the parts that are settled."""
    earned = at_stake = 0.0
    for mark in sheet.marks:
        if mark.score is not None:
            earned, at_stake = earned + mark.score, at_stake + mark.points
    return earned, at_stake


def _outcome(score: float | None, points: float, reason: str) -> str:
    if score is None:
        return "open"
    if reason == "void" or not points:
        return "void"
    if reason == "blank":
        return "blank"
    return "right" if score >= points else "partial" if score else "wrong"


def _part(
    keys: Keys, pairs: Sequence[tuple[Sheet, Mark]], totals: Mapping[int, tuple[float, float]]
) -> PartAnalysis:
    first = pairs[0][1]
    variant, part = keys.examples[first.slot, first.part]
    # However large the class, it has few different results.
    results = Counter([(m.label, m.score, m.points, m.reason, totals[id(s)]) for s, m in pairs])
    labels, outcomes, shares, paired = Counter[str](), Counter[str](), [], []
    for (label, score, points, reason, (earned, at_stake)), count in results.items():
        labels[label] += count
        outcomes[_outcome(score, points, reason)] += count
        if score is not None and points and reason != "void":
            shares += [score / points] * count
            if at_stake - points > 1e-9:
                paired += [(score / points, (earned - score) / (at_stake - points))] * count
    lost = [(s, m) for s, m in pairs if m.score is not None and m.score < m.points]
    groups = grouped(keys, lost, among=len(pairs))
    success = statistics.fmean(shares) if shares else None
    discrimination = _correlation(paired)
    warnings = [] if part.by_hand else list(_warnings(keys, lost, outcomes))
    if discrimination and discrimination.high < 0:
        warnings.append("Students who did well on the other parts did worse on this one.")
    return PartAnalysis(
        label=labels.most_common(1)[0][0],
        variant=variant,
        example=part,
        outcomes=outcomes,
        success=success,
        mistakes=[each for each in groups if each.kind in ("mistake", "habit")],
        difficulty=None if success is None else _proportion(1 - success, len(shares)),
        discrimination=discrimination,
        warnings=warnings,
    )


def _proportion(share: float, size: int) -> Interval | None:
    """Wilson's interval, which partial credit only makes cautious."""
    if size < ENOUGH_STUDENTS:
        return None
    pull = _Z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Interval(share, max(centre - reach, 0), min(centre + reach, 1))


def _correlation(pairs: Sequence[tuple[float, float]]) -> Interval | None:
    """Pearson's, with Fisher's interval."""
    if len(pairs) < ENOUGH_STUDENTS:
        return None
    own, rest = zip(*pairs, strict=True)
    if len(set(own)) == 1 or max(rest) - min(rest) < 1e-9:
        return None
    found = statistics.correlation(own, rest)
    centre, reach = math.atanh(found * (1 - 1e-12)), _Z / math.sqrt(len(pairs) - 3)
    return Interval(found, math.tanh(centre - reach), math.tanh(centre + reach))


def _warnings(
    keys: Keys, lost: Sequence[tuple[Sheet, Mark]], outcomes: Counter[str]
) -> Iterator[str]:
    right = outcomes["right"]
    tried = right + outcomes["partial"] + outcomes["wrong"]
    if tried >= _FEWEST_TO_WARN and right <= _NEARLY_NOBODY * tried:
        few = f"Only {right:,}" if right else "None"
        yield f"{few} of the {tried:,} answers earned full marks."
    shared = Counter(
        habit for sheet, mark in lost if unexplained(mark) for habit in habits(keys, sheet, mark)
    )
    if shared:
        # Where everyone has one key, the answer itself says more than its ratio to that key.
        (rank, words), count = max(shared.items(), key=lambda each: (each[1], -each[0][0]))
        # A popular wrong option is a good distractor, unless it beats the key.
        if count >= max(_FEWEST_TO_WARN, _MANY * tried, 0 if rank else right + 1):
            yield f"{count:,} of the {tried:,} answers are {words}, which is not a listed mistake."
