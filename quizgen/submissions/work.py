"""What goes into a reader and what comes out."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from quizgen.files import decode
from quizgen.model.errors import QuizgenError
from quizgen.model.submission import Doubt, Response, ScanInfo


@dataclass(frozen=True)
class File:
    source: str
    """What messages call it."""
    data: bytes

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.source).suffix.lower()

    def text(self, most_mb: int) -> str:
        if len(self.data) > most_mb * 2**20:
            raise QuizgenError(f"a file of this kind may have at most {most_mb} MB.", self.source)
        return decode(self.data, self.source).text


@dataclass(frozen=True, kw_only=True)
class Work:
    """One student's answers and what they say of themselves, before they are matched."""

    source: str
    responses: tuple[Response, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    codes: tuple[str, ...] = ()
    """The paper codes that it states, the likeliest first."""
    ids: tuple[str, ...] = ()
    """The student ids that it states, as typed."""
    name: str = ""
    """A last resort for matching."""
    account: str = ""
    """The address that a form recorded."""
    sent: datetime | None = None
    unread_time: str = ""
    serial: int | None = None
    digest: str = ""
    pages: tuple[str, ...] = ()
    scan_info: ScanInfo | None = None
    key: bool = False
    """Whether it is one of our worked keys."""
    passed_over: str = ""
    """Why this piece of a file holds no work, for the instructor to see."""
    untouched: bool = False
    """Whether it is a paper of ours with nothing added."""
    remark: str = ""
    """All its text, if it has neither an answer nor anything of ours."""


class TableError(QuizgenError):
    """A table that cannot be used. The instructor can mend it, so naming it stops the run."""


class NotWorkError(TableError):
    """A table of marks, or a marking sheet, that we wrote."""
