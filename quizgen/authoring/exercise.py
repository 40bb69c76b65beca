"""An exercise as the rest of quizgen sees it: a `Problem` class, its id and its source."""

import inspect
import re
import traceback
import typing
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

from quizgen.authoring.rng import Rejected
from quizgen.model.errors import QuizgenError

if typing.TYPE_CHECKING:
    from quizgen.authoring.problem import Problem

LEVELS = ("introductory", "standard", "advanced")


class Slip(ValueError):
    """An author's error at a known line of their file."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Blame this line for whatever goes wrong."""
    try:
        yield
    except (Rejected, QuizgenError, Slip):
        raise
    except Exception as error:
        raise Slip(describe(error), line) from error


@dataclass(frozen=True)
class Exercise:
    id: str
    problem: "type[Problem]"
    path: Path
    fingerprint: str
    """Changes when its source does."""

    @cached_property
    def title(self) -> str:
        summary = (self.problem.__doc__ or "").strip().split("\n")[0].rstrip(".")
        # A dataclass without a docstring is given its signature as one.
        if not summary or summary.startswith(self.problem.__name__ + "("):
            return self.id.split("/")[-1].replace("-", " ").capitalize()
        return summary

    @property
    def topic(self) -> str:
        return self.id.split("/")[0]

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self._stated("tags", tuple | list) or ())

    @property
    def minutes(self) -> float | None:
        """How long all its parts take a prepared student."""
        return typing.cast(float | None, self._stated("minutes", int | float))

    @property
    def level(self) -> str | None:
        level = self._stated("level", str)
        return str(level) if level in LEVELS else None

    @property
    def chapter(self) -> str | None:
        """The chapter or section of Casella and Berger's Statistical Inference."""
        chapter = self._stated("chapter", str | int | float)
        return None if chapter is None else str(chapter)

    def _stated(self, name: str, types: typing.Any) -> typing.Any:
        """What the exercise says of itself. A class may use the same word for a drawn value."""
        if hasattr(self.problem, "_about"):
            return self.problem._about.get(name)
        drawn = name in {field.name for field in fields(self.problem)}  # type: ignore[arg-type]
        value = getattr(self.problem, name, None)
        return value if isinstance(value, types) and not drawn else None

    @cached_property
    def cases(self) -> tuple[str, ...]:
        """The default comes first. It is empty if the exercise has no cases."""
        if hasattr(self.problem, "_cases"):
            return tuple(self.problem._cases)
        parameter = inspect.signature(self.problem.draw, eval_str=True).parameters.get("case")
        if parameter is None:
            return ()
        cases = typing.get_args(parameter.annotation)
        if not cases or not all(isinstance(case, str) for case in cases):
            raise self.error('annotate `case` with its values, as in Literal["plain", "tie"]')
        return tuple(sorted(cases, key=lambda case: case != parameter.default))

    def case_named(self, case: str | None) -> str:
        if case is None:
            return self.cases[0] if self.cases else ""
        if case not in self.cases:
            known = f"Its cases are {', '.join(self.cases)}." if self.cases else "It has no cases."
            raise QuizgenError(f"{self.id} has no case '{case}'. {known}")
        return case

    def error(self, message: str, part: str = "", line: int | None = None) -> QuizgenError:
        """An error that points at the author's line, or else at where the part is named."""
        line = line or self._line_naming(part)
        place = f"{self.path}:{line}" if line else str(self.path)
        return QuizgenError(message, f"{place}: {self.id}", "" if part == "question" else part)

    def _line_naming(self, part: str) -> int | None:
        if not part:
            return None
        source = self.path.read_text(encoding="utf-8", errors="replace")
        named = rf"(?:Part\(\s*|name\s*=\s*)[\"']{re.escape(part)}[\"']"
        question = r"\bquestion\s*[=(:]"
        if self.path.suffix == ".md":
            named, question = rf"(?m)^## +{re.escape(part)}(?![\w-])", r"(?m)^# "
        match = re.search(question if part == "question" else named, source)
        return source.count("\n", 0, match.end()) + 1 if match else None

    @contextmanager
    def blamed(self, part: str = "") -> Iterator[None]:
        """Report whatever the author's code or text raises as an error in their file."""
        try:
            yield
        except (Rejected, QuizgenError):
            raise
        except Exception as error:
            raise self.error(describe(error), part, line_in(self.path, error)) from error


def describe(error: Exception) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    plain = type(error).__module__ != "builtins" or type(error) is ValueError
    text = " ".join(text.split())
    return text if plain and text else f"{type(error).__name__}: {text}"


def line_in(path: Path, error: Exception) -> int | None:
    """The innermost line of this file that the error came through."""
    if isinstance(error, Slip):
        cause = error.__cause__
        return (line_in(path, cause) if isinstance(cause, Exception) else None) or error.line
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return error.lineno
    frames = traceback.extract_tb(error.__traceback__)
    return next((each.lineno for each in reversed(frames) if each.filename == str(path)), None)
