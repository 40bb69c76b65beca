"""A student's marks with the solutions, as one file.

Most corrections touch one part of each page, so a page is set in pieces, and takes from the page
that it replaces those whose inputs are the same.
"""

from typing import NamedTuple

from markupsafe import Markup

from quizgen.model.marks import Sheet
from quizgen.model.paper import Heading, Paper
from quizgen.render.feedback import marked_exercises, standing
from quizgen.render.html.pages import helpers
from quizgen.render.look import Look
from quizgen.render.manifest import digest


class Page(NamedTuple):
    html: str
    pieces: dict[str, tuple[int, int]]
    """Where each starts and ends, by a hash of its inputs."""


class FeedbackPages:
    def __init__(self, look: Look, heading: Heading) -> None:
        self._heading, self._helpers = heading, helpers(look)
        self._template = look.template("feedback.html")
        self._pieces = look.template("feedback_pieces.html").make_module(self._helpers)

    def page(self, paper: Paper, sheet: Sheet, earlier: Page | None = None) -> Page:
        """An `earlier` page must have been set by this code, with this look."""
        used: dict[str, str] = {}

        def piece(macro: str, *inputs: object) -> Markup:
            name = digest(macro, inputs)
            if earlier and name in earlier.pieces:
                used[name] = earlier.html[slice(*earlier.pieces[name])]
            else:
                used[name] = getattr(self._pieces, macro)(*inputs)
            return Markup(used[name])

        html = self._template.render(
            heading=self._heading,
            paper=paper,
            sheet=sheet,
            exercises=marked_exercises(paper, sheet),
            standing=standing(sheet),
            piece=piece,
            **self._helpers,
        )
        places, end = {}, 0
        for name, text in used.items():
            if (start := html.find(text, end)) >= 0:
                end = start + len(text)
                places[name] = start, end
        return Page(html, places)
