"""`lti/lti.sqlite`: what launches have told of the LMS, and what it has been sent."""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from quizgen.course.storage import backups
from quizgen.course.storage.site_backups import LTI_FILE
from quizgen.course.storage.working_database import WorkingDatabase
from quizgen.files import write_file

FOLDER = "lti"
KEY_FILE = Path(FOLDER, "private-key.pem")
KEY_COPY = Path(backups.FOLDER, "lti-private-key.pem")
_TABLES = """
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


def private_folder(root: Path, name: str = FOLDER) -> Path:
    """It keeps itself out of git, whatever the course's own `.gitignore` says."""
    folder = root / name
    folder.mkdir(mode=0o700, exist_ok=True)
    if not (folder / ".gitignore").exists():
        write_file(folder / ".gitignore", "*\n")
    return folder


class LtiStore(WorkingDatabase):
    def __init__(self, root: Path) -> None:
        self.folder = private_folder(root)
        super().__init__(root, LTI_FILE, _TABLES)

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
