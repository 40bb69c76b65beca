"""`site.sqlite`: links and sittings. These change, and a save must never wait for the records."""

import secrets
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from quizgen.course.storage.site_backups import SITE_FILE
from quizgen.course.storage.working_database import WorkingDatabase
from quizgen.model.sitting import Sitting

_TABLES = """
    CREATE TABLE IF NOT EXISTS links (
        token TEXT PRIMARY KEY, role TEXT NOT NULL, holder TEXT NOT NULL, UNIQUE (role, holder));
    CREATE TABLE IF NOT EXISTS sittings (
        quiz TEXT NOT NULL, student TEXT NOT NULL, code TEXT NOT NULL, unrecorded INTEGER NOT NULL,
        body BLOB NOT NULL, PRIMARY KEY (quiz, student, code));
    CREATE INDEX IF NOT EXISTS unrecorded_sittings ON sittings (quiz) WHERE unrecorded;
"""
_decode = msgspec.json.Decoder(Sitting).decode

Role = Literal["student", "ta", "instructor"]


class Person(NamedTuple):
    role: Role
    id: str
    """A student's id, or a TA's name."""


class SiteStore(WorkingDatabase):
    """One that lives in memory is never graded."""

    def __init__(self, root: Path | None = None) -> None:
        super().__init__(root, SITE_FILE, _TABLES)

    def token(self, person: Person) -> str:
        """The secret part of their link, which stays the same until it is revoked."""
        made = secrets.token_hex(16)
        self._run("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", made, *person)
        return str(self._run("SELECT token FROM links WHERE role=? AND holder=?", *person)[0][0])

    def has_link(self, person: Person) -> bool:
        return bool(self._run("SELECT 1 FROM links WHERE role = ? AND holder = ?", *person))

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
