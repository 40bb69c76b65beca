"""Turn sittings into ordinary submissions. The server does it, and so does any staff command."""

import time
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime

from msgspec.structs import replace

from quizgen.course.folder import Course
from quizgen.course.links import open_store
from quizgen.course.storage.records import SUBMISSIONS, Records
from quizgen.course.storage.site_store import SiteStore
from quizgen.grading.changes import signed
from quizgen.grading.online.offers import Offer, moment, online_states
from quizgen.grading.online.photos import as_one
from quizgen.grading.online.tries import texts_that_count
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.work.attempts import SITE_SOURCE
from quizgen.grading.work.resubmissions import arrivals
from quizgen.model.decisions import Extension
from quizgen.model.sitting import Sitting
from quizgen.model.submission import Doubt, Response, Submission

_PHOTOGRAPHED = Doubt("written", "A person will mark this answer.")


def collect_all(course: Course, restored: bool = False) -> None:
    """Record what the site holds, whether or not it is running."""
    with closing(open_store(course)) as store:
        if restored:
            owe_again(course.records, store)
        if waiting := store.unrecorded():
            for state in online_states(course, store)[0].values():
                own = [each for each in waiting if each.quiz == state.quiz.id]
                collect(state, Offer(state), store, own, time.time(), pause=0)


def _is_ready(offer: Offer, sitting: Sitting, now: float, pause: float) -> bool:
    """Whether to record it. Homework need not have ended, once it has lain for `pause` seconds."""
    if sitting.record_now or not offer.running(sitting, now):
        return True
    tried = any(draft.tries for draft in sitting.drafts.values())
    return (
        tried and not offer.ends_once_recorded(sitting.student) and now - sitting.changed >= pause
    )


def collect(
    state: QuizState,
    offer: Offer,
    store: SiteStore,
    unrecorded: Sequence[Sitting],
    now: float,
    pause: float,
) -> None:
    """Cut off at any point and run again, or run twice at once, it records each sitting once.

    Nothing is judged here, so the bell costs little. That happens when marks are asked for.
    """
    records = state.course.records
    known = (each for each in unrecorded if each.code in state.papers)
    if not (sittings := [each for each in known if _is_ready(offer, each, now, pause)]):
        return
    # Opening untimed work and leaving it empty hands in nothing.
    sat = (
        each
        for each in sittings
        if each.record_now
        or each.recorded_as
        or offer.timed
        or not all(draft.blank for draft in each.drafts.values())
    )
    made = {(each.student, each.code): _submission(state, offer, each) for each in sat}
    work = list(made.values())
    with records.transaction():
        state = quiz_state(state.course, state.quiz)
        if new := arrivals(work, records.entries(state.quiz.id, SUBMISSIONS), state.history).new:
            state.decide(filter(None, (_extra_time(state, offer, each) for each in new)))
            records.add(state.quiz.id, SUBMISSIONS, new)
    with store.transaction():
        for sitting in sittings:
            if store.sitting(sitting.quiz, sitting.student, sitting.code) == sitting:
                recorded = made.get((sitting.student, sitting.code))
                done = replace(sitting, unrecorded=False, record_now=False)
                store.put(replace(done, recorded_as=recorded.id if recorded else ""))


def owe_again(records: Records, store: SiteStore) -> None:
    """Records that were put back from a backup may lack work that the site still has."""
    for quiz in records.quizzes():
        if sittings := store.of_quiz(quiz):
            known = {"", *(entry.value.id for entry in records.entries(quiz, SUBMISSIONS))}
            with store.transaction():
                for old in (each for each in sittings if each.recorded_as not in known):
                    sitting = store.sitting(quiz, old.student, old.code) or old
                    store.put(replace(sitting, unrecorded=True, record_now=True))


def _submission(state: QuizState, offer: Offer, sitting: Sitting) -> Submission:
    """It bears the time of their last edit, which is never after the sitting's end."""
    paper = state.papers[sitting.code]
    labels = [part.label for _, part in paper.parts()]
    if paper.added:
        # A page that was open during the amendment does not show the new parts.
        amended, _ = state.course.records.states_of(state.quiz.id, paper.code)[-1]
        if int(sitting.started) <= datetime.fromisoformat(amended).timestamp():
            labels = [label for label in labels if label not in paper.added]
    responses = []
    for label in dict.fromkeys((*labels, *sitting.drafts)):
        draft = sitting.draft(label)
        *earlier, text = texts_that_count(draft, offer.tries)
        response = Response(label, text, tries=tuple(earlier))
        if draft.photos:
            image = as_one(state.course.scans, draft.photos)
            response = replace(response, doubt=_PHOTOGRAPHED, image=image)
        responses.append(response)
    return Submission(
        source=SITE_SOURCE,
        student=sitting.student,
        code=sitting.code,
        responses=tuple(responses),
        sent=moment(sitting.changed),
    )


def _extra_time(state: QuizState, offer: Offer, work: Submission) -> Extension | None:
    """Extra time can run past the due time or an extension, so the records must allow for it."""
    who, rule = work.student or "", offer.rule
    granted, due = state.history.by_student[who].extension(), offer.due_for(who)
    on_record = granted.due_beside(rule.due) if granted else rule.due
    if not (work.sent and on_record and due and on_record < work.sent <= moment(due)):
        return None
    return signed(state.timing.extension(who, rule.local(moment(due))), SITE_SOURCE, "Extra time")
