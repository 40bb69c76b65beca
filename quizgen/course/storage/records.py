"""The records: the secret, every paper issued, and every entry made since. They only grow."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from quizgen.course.storage.database import Database
from quizgen.course.storage.image_store import keep_images, recall_images
from quizgen.model.actions import Action
from quizgen.model.decisions import AnyDecision, QuizRules, Regrading
from quizgen.model.delivery import Delivery
from quizgen.model.edition import Edition, Enrolment
from quizgen.model.layout import Layout
from quizgen.model.marks import Judgement, KeptVerdict
from quizgen.model.paper import Paper, Series
from quizgen.model.sitting import Reopening
from quizgen.model.submission import Submission

T = TypeVar("T")
_MOST_UNPACKED = 512
"""So many papers stay in memory, at about 50 kB each."""


@dataclass(frozen=True)
class Kind(Generic[T]):
    """A kind of entry: its name in the file, and the type that it is stored as."""

    name: str
    shape: Any


EDITIONS: Kind[Edition] = Kind("edition", Edition)
ENROLMENTS: Kind[Enrolment] = Kind("enrolment", Enrolment)
SUBMISSIONS: Kind[Submission] = Kind("submission", Submission)
DECISIONS: Kind[AnyDecision] = Kind("decision", AnyDecision)
RULES: Kind[QuizRules] = Kind("rules", QuizRules)
REGRADINGS: Kind[Regrading] = Kind("regrading", Regrading)
KEPT: Kind[KeptVerdict] = Kind("kept verdict", KeptVerdict)
ACTIONS: Kind[Action] = Kind("action", Action)
LAYOUTS: Kind[Layout] = Kind("layout", Layout)
DELIVERIES: Kind[Delivery] = Kind("delivery", Delivery)
REOPENINGS: Kind[Reopening] = Kind("reopening", Reopening)


class Entry(NamedTuple, Generic[T]):
    number: int
    """Grows with each entry, of whatever kind."""
    at: str
    batch: int
    """Shared by entries that were added together."""
    value: T


class Issue(NamedTuple):
    """What is known of a paper without unpacking it."""

    number: int
    """Grows with each paper, and with each amendment of one."""
    code: str
    series: Series
    holder: str
    attempt: int
    drawing: int
    """The `Edition.drawing` that it belongs to."""
    digest: str
    after: int
    """The number of the last entry made before it was first issued."""

    @property
    def student(self) -> str | None:
        return self.holder if self.series in ("own", "makeup") else None


class Papers(Mapping[str, Paper]):
    """A quiz's papers by code, each as last amended, and unpacked only when asked for."""

    def __init__(self, records: "Records", issues: Mapping[str, Issue]) -> None:
        self._records = records
        self.issues = issues

    def __getitem__(self, code: str) -> Paper:
        # Of a class that cannot all be kept, each paper is dropped before its turn comes again.
        few = len(self.issues) <= _MOST_UNPACKED
        return (self._records.paper if few else self._records.paper_briefly)(self.issues[code])

    def __contains__(self, code: object) -> bool:
        return code in self.issues

    def __iter__(self) -> Iterator[str]:
        return iter(self.issues)

    def __len__(self) -> int:
        return len(self.issues)


