"""An SQLite file whose rows change while the site runs, unlike the records, which only grow."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from quizgen.course.storage import site_backups
from quizgen.files import force_to_disk
from quizgen.model.errors import QuizgenError

_FORMAT = 1


class WorkingDatabase:
    """Threads may share it, and so may the site and a command. With no root it is in memory.

    Whoever changes it returns only once the change would outlive a power cut.
    """

    def __init__(self, root: Path | None, name: str, tables: str) -> None:
        self._root, self._name, self._turn = root, name, threading.RLock()
        self._commits, self._on_disk, self._disk_turn = 0, 0, threading.Lock()
        self.path = path = root and root / name
        with self._explained():
            if root:
                site_backups.put_back(root, name)
            if path and not path.exists():
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=30, isolation_level=None, check_same_thread=False
            )
            ((version,),) = self._run("PRAGMA user_version")
            if version > _FORMAT:
                raise QuizgenError("a newer quizgen wrote this file. Upgrade quizgen.", path or "")
            logged = self._run("PRAGMA journal_mode = WAL") == [("wal",)]
            self._log = Path(f"{path}-wal") if logged else None
            # FULL would wait for the disk with the lock held, so `_wait_for_disk` does it after.
            self._run("PRAGMA synchronous = NORMAL")
            self._run("PRAGMA fullfsync = ON")
            if not version:
                self._connection.executescript(f"{tables} PRAGMA user_version = {_FORMAT};")

    def close(self) -> None:
        with self._turn:
            self._connection.close()
        if self._root:
            site_backups.keep_up(self._root)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep it short: every save waits for it."""
        with self._turn, self._explained(), self._connection:
            self._run("BEGIN IMMEDIATE")
            yield
        self._wait_for_disk()

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._turn, self._explained():
            changes = self._connection.total_changes
            rows = self._connection.execute(statement, values).fetchall()
            changed = self._connection.total_changes != changes
            committed = changed and not self._connection.in_transaction
        if committed:
            self._wait_for_disk()
        return rows

    def _wait_for_disk(self) -> None:
        """One write serves all the commits that came while the last was under way."""
        with self._turn:
            own = self._commits = self._commits + 1
        with self._disk_turn, self._explained():
            if self._log and self._on_disk < own:
                latest = self._commits
                force_to_disk(self._log)
                self._on_disk = latest

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            advice = site_backups.advice(self._root or Path(), self._name, error)
            raise QuizgenError(advice, self.path or "") from error
