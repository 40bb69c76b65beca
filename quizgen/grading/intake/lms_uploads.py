"""What an LMS says of the work that came through it: its names for the files, and their times."""

import logging
from collections.abc import Iterator, Sequence
from datetime import datetime

from quizgen.course.students.directory import Directory
from quizgen.course.students.roster import same_person
from quizgen.grading.state import QuizState
from quizgen.model.decisions import HandInTime
from quizgen.model.student import Student
from quizgen.model.submission import Attempt, Submission
from quizgen.submissions.lms_names import LmsName, lms_name
from quizgen.submissions.readers.hand_in_lists import HandIn, HandInList
from quizgen.tables.cells import plain

_log = logging.getLogger(__name__)


def uploads_of(state: QuizState, student: str) -> list[LmsName]:
    """Oldest first."""
    attempts = (each for each in state.history.by_student[student].attempts if not each.withdrawn)
    return [name for each in attempts if (name := lms_name(each.submission.source))]


def groups_in(lists: Sequence[HandInList], directory: Directory) -> dict[str, list[Student]]:
    groups = {name: people for each in lists for name, people in each.groups().items()}
    found = {
        name: [same_person(person, directory, Directory([])) for person in people]
        for name, people in groups.items()
    }
    # With a member unknown, the work may be theirs.
    return {name: list(filter(None, members)) for name, members in found.items() if all(members)}


def hand_in_times(
    state: QuizState, hand_ins: Sequence[HandIn], read: Sequence[Submission]
) -> list[HandInTime]:
    """The times that are news, for the files just read or else each uploader's last."""
    rule, now = state.timing.rule, {each.id for each in read}
    times = []
    for hand_in, theirs in _with_attempts(state, hand_ins):
        last = [each for each in theirs if each.id in now or each.batch == theirs[-1].batch]
        sent = hand_in.moment.sent and rule.local(hand_in.moment.sent)
        for attempt in last:
            work = attempt.submission
            # A later edit of something else, such as a note, does not make this work late.
            in_time = sent and rule.due and datetime.fromisoformat(attempt.at) <= rule.due < sent
            known = (work.sent, work.unread_time) == (sent, hand_in.moment.unread)
            # A list that gives the time of their earlier work was downloaded before this came.
            stale = sent and any(
                e.submission.sent == sent for e in theirs if e.batch < attempt.batch
            )
            if not (known or stale or (in_time and (work.sent or attempt.id not in now))):
                times.append(
                    HandInTime(submission=attempt.id, sent=sent, unread=hand_in.moment.unread)
                )
    return list(dict.fromkeys(times))


def warn_of_gaps(state: QuizState, hand_ins: Sequence[HandIn], read: Sequence[Submission]) -> None:
    """Work that the LMS has and we lack, and work whose lateness nothing tells."""
    lacking = [
        each.person.name or f"participant {each.uploader.number}"
        for each, theirs in _with_attempts(state, hand_ins)
        if not theirs and each.uploader.lms == "moodle"
    ]
    if lacking:
        _log.warning(f"The worksheet lists work that no zip has given: {', '.join(lacking[:30])}.")
    if any(each.group for each in hand_ins):
        _log.warning("A group's work counts only for the member whose paper it answers.")
    rule, now = state.timing.rule, {each.id for each in read}
    untimed = [
        name
        for each in state.history.attempts
        if each.id in now
        and not each.submission.sent
        and (name := lms_name(each.submission.source))
    ]
    if rule.per_day and any(each.late for each in untimed):
        _log.warning(
            "Canvas's zip does not say how late work is. Give `quizgen grade` the report Late "
            "Assignments, from Canvas's course analytics."
        )


def _with_attempts(
    state: QuizState, hand_ins: Sequence[HandIn]
) -> Iterator[tuple[HandIn, list[Attempt]]]:
    uploads: dict[str, list[tuple[LmsName, Attempt]]] = {}
    for attempt in state.history.attempts if hand_ins else ():
        if name := lms_name(attempt.submission.source):
            for key in (name.number, f"group {plain(name.name)}"):
                uploads.setdefault(key, []).append((name, attempt))
    for each in hand_ins:
        key = f"group {plain(each.group)}" if each.group else each.uploader.number
        yield each, [attempt for name, attempt in uploads.get(key, ()) if each.covers(name)]
