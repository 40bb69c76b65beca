"""Which of the submissions just read are new attempts, and which were graded before."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.course.storage.records import Entry
from quizgen.grading.work.history import History
from quizgen.model.submission import Attempt, Submission


class Resubmissions(NamedTuple):
    new: list[Submission]
    repeated: int
    outdated: list[Submission]
    """Repeats that the instructor may expect to count, though later work has replaced them."""


def arrivals(
    read: Sequence[Submission], recorded: Sequence[Entry[Submission]], history: History
) -> Resubmissions:
    known = _known(recorded, history)
    per_student = Counter(work.student for work in read)
    per_file = Counter(work.origin for work in read)
    distinct = {work.id: work for work in read}
    new, outdated = [], []
    for identity, work in distinct.items():
        twins = known.get(identity) or known.get(_upload(work))
        if not twins:
            new.append(work)
        elif all(each.withdrawn and each.id in history.undone_uploads for each in twins):
            new.append(replace(work, again=1 + max(each.submission.again for each in twins)))
        # With a time or a number, going back to earlier answers is other work already.
        elif work.student and not (work.doubts or work.sent or work.serial or work.scan_info):
            theirs, last = history.by_student[work.student].attempts, twins[-1]
            if last.withdrawn or last not in theirs or per_student[work.student] > 1:
                continue
            if _handed_in_anew(work, twins, theirs, alone=per_file[work.origin] == 1):
                again = 1 + max(each.submission.again for each in twins)
                new.append(replace(work, again=again))
            elif any(each.batch > last.batch and not each.withdrawn for each in theirs):
                outdated.append(work)
    return Resubmissions(new, len(distinct) - len(new), outdated)


def _known(recorded: Sequence[Entry[Submission]], history: History) -> dict[object, list[Attempt]]:
    """The attempts by what they say, and also by the upload that they came in."""
    attempts = {attempt.number: attempt for attempt in history.attempts}
    known: dict[object, list[Attempt]] = {}
    for number, _, _, work in recorded:
        attempt = attempts[number]
        known.setdefault(replace(work, again=0).id if work.again else attempt.id, []).append(
            attempt
        )
        if work.origin and work.responses and not work.scan_info:
            known.setdefault(_upload(work), []).append(attempt)
    return known


def _upload(work: Submission) -> object:
    """Stays the same when an amendment or a new roster makes the same bytes read differently."""
    return work.origin and work.origin.data, work.student, work.sent, work.late, work.serial


def _handed_in_anew(
    work: Submission, twins: Sequence[Attempt], theirs: Sequence[Attempt], alone: bool
) -> bool:
    """Whether its file last held other answers, or else is the student's own and new to us."""
    if work.origin is None:
        return False
    origins = [(each, origin) for each in theirs if (origin := each.submission.origin)]
    if here := [each for each, origin in origins if origin.path == work.origin.path]:
        return not any(each in twins for each in here if each.batch == here[-1].batch)
    return alone and all(origin.data != work.origin.data for _, origin in origins)
