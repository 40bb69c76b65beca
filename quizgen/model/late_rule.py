"""When a quiz is due, and what lateness costs. Stored in the records."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from msgspec import Struct


class LateRule(Struct, frozen=True, omit_defaults=True):
    """The shares of a score that late work loses: once, and for each day begun."""

    due: datetime | None = None
    once: float = 0
    per_day: float = 0
    zone: str = "UTC"
    """The course's time zone, by its name in the tz database."""

    def local(self, time: datetime) -> datetime:
        """The moment as the course's clocks show it. A time with no zone is theirs already."""
        zone = ZoneInfo(self.zone)
        shown = time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)
        # Python compares two times of one named zone by their faces, even across a clock change.
        return shown.replace(tzinfo=timezone(shown.utcoffset() or timedelta()))

    def days_after(self, time: datetime, days: int) -> datetime:
        """The same hour by the course's clocks, even if they change in between."""
        return self.local(self.local(time).replace(tzinfo=None) + timedelta(days=days))

    def written(self, time: datetime) -> str:
        return f"{self.local(time):%Y-%m-%d %H:%M}"
