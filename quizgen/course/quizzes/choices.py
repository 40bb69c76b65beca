"""`answers = "choices"`: which parts get options. It is the same for a whole class."""

from collections.abc import Iterable
from dataclasses import replace

from quizgen.authoring.drawing import Request
from quizgen.model.paper import Paper, Variant


def plain(request: Request) -> Request:
    """Without what has no bearing on the options, so that equal work is done once."""
    return replace(request, points=None, title=None)


def left_written(variant: Variant) -> set[str]:
    """The parts of a variant with choices that a machine grades from a written answer."""
    parts = (*variant.items, *variant.retired) if variant.choices else ()
    return {part.name for part in parts if not (part.options or part.by_hand)}


def notes_on_choices(papers: Iterable[Paper]) -> list[str]:
    """Names the parts that were to be multiple choice and are not."""
    unfit: dict[str, None] = {}
    by_hand: dict[str, None] = {}
    for paper in papers:
        for variant, part in paper.parts():
            if variant.choices and not part.options:
                (by_hand if part.by_hand else unfit)[f"{part.label} ({part.name})"] = None
    reasons = (unfit, "too few wrong answers can be made"), (by_hand, "a person marks the answer")
    return [f"Left written, as {why}: {', '.join(parts)}." for parts, why in reasons if parts]


def unanswerable(paper: Paper) -> set[str]:
    """The labels of parts whose key was corrected to an answer that no option gives."""
    return {
        part.label
        for _, part in paper.parts()
        if part.offered and sum(x["credit"] == 1 for x in part.mistakes) == len(part.options) - 1
    }
