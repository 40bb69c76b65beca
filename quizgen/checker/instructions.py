"""Phrases for the line that tells a student how to answer. None of them depends on the key."""

from collections.abc import Callable, Iterable

from quizgen.checker.evaluation.space import Space
from quizgen.checker.evaluation.tolerance import DIGITS
from quizgen.checker.notation.tree import names_in

PRECISION = f"exact or to {DIGITS}+ significant digits"


def _free(space: Space) -> list[str]:
    """The variables, and the names given to statistics. Other abbreviations go unlisted."""
    return [
        name
        for name in space.scope.variables
        if name not in space.abbreviations
        or not names_in(space.abbreviations[name]).isdisjoint(space.samples)
    ]


def names(space: Space, leaving: Iterable[str] = ()) -> str:
    """The names allowed, as they are typed."""
    hidden = set(leaving)
    allowed = [f"`{name}`" for name in _free(space) if name not in hidden]
    for sample in space.samples:
        allowed.append(f"`{sample}bar`, `{sample}_i` (in `sum`, `prod`, `min`, `max`)")
    return ", ".join(allowed)


def in_names(space: Space, leaving: Iterable[str] = ()) -> str:
    allowed = names(space, leaving)
    return f" in terms of {allowed}" if allowed else ""


def example(candidates: Iterable[str], passes: Callable[[str], bool]) -> str:
    """The first candidate that is not itself a right answer."""
    return next((f", like `{text}`" for text in candidates if not passes(text)), "")


def placeholders(space: Space) -> list[str]:
    """Four letters that mean nothing here, so that an example made of them is never right."""
    return [letter for letter in "abcdfghruvwyz" if letter not in space.scope.declared][:4]


def formula_examples(space: Space, first: Iterable[str] = ()) -> list[str]:
    """Formulas that show the syntax and answer nothing."""
    if space.samples:
        x = space.samples[0]
        return [f"sum({x}_i^{k})/(7*n)" for k in (5, 7)]
    known = [*first, *_free(space)] or ["2"]
    return [f"sqrt({known[0]})/({k}*{known[-1]}^5)" for k in (7, 11)]


def without(functions: Iterable[str] | None) -> str:
    return f" Do not use {', '.join(f'`{name}`' for name in functions)}." if functions else ""
