"""Work that shows no time: whether it may be late, and a person's word that it was not."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from quizgen.grading.state import QuizState
from quizgen.model.decisions import HandInTime
from quizgen.model.submission import Submission
from quizgen.submissions.lms_names import lms_name

_ONE_GO = timedelta(hours=1)
"""The class's work may be graded in several runs, such as one for each section."""


def with_unknown_times(state: QuizState, new: Sequence[Submission]) -> list[Submission]:
    """The work, marked where nothing speaks for its being on time. `state` lacks it as yet."""
    collected = _is_the_collection(state)
    return [replace(work, untimed=True) if _is_untimed(work, collected) else work for work in new]


def on_time(state: QuizState, ids: Collection[str] | None = None) -> list[HandInTime]:
    """Says that these submissions, or all, came in time, wherever their own time is unknown."""
    return [
        HandInTime(submission=each.id)
        for each in state.history.attempts
        if (ids is None or each.id in ids)
        and (each.submission.untimed or each.submission.unread_time)
    ]


def _is_untimed(work: Submission, collected: bool) -> bool:
    if work.sent or work.unread_time or work.late:
        return False
    upload = lms_name(work.source)
    # An LMS goes on taking work after the due time. Only Canvas's assignments say which was late.
    if upload and (upload.lms == "moodle" or upload.in_quiz):
        return True
    by_canvas = upload and (work.serial is not None or not upload.file)
    return not (by_canvas or work.scan_info or collected)


def _is_the_collection(state: QuizState) -> bool:
    """Whether this is when the instructor first brings what they collected at the due time."""
    timing = state.timing
    if timing.rule.due is None or timing.now <= timing.rule.due:
        return True
    earlier = [
        (each.submission, at)
        for each in state.history.attempts
        if not each.withdrawn and timing.now - (at := datetime.fromisoformat(each.at)) > _ONE_GO
    ]
    brought = any(at > timing.rule.due and not work.scan_info for work, at in earlier)
    # If most of the class was graded before the due time, or on paper, these are its stragglers.
    most = 2 * len({work.student for work, _ in earlier} - {None}) > len(timing.enrolled)
    return not (timing.online or brought or most)
