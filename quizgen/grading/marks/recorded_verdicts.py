"""Verdicts as they were first reached. The checker is asked only about what is new.

A verdict's subject is a hash of all that was judged: the key, the text and so on. So a correction
sets aside just the verdicts that it bears on, and a regrading all of them. Subjects are stored:
to change how one is made is to judge every answer afresh.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from quizgen.course.storage.records import KEPT, REGRADINGS, Records
from quizgen.model.decisions import Acceptance, Regrading
from quizgen.model.marks import Judgement
from quizgen.model.paper import IssuedPart, Variant

if TYPE_CHECKING:
    from quizgen.grading.marks.judging import Earlier


class Verdicts:
    """One quiz's. With no records, every answer is judged afresh and nothing is kept."""

    def __init__(
        self,
        records: Records | None = None,
        quiz: str = "",
        reached: dict[str, Judgement] | None = None,
    ) -> None:
        """`reached` holds what this process has judged, so that a rehearsal is not paid twice."""
        self._records, self._quiz = records, quiz
        self._reached = {} if reached is None else reached
        self.new: dict[str, Judgement] = {}
        """Those that are not in the records yet."""
        regradings = records.entries(quiz, REGRADINGS) if records else ()
        self.regradings = in_force([entry.value for entry in regradings])
        """By their checkers, so that a merged copy's regrading cannot pass for one made here."""
        kept = records.entries(quiz, KEPT) if records and not self.regradings else ()
        self.kept = {entry.value.subject: entry.value.judgement for entry in kept}
        self.asked: dict[tuple[str, str], str] | None = None
        """If set, collects each part's `KeptVerdict.subject`, by student and label."""

    def on(
        self,
        student: str,
        variant: Variant,
        part: IssuedPart,
        text: str,
        earlier: "Earlier",
        accepted: Iterable[Acceptance],
    ) -> Judgement:
        """The best that the answer earns: by the key, by follow-through, or as one accepted."""
        best = self._before_acceptances(student, part, text, earlier)
        for further in accepted if _may_rise(best) else ():
            if further.credit > best.credit and self._fits(variant, part, text, further):
                best = replace(
                    best,
                    verdict="correct",
                    reason="accepted",
                    credit=further.credit,
                    doubtful=False,
                    message="Your instructor accepts this answer too.",
                    advice="",
                    mistake="",
                )
        return best

    def save(self) -> None:
        if self._records and self.new:
            self._records.add_verdicts(self._quiz, self.new)
            self.new = {}

    def _before_acceptances(
        self, student: str, part: IssuedPart, text: str, earlier: "Earlier"
    ) -> Judgement:
        plain = "key", part.answer, part.mistakes, text
        lead_up = part.follow and [(name, p.answer, t) for name, (p, t) in earlier.items()]
        followed = "follow", part.answer, part.follow, text, lead_up
        if self.kept or self.asked is not None:
            subject = self._subject((student, plain, followed))
            if self.asked is not None:
                self.asked[student, part.label] = subject
            if subject in self.kept:
                return self.kept[subject]

        def against_key() -> Judgement:
            from quizgen.grading.marks import judging

            return judging.against_key(part, text)

        def following_through() -> Judgement:
            from quizgen.grading.marks import judging

            return judging.following_through(part, text, earlier)

        best = self._recall(plain, against_key)
        if part.follow and _may_rise(best):
            other = self._recall(followed, following_through)
            return other if other.credit > best.credit else best
        return best

    def _fits(self, variant: Variant, part: IssuedPart, text: str, further: Acceptance) -> bool:
        def against_accepted() -> Judgement:
            from quizgen.grading.marks import judging

            return judging.against_accepted(variant, part, text, further)

        numbers = variant.parameters if further.key is None else None
        judged = "accepted", part.answer, further.answer, further.as_typed, numbers, text
        return self._recall(judged, against_accepted).verdict == "correct"

    def _recall(self, judged: object, judge: Callable[[], Judgement]) -> Judgement:
        subject = self._subject(judged)
        known = self.new.get(subject)
        if known is None and self._records:
            known = self._records.verdict(self._quiz, subject)
        if known is None:
            known = self._reached.get(subject) or judge()
            # A course's own kind of answer may only be missing for now.
            if known.reason != "unusable_key":
                self.new[subject] = self._reached[subject] = known
        return known

    def _subject(self, judged: object) -> str:
        return hashlib.sha256(msgspec.json.encode((self.regradings or 0, judged))).hexdigest()[:24]


def in_force(regradings: Sequence[Regrading]) -> list[str]:
    """What a subject's hash covers. A regrading after an undone one judges afresh all the same."""
    if regradings and (count := regradings[-1].back_to) is not None:
        return in_force(regradings[:count])
    return [each.checker for each in regradings]


def _may_rise(judgement: Judgement) -> bool:
    return judgement.verdict != "correct" and judgement.reason not in ("blank", "unusable_key")
