"""Dates and times, in any of ASP.NET's spellings. One that cannot be read stops nothing."""

import re
from datetime import UTC, date, datetime, timedelta, timezone

from adapters.imaging.values import MISSING, shape_of
from domain.retention.claims import NO_CLOSE_DATE

_MICROSOFT = re.compile(r"\\?/Date\((-?\d+)(?:([+-])(\d\d)(\d\d))?\)\\?/")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def close_date(value: object) -> str:
    """The calendar date in the server's own time zone, or the text as received."""
    if value is None or value is MISSING:
        return NO_CLOSE_DATE
    if not isinstance(value, str):
        return str(value) if type(value) is int else shape_of(value)
    try:
        day = _moment(value).date()
    except (ValueError, OverflowError):
        return value
    return NO_CLOSE_DATE if day == date.min else day.isoformat()


def queued_time(value: object) -> datetime | None:
    """In UTC. A time with no offset is the server's local time, which is taken to be this host's.

    The least dates of .NET and SQL Server stand for no date.
    """
    if not isinstance(value, str):
        return None
    try:
        moment = _moment(value).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment > _EPOCH else None


def _moment(text: str) -> datetime:
    match = _MICROSOFT.fullmatch(text)
    if match is None:
        return datetime.fromisoformat(text.strip())
    milliseconds, sign, hours, minutes = match.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    return (_EPOCH + timedelta(milliseconds=int(milliseconds))).astimezone(timezone(offset))
