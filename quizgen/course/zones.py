"""Time zones, by their names in the tz database."""

from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones


def zone_named(typed: str) -> str:
    """The zone's name as every system spells it."""
    name = typed.strip().replace(" ", "_")
    # Some file systems find a zone in any letter case, but the records must open on all.
    if name.istitle() or name in ("UTC", "Etc/UTC"):
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(name).key
    known = {each.casefold(): each for each in available_timezones()}
    if name.casefold() not in known:
        raise ValueError(
            f"`timezone` cannot be '{typed}'; give a name such as \"America/New_York\" or "
            '"Europe/Berlin"'
        )
    return known[name.casefold()]


def computer_zone() -> str:
    """This computer's zone. Where that has no name, the zone with its offset from UTC."""
    import tzlocal

    try:
        tzlocal.reload_localzone()
        return zone_named(tzlocal.get_localzone_name() or "")
    except (LookupError, ValueError):
        offset = datetime.now().astimezone().utcoffset()
        names = sorted(available_timezones(), key=lambda name: (name[:4] != "Etc/", name))
        return next((n for n in names if datetime.now(ZoneInfo(n)).utcoffset() == offset), "UTC")
