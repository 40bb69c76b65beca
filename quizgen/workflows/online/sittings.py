"""Give a sitting on the site more time."""

import time
from contextlib import closing
from datetime import datetime

from quizgen.course.folder import Course, QuizName
from quizgen.course.links import open_store
from quizgen.grading.online import sittings
from quizgen.grading.online.offers import moment
from quizgen.grading.state import quiz_state


def reopen(
    course: Course, quiz: QuizName, student: str, minutes: float, *, marker: str | None = None
) -> datetime:
    """Add minutes to a sitting, or let one that has ended run again. Returns its new end."""
    state = quiz_state(course, quiz)
    with closing(open_store(course)) as store:
        end = sittings.reopen(state, store, student, minutes, time.time(), marker)
    return state.timing.rule.local(moment(end))
