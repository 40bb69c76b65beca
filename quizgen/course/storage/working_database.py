"""An SQLite file whose rows change while the site runs, unlike the records, which only grow."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from quizgen.course.storage import site_backups
from quizgen.model.errors import QuizgenError

_FORMAT = 1


class WorkingDatabase:
    """Threads may share it, and so may the site and a command. With no root it is in memory."""

    def __init__(self, root: Path | None, name: str, tables: str) -> None:
        self._root, self._name, self._turn = root, name, threading.RLock()
        self.path = path = root and root / name
        with self._explained():
            if root:
                site_backups.put_back(root, name)
            if path and not path.exists():
                path.touch(mode=0o600)
            self._connection = self._connect()
            ((version,),) = self._run("PRAGMA user_version")
            if version > _FORMAT:
                raise QuizgenError("a newer quizgen wrote this file. Upgrade quizgen.", path or "")
            # A commit then outlives the process at once, and a power cut after the next `flush`.
            self._run("PRAGMA journal_mode = WAL")
            self._run("PRAGMA synchronous = NORMAL")
            if not version:
                self._connection.executescript(f"{tables} PRAGMA user_version = {_FORMAT};")

    def close(self) -> None:
        with self._turn:
            self._connection.close()
        if self._root:
            site_backups.keep_up(self._root)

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
            advice = site_backups.advice(self._root or Path(), self._name, error)
            raise QuizgenError(advice, self.path or "") from error
