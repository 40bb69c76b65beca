"""What the whole class's papers are asked about, which is much less than they hold."""

from typing import Self

from msgspec import Struct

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


def outline_of(paper: Paper) -> Outline:
    return tuple(Key.of(*pair) for pair in paper.parts())
