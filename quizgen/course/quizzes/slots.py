"""Which slot each `[[problem]]` has. Marks attach to slots, so an edit must not shift them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import chain, count

from msgspec.structs import replace

from quizgen.course.quizzes.quiz import QuizProblem
from quizgen.model.edition import Place

_ALIKE = 0.6


def places_of(entries: Sequence[QuizProblem], issued: Sequence[Place]) -> tuple[Place, ...]:
    """A place for each entry, in order, and then the issued ones that no entry has any more."""
    places = [_place(entry) for entry in entries]
    free = {old.slot: old for old in issued}
    slots: dict[int, str] = {}
    for fit in (_same_name, _same_content, _likeness):
        pairs = [
            (-fit(new, old), old.retired, index, order, old.slot)
            for index, new in enumerate(places)
            if index not in slots
            for order, old in enumerate(free.values())
        ]
        for misfit, _, index, _, slot in sorted(pairs):
            if misfit < 0 and index not in slots and slot in free:
                slots[index] = free.pop(slot).slot
    for index, new in enumerate(places):
        if index not in slots:
            base, taken = new.name or "|".join(new.ids) or "question", {*free, *slots.values()}
            names = chain([base], (f"{base}#{number}" for number in count(2)))
            slots[index] = next(name for name in names if name not in taken)
    return (
        *(replace(new, slot=slots[index]) for index, new in enumerate(places)),
        *(replace(old, retired=True) for old in free.values()),
    )


def _place(entry: QuizProblem) -> Place:
    """Keys and points are left out, since those are what amendments correct."""
    prompts = (each.prompt for each in (entry, *entry.part))
    chosen = (word for each in entry.entries for word in (each.case, *(each.parts or ())))
    texts = entry.question, *prompts, *dict.fromkeys(chosen)
    return Place(
        name=entry.name,
        ids=tuple(each.id for each in entry.entries if each.id),
        words=tuple(" ".join(filter(None, texts)).split()),
        leaves=tuple(name for name in ("points", "title") if getattr(entry, name) is None),
    )


def is_issued(place: Place, issued: Sequence[Place]) -> bool:
    """Whether papers were drawn from it as it stands."""
    same = (old for old in issued if old.slot == place.slot and not old.retired)
    return any((set(old.ids), set(old.words)) == (set(place.ids), set(place.words)) for old in same)


def unset_since(place: Place, issued: Sequence[Place]) -> frozenset[str]:
    """Which of `points` and `title` have been taken out of it."""
    before = (old for old in issued if old.slot == place.slot)
    return frozenset(place.leaves) - set(next(before, place).leaves)


def _same_name(new: Place, old: Place) -> float:
    return bool(new.name) and new.name == old.name


def _same_content(new: Place, old: Place) -> float:
    return (new.ids, new.words) == (old.ids, old.words)


def _likeness(new: Place, old: Place) -> float:
    """Above 0 if the new entry may be the old one, edited."""
    if (new.name and old.name) or ((new.ids or old.ids) and set(new.ids).isdisjoint(old.ids)):
        return 0
    alike = SequenceMatcher(None, new.words, old.words).ratio()
    # A question that is worded quite anew still follows one that has just gone, unless it is named.
    return 1 + alike if new.ids or alike >= _ALIKE or not (new.name or old.retired) else 0
