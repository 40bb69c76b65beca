"""Which of the submissions just read are new attempts, and which were graded before."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.grading.history import Attempt, History
from quizgen.model.submission import Submission


class Arrivals(NamedTuple):
    new: list[Submission]
    repeated: int
    outdated: list[Submission]
    """Repeats that the instructor may expect to count, though later work has replaced them."""


def arrivals(read: Sequence[Submission], history: History) -> Arrivals:
    known = {attempt.id for attempt in history.attempts}
    per_student = Counter(work.student for work in read)
    per_file = Counter(work.origin for work in read)
    distinct = {work.id: work for work in read}
    new, outdated = [], []
    for identity, work in distinct.items():
        if identity not in known:
            new.append(work)
        # With a time or a number, going back to earlier answers is other work already.
        elif work.student and not (work.doubts or work.sent or work.serial or work.leaf):
            theirs = history.dossiers[work.student].attempts
            twins = [each for each in theirs if replace(each.submission, again=0).id == identity]
            if not twins or twins[-1].withdrawn or per_student[work.student] > 1:
                continue
            if _handed_in_anew(work, twins, theirs, alone=per_file[work.origin] == 1):
                new.append(replace(work, again=len(twins)))
            elif any(each.batch > twins[-1].batch and not each.withdrawn for each in theirs):
                outdated.append(work)
    return Arrivals(new, len(distinct) - len(new), outdated)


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
