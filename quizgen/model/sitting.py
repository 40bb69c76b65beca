"""A student's work on the site. It is kept in `site.sqlite`, apart from the records."""

import hashlib

from msgspec import Struct
from msgspec.structs import replace


class Try(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """An answer that was checked, and all that the student was told of it."""

    text: str
    read: str
    """How it was read. Two texts that are read alike are one try."""
    tone: str
    outcome: str
    advice: str = ""
    follows: bool = False
    """Whether its credit rests on their own earlier answer."""

    @property
    def right(self) -> bool:
        return self.tone == "right" and not self.follows


class Draft(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What stands under one label."""

    text: str = ""
    tries: tuple[Try, ...] = ()
    photos: tuple[str, ...] = ()
    """File names in the course's scan store."""

    @property
    def stamp(self) -> str:
        """An edit names the text that it replaces by this, so that an old tab undoes nothing."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    @property
    def blank(self) -> bool:
        return not (self.text.strip() or self.tries or self.photos)


class Sitting(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One student's work on one paper. Times are seconds since 1970, by the server's clock."""

    quiz: str
    student: str
    code: str
    started: float
    changed: float
    """When they last edited it, or handed it in."""
    drafts: dict[str, Draft] = {}
    handed_in: bool = False
    """Whether they ended it themselves."""
    until: float | None = None
    """The end that staff gave it, in place of the usual one."""
    uploads: int = 0
    unrecorded: bool = True
    """Whether it holds something that the records lack."""
    recorded_as: str = ""
    """The id of its latest submission."""
    record_now: bool = False
    """Whether they asked for homework to be handed in, which leaves it open."""

    def draft(self, label: str) -> Draft:
        return self.drafts.get(label) or Draft()

    def with_draft(self, label: str, draft: Draft, now: float) -> "Sitting":
        drafts = {**self.drafts, label: draft}
        return replace(self, drafts=drafts, changed=max(self.changed, now), unrecorded=True)


class Reopening(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """How staff changed the end of a sitting. It is kept in the records, so as to be undone."""

    student: str
    code: str
    changed: float | None = None
    """The `Sitting.changed` at the time, if they had started."""
    before: tuple[bool, float | None] = (False, None)
    after: tuple[bool, float | None] = (False, None)
    """Each is its `handed_in` and its `until`."""
