"""The times that forms and LMSs write down."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone

_STAMP = re.compile(
    r"(\d{1,4})([/.-])(\d{1,2})\2(\d{1,4})"
    r"(?:[ ,T]+(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.? ?m\.?)?"
    r"\s*(?P<zone>(?:GMT|UTC|Z)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)"
    r"[A-Z]{0,5})?",
    re.IGNORECASE,
)

Moment = tuple[datetime | None, int | None]
"""When a row was sent or, where only its order is sure, a serial number."""


def read_times(stamps: Sequence[str], due: datetime | None) -> list[Moment]:
    """Read a column of times, all with the day and the month in the same order."""
    readings = [[_time(stamp, day_first) for stamp in stamps] for day_first in (False, True)]
    first, second = sorted(readings, key=lambda times: times.count(None))
    if first == second or first.count(None) < second.count(None):
        return [(time, None) for time in first]
    if due is not None:
        nearest = min(
            readings, key=lambda times: sum(abs(_seconds(t) - _seconds(due)) for t in times if t)
        )
        return [(time, None) for time in nearest]
    orders = [sorted((_seconds(t), i) for i, t in enumerate(times) if t) for times in readings]
    agreed = [i for _, i in orders[0]] == [i for _, i in orders[1]]
    return [(None, _seconds(time) if time and agreed else None) for time in first]


def _seconds(time: datetime) -> int:
    return int(time.replace(tzinfo=UTC).timestamp())


def _time(stamp: str, day_first: bool) -> datetime | None:
    found = _STAMP.fullmatch(stamp.strip())
    if found is None:
        return None
    year, month, day = int(found[1]), int(found[3]), int(found[4])
    if len(found[1]) < 4:
        year, day = day + 2000 * (day < 100), year
        if found[2] != "." and not day_first:
            day, month = month, day
    hour, minute, second = (int(found[name] or 0) for name in ("hour", "minute", "second"))
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    try:
        zone = timezone(-offset if found["sign"] == "-" else offset) if found["zone"] else None
        return datetime(year, month, day, hour, minute, second, tzinfo=zone)
    except ValueError:
        return None
