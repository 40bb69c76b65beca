"""What a student handed in. Stored in the records."""

import hashlib
from datetime import datetime

import msgspec
from msgspec import Struct


class Doubt(Struct, frozen=True):
    """Why a person must look: a stable reason code and a sentence."""

    reason: str
    message: str


class Response(Struct, frozen=True, omit_defaults=True):
    """What stands under one label. Empty text with no doubt and no image is a blank."""

    label: str
    text: str
    doubt: Doubt | None = None
    image: str = ""
    """A crop of the scanned answer box: a file name in the course's scan store."""
    page: str = ""
    """The whole scanned page, likewise."""

    @property
    def blank(self) -> bool:
        return not self.text.strip() and self.doubt is None


class Submission(Struct, frozen=True, omit_defaults=True, kw_only=True):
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
    late: bool = False
    """Whether the LMS calls it late."""
    serial: int | None = None
    """Its order among the student's files in one download, if the source gives one."""
    pages: tuple[str, ...] = ()
    """Scanned pages, as file names in the course's scan store."""
    digest: str = ""
    """A hash of the file, where its content could not be read and so cannot identify it."""

    @property
    def id(self) -> str:
        """The same work has the same id, whatever its file is called."""
        content = msgspec.structs.replace(self, source="")
        return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:12]
