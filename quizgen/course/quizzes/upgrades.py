"""Carrying on with a shipped exercise that has changed since a quiz's papers were drawn.

Today's exercise may not fit the recorded parameters, so it is never run on them. Issued variants
are rearranged from the record alone, and a new one is drawn afresh and cut to their shape.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace as changed
from math import isclose

from msgspec.structs import replace

from quizgen import shipped
from quizgen.authoring.bank import Bank
from quizgen.authoring.drawing import Request, draw
from quizgen.authoring.rng import Rng
from quizgen.course.quizzes.points import with_round_points
from quizgen.model.edition import Edition
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import IssuedPart, Variant


def is_shipped(bank: Bank, name: str) -> bool:
    return name in bank.paths and bank.paths[name].is_relative_to(shipped.PROBLEM_BANK)


def shipped_fingerprint(bank: Bank, name: str) -> str:
    """Changes with the exercise and the helpers that ship beside it, and not with a course's."""
    folder = shipped.PROBLEM_BANK
    helpers = sorted({*folder.glob("_*/*.py"), *folder.glob("**/_*.py")})
    sources = (path.read_bytes().replace(b"\r\n", b"\n") for path in (bank.paths[name], *helpers))
    return hashlib.sha256(b"\0".join([b"shipped", *sources])).hexdigest()[:16]


def upgraded_since(edition: Edition, bank: Bank) -> dict[str, str]:
    """The shipped exercises that have changed, each with the fingerprint that it had."""
    return {
        name: mark
        for name, mark in edition.sources.items()
        if is_shipped(bank, name) and shipped_fingerprint(bank, name) != mark
    }


def request_like(request: Request, model: Variant) -> Request:
    names = tuple(part.name for part in (*model.items, *model.retired))
    return changed(request, case=model.case, parts=names, points=None, title=model.title)


def shaped_like(variant: Variant, model: Variant) -> Variant:
    """With the order, letters and points that its parts have on a classmate's paper."""
    drawn = {part.name: part for part in variant.items}

    def like(part: IssuedPart) -> IssuedPart:
        letters = part.label.removeprefix(str(model.number))
        return replace(drawn[part.name], label=f"{variant.number}{letters}", points=part.points)

    items, retired = (tuple(map(like, parts)) for parts in (model.items, model.retired))
    return replace(variant, items=items, retired=retired)


def unscaled(
    variant: Variant, request: Request, pool: Sequence[Request]
) -> tuple[Variant, Request]:
    """With the points that today's exercise gives its parts. A pool's entries stay equal."""

    def points(asked: Request) -> dict[str, float]:
        asked = changed(asked, case=asked.exercise.case_named(asked.case or None))
        return {part.name: part.points for part in draw(asked, Rng(0)).parts}

    own = points(request_like(request, variant))
    items, retired = (
        tuple(replace(part, points=own[part.name]) for part in each)
        for each in (variant.items, variant.retired)
    )
    worth = max(sum(points(each).values()) for each in pool) if len(pool) > 1 else None
    return replace(variant, items=items, retired=retired), changed(request, points=worth)


def rearranged(variant: Variant, request: Request) -> Variant:
    """The recorded variant, with the parts, points and title that the quiz file asks for now."""
    recorded = {part.name: part for part in (*variant.items, *variant.retired)}
    wanted = set(request.parts or recorded)
    if lacking := wanted - recorded.keys():
        raise cannot_add(variant.problem, f"the part '{min(lacking)}'")
    if wanted != {part.name for part in variant.items}:
        parts = sorted(recorded.values(), key=lambda part: (len(part.label), part.label))
        items = tuple(part for part in parts if part.name in wanted)
        variant = replace(variant, items=items, retired=tuple(p for p in parts if p not in items))
    if request.points is not None and not isclose(request.points, variant.points):
        scale = request.points / variant.points
        items, retired = (
            tuple(replace(part, points=part.points * scale) for part in each)
            for each in (variant.items, variant.retired)
        )
        variant = with_round_points(replace(variant, items=items, retired=retired), None)
    return replace(variant, title=request.title or variant.title)


def cannot_add(name: str, what: str) -> QuizgenError:
    return QuizgenError(
        f"{name} has changed in quizgen since these papers were drawn, so {what} may not fit "
        "their numbers. Put `parts` back and add a further [[problem]] for it, or draw new papers "
        "with `quizgen build --redraw`."
    )
