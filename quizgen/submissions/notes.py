"""Telling a note such as "Sorry it is late!" from one that may hold an answer."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from quizgen.model.submission import Skipped, Submission
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.lms_names import lms_name

_LONGEST = 300
_NO_ANSWER = re.compile(
    r"\b(?:\d+|one|two|three|a few) (?:day|hour|minute|min)s? late\b|</?(?:em|strong)>"
    r"|\b(?:quiz|week|homework|hw|assignment) ?\d+\b(?![.:)]?\w)",
    re.IGNORECASE,
)
_MAY_ANSWER = re.compile(
    r"[^\w\s.,;:!?'’\"“”()–—，。！-]|[\d_]|(?<![\w'’])(?![aI] \w)[A-Za-zα-ω](?![\w'’])"
    r"|(?i:\b(?:answers?|parts?|questions?|exercises?|problems?|proofs?|options?|choices?|true|false"
    r"|yes|instead|meant?|correct\w*|wrong|mistake|typo|ignore|should|equals?|get|got|first|second"
    r"|third|last|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|half|infinit\w+)\b)"
)
_COURTESY = re.compile(
    r"\b(?:sorry|apolog\w+|thanks?|attached|here is|here's|regards|cheers|late)\b", re.IGNORECASE
)


class Note(NamedTuple):
    submission: Submission
    """What it counts as, unless good work lies beside it."""
    text: str


def is_harmless(text: str, issued: IssuedPapers) -> bool:
    """Whether it is a few words, with no number, symbol, picture or talk of answers."""
    if not 0 < len(text) <= _LONGEST or _MAY_ANSWER.search(_NO_ANSWER.sub("", text)):
        return False
    return issued.answer_words.isdisjoint(re.findall(r"\w+", text.casefold()))


def without_notes(
    found: Iterable[Submission | Skipped | Note], issued: IssuedPapers
) -> Iterator[Submission | Skipped]:
    """Pass over each note whose writer also handed in sound work."""
    notes, sound = [], []
    for each in found:
        if isinstance(each, Note):
            notes.append(each)
            continue
        yield each
        if isinstance(each, Submission) and each.student and each.responses and not each.doubts:
            sound.append(each)
    by_uploader = {_uploader(work): work for work in sound} if notes else {}
    for note, text in notes:
        left = None
        if work := by_uploader.get(_uploader(note)):
            answered = {response.label for response in work.responses if response.text}
            left = issued.kinds(work.code).keys() - answered
        # While a part is blank, any words but plain courtesy may be meant for it.
        sentences = [each for each in re.split(r"[.!?;\n]", text) if each.strip()]
        if left is not None and (not left or all(map(_COURTESY.search, sentences))):
            yield Skipped(note.source, f"a note beside their work: {' '.join(text.split())!r}")
        else:
            yield note


def _uploader(work: Submission) -> object:
    name = lms_name(work.source)
    return name.key if name else work.student
