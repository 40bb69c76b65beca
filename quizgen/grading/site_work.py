"""Bring what was handed in on the site into the records, before staff look at them."""

import time
from contextlib import closing

from quizgen.course.folder import Course
from quizgen.course.storage.site_backups import SITE_FILE, copy_of
from quizgen.grading.state import QuizState


def take_in_site_work(course: Course, *, restored: bool = False) -> None:
    """A course that has never had a site pays nothing for this."""
    if (course.root / SITE_FILE).is_file() or copy_of(course.root, SITE_FILE).is_file():
        from quizgen.grading.online.collecting import collect_all

        collect_all(course, restored)


def still_working(state: QuizState) -> list[str]:
    """Who has a sitting under way of which the records hold nothing yet, and so seems missing."""
    return [who for who in at_work(state) if not state.history.by_student[who].attempts]


def at_work(state: QuizState) -> list[str]:
    """Who has a sitting under way."""
    if not (state.quiz.file.online and (state.course.root / SITE_FILE).is_file()):
        return []
    from quizgen.course.links import open_store
    from quizgen.grading.online.attendance import WORKING, attendance
    from quizgen.grading.online.offers import Offer

    with closing(open_store(state.course)) as store:
        rows = attendance(Offer(state), store, time.time())
    return [row.student.id for row in rows if row.status == WORKING]
