"""`lti/lti.sqlite`: what launches have told of the LMS, and what it has been sent."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from quizgen.files import write_file
from quizgen.model.errors import QuizgenError

FOLDER = "lti"
KEY_FILE = Path(FOLDER, "private-key.pem")
_TABLES = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS facts (kind TEXT, key TEXT, body BLOB, PRIMARY KEY (kind, key));
    CREATE TABLE IF NOT EXISTS nonces (nonce TEXT PRIMARY KEY, until REAL NOT NULL);
"""


class Place(Struct, frozen=True):
    """A course in an LMS."""

    issuer: str
    client: str
    deployment: str
    course: str


class ClassList(Struct, frozen=True):
    place: Place
    address: str

    @property
    def key(self) -> object:
        return self.place


class Column(Struct, frozen=True):
    """Where the LMS's gradebook takes the scores of a quiz."""

    place: Place
    address: str
    quiz: str

    @property
    def key(self) -> object:
        return self.address


class Account(Struct, frozen=True, kw_only=True):
    """Someone in an LMS. The issuer and the subject say who; the rest can change."""

    issuer: str
    subject: str
    name: str = ""
    email: str = ""
    number: str = ""
    """Their id at the university, as the LMS has it."""
    places: tuple[Place, ...] = ()
    student: str = ""
    by_hand: bool = False
    """Whether a person said which student this is, or that it is none."""

    @property
    def key(self) -> object:
        return self.issuer, self.subject


class Score(Struct, frozen=True):
    points: float
    out_of: float
    answered: str = ""
    """The time of the last answer, if it is known."""


class Delivery(Struct, frozen=True, kw_only=True):
    """The last score that set out for one cell of the gradebook. None empties the cell."""

    column: str
    subject: str
    score: Score | None
    at: float
    arrived: bool = False
    tries: int = 1
    trouble: str = ""

    @property
    def key(self) -> object:
        return self.column, self.subject


F = TypeVar("F", ClassList, Column, Account, Delivery)


def private_folder(root: Path) -> Path:
    """It keeps itself out of git, whatever the course's own `.gitignore` says."""
    folder = root / FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    if not (folder / ".gitignore").exists():
        write_file(folder / ".gitignore", "*\n")
    return folder


class LtiStore:
    """Threads may share it, and so may the site and a command."""

    def __init__(self, root: Path) -> None:
        self.path, self._turn = private_folder(root) / "lti.sqlite", threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(
                self.path, timeout=30, isolation_level=None, check_same_thread=False
            )
            self._connection.executescript(_TABLES)

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._turn, self._explained(), self._connection:
            self._run("BEGIN IMMEDIATE")
            yield

    def put(self, fact: F) -> None:
        self._run(
            "INSERT INTO facts VALUES (?, ?, ?) ON CONFLICT (kind, key) "
            "DO UPDATE SET body = excluded.body WHERE body != excluded.body",
            type(fact).__name__,
            msgspec.json.encode(fact.key).decode(),
            msgspec.json.encode(fact),
        )

    def get(self, kind: type[F], key: object) -> F | None:
        place = kind.__name__, msgspec.json.encode(key).decode()
        rows = self._run("SELECT body FROM facts WHERE kind = ? AND key = ?", *place)
        return msgspec.json.decode(rows[0][0], type=kind) if rows else None

    def all(self, kind: type[F]) -> list[F]:
        rows = self._run("SELECT body FROM facts WHERE kind = ? ORDER BY rowid", kind.__name__)
        return [msgspec.json.decode(body, type=kind) for (body,) in rows]

    def spend(self, nonce: str, now: float, until: float) -> bool:
        """Whether this is its first use."""
        with self.transaction():
            self._run("DELETE FROM nonces WHERE until < ?", now)
            if self._run("SELECT 1 FROM nonces WHERE nonce = ?", nonce):
                return False
            self._run("INSERT INTO nonces VALUES (?, ?)", nonce, until)
            return True

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._turn, self._explained():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise QuizgenError(
                f"{error}. Check that the disk has room and that the folder is writable.", self.path
            ) from error
