"""A course: the folder that holds its settings, roster, quizzes, exercises and records."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from quizgen.course.quizzes.quiz import Quiz, read_quiz
from quizgen.course.settings import Settings
from quizgen.course.storage.identity import id_of, require_own_records, write_id
from quizgen.course.storage.records import EDITIONS, Records
from quizgen.course.storage.scan_store import ScanStore
from quizgen.course.toml import read_toml
from quizgen.model.edition import Edition
from quizgen.model.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.authoring.bank import Bank

SETTINGS_FILE = "course.toml"
RECORDS_FILE = "records.sqlite"

QuizName = str | Path
"""A quiz file's path, or its name in `quizzes/`."""


class Course:
    """A course folder. Listing, previewing and checking also work in any other folder."""

    def __init__(self, root: str | Path = ".") -> None:
        self.root = Path(root).absolute()
        self.snapshots: dict[Path, Any] = {}
        """What the workflows last derived for each quiz file. It goes when the course does."""

    @classmethod
    def around(cls, *places: Path) -> Self:
        """The first course that holds one of these places, or else the current folder."""
        for place in (place.resolve() for place in (*places, Path())):
            for folder in (place, *place.parents):
                if (folder / SETTINGS_FILE).is_file():
                    return cls(folder)
        return cls()

    @cached_property
    def settings(self) -> Settings:
        path = self.root / SETTINGS_FILE
        return read_toml(path, Settings) if path.is_file() else Settings()

    @cached_property
    def records(self) -> Records:
        """The course's own, as they last stood. A course with no id is given theirs."""
        path, course_id = self.root / RECORDS_FILE, self.stated_id()
        require_own_records(path, course_id)
        records = Records(path)
        if not course_id:
            with suppress(OSError):  # A folder that can only be read is still a course.
                write_id(self.root / SETTINGS_FILE, id_of(path) or "")
        return records

    def stated_id(self) -> str:
        self._require_settings()
        return read_toml(self.root / SETTINGS_FILE, Settings).id

    def records_in(self, named: str | Path) -> Path:
        """The file of records that the user means by a file, or by a course's folder."""
        path = Path(named) if Path(named).exists() else self.root / named
        return path / RECORDS_FILE if path.is_dir() else path

    def _require_settings(self) -> None:
        if not (self.root / SETTINGS_FILE).is_file():
            raise QuizgenError(
                f"{self.root} is not a course: it has no {SETTINGS_FILE}. Run this in your "
                "course's folder, or make one with `quizgen init DIR`."
            )

    @property
    def scans(self) -> ScanStore:
        return ScanStore(self.root / "scans")

    @property
    def roster_files(self) -> list[Path]:
        named = self.settings.roster
        return [self.root / name for name in ([named] if isinstance(named, str) else named)]

    @property
    def quiz_files(self) -> list[Path]:
        return sorted(self.root.glob("quizzes/[!.]*.toml"))

    def bank(self) -> "Bank":
        from quizgen.authoring.bank import Bank

        return Bank(self.root / "problem_bank")

    def is_quiz(self, name: str) -> bool:
        """Whether a name that could also be an exercise's or a topic's means a quiz."""
        return name.endswith(".toml") or (self.root / "quizzes" / f"{name}.toml").is_file()

    def quiz(self, name: QuizName) -> Quiz:
        quizzes = self.root / "quizzes"
        for path in (self.root / name, Path(name), quizzes / name, quizzes / f"{name}.toml"):
            if path.is_file():
                return read_quiz(path)
        if Path(name).suffix != ".toml" or Path(name).parent == Path("quizzes"):
            self._require_settings()
        known = ", ".join(f"quizzes/{path.name}" for path in self.quiz_files) or "none"
        raise QuizgenError(f"{name}: there is no such quiz file. This course has: {known}.")

    def file_name(self, quiz: Quiz) -> str:
        path, root = quiz.path.resolve(), self.root.resolve()
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    def built_from(self, quiz_id: str) -> Quiz | None:
        """The file that this quiz was built from, if it is still that quiz's."""
        edition = self.records.latest(quiz_id, EDITIONS)
        if edition is None or not (self.root / edition.file).is_file():
            return None
        quiz = read_quiz(self.root / edition.file)
        return quiz if quiz.id == quiz_id else None

    def edition(self, quiz: Quiz) -> Edition | None:
        """The quiz as last issued. Two different files must not share papers and marks."""
        edition = self.records.latest(quiz.id, EDITIONS)
        if edition and edition.file != self.file_name(quiz):
            other = self.built_from(quiz.id)
            if other and replace(other.file, id=None) != replace(quiz.file, id=None):
                raise QuizgenError(
                    f"{quiz.path}: the id '{quiz.id}' is taken by {edition.file}, which has been "
                    "built. For a new quiz, give this file a name and an `id` of its own. If it "
                    "replaces that file, remove that one."
                )
        return edition

    def edition_if_built(self, quiz: Quiz) -> Edition | None:
        """For commands that also work with no records."""
        with suppress(QuizgenError):
            if self.stated_id() or (self.root / RECORDS_FILE).exists():
                return self.edition(quiz)
        return None

    def output(self, quiz: Quiz) -> Path:
        return self.root / "build" / quiz.name

    def close(self) -> None:
        if records := vars(self).pop("records", None):
            records.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()
