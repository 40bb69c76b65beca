"""The times that forms write down."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timezone, tzinfo
from functools import cache
from typing import Any, NamedTuple

from quizgen.tables.cells import DateCell, serial_date

_LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs tr ru ja zh ko"
_CLOCK = re.compile(r"\d[:h]\d\d|\s\d\d?\.\d\d(?:\.\d\d)?\s*$")
_DAY_OR_MONTH = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?\d\d")
_HOUR_AND_WORD = re.compile(r"(?P<hour>\d\d?)(?::\d\d)+ (?![ap]\.?m|uur)[a-z][a-z.]*")
_ZONE_NAME = re.compile(r"(?<=[\dMm]) +(?![AP]M$)([A-Z]{2,5})$")
_SURE_ZONES = re.compile("UTC|GMT|[EMP][SD]T|CDT|AK[SD]T|HST|[CEW]ES?T|A[ECW][SD]T|NZ[SD]T|[JK]ST")
"""Others mean several places: AST is Atlantic and Arabian, IST Indian, Irish and Israeli."""
_LONGEST = 60


class Moment(NamedTuple):
    """When a row was sent."""

    sent: datetime | None = None
    serial: int | None = None
    """Where only its order is sure."""
    unread: str = ""
    """The cell, where it gives no certain time."""

    def order(self) -> tuple[bool, int]:
        """Sorts by time, with one in doubt last."""
        return bool(self.unread), _seconds(self.sent) if self.sent else self.serial or 0


def looks_like_time(cell: str) -> bool:
    """For finding a column of times whose title is in an unknown language."""
    if "." in cell and serial_date(cell):
        return True
    numbers = re.findall(r"\d+", cell)
    return len(cell) <= _LONGEST and len(numbers) >= 4 and bool(_CLOCK.search(cell))


def read_times(stamps: Sequence[str], due: datetime | None, zone: tzinfo | None) -> list[Moment]:
    """Read a column of times, all with the day and the month in the same order."""
    readings = [
        {stamp: _time(stamp, order, zone) for stamp in set(stamps)} for order in _orders(stamps)
    ]
    if due is not None:
        readings = [min(readings, key=lambda times: _distance(times.values(), due))]
    first, last = ([times[stamp] for stamp in stamps] for times in (readings[0], readings[-1]))
    if first == last:
        return [_moment(stamp, time, due, zone) for stamp, time in zip(stamps, first, strict=True)]
    ranks = [sorted((_seconds(t), i) for i, t in enumerate(times) if t) for times in (first, last)]
    agreed = [i for _, i in ranks[0]] == [i for _, i in ranks[1]]
    return [
        Moment(None, _seconds(time) if time and agreed else None, stamp)
        for stamp, time in zip(stamps, first, strict=True)
    ]


def _orders(stamps: Sequence[str]) -> list[str]:
    """The orders of day, month and year that the column allows."""
    dates = [found for stamp in stamps if (found := _DAY_OR_MONTH.match(stamp))]
    if any(int(date[1]) > 12 or date[2] == "." for date in dates):
        return ["DMY"]
    return ["MDY", "DMY"] if dates and all(int(date[3]) <= 12 for date in dates) else ["MDY"]


def _distance(times: Iterable[datetime | None], due: datetime) -> int:
    return sum(abs(_seconds(time) - _seconds(due)) for time in times if time)


def _seconds(time: datetime) -> int:
    return int(time.replace(tzinfo=UTC).timestamp())


def _moment(stamp: str, time: datetime | None, due: datetime | None, zone: tzinfo | None) -> Moment:
    if time is None:
        return Moment(unread=stamp[:_LONGEST] or "(empty)")
    unsure_zone = _ZONE_NAME.search(stamp) and time.tzinfo is None
    day_only = not looks_like_time(stamp) and due and time.date() >= due.astimezone(zone).date()
    return Moment(None, _seconds(time), str(stamp)) if unsure_zone or day_only else Moment(time)


def _time(stamp: str, order: str, zone: tzinfo | None) -> datetime | None:
    """It has a zone only if the stamp names one that cannot be mistaken."""
    if isinstance(stamp, DateCell):
        return stamp.moment
    if re.fullmatch(r"[\d.,]+", stamp) and stamp.count(".") < 2:
        return serial_date(stamp)
    if _drops_half_of_day(stamp, order):
        return None
    if not (name := _ZONE_NAME.search(stamp)):
        return _parsed(stamp, order)
    time = _parsed(stamp[: name.start()], order)
    if time and zone and (local := time.replace(tzinfo=zone)).tzname() == name[1]:
        return _with_offset(local)
    return _parsed(stamp, order) if _SURE_ZONES.fullmatch(name[1]) else time


def _drops_half_of_day(stamp: str, order: str) -> bool:
    """The library passes over some words, and Swedish for p.m. is one of them."""
    found = _HOUR_AND_WORD.search(stamp)
    if not found or not 1 <= int(found["hour"]) <= 12:
        return False
    before, after = stamp[: found.start()], stamp[found.end("hour") : found.end()]
    times = [_parsed(f"{before}{hour}{after}", order) for hour in (1, 12)]
    return [time and time.hour for time in times] == [1, 12]


def _parsed(text: str, order: str) -> datetime | None:
    if len(text) > _LONGEST or not re.search(r"\d", text):
        return None
    with suppress(ValueError):  # This saves loading the library, and most of its time.
        return datetime.fromisoformat(text.replace("/", "-"))
    with suppress(ValueError, OverflowError):
        time = _parser("YMD" if re.match(r"\d{4}\D", text) else order).get_date_data(text).date_obj
        return _with_offset(time) if time and 1990 < time.year < 2200 else None
    return None


def _with_offset(time: datetime) -> datetime:
    """A zone as it is stored: by its offset alone."""
    offset = time.utcoffset()
    return time if offset is None else time.replace(tzinfo=timezone(offset))


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser

    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(languages=_LANGUAGES.split(), settings=settings)
