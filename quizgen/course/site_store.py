"""`site.sqlite`: links and sittings. These change, and a save must never wait for the records."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from quizgen.model.errors import QuizgenError
from quizgen.model.sitting import Sitting

SITE_FILE = "site.sqlite"
_FORMAT = 1
_TABLES = f"""
    CREATE TABLE IF NOT EXISTS links (
        token TEXT PRIMARY KEY, role TEXT NOT NULL, holder TEXT NOT NULL, UNIQUE (role, holder));
    CREATE TABLE IF NOT EXISTS sittings (
        quiz TEXT NOT NULL, student TEXT NOT NULL, code TEXT NOT NULL, unrecorded INTEGER NOT NULL,
        body BLOB NOT NULL, PRIMARY KEY (quiz, student, code));
    CREATE INDEX IF NOT EXISTS unrecorded_sittings ON sittings (quiz) WHERE unrecorded;
    PRAGMA user_version = {_FORMAT};
"""
_decode = msgspec.json.Decoder(Sitting).decode

Role = Literal["student", "ta", "instructor"]


class Person(NamedTuple):
    role: Role
    id: str
    """A student's id, or a TA's name."""


class SiteStore:
    """Threads may share it. With no path it lives in memory, and nothing in it is ever graded."""

    def __init__(self, path: Path | None = None) -> None:
        self.path, self._turn = path, threading.RLock()
        if path and not path.exists():
            path.touch(mode=0o600)
        with self._explained():
            self._connection = self._connect()
            ((version,),) = self._run("PRAGMA user_version")
            if version > _FORMAT:
                raise QuizgenError("a newer quizgen wrote this file. Upgrade quizgen.", path or "")
            # A commit then outlives the process at once, and a power cut after the next `flush`.
            self._run("PRAGMA journal_mode = WAL")
            self._run("PRAGMA synchronous = NORMAL")
            if not version:
                self._connection.executescript(_TABLES)

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    def flush(self) -> None:
        """Force what was saved onto the disk, without holding up further saves."""
        with self._explained(), closing(self._connect()) as apart:
            apart.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep it short: every save waits for it."""
        with self._turn, self._explained(), self._connection:
            self._run("BEGIN IMMEDIATE")
            yield

    def token(self, person: Person) -> str:
        """The secret part of their link, which stays the same until it is revoked."""
        made = secrets.token_hex(16)
        self._run("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", made, *person)
        return str(self._run("SELECT token FROM links WHERE role=? AND holder=?", *person)[0][0])

    def revoke(self, person: Person) -> None:
        self._run("DELETE FROM links WHERE role = ? AND holder = ?", *person)

    def holder(self, token: str) -> Person | None:
        rows = self._run("SELECT role, holder FROM links WHERE token = ?", token)
        return Person(*rows[0]) if rows else None

    def put(self, sitting: Sitting) -> None:
        place = sitting.quiz, sitting.student, sitting.code
        row = *place, sitting.unrecorded, msgspec.json.encode(sitting)
        self._run("INSERT OR REPLACE INTO sittings VALUES (?, ?, ?, ?, ?)", *row)

    def sitting(self, quiz: str, student: str, code: str) -> Sitting | None:
        found = self._sittings("quiz = ? AND student = ? AND code = ?", quiz, student, code)
        return found[0] if found else None

    def of_student(self, quiz: str, student: str) -> list[Sitting]:
        return self._sittings("quiz = ? AND student = ?", quiz, student)

    def of_quiz(self, quiz: str) -> list[Sitting]:
        return self._sittings("quiz = ?", quiz)

    def unrecorded(self) -> list[Sitting]:
        return self._sittings("unrecorded")

    def quizzes_with_unrecorded_work(self) -> set[str]:
        return {
            quiz for (quiz,) in self._run("SELECT DISTINCT quiz FROM sittings WHERE unrecorded")
        }

    def _sittings(self, condition: str, *values: str) -> list[Sitting]:
        rows = self._run(f"SELECT body FROM sittings WHERE {condition}", *values)
        return [_decode(body) for (body,) in rows]

    def _connect(self) -> sqlite3.Connection:
        place = self.path or ":memory:"
        return sqlite3.connect(place, timeout=30, isolation_level=None, check_same_thread=False)

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._turn, self._explained():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise QuizgenError(
                f"{error}. Check that the disk has room and that the folder is writable.",
                self.path or "",
            ) from error