class Records(Database):
    _paper_decoder = msgspec.json.Decoder(Paper)
    _verdict_decoder = msgspec.json.Decoder(Judgement)

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._entries: dict[tuple[str, str], list[Entry[Any]]] = {}
        self._read_after = self.rollbacks
        self.paper = lru_cache(_MOST_UNPACKED)(self._unpacked)
        self.paper_briefly = lru_cache(64)(self._unpacked)

    @cached_property
    def secret(self) -> bytes:
        return bytes(self.run("SELECT secret FROM course")[0][0])

    def state(self, quiz: str) -> tuple[int, ...]:
        """Changes whenever anything that bears on this quiz's marks is recorded."""
        last = "(SELECT max(number) FROM entries WHERE quiz = ?1 AND kind = '{}')"
        bearing = EDITIONS, ENROLMENTS, SUBMISSIONS, DECISIONS, RULES, REGRADINGS
        kinds = ", ".join(last.format(kind.name) for kind in bearing)
        query = f"SELECT (SELECT max(number) FROM papers WHERE quiz = ?1), {kinds}"
        return (self.rollbacks, *self.run(query, quiz)[0])

    def add(self, quiz: str, kind: Kind[T], values: Iterable[T]) -> None:
        with self.transaction():
            batch = self.last_entry() + 1
            for value in values:
                body = msgspec.json.encode(value)
                row = _now(), quiz, kind.name, batch, body.decode()
                self.run("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?)", *row)
                if kind.name == EDITIONS.name:
                    keep_images(self, body, _now())

    def entries(self, quiz: str, kind: Kind[T]) -> Sequence[Entry[T]]:
        """Oldest first. As entries never change, only the new ones are read."""
        if self._read_after != self.rollbacks:
            self._entries, self._read_after = {}, self.rollbacks
        known = self._entries.setdefault((quiz, kind.name), [])
        rows = self.run(
            "SELECT number, at, batch, body FROM entries "
            "WHERE quiz = ? AND kind = ? AND number > ? ORDER BY number",
            *(quiz, kind.name, known[-1].number if known else 0),
        )
        if rows:
            for *_, body in rows if kind.name == EDITIONS.name else ():
                recall_images(self, body.encode())
            decode = msgspec.json.Decoder(kind.shape).decode
            known += [Entry(number, at, batch, decode(body)) for number, at, batch, body in rows]
        return tuple(known)

    def last_entry(self) -> int:
        """The number of the latest entry, of whatever quiz and kind."""
        return int(self.run("SELECT coalesce(max(number), 0) FROM entries")[0][0])

    def latest(self, quiz: str, kind: Kind[T]) -> T | None:
        entries = self.entries(quiz, kind)
        return entries[-1].value if entries else None

    def fields(self, quiz: str, kind: Kind[T], *names: str) -> set[tuple[Any, ...]]:
        """Just these fields of the entries, without unpacking the rest."""
        columns = ", ".join(f"json_extract(body, '$.{name}')" for name in names)
        query = f"SELECT {columns} FROM entries WHERE quiz = ? AND kind = ?"
        return set(self.run(query, quiz, kind.name))

    def add_verdicts(self, quiz: str, verdicts: Mapping[str, Judgement]) -> None:
        """By subject. Where a subject has a verdict already, that one stands."""
        now = _now()
        with self.transaction():
            for subject, verdict in verdicts.items():
                row = now, quiz, subject, msgspec.json.encode(verdict).decode()
                self.run("INSERT OR IGNORE INTO verdicts VALUES (NULL, ?, ?, ?, ?)", *row)

    def verdict(self, quiz: str, subject: str) -> Judgement | None:
        rows = self.run("SELECT body FROM verdicts WHERE quiz = ? AND subject = ?", quiz, subject)
        return self._verdict_decoder.decode(rows[0][0]) if rows else None

    def verdicts(self, quiz: str) -> dict[str, Judgement]:
        rows = self.run("SELECT subject, body FROM verdicts WHERE quiz = ?", quiz)
        return {subject: self._verdict_decoder.decode(body) for subject, body in rows}

    def last_verdict(self, up_to: int = 2**62) -> tuple[int, str]:
        """The number and the subject of the last verdict, whichever quiz it is of."""
        query = "SELECT number, subject FROM verdicts WHERE number <= ? ORDER BY 1 DESC LIMIT 1"
        return next(iter(self.run(query, up_to)), (0, ""))

    def add_paper(self, paper: Paper, drawing: int) -> str:
        """Record a new paper, or an amendment of the one with its code. Returns its digest."""
        row = _now(), paper.quiz, paper.code, paper.series, paper.holder, paper.attempt, drawing
        body = msgspec.json.encode(paper)
        digest = hashlib.sha256(body).hexdigest()[:16]
        keep_images(self, body, row[0])
        self.run(
            """INSERT INTO papers VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, coalesce(
                (SELECT after FROM papers WHERE code = ?3), (SELECT max(number) FROM entries)
            ), ?9)""",
            *(*row, digest, zlib.compress(body, 3)),
        )
        return digest

    def reissue(self, issue: Issue) -> None:
        """Make this earlier state of a paper its latest again."""
        same = "quiz, code, series, holder, attempt, drawing, digest, after, body"
        query = f"INSERT INTO papers SELECT NULL, ?, {same} FROM papers WHERE number = ?"
        self.run(query, _now(), issue.number)

    def last_paper(self) -> int:
        """The number of the latest paper or amendment, of whatever quiz."""
        return int(self.run("SELECT coalesce(max(number), 0) FROM papers")[0][0])

    def papers(self, quiz: str, up_to: int = 2**62) -> Papers:
        rows = self.run(
            "SELECT number, code, series, holder, attempt, drawing, digest, after FROM papers "
            "WHERE quiz = ? AND number <= ? ORDER BY number",
            *(quiz, up_to),
        )
        return Papers(self, {row[1]: Issue._make(row) for row in rows})

    def states_of(self, quiz: str, code: str) -> list[tuple[str, Issue]]:
        """One paper as it was issued and as each amendment left it, with their times."""
        query = f"SELECT at, {', '.join(Issue._fields)} FROM papers WHERE code = ? AND quiz = ?"
        rows = self.run(f"{query} ORDER BY number", code, quiz)
        return [(at, Issue._make(rest)) for at, *rest in rows]

    def _unpacked(self, issue: Issue) -> Paper:
        ((body,),) = self.run("SELECT body FROM papers WHERE number = ?", issue.number)
        text = zlib.decompress(body)
        recall_images(self, text)
        return self._paper_decoder.decode(text)

    def quizzes(self) -> list[str]:
        """The id of each quiz that has papers."""
        return [quiz for (quiz,) in self.run("SELECT DISTINCT quiz FROM papers ORDER BY quiz")]

    def has_marks(self, quiz: str) -> bool:
        """Whether any work or decision is recorded for it, other than taking papers back."""
        query = (
            "SELECT 1 FROM entries WHERE quiz = ? AND kind IN (?, ?) "
            "AND json_extract(body, '$.type') IS NOT 'Recall' LIMIT 1"
        )
        return bool(self.run(query, quiz, SUBMISSIONS.name, DECISIONS.name))

    def has_code(self, code: str) -> bool:
        return bool(self.run("SELECT 1 FROM papers WHERE code = ? LIMIT 1", code))

    def other_quizzes(self, quiz: str) -> dict[str, str]:
        """The quiz of each paper code that is not this quiz's."""
        return dict(self.run("SELECT code, quiz FROM papers WHERE quiz != ?", quiz))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
