"""What the whole class's papers are asked about, which is much less than they hold."""

from typing import Self

from msgspec import Struct, json
from msgspec.structs import replace

from quizgen.model.paper import IssuedPart, Paper, Variant


class Key(Struct, frozen=True, array_like=True, gc=False):
    """One part of one paper, without its wording."""

    slot: str
    name: str
    label: str
    points: float
    by_hand: bool
    text: str
    options: dict[str, str]
    """The options' ids by letter."""
    mistakes: tuple[str, ...]
    """Each named mistake as a `Mark.mistake` has it."""

    @classmethod
    def of(cls, variant: Variant, part: IssuedPart) -> Self:
        options = {option.letter.upper(): option.id for option in part.options}
        named = tuple(each.get("name") or each.get("feedback", "") for each in part.mistakes)
        place = variant.slot, part.name, part.label
        return cls(*place, part.points, part.by_hand, part.key, options, named)


Outline = tuple[Key, ...]


def alike_but_for_solutions(one: Paper, other: Paper) -> bool:
    """Such papers have the same outline, earn the same marks, and look the same to a student."""
    if len(one.variants) != len(other.variants):
        return False
    pairs = zip(one.variants, other.variants, strict=True)
    differing = [(a, b) for a, b in pairs if a is not b]
    ours, theirs = (
        json.encode(replace(paper, variants=tuple(_unsolved(pair[side]) for pair in differing)))
        for side, paper in enumerate((one, other))
    )
    return ours == theirs


def _unsolved(variant: Variant) -> Variant:
    items = tuple(replace(part, solution="", figure=None) for part in variant.items)
    return replace(variant, items=items)


def outline_of(paper: Paper) -> Outline:
    return tuple(Key.of(*pair) for pair in paper.parts())
