"""Browse the bank."""

from collections.abc import Callable

from quizgen.authoring.listing import Listing, listing
from quizgen.authoring.search import mentions
from quizgen.course.folder import Course
from quizgen.model.errors import QuizgenError


def exercises(
    course: Course,
    text: str = "",
    *,
    topic: str | None = None,
    tag: str | None = None,
    on_error: Callable[[QuizgenError], object] | None = None,
) -> list[Listing]:
    """The exercises of this topic and tag in which a reader would see every word of the text.

    One that does not load raises its error, unless `on_error` takes it.
    """
    bank = course.bank()
    words = text.split()
    found = []
    for name in bank.ids:
        if topic and name.split("/")[0].casefold() != topic.casefold():
            continue
        if not words or mentions(name, bank.paths[name], words):
            try:
                found.append(listing(bank, name))
            except QuizgenError as error:
                if on_error is None:
                    raise
                on_error(error)
    return [each for each in found if not tag or tag.casefold() in map(str.casefold, each.tags)]
