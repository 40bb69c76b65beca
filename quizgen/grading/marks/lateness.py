"""The share of a score that is lost for lateness."""

from collections.abc import Iterable
from datetime import datetime

from quizgen.model.decisions import Extension
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Sheet
from quizgen.model.submission import Attempt, Doubt

UNKNOWN_LATENESS = "late_by_unknown"
_SETTLE = "Settle it with `quizgen extend`: give --handed-in, or no date to waive the penalty."
_HOW_LATE = Doubt(
    UNKNOWN_LATENESS,
    f"The LMS calls this work late but does not say how late, so its penalty is unknown. {_SETTLE}",
)
_NO_TIME = Doubt(UNKNOWN_LATENESS, "It shows no time, and was graded after the due time.")


def lacks_a_time(sheet: Sheet) -> bool:
    """Whether its work may be late, though no LMS has called it so."""
    return any(each.reason == UNKNOWN_LATENESS and each != _HOW_LATE for each in sheet.doubts)


def late_share(
    rule: LateRule, extension: Extension | None, attempts: Iterable[Attempt]
) -> float | Doubt:
    due = extension.due_beside(rule.due) if extension else rule.due
    if not (rule.once or rule.per_day) or (extension and due is None):
        return 0.0
    shares = [0.0]
    for attempt in attempts:
        submission = attempt.submission
        sent = (extension and extension.time_of(attempt.id)) or submission.sent
        if sent and due:
            days = _days_begun(rule, due, sent)
            shares.append(rule.once + rule.per_day * days if days > 0 else 0.0)
        elif submission.unread_time and due:
            return _unread(submission.unread_time)
        elif submission.late:
            if extension and due and datetime.fromisoformat(attempt.at) <= due:
                continue  # It was here before their own due date.
            if extension or rule.per_day:
                return _HOW_LATE
            shares.append(rule.once)
        elif submission.untimed and due and datetime.fromisoformat(attempt.at) > due:
            return _NO_TIME
    return min(max(shares), 1.0)


def _unread(time: str) -> Doubt:
    return Doubt(
        UNKNOWN_LATENESS,
        f"The time of this work, {time}, cannot be read for certain, so it may be late. {_SETTLE}",
    )


def _days_begun(rule: LateRule, due: datetime, sent: datetime) -> int:
    """By the course's clocks, where a day may have 23 hours or 25."""
    if sent <= due:
        return 0
    days = max((sent - due).days, 1)
    while rule.days_after(due, days) < sent:
        days += 1
    return days
