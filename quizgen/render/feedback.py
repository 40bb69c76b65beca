"""What feedback says about a sheet, the same on a web page and in a PDF."""

from typing import Literal, NamedTuple

from quizgen.model.marks import Mark, Sheet, format_points
from quizgen.model.paper import IssuedPart, Paper, Variant

Tone = Literal["right", "partial", "wrong", "open", "neutral"]


class MarkedPart(NamedTuple):
    item: IssuedPart
    mark: Mark
    tone: Tone
    outcome: str
    """A word or two, such as "Correct"."""
    score: str
    """Such as "1 / 2"."""


def marked_exercises(paper: Paper, sheet: Sheet) -> list[tuple[Variant, list[MarkedPart]]]:
    """Only parts with a mark: a student who has handed in nothing is shown no keys."""
    marks = {(mark.slot, mark.part): mark for mark in sheet.marks}
    exercises = []
    for variant in paper.variants:
        found = ((part, marks.get((variant.slot, part.name))) for part in variant.items)
        parts = [
            MarkedPart(part, mark, *outcome(mark), _score(mark)) for part, mark in found if mark
        ]
        if parts:
            exercises.append((variant, parts))
    return exercises


def outcome(mark: Mark) -> tuple[Tone, str]:
    if mark.score is None:
        return "open", "Awaiting review"
    if mark.reason == "void":
        return "neutral", "Voided"
    if mark.reason == "blank":
        return "wrong", "No answer"
    full = mark.score >= mark.points and (mark.points > 0 or mark.verdict == "correct")
    if mark.reason == "follow_through":
        return "right" if full else "partial", "Follow-through credit"
    if full:
        return "right", "Correct"
    return ("partial", "Partly correct") if mark.score > 0 else ("wrong", "Incorrect")


def standing(sheet: Sheet) -> tuple[str, list[str]]:
    """The result in a few words, and sentences that qualify it."""
    if sheet.score is None:
        words = {"missing": "Nothing was handed in", "excused": "Excused"}
        return words.get(sheet.status, "Awaiting review"), []
    total = f"{format_points(sheet.score)} / {format_points(sheet.max_score)}"
    remarks = []
    if sheet.status == "review":
        total += " so far"
        remarks.append("Some of your work is awaiting review, so this score is not final.")
    if sheet.penalty:
        earned = format_points(sheet.score + sheet.penalty)
        remarks.append(f"Late penalty: {format_points(sheet.penalty)} off the {earned} you earned.")
    if sheet.withheld:
        remarks.append("The solutions will follow once nobody can still sit this quiz.")
    return total, remarks


def _score(mark: Mark) -> str:
    return f"{format_points(mark.score) or '?'} / {format_points(mark.points)}"
