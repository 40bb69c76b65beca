"""What a student handed in. Stored in the records."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import msgspec
from msgspec import Struct

NOT_ASKED = "no_column"
"""The reason of a doubt about a part that a form did not ask for. Any real answer settles it."""


class Doubt(Struct, frozen=True):
    """Why a person must look: a stable reason code and a sentence."""

    reason: str
    message: str


class Response(Struct, frozen=True, omit_defaults=True, gc=False):
    """What stands under one label. Empty text with no doubt and no image is a blank."""

    label: str
    text: str
    doubt: Doubt | None = None
    image: str = ""
    """A crop of the scanned answer box: a file name in the course's scan store."""
    page: str = ""
    """The whole scanned page, likewise."""
    tries: tuple[str, ...] = ()
    """Earlier tries at homework on the site. The best of these and the text counts."""

    @property
    def blank(self) -> bool:
        return not self.text.strip() and self.doubt is None


class ScanInfo(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What a scanned page is. Each one is a submission of its own."""

    number: int = 0
    """0 for a back, a loose sheet, or a page whose code was not read."""
    of: int = 0
    copy: int = 0
    """The number of this printed copy of a shared version, if it has one."""
    run: str = ""
    """Shared by consecutive pages of one paper that lay together in the stack."""
    file: str = ""
    """A hash of the file that it was in."""
    digits: str = ""
    """What its id grid says, where nothing else tells whose it is."""
    near: tuple[str, ...] = ()
    """Only in the first release's records: the students whose ids are one slip away from that."""
    class_size: int = 0
    """With `digits`, how many students might have filled them in."""
    places: dict[str, float] = {}
    """How far down it each part's answer is, as a share, by label."""


class Origin(Struct, frozen=True):
    """Hashes of the path and of the bytes of the file that work was read from."""

    path: str
    data: str


class Submission(Struct, frozen=True, omit_defaults=True, kw_only=True, dict=True):
    """One attempt by one student, or a file that could not be read or matched."""

    source: str
    """The file's name, and the row where it is a table."""
    student: str | None = None
    code: str | None = None
    """The paper that it says it answers."""
    responses: tuple[Response, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    """Doubts about all of it: unreadable, or on another student's paper."""
    sent: datetime | None = None
    """When it was handed in, if the source says so. Naive times are the course's local time."""
    unread_time: str = ""
    """What the source gives as that time, if it cannot be read for certain."""
    late: bool = False
    """Whether the LMS calls it late."""
    untimed: bool = False
    """Whether it may be late for all that is known, if it was recorded after the due time."""
    serial: int | None = None
    """Its order among the student's files in one download, if the source gives one."""
    pages: tuple[str, ...] = ()
    """Scanned pages, as file names in the course's scan store."""
    digest: str = ""
    """A hash of a scanned page, or of a file whose content could not be read."""
    scan_info: ScanInfo | None = msgspec.field(default=None, name="leaf")
    origin: Origin | None = None
    again: int = 0
    """How often the student had handed in just these answers before."""

    @property
    def page_order(self) -> tuple[bool, int]:
        """Sorts a paper's pages by number, with backs and loose sheets last."""
        number = self.scan_info.number if self.scan_info else 0
        return not number, number

    @cached_property
    def id(self) -> str:
        """The same work has the same id, whatever its file is called."""
        content = msgspec.structs.replace(self, source="", origin=None, untimed=False)
        if self.scan_info:
            # Its digest identifies it, however it is cropped and wherever it lay in the stack.
            scan_info = ScanInfo(number=self.scan_info.number)
            content = msgspec.structs.replace(content, responses=(), pages=(), scan_info=scan_info)
        return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:12]


@dataclass(frozen=True)
class Skipped:
    """A file, or a row of one, that is nobody's work on this quiz. It is never stored."""

    source: str
    why: str
    key: Submission | None = None
    """If it is one of this quiz's keys, its answers, for a dry run to judge."""


@dataclass(frozen=True, eq=False)
class Attempt:
    """A recorded submission, as the decisions about it leave it."""

    id: str
    number: int
    at: str
    batch: int
    submission: Submission
    withdrawn: bool = False
    bundle: str = ""
    """Shared by the scanned pages that are assigned together."""
