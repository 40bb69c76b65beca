"""Starting, saving, ending and reopening a sitting. Every write looks at the server's clock."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.checker import limits
from quizgen.course.online import MOST_MINUTES
from quizgen.course.storage.records import REOPENINGS
from quizgen.course.storage.site_store import SiteStore
from quizgen.grading.changes import signed
from quizgen.grading.online.offers import Offer, moment
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.model.shown import ShownPart
from quizgen.model.sitting import Draft, Reopening, Sitting

_LONGEST_PROOF = 20_000
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class Refused(QuizgenError):
    """Something that a student may not do, in words that are meant for them."""


class Ended(Refused):
    """The sitting takes no more changes."""


class Edit(NamedTuple):
    text: str
    replaces: str
    """The `Draft.stamp` of the text that the student had before them."""


@dataclass(frozen=True)
class Seat:
    """One student at one paper."""

    store: SiteStore
    offer: Offer
    student: str
    code: str

    @property
    def sitting(self) -> Sitting | None:
        return self.store.sitting(self.offer.quiz.id, self.student, self.code)

    def start(self, now: float) -> None:
        """Starting again changes nothing."""
        with self.store.transaction():
            if self.sitting:
                return
            if (stage := self.offer.stage(self.student, None, now)) != "ready":
                raise Refused("This has not opened yet." if stage == "soon" else "This is closed.")
            quiz, who = self.offer.quiz.id, self.student
            self.store.put(
                Sitting(quiz=quiz, student=who, code=self.code, started=now, changed=now)
            )

    @contextmanager
    def changing(self, now: float) -> Iterator[Sitting]:
        """The sitting, if it is still running. Nothing else can change it meanwhile."""
        with self.store.transaction():
            yield self.running(now)

    def running(self, now: float) -> Sitting:
        sitting = self.sitting
        if sitting is None or not self.offer.running(sitting, now):
            raise Ended("This sitting has ended, so that change was not saved.")
        return sitting

    def save(self, edits: Mapping[str, Edit], now: float) -> tuple[Sitting, list[str]]:
        """Returns the labels left alone, because they were changed elsewhere in the meantime."""
        clashes = []
        with self.changing(now) as before:
            sitting = before
            for label, edit in edits.items():
                draft = sitting.draft(label)
                edited = replace(draft, text=edit.text)
                if edited.stamp in (draft.stamp, edit.replaces):
                    continue
                if draft.stamp == edit.replaces:
                    sitting = sitting.with_draft(label, edited, now)
                else:
                    clashes.append(label)
            if sitting is not before:
                self.store.put(sitting)
        return sitting, clashes

    def hand_in(self, now: float) -> None:
        """This ends a quiz. Homework stays open, since a later try can only add to its score."""
        with self.changing(now) as sitting:
            ends = self.offer.tries is None
            if ends or sitting.unrecorded:
                asked = replace(sitting, record_now=True, unrecorded=True, changed=now)
                self.store.put(replace(asked, handed_in=ends))


def seat_of(store: SiteStore, offer: Offer, student: str) -> Seat | None:
    """None if they have no paper."""
    code = offer.code_for(student, store.of_student(offer.quiz.id, student))
    return Seat(store, offer, student, code) if code else None


def longest(part: ShownPart) -> int:
    return _LONGEST_PROOF if part.by_hand else limits.LENGTH


def typed_text(part: ShownPart, text: str) -> str:
    """The same whether it came from a form or a script, which end their lines differently."""
    text = _CONTROL.sub(" ", text.replace("\r\n", "\n"))
    if len(text) > longest(part):
        raise Refused(f"Not saved: this answer may have up to {longest(part):,} characters.")
    return text


def untouched(sitting: Sitting, edits: Mapping[str, Edit]) -> bool:
    """Whether these edits hold nothing that the sitting lacks."""
    stamps = ((label, edit, Draft(text=edit.text).stamp) for label, edit in edits.items())
    return all(new in (edit.replaces, sitting.draft(label).stamp) for label, edit, new in stamps)


def reopen(
    state: QuizState,
    store: SiteStore,
    student: str,
    minutes: float,
    now: float,
    marker: str | None = None,
) -> float:
    """Add minutes to a sitting, or let one that has ended run again for so long. Returns its end.

    A student who has not started may now do so until that end, if they were due before it.
    """
    if not 0 < minutes <= MOST_MINUTES:
        raise QuizgenError(f"Give a number of minutes, up to {MOST_MINUTES:,}.")
    offer, who = Offer(state), state.directory.require(student).id
    seat = seat_of(store, offer, who)
    if not offer.listed or seat is None:
        why = f"has no paper for {who}" if offer.listed else "has no [online] section"
        raise QuizgenError(f"{state.quiz.name} {why}.")
    own = state.history.by_student[who]
    if own.excusal and not own.makeup:
        raise QuizgenError(f"{who} is excused. Undo that first, with `quizgen excuse --undo`.")
    sitting = seat.sitting
    if sitting is None and offer.can_sit(who, now + 60 * minutes):
        raise QuizgenError(
            f"{who} has not started, and still can. For a longer sitting, name them under "
            "`extra_time` in [site]."
        )
    if sitting and offer.running(sitting, now):
        if (end := offer.end_of(sitting)) is None:
            raise QuizgenError(f"{who} is still working, and has no time limit.")
        now = end
    until = now + 60 * minutes
    if offer.ends_once_recorded(who) or not offer.can_sit(who, until):
        due = offer.rule.local(moment(until))
        state.decide([signed(state.timing.extension(who, due), marker, "Reopened on the site")])
    with store.transaction():
        made = set_end(seat, (False, until))
    state.course.records.add(state.quiz.id, REOPENINGS, [made])
    return until


def set_end(seat: Seat, end: tuple[bool, float | None]) -> Reopening:
    """Give the sitting, if it has begun, this `handed_in` and `until`."""
    made = Reopening(student=seat.student, code=seat.code)
    if (sitting := seat.sitting) is None:
        return made
    seat.store.put(replace(sitting, handed_in=end[0], record_now=False, until=end[1]))
    before = sitting.handed_in, sitting.until
    return replace(made, changed=sitting.changed, before=before, after=end)
