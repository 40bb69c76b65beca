"""Find and load exercises: the shipped ones, and a course's own, which add and override."""

import difflib
import hashlib
import importlib
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from quizgen.authoring.exercise import Exercise, describe, line_in
from quizgen.authoring.images import files_named_in
from quizgen.files import decode
from quizgen.model.errors import QuizgenError
from quizgen.shipped import PROBLEM_BANK

if TYPE_CHECKING:
    from quizgen.authoring.problem import Problem


def _digest(paths: Iterable[Path]) -> str:
    sources = (path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


def source_of(path: Path) -> str:
    data = path.read_bytes()
    # Plain ASCII and the shipped pages need no decoder, which is slow to import.
    known = (data.isascii() and b"\0" not in data) or path.is_relative_to(PROBLEM_BANK)
    text = data.decode() if known else decode(data, str(path)).text
    return text.replace("\r\n", "\n")


class Bank:
    """The exercises as their files stand now. Make another to see later edits.

    Both folders form one package, so `from .._shared.tables import ...` finds helpers in either.
    A file or folder whose name starts with an underscore is a helper, not an exercise.
    """

    def __init__(self, own: Path | None = None) -> None:
        self._own = own if own and own.is_dir() else None
        folders = [PROBLEM_BANK] if self._own is None else [self._own, PROBLEM_BANK]
        self.paths = {
            f"{path.parent.name}/{path.stem}".replace("_", "-"): path
            for folder in reversed(folders)
            for suffix in ("md", "py")
            for path in folder.glob(f"[!_.]*/[!_.]*.{suffix}")
            if suffix == "py" or path.stem.upper() != "README"
        }
        own_files = sorted(self._own.rglob("[!.]*.py")) if self._own else []
        exercises = set(self.paths.values())
        self._helpers = [path for path in own_files if path not in exercises]
        # Naming the package by its content keeps Python from serving an older edit.
        state = f"{folders}{own_files}{_digest(own_files)}"
        self._package = "quizgen_bank_" + hashlib.sha256(state.encode()).hexdigest()[:12]
        package = sys.modules.setdefault(self._package, ModuleType(self._package))
        package.__path__ = [str(folder) for folder in folders]
        importlib.invalidate_caches()
        self._loaded: dict[str, Exercise] = {}

    @property
    def ids(self) -> list[str]:
        return sorted(self.paths)

    def __getitem__(self, exercise_id: str) -> Exercise:
        if exercise_id not in self.paths:
            close = difflib.get_close_matches(exercise_id, self.paths, 3) or [
                known for known in self.ids if known.endswith("/" + exercise_id)
            ]
            hint = f"Did you mean {' or '.join(close)}? " if close else ""
            raise QuizgenError(
                f"There is no exercise '{exercise_id}'. {hint}`quizgen list` shows the bank."
            )
        if exercise_id not in self._loaded:
            self._loaded[exercise_id] = self._load(exercise_id, self.paths[exercise_id])
        return self._loaded[exercise_id]

    def fingerprint(self, exercise_id: str) -> str:
        """Changes when the exercise's source does. Its code is not run."""
        path = self.paths[exercise_id]
        return _digest([path, *self._helpers, *files_named_in(path)])

    def load_kinds(self) -> None:
        """Run the course's `_kinds.py`, which registers its own kinds of answer."""
        if self._own and (path := self._own / "_kinds.py").exists():
            self._import("_kinds", path)

    def _load(self, exercise_id: str, path: Path) -> Exercise:
        if path.suffix == ".md":
            return Exercise(exercise_id, self._page(path), path, self.fingerprint(exercise_id))
        from quizgen.authoring.problem import Problem

        module = self._import(f"{path.parent.name}.{path.stem}", path)
        found = [
            value
            for value in vars(module).values()
            if inspect.isclass(value)
            and issubclass(value, Problem)
            and value.__module__ == module.__name__
        ]
        leaves = [each for each in found if not set(each.__subclasses__()) & set(found)]
        if len(leaves) != 1:
            raise QuizgenError(f"{path}: define exactly one subclass of Problem in this file.")
        exercise = Exercise(exercise_id, leaves[0], path, self.fingerprint(exercise_id))
        if missing := sorted(exercise.problem.__abstractmethods__):
            raise exercise.error(f"the class must define {' and '.join(missing)}.")
        if not is_dataclass(exercise.problem):
            raise exercise.error("put @dataclass(frozen=True) above the class.")
        if not inspect.ismethod(exercise.problem.draw):
            raise exercise.error("put @classmethod above `def draw(cls, rng)`.")
        return exercise

    def _page(self, path: Path) -> "type[Problem]":
        from quizgen.authoring.markdown.loading import problem_of

        self.load_kinds()
        package = f"{self._package}.{path.parent.name}"
        with self._loading(path):
            return problem_of(source_of(path), str(path), package)

    def _import(self, name: str, path: Path) -> ModuleType:
        with self._loading(path):
            return importlib.import_module(f"{self._package}.{name}")

    @contextmanager
    def _loading(self, path: Path) -> Iterator[None]:
        # Cached bytecode misses an edit of the same length made within a second.
        before = sys.dont_write_bytecode
        sys.dont_write_bytecode = before or not path.is_relative_to(PROBLEM_BANK)
        try:
            yield
        except QuizgenError:
            raise
        except Exception as error:
            line = line_in(path, error)
            raise QuizgenError(f"{path}{f':{line}' if line else ''}: {describe(error)}") from error
        finally:
            sys.dont_write_bytecode = before
