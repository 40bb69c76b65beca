"""A try at a part of homework, and the little that a student is told of it."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.checker import preview
from quizgen.grading.online.sittings import Refused, Seat
from quizgen.grading.trial_marks import try_part
from quizgen.grading.work.history import ClassDecisions
from quizgen.model.paper import Paper
from quizgen.model.shown import ShownPaper, ShownPart
from quizgen.model.sitting import Draft, Sitting, Try
from quizgen.render.feedback import outcome


class NoTry(Refused):
    """The answer was not judged, and cost nothing."""


def reading_of(part: ShownPart, text: str) -> str:
    """Whether a text costs a try is settled without the key, or that would be a free verdict."""
    read = preview(part.form, text)
    if not text.strip():
        raise NoTry("Give an answer first.")
    if read.problem:
        raise NoTry("This cannot be read, so it was not checked.")
    if len(read.readings) > 1:
        raise NoTry("This can be read in more than one way, so it was not checked.")
    return read.readings[0].text if read.readings else " ".join(text.split())


def judge_try(
    paper: Paper, part: ShownPart, answers: Mapping[str, str], decisions: ClassDecisions
) -> Try:
    """The verdict and a named mistake's advice. The checker's own message can yield the key."""
    text = answers[part.label]
    read = reading_of(part, text)
    mark = try_part(paper, part.label, answers, decisions)
    tone, words = outcome(mark)
    follows = mark.reason == "follow_through"
    return Try(text=text, read=read, tone=tone, outcome=words, advice=mark.advice, follows=follows)


def make_try(seat: Seat, paper: Paper, part: ShownPart, now: float) -> bool:
    """Judge the saved answer. Returns False if it repeats a try, and so cost nothing."""
    allowed, label, sitting = seat.offer.tries, part.label, seat.running(now)
    if allowed is None or part.by_hand:
        raise NoTry("This answer is not checked until it is handed in.")
    # Only tries are followed through from: a draft could be varied for nothing.
    answers = {each: _standing(d).text for each, d in sitting.drafts.items() if d.tries}
    answers[label] = sitting.draft(label).text
    made = judge_try(paper, part, answers, seat.offer.history.class_decisions)
    with seat.changing(now) as sitting:
        draft = sitting.draft(label)
        repeated = any(each.read == made.read for each in draft.tries)
        if not repeated and len(draft.tries) >= allowed:
            raise NoTry("You have no tries left for this part.")
        # A repeat is judged afresh, since the key may have been mended.
        tries = *(each for each in draft.tries if each.read != made.read), made
        seat.store.put(sitting.with_draft(label, replace(draft, tries=tries), now))
    return not repeated


def unchecked(draft: Draft, allowed: int) -> bool:
    """Whether its text is new, and could still be a try."""
    new = all(draft.text.split() != each.text.split() for each in draft.tries)
    return new and bool(draft.text.strip()) and len(draft.tries) < allowed


def texts_that_count(draft: Draft, allowed: int | None) -> list[str]:
    """Oldest first. A saved answer that was never checked is a last try, if one is left."""
    if not draft.tries:
        return [draft.text]
    last = [draft.text] if allowed is None or unchecked(draft, allowed) else []
    return [*(each.text for each in draft.tries), *last]


class Progress(NamedTuple):
    tries: dict[str, Try | None]
    """By label, for each part that can be checked: its right try, or else its last."""

    @property
    def words(self) -> str:
        right = sum(each.tone == "right" for each in self.tries.values() if each)
        return f"{right} of {len(self.tries)} right so far" if self.tries else ""


def progress(paper: ShownPaper, sitting: Sitting) -> Progress:
    """It rests only on what the student has been told."""
    drafts = {p.label: sitting.draft(p.label) for _, p in paper.parts() if not p.by_hand}
    return Progress({label: _standing(d) if d.tries else None for label, d in drafts.items()})


def _standing(draft: Draft) -> Try:
    return next((each for each in draft.tries if each.right), draft.tries[-1])
