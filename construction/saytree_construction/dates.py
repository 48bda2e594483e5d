"""Dates as a site writes them, refusing any that can be read two ways."""

import re
from contextlib import suppress
from datetime import datetime

_DAYS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_SHORT_YEARS = ("%d %m %y", "%m %d %y", "%d %b %y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_WEEKDAY_OR_ORDINAL = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b", re.IGNORECASE)


def parse_date(text: str) -> datetime:
    """The moment in local time, with no zone. Raises ValueError with the cause."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment
    plain = re.sub(r"[\s/.,-]+", " ", _WEEKDAY_OR_ORDINAL.sub("", text)).strip()
    readings = set()
    for layout in (day + time for day in _DAYS + _SHORT_YEARS for time in _TIMES):
        with suppress(ValueError):
            readings.add(datetime.strptime(plain, layout))
    if len(readings) > 1:
        options = " or ".join(f"{reading:%Y-%m-%d}" for reading in sorted(readings))
        raise ValueError(f"{text!r} can be read two ways; write {options}")
    if not readings:
        raise ValueError(f"{text!r} is not a date; write it as 2027-03-25 or 2027-03-25 08:00")
    return readings.pop()
