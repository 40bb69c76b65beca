"""Who has started a quiz on the site, and who has handed it in."""

from typing import NamedTuple

from quizgen.course.storage.site_store import SiteStore
from quizgen.grading.online.offers import Offer
from quizgen.model.sitting import Sitting
from quizgen.model.student import Student

WORKING, HANDED_IN, TIMED_OUT = "Working", "Handed in", "Time ran out"
ELSEWHERE, NOT_STARTED, NO_PAPER = "Sat elsewhere", "Not started", "No paper"
_ORDER = WORKING, HANDED_IN, TIMED_OUT, ELSEWHERE, NOT_STARTED, NO_PAPER, "Excused"


class Attendance(NamedTuple):
    student: Student
    status: str
    sitting: Sitting | None
    end: float | None
    """Of their sitting, or else their due time."""


def attendance(offer: Offer, store: SiteStore, now: float) -> list[Attendance]:
    """Those at work come first."""
    sittings: dict[str, list[Sitting]] = {}
    for each in store.of_quiz(offer.quiz.id):
        sittings.setdefault(each.student, []).append(each)
    rows = []
    for who, student in offer.students.items():
        code, own = offer.code_for(who, sittings.get(who, ())), offer.history.by_student[who]
        sitting = next((each for each in sittings.get(who, ()) if each.code == code), None)
        if own.excusal and not own.makeup:
            status = "Excused"
        elif sitting:
            ended = HANDED_IN if sitting.handed_in else TIMED_OUT
            status = WORKING if offer.running(sitting, now) else ended
        elif any(each.submission.code == code and not each.withdrawn for each in own.attempts):
            status = ELSEWHERE
        else:
            status = NOT_STARTED if code else NO_PAPER
        end = offer.end_of(sitting) if sitting else offer.due_for(who)
        rows.append(Attendance(student, status, sitting, end))
    return sorted(rows, key=lambda row: (_ORDER.index(row.status), row.student.order))
