"""This module tells whether OnBase shows a value that was sent, in any spelling (OPS-022).

OnBase reformats dates and numbers, and its regional settings are not known here. So `03/04/2026`
and `1,250` each have two meanings, and two texts may be the same value if they share a meaning.
"""

import re
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from itertools import product, starmap
from unicodedata import normalize

from domain.keywords.readback.reading import DataType, KeywordType
from domain.text import canonical

Meaning = str | Decimal | datetime

_DAYS = (
    *("%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y"),
    *("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d %b %y", "%A %B %d %Y"),
)
_TIMES = ("%H:%M:%S", "%H:%M", "%I:%M:%S%p", "%I:%M%p")
_ZONE = r"(?:Z|[+-]\d\d:?\d\d)"
_MOMENT = re.compile(
    r"(?P<day>.+?)(?:[T ](?P<clock>\d\d?:\d\d(?::\d\d)?)(?:\.\d+)? ?(?P<half>[AP]M)?"
    rf" ?{_ZONE}?)?"
)
_AROUND_A_NUMBER = re.compile(r"[\s$€£¥+()'-]|^[A-Z]{3}|[A-Z]{3}$")
_NUMBER = re.compile(r"(?=\.?[0-9])([1-9][0-9]{0,2}(,[0-9]{3})+|[0-9]*)(\.[0-9]*)?")
_LONGEST = 64  # of a date or a number


def meanings(text: str, kind: KeywordType) -> set[Meaning]:
    """Returns all that the text can mean: nothing, if it should be a date or number and is not."""
    text = canonical(text)
    if kind.data_type is DataType.TEXT:
        # Nobody can see how an accent is encoded, or that a space is a no-break one.
        as_seen = normalize("NFC", text).replace("\xa0", " ")
        return {as_seen.translate(dict.fromkeys(map(ord, kind.punctuation)))}
    if len(text) > _LONGEST:
        return set()
    if kind.data_type is DataType.NUMBER:
        return {*_numbers(text)}
    return {*_moments(" ".join(text.split()), with_time=kind.data_type is DataType.DATE_TIME)}


def may_be_same(sent: str, shown: str, kind: KeywordType) -> bool:
    if canonical(sent) == canonical(shown):
        return True
    return not meanings(sent, kind).isdisjoint(meanings(shown, kind))


def is_shortened(sent: str, shown: str, kind: KeywordType) -> bool:
    """Whether OnBase may have cut the value to a length or to the minute, or rounded it."""
    if kind.data_type is DataType.TEXT:
        return may_be_same(sent[: kind.max_length], shown, kind)
    return any(starmap(_rounds_to, product(meanings(sent, kind), meanings(shown, kind))))


def is_readable(text: str, kind: KeywordType) -> bool:
    """Whether the text can be compared at all.

    A time with a zone cannot: OnBase keeps no zone, so it may have converted the time.
    """
    has_zone = kind.data_type is DataType.DATE_TIME and re.search(f":.*{_ZONE}$", canonical(text))
    return bool(meanings(text, kind)) and not has_zone


def _rounds_to(exact: Meaning, rounded: Meaning) -> bool:
    if isinstance(exact, Decimal) and isinstance(rounded, Decimal):
        last_place = Decimal(1).scaleb(int(rounded.as_tuple().exponent))
        return abs(exact - rounded) * 2 <= last_place
    return isinstance(exact, datetime) and exact.replace(second=0) == rounded


def _numbers(text: str) -> list[Decimal]:
    if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?E[+-]?[0-9]{1,3}", text):
        return [Decimal(text)]
    sign = "-" if "-" in text or "(" in text else ""
    digits = _AROUND_A_NUMBER.sub("", text)
    ways = (digits, digits.translate(str.maketrans(",.", ".,")))
    return [Decimal(sign + way.replace(",", "")) for way in ways if _NUMBER.fullmatch(way)]


def _moments(text: str, *, with_time: bool) -> list[datetime]:
    parts = _MOMENT.fullmatch(text)
    if parts is None:
        return []
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", re.sub(r"[-/., ]+", " ", parts["day"]))
    time = parts["clock"] + (parts["half"] or "") if with_time and parts["clock"] else "0:00"
    found = []
    for day_format, time_format in product(_DAYS, _TIMES):
        with suppress(ValueError):
            found.append(datetime.strptime(f"{day.strip()} {time}", f"{day_format} {time_format}"))  # noqa: DTZ007
    return found
