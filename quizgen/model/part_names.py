"""Find the part that an instructor means by a label or a name."""

from collections.abc import Iterable
from string import ascii_lowercase

from quizgen.model.errors import QuizgenError
from quizgen.model.paper import IssuedPart, Paper, Variant


def find_part(papers: Iterable[Paper], name: str) -> list[tuple[Variant, IssuedPart]]:
    """The part on each paper that has it. `name` is a label, a part's name, or `SLOT:NAME`."""
    wanted = name.strip().casefold()
    everything = [pair for paper in papers for pair in paper.parts()]
    for text in (_label, _name, full_name):
        if found := [pair for pair in everything if text(*pair).casefold() == wanted]:
            meant = dict.fromkeys(full_name(*pair) for pair in found)
            if len(meant) > 1:
                raise QuizgenError(f"'{name}' may mean {' or '.join(meant)}. Give one of those.")
            (full,) = meant
            return [pair for pair in everything if full_name(*pair) == full]
    labels = ", ".join(dict.fromkeys(part.label for _, part in everything))
    raise QuizgenError(f"There is no part '{name}'. The parts are {labels}.")


def full_name(variant: Variant, part: IssuedPart) -> str:
    return f"{variant.slot}:{part.name}"


def _label(variant: Variant, part: IssuedPart) -> str:
    return part.label


def _name(variant: Variant, part: IssuedPart) -> str:
    return part.name


def label_order(label: str) -> tuple[int, int, str]:
    """Sorts `2a` before `10a`, and `1z` before `1aa`."""
    return int(label.rstrip(ascii_lowercase)), len(label), label
