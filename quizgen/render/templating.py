"""Jinja environments in which a course's templates override the shipped ones."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.runtime import Context

from quizgen.files import decode
from quizgen.model.errors import QuizgenError
from quizgen.model.layout import DESIGN
from quizgen.model.marks import format_points
from quizgen.model.shown import ShownExercise, ShownPaper, ShownPart
from quizgen.render.typst_values import literal
from quizgen.shipped import TEMPLATES

# Braces and `#` mean too much in LaTeX and Typst to serve as delimiters there.
_ANGLES: dict[str, Any] = {
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "block_start_string": "<%",
    "block_end_string": "%>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
}


class Loader(jinja2.BaseLoader):
    """Looks in the course's folder first. `shipped/NAME` skips it, for an override to extend."""

    def __init__(self, folder: Path | None, design: int = DESIGN) -> None:
        self.folder = folder
        self._earlier = None if design == DESIGN else TEMPLATES / f"design-{design}"

    def find(self, name: str) -> Path:
        if self.folder and not name.startswith("shipped/") and (self.folder / name).is_file():
            return self.folder / name
        name = name.removeprefix("shipped/")
        if self._earlier and (self._earlier / name).is_file():
            return self._earlier / name
        return TEMPLATES / name

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        def state() -> tuple[Path, int]:
            path = self.find(template)
            if not path.is_file():
                raise jinja2.TemplateNotFound(template, f"there is no template {template!r}")
            return path, path.stat().st_mtime_ns

        path, _ = loaded = state()
        shipped = path.is_relative_to(TEMPLATES)
        text = path.read_text("utf-8") if shipped else decode(path.read_bytes(), str(path)).text
        return text, str(path), lambda: (shipped and not self.folder) or state() == loaded


class _Template(jinja2.Template):
    def render(self, *args: Any, **kwargs: Any) -> str:
        assert isinstance(self.environment.loader, Loader)
        with _blaming(self.environment.loader.folder):
            return super().render(*args, **kwargs)


class _Context(Context):
    """Nothing that our templates call takes the context, and asking costs more than most calls."""

    def call(
        self,
        function: Any,
        /,
        *args: Any,
        _loop_vars: Any = None,
        _block_vars: Any = None,
        **named: Any,
    ) -> Any:
        return function(*args, **named)


class _Undefined(jinja2.StrictUndefined):
    """Says why a student's paper lacks what a template asks of it."""

    @property
    def _undefined_message(self) -> str:
        owner = self._undefined_obj
        if not isinstance(owner, ShownPaper | ShownExercise | ShownPart):
            return super()._undefined_message
        return (
            f"`{self._undefined_name}` is not among what a student may see, and a student's paper "
            f"is given nothing else. Here you can use: {', '.join(owner.__struct_fields__)}"
        )


def load_template(folder: Path | None, name: str, design: int = DESIGN) -> jinja2.Template:
    with _blaming(folder):
        return _environment(folder, Path(name).suffix, design).get_template(name)


@cache
def _environment(folder: Path | None, suffix: str, design: int) -> jinja2.Environment:
    html = suffix in (".html", ".css")
    environment = jinja2.Environment(
        loader=Loader(folder, design),
        undefined=_Undefined,
        autoescape=html,
        finalize=literal if suffix == ".typ" else None,
        trim_blocks=True,
        lstrip_blocks=True,
        **({} if html else _ANGLES),
    )
    environment.template_class, environment.context_class = _Template, _Context
    environment.filters["points"] = format_points
    environment.filters["worth"] = _worth
    environment.tests["long"] = _is_long
    return environment


def _is_long(markdown: str) -> bool:
    """Whether a text may fill more than a quarter of a page."""
    return (
        len(markdown) > 500
        or markdown.count("![") > 1
        or markdown.count("\n") + 2 * markdown.count("\\\\") > 10
    )


def _worth(points: float) -> str:
    number = format_points(points)
    return "1 point" if number == "1" else f"{number} points"


@contextmanager
def _blaming(folder: Path | None) -> Iterator[None]:
    """Report a fault in one of the course's templates by file and line."""
    try:
        yield
    except QuizgenError:
        raise
    except Exception as error:
        # Jinja rewrites tracebacks so that their frames are the templates' own lines.
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if folder and Path(frame.filename).is_relative_to(folder):
                raise QuizgenError(
                    f"{frame.filename}, line {frame.lineno}: {str(error).rstrip('.')}. "
                    "Mend this template, or delete it to use the shipped one."
                ) from error
        raise
