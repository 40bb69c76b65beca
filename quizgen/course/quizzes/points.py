"""Scaled points, as people would write them."""

from collections.abc import Sequence
from math import floor, isclose

from msgspec.structs import replace

from quizgen.model.paper import Variant

_STEPS = 100, 50, 25, 10, 5, 1
"""In hundredths of a point, roundest first."""
_MOST_SHIFT = 1 / 8
"""The share of its exact worth that a part may gain or lose."""


def rounded(exact: Sequence[float]) -> list[float]:
    """The roundest points that are near these and have the same total."""
    if all(_is_whole(each * 100) for each in exact):
        return [round(each, 2) for each in exact]
    for step in _STEPS:
        shares = [each * 100 / step for each in exact]
        if not _is_whole(sum(shares)):
            continue
        steps = [floor(share + 1e-9) for share in shares]
        neediest = sorted(range(len(shares)), key=lambda i: round(steps[i] - shares[i], 9))
        for index in neediest[: round(sum(shares)) - sum(steps)]:
            steps[index] += 1
        shift = max(abs(whole / share - 1) for whole, share in zip(steps, shares, strict=True))
        if shift <= _MOST_SHIFT + 1e-9 or (step == 1 and all(steps)):
            return [whole * step / 100 for whole in steps]
    return list(exact)


def with_round_points(variant: Variant, issued: Variant | None) -> Variant:
    """Unless a paper was `issued` with just these points, as the first release left them."""
    exact = {part.name: part.points for part in variant.items}
    known = {part.name: part.points for part in issued.items} if issued else {}
    if known.keys() == exact.keys() and all(isclose(known[name], exact[name]) for name in exact):
        return with_points(variant, known)
    return with_points(variant, dict(zip(exact, rounded([*exact.values()]), strict=True)))


def with_points(variant: Variant, points: dict[str, float]) -> Variant:
    return replace(variant, items=tuple(replace(p, points=points[p.name]) for p in variant.items))


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < 1e-7 and round(number) > 0
