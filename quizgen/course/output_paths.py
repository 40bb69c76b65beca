"""Files that the user names as a command's output. A command replaces only what it wrote."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quizgen.course.folder import RECORDS_FILE, SETTINGS_FILE, Course
from quizgen.files import write_file
from quizgen.model.errors import QuizgenError

WRITTEN = ".outputs"
"""A line for each file written: the command, and hashes of the file's place and content."""


@dataclass(frozen=True)
class OutputFile:
    course: Course
    path: Path
    command: str

    def write(self, content: bytes | str) -> None:
        data = content.encode() if isinstance(content, str) else content
        write_file(self.path, data)
        with suppress(OSError):
            self._list.parent.mkdir(exist_ok=True)
            with self._list.open("a", encoding="utf-8") as lines:
                lines.write(f"{self.command}\t{self._place}\t{_digest(data)}\n")

    @property
    def is_as_written(self) -> bool:
        return _digest(self.path.read_bytes()) in self._written()

    @property
    def was_written_here(self) -> bool:
        """Whether the command wrote a file of this name, whatever has been typed into it since."""
        return self._place in self._written()

    def _written(self) -> set[str]:
        text = self._list.read_text("utf-8", "replace") if self._list.is_file() else ""
        lines = (line.split("\t") for line in text.splitlines())
        return {
            digest for command, *digests in lines if command == self.command for digest in digests
        }

    @property
    def _place(self) -> str:
        return _digest(str(self.path.resolve()).encode(errors="replace"))

    @property
    def _list(self) -> Path:
        root = self.course.root
        return root / WRITTEN if (root / SETTINGS_FILE).is_file() else root / "build" / WRITTEN


def output_file(
    course: Course,
    named: str | Path,
    command: str,
    *,
    replaceable: Callable[[OutputFile], bool] = lambda _: False,
) -> OutputFile:
    """Where `command` is to write, unless that would destroy anything but its own earlier output.

    `replaceable` is asked about any other file that is there.
    """
    path = Path(named)
    if path.is_dir():
        raise QuizgenError(f"{path} is a folder. Give --out the name of a file.")
    own = course.root / RECORDS_FILE, course.root / SETTINGS_FILE
    for each in (*own, *course.roster_files, *course.quiz_files):
        if same_file(path, each):
            raise QuizgenError(f"{path} is part of the course. Give --out another name.")
    out = OutputFile(course, path, command)
    if path.exists() and not (path.is_file() and (out.is_as_written or replaceable(out))):
        raise QuizgenError(
            f"{path} is there already, and is not as `quizgen {command}` wrote it, so it was left "
            "alone. Give --out another name, or delete the file."
        )
    return out


def same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
