"""Browse the bank."""

from collections.abc import Callable

from quizgen.authoring.exercise import Exercise
from quizgen.course.folder import Course
from quizgen.model.errors import QuizgenError


def exercises(
    course: Course,
    text: str = "",
    *,
    topic: str | None = None,
    tag: str | None = None,
    on_error: Callable[[QuizgenError], object] | None = None,
) -> list[Exercise]:
    """The exercises of this topic and tag whose id or source holds every word of the text.

    One that does not load raises its error, unless `on_error` takes it.
    """
    bank = course.bank()
    words = text.casefold().split()
    found = []
    for name in bank.ids:
        if topic and name.split("/")[0].casefold() != topic.casefold():
            continue
        source = bank.paths[name].read_text(encoding="utf-8", errors="replace") if words else ""
        if all(word in f"{name} {source}".casefold() for word in words):
            try:
                found.append(bank[name])
            except QuizgenError as error:
                if on_error is None:
                    raise
                on_error(error)
    return [each for each in found if not tag or tag.casefold() in map(str.casefold, each.tags)]
