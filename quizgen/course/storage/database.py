"""The SQLite file under the records: its format, transactions, backups and migrations."""

import logging
import secrets
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from quizgen.course.storage import backups
from quizgen.course.storage.format2 import add_verdicts
from quizgen.course.storage.last_record import note_last
from quizgen.model.errors import QuizgenError, UnusableRecords

_APPLICATION_ID = int.from_bytes(b"quiz")
_PATIENCE_SECONDS = 600

_log = logging.getLogger(__name__)


class _TakenBack(Exception):
    """Rolls a trial back."""


def _create(database: "Database") -> None:
    database.run(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.run("CREATE TABLE course (secret BLOB NOT NULL)")
    database.run("INSERT INTO course VALUES (?)", secrets.token_bytes(32))
    database.run(
        """CREATE TABLE papers (
            number INTEGER PRIMARY KEY, at TEXT NOT NULL, quiz TEXT NOT NULL, code TEXT NOT NULL,
            series TEXT NOT NULL, holder TEXT NOT NULL, attempt INTEGER NOT NULL,
            drawing INTEGER NOT NULL, digest TEXT NOT NULL, after INTEGER NOT NULL,
            body BLOB NOT NULL)"""
    )
    database.run("CREATE INDEX papers_by_quiz ON papers (quiz, number)")
    database.run("CREATE INDEX papers_by_code ON papers (code, quiz)")
    database.run(
        """CREATE TABLE entries (
            number INTEGER PRIMARY KEY, at TEXT NOT NULL, quiz TEXT NOT NULL, kind TEXT NOT NULL,
            batch INTEGER NOT NULL, body TEXT NOT NULL)"""
    )
    database.run("CREATE INDEX entries_by_quiz ON entries (quiz, kind, number)")
    for table in ("course", "papers", "entries"):
        for change in ("UPDATE", "DELETE"):
            database.run(
                f"CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'records only grow'); END"
            )


# Step n takes format n to format n + 1, so the current format is their count.
MIGRATIONS: Sequence[Callable[["Database"], None]] = [_create, add_verdicts]


class Database:
    """One connection. Threads may share it, but must take turns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            path.touch(mode=0o600)
        with self._explained():
            self._connection = sqlite3.connect(
                path, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
        self.rollbacks = 0
        # Otherwise a power cut just after a commit can bring its journal back, and so undo it.
        self.run("PRAGMA synchronous = EXTRA")
        self.run("PRAGMA fullfsync = ON")
        self._migrate()

    def close(self) -> None:
        self._connection.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.Error:
            with self._explained():  # Not around each query, which it would slow by a third.
                raise

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it or none of it, with every other writer kept waiting. It may be nested."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        changes = self._connection.total_changes
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            # A refusal that wrote nothing leaves every cache true.
            self.rollbacks += self._connection.total_changes != changes
            self._connection.rollback()
            raise
        if self._connection.total_changes != changes:
            self.protect()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever is recorded meanwhile is taken back. It must be the outermost transaction."""
        with suppress(_TakenBack), self.transaction():
            yield
            raise _TakenBack

    def protect(self) -> None:
        """Note what is recorded, and back it up. If that fails, the change still stands."""
        try:
            note_last(self.path, self._connection)
            if self._lock_at_once():  # Otherwise the writer who holds it does this next.
                backups.keep_up(self.path)
        except (OSError, sqlite3.Error) as error:
            _log.warning("The change is recorded, but backups/ could not be written: %s.", error)
        finally:
            self._connection.rollback()

    def _lock_at_once(self) -> bool:
        self._connection.execute("PRAGMA busy_timeout = 0")
        try:
            self._connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
        finally:
            self._connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_SECONDS * 1000}")
        return True

    def back_up(self, occasion: str) -> Path:
        """Copy what has been committed into `backups/`. Call it inside a transaction."""
        with self._explained():
            return backups.back_up(self.path, occasion)

    def _format(self) -> int:
        ((version, application, tables),) = self.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_user_version, pragma_application_id"
        )
        if version > len(MIGRATIONS):
            raise QuizgenError(
                f"{self.path}: a newer quizgen wrote these records (format {version}; this one "
                f"reads up to {len(MIGRATIONS)}). Upgrade quizgen. The file was left alone."
            )
        if tables and application != _APPLICATION_ID:
            raise QuizgenError(f"{self.path}: this database is not quizgen's. Move it elsewhere.")
        return int(version)

    def _migrate(self) -> None:
        if self._format() == len(MIGRATIONS):
            return
        with self.transaction():
            version = self._format()
            if 0 < version < len(MIGRATIONS):
                self.back_up(f"format-{version}")
            for step in MIGRATIONS[version:]:
                step(self)
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise QuizgenError(
                f"{self.path}: {error}. The records are as they were before this step. Check that "
                "the disk has room, that the folder is writable, and that no other program holds "
                "the file; then run the command again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise UnusableRecords(f"{error}. {backups.way_back(self.path)}", self.path) from error
