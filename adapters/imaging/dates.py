"""A close date, in any of ASP.NET's spellings. It is only shown, so nothing here fails."""

import re
from datetime import date, datetime, timedelta

UNKNOWN = "unknown"

_MICROSOFT = re.compile(r"\\?/Date\((-?\d+)(?:([+-]\d\d)(\d\d))?\)\\?/")


def close_date(value: object) -> str:
    """The calendar date in the server's own time zone, or the text as received."""
    if not isinstance(value, str):
        return UNKNOWN
    try:
        day = _microsoft_date(value) or datetime.fromisoformat(value.strip()).date()
    except (ValueError, OverflowError):
        return value
    return UNKNOWN if day == date.min else day.isoformat()


def _microsoft_date(text: str) -> date | None:
    match = _MICROSOFT.fullmatch(text)
    if match is None:
        return None
    milliseconds, hours, minutes = match.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(hours[0].strip("0") + minutes))
    return date(1970, 1, 1) + (timedelta(milliseconds=int(milliseconds)) + offset)
