"""The share of a score that is lost for lateness."""

from collections.abc import Iterable, Sequence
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
_WHICH_FILE = Doubt(
    UNKNOWN_LATENESS,
    f"The marks by hand may be for a file that came later than the rest. {_SETTLE}",
)
_NO_TIME = Doubt(UNKNOWN_LATENESS, "It shows no time, and was graded after the due time.")


def lacks_a_time(sheet: Sheet) -> bool:
    """Whether its work may be late, though no LMS has called it so."""
    doubts = (each for each in sheet.doubts if each not in (_HOW_LATE, _WHICH_FILE))
    return any(each.reason == UNKNOWN_LATENESS for each in doubts)


def late_share(
    rule: LateRule,
    extension: Extension | None,
    decisive: Sequence[Attempt],
    unread: Sequence[Attempt] = (),
) -> float | Doubt:
    """`unread` are the files that gave no answers, and that a person may have marked from."""
    read = [decisive] if decisive or not unread else []
    shares = []
    for attempts in (*read, *([*decisive, each] for each in unread)):
        if isinstance(share := _share(rule, extension, attempts), Doubt):
            return share
        shares.append(share)
    return shares[0] if len(set(shares)) == 1 else _WHICH_FILE


def _share(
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
