"""What a course may change about its pages: paper size, macros, templates and fonts."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from quizgen.model.layout import DESIGN
from quizgen.model.math_spans import replace_math
from quizgen.render.math.macros import expand_macros

if TYPE_CHECKING:
    from jinja2 import Template


@dataclass(frozen=True)
class Look:
    paper: Literal["letter", "a4"] = "letter"
    macros: tuple[tuple[str, str], ...] = ()
    """Each a name without its backslash, and a LaTeX body in which `#1` is the first argument."""
    templates: Path | None = None
    """The course's folder of templates, which override the shipped ones by name."""
    fonts: Path | None = None
    """The course's folder of fonts."""
    id_digits: int = 9
    """The columns of the id grid on unnamed papers; 0 for no grid."""

    def template(self, name: str, design: int = DESIGN) -> Template:
        """A template. HTML ones use Jinja's own delimiters, the rest `<< >>` and `<% %>`."""
        from quizgen.render.templating import load_template

        return load_template(self.templates, name, design)

    def expand(self, markdown: str) -> str:
        """The same Markdown for a reader that knows neither our macros nor `\\( \\)`."""

        def rewrite(latex: str, display: bool) -> str:
            fence = "$$" if display else "$"
            return fence + expand_macros(latex, self.macros) + fence

        return replace_math(markdown, rewrite)
