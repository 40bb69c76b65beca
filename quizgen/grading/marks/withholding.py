"""Marks without solutions, for as long as someone can still sit the quiz."""

from msgspec.structs import replace

from quizgen.model.marks import Sheet
from quizgen.model.paper import IssuedPart, Paper


def without_keys(paper: Paper, sheet: Sheet) -> tuple[Paper, Sheet]:
    """Both with nothing left that yields a key, so that no template can show one.

    The checker's sentences go too, since "2 times too large" is as good as the key.
    """
    variants = tuple(
        replace(variant, parameters={}, items=tuple(map(_asked, variant.items)), retired=())
        for variant in paper.variants
    )
    marks = tuple(
        replace(mark, message=mark.message if mark.reason == "void" else "", rubric=())
        for mark in sheet.marks
    )
    return replace(paper, variants=variants, retired=()), replace(sheet, marks=marks, withheld=True)


def _asked(part: IssuedPart) -> IssuedPart:
    """Built from what a student is shown, so that a new field stays hidden."""
    return IssuedPart(
        name=part.name,
        label=part.label,
        prompt=part.prompt,
        instructions=part.instructions,
        points=part.points,
        space=part.space,
        options=part.options,
        answer={"kind": part.kind},
        key="",
        key_shown="",
    )
