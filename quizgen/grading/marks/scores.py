"""Scores as markers type them."""

import re
import unicodedata

from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points
from quizgen.tables.cells import DateCell


def same_score(one: float | None, other: float | None) -> bool:
    """Points such as 2/3 are printed, and so typed, to four places."""
    return one is not None and other is not None and abs(one - other) < 1e-4


def score_within(score: float, points: float, place: str) -> float:
    """Full marks may be typed to two places, as 1.67 for 5/3."""
    if same_score(score, points) or 0 < score == round(points, 2):
        return points
    if not 0 <= score <= points:
        raise QuizgenError(
            f"the score must be from 0 to {format_points(points)}, not {score:g}.", place
        )
    return abs(score)


def read_score(text: str, points: float, place: str) -> float:
    if isinstance(text, DateCell):
        raise QuizgenError(
            f"the spreadsheet turned the score into the date {text}. Type it as 0.5.", place
        )
    number = unicodedata.normalize("NFKC", text).replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", number):
        raise QuizgenError(
            f"'{text[:40]}' is not a score. Type points, such as 1 or 0.5, or nothing.", place
        )
    return score_within(float(number), points, place)
