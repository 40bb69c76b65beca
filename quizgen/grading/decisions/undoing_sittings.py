"""Undoing the reopening of a sitting, unless the student has worked in the time that it gave."""

import time
from contextlib import closing

from msgspec.structs import replace

from quizgen.course.links import open_store
from quizgen.course.storage.records import REOPENINGS
from quizgen.grading.decisions.conflicts import Conflict
from quizgen.grading.online.offers import Offer
from quizgen.grading.online.sittings import Seat, set_end
from quizgen.grading.state import QuizState
from quizgen.model.sitting import Reopening


def put_sitting_back(state: QuizState, made: Reopening) -> None:
    """Any extension that came with the reopening must be undone in `state` already."""
    who = state.everyone[made.student]
    with closing(open_store(state.course)) as store, store.transaction():
        seat = Seat(store, Offer(state), made.student, made.code)
        if sitting := seat.sitting:
            former = replace(sitting, handed_in=made.before[0], until=made.before[1])
            if sitting.changed != made.changed and not seat.offer.running(former, time.time()):
                raise Conflict(
                    f"Not undone: {who.name or who.id} has worked on it since. Let the sitting "
                    "end. What came in can then be withdrawn on the student's page."
                )
            if (sitting.handed_in, sitting.until) != made.after:
                raise Conflict("Not undone: that sitting has been ended or reopened since.")
        undone = set_end(seat, made.before)
    state.course.records.add(state.quiz.id, REOPENINGS, [undone])
