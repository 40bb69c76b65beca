"""Browse the bank."""

from quizgen.authoring.exercise import Exercise
from quizgen.course.folder import Course


def exercises(
    course: Course, text: str = "", *, topic: str | None = None, tag: str | None = None
) -> list[Exercise]:
    """The exercises of this topic and tag whose id or source holds every word of the text."""
    bank = course.bank()
    words = text.casefold().split()
    found = []
    for name in bank.ids:
        if topic and name.split("/")[0].casefold() != topic.casefold():
            continue
        source = bank.paths[name].read_text(encoding="utf-8", errors="replace") if words else ""
        if all(word in f"{name} {source}".casefold() for word in words):
            found.append(bank[name])
    return [each for each in found if not tag or tag.casefold() in map(str.casefold, each.tags)]
