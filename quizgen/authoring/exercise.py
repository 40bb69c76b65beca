"""An exercise as the rest of quizgen sees it: a `Problem` class, its id and its source."""

import inspect
import re
import traceback
import typing
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from quizgen.authoring.problem import Problem
from quizgen.authoring.rng import Rejected
from quizgen.model.errors import QuizgenError


@dataclass(frozen=True)
class Exercise:
    id: str
    problem: type[Problem]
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
        return tuple(self.problem.tags)

    @cached_property
    def cases(self) -> tuple[str, ...]:
        """The default comes first. It is empty if the exercise has no cases."""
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
        match = re.search(r"\bquestion\s*[=(:]" if part == "question" else named, source)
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
    return text if plain and text else f"{type(error).__name__}: {text}"


def line_in(path: Path, error: Exception) -> int | None:
    """The innermost line of this file that the error came through."""
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return error.lineno
    frames = traceback.extract_tb(error.__traceback__)
    return next((each.lineno for each in reversed(frames) if each.filename == str(path)), None)
