"""A student's marks with the solutions, as one file.

Most corrections touch one part of each page, so a page is set in pieces, and takes from the page
that it replaces those whose inputs are the same.
"""

import re
from typing import NamedTuple

from markupsafe import Markup

from quizgen.model.marks import Sheet
from quizgen.model.paper import Heading, Paper
from quizgen.render.feedback import marked_exercises, standing
from quizgen.render.html.pages import helpers
from quizgen.render.look import Look
from quizgen.render.manifest import digest

# The pieces go in last, as bytes, since text with math in it is slow to copy and to encode.
# No text of a user's can pass for such a place, as its `<` is escaped.
_PLACE = re.compile(rb"<piece (\w+)>")


class Page(NamedTuple):
    html: bytes
    pieces: dict[str, tuple[int, int]]
    """Where each starts and ends, by a hash of its inputs."""


class FeedbackPages:
    def __init__(self, look: Look, heading: Heading) -> None:
        self._heading, self._helpers = heading, helpers(look)
        self._font = look.template("math-font.css").render().encode()
        self._template = look.template("feedback.html")
        self._pieces = look.template("feedback_pieces.html").make_module(self._helpers)

    def page(self, paper: Paper, sheet: Sheet, earlier: Page | None = None) -> Page:
        """An `earlier` page must have been set by this code, with this look."""
        made = {"font": self._font}

        def piece(macro: str, *inputs: object) -> Markup:
            name = digest(macro, inputs)
            if earlier and name in earlier.pieces:
                made[name] = earlier.html[slice(*earlier.pieces[name])]
            else:
                made[name] = getattr(self._pieces, macro)(*inputs).encode()
            return Markup(f"<piece {name}>")

        frame = self._template.render(
            heading=self._heading,
            paper=paper,
            sheet=sheet,
            exercises=marked_exercises(paper, sheet),
            standing=standing(sheet),
            piece=piece,
            **self._helpers,
        )
        start, *rest = _PLACE.split(frame.encode())
        chunks, places, end = [start], {}, len(start)
        for name, after in zip(map(bytes.decode, rest[::2]), rest[1::2], strict=True):
            chunks += made[name], after
            places[name] = end, end + len(made[name])
            end += len(made[name]) + len(after)
        return Page(b"".join(chunks), places)
