"""What a list of the bank says of each exercise."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from quizgen.authoring.bank import Bank, source_of
from quizgen.authoring.markdown.heading import heading_of
from quizgen.shipped import PROBLEM_BANK


@dataclass(frozen=True)
class Listing:
    id: str
    path: Path
    topic: str
    title: str
    cases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    chapter: str | None = None
    level: str | None = None
    minutes: float | None = None


def listing(bank: Bank, exercise_id: str) -> Listing:
    """A course's own exercise is loaded whole, so that a slip anywhere in it is reported."""
    path = bank.paths[exercise_id]
    if path.suffix == ".md" and path.is_relative_to(PROBLEM_BANK):
        return _of_page(exercise_id, path, source_of(path))
    exercise = bank[exercise_id]
    return Listing(*(getattr(exercise, field.name) for field in fields(Listing)))


@cache
def _of_page(exercise_id: str, path: Path, source: str) -> Listing:
    title, about = heading_of(source)
    return Listing(exercise_id, path, exercise_id.split("/")[0], title.rstrip("."), **about)
