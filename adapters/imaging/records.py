"""Turns the entries of a listing into keyword records and due claims.

A malformed entry is kept, with its defect, so that it fails at its own turn (INF-013).
"""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Any

from adapters.imaging.dialect import Dialect, Fields
from adapters.imaging.selectors import MISSING, as_list, shape_of
from application.errors import CallError
from domain.journal.history import Delivery
from domain.keys import QUERY_TYPES, Keys, KeyType
from domain.keywords.flags import resolve
from domain.keywords.records import Defect, KeywordUpdate, Record
from domain.retention.claims import NO_CLOSE_DATE, DueClaim
from domain.text import canonical, same_value

_DOTNET_DATE = re.compile(r"\\?/Date\((-?\d+)(?:([+-])(\d\d)(\d\d))?\)\\?/")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def read_record(
    record_id: int, items: list[dict[str, Any]], dialect: Dialect, *, count_documents: bool
) -> Record:
    """`items` holds each appearance of the id in the listing."""
    readings = [_read_appearance(record_id, item, dialect, count_documents) for item in items]
    record, problems = readings[0]
    others = [other for other, _ in readings[1:]]
    if any(reading != readings[0] for reading in readings[1:]):
        problems = ["Imaging listed it more than once, with different content"]
        is_one_keyword = all(canonical(o.keyword) == canonical(record.keyword) for o in others)
        record = replace(
            record,
            keyword=record.keyword if is_one_keyword else None,
            updates=record.updates + tuple(u for other in others for u in other.updates),
        )
    if not problems:
        return record
    return replace(record, defect=Defect(problems[0], json.dumps(items if others else items[0])))


def read_claim(claim_id: int, items: list[dict[str, Any]], dialect: Dialect) -> DueClaim:
    """`items` holds each appearance of the id in the listing."""
    rows = [Fields(item, dialect.claim, []) for item in items]
    # A claim whose number cannot be read is given a blank one, which fails only its own batch.
    numbers = {row.key("ClaimNumber") or "" for row in rows}
    if len(numbers) > 1:
        message = f"Imaging listed retention id {claim_id} twice, with different claim numbers"
        raise CallError(message, Delivery.IN_DOUBT)
    number = "" if any(row.problems for row in rows) else numbers.pop()
    claims = (DueClaim(claim_id, number, close_date(row.raw("CloseDate"))) for row in rows)
    return max(claims, key=lambda claim: (claim.latest_close_date, claim.has_unreadable_close_date))


def _read_appearance(
    record_id: int, item: dict[str, Any], dialect: Dialect, count_documents: bool
) -> tuple[Record, list[str]]:
    fields = Fields(item, dialect.record, [])
    record = Record(
        id=record_id,
        doc_type_group=fields.text("DocTypeGroup"),
        keyword=fields.text("OnBaseKeyword"),
        prior_value=fields.text("PriorValue"),
        new_value=fields.text("NewValue"),
        keys=_keys(fields, KeyType),
        updates=_updates(fields, dialect, count_documents),
        queued=queued_time(fields.raw("Queued")),
    )
    # Read as null, a renamed NewValue would delete keywords everywhere. A renamed PriorValue does
    # harm only where null would make the values look equal, and so have the change skipped.
    required = ["NewValue", "KeywordUpdates"]
    keyword, flags = record.keyword, dialect.flags()
    if same_value(resolve(keyword, None, flags), resolve(keyword, record.new_value, flags)):
        required.append("PriorValue")
    if not dialect.omits_nulls:
        fields.problems += [
            f"{fields.names[name]} is missing: {_remedy(fields, name)}"
            for name in required
            if fields.raw(name) is MISSING
        ]
        updates = fields.names.selectors["KeywordUpdates"]
        if updates.drops_entries(item):
            remedy = _remedy(fields, "KeywordUpdates")
            fields.problems.append(f"{updates.text} finds nothing in some entries: {remedy}")
    return record, fields.problems


def _updates(record: Fields, dialect: Dialect, count_documents: bool) -> tuple[KeywordUpdate, ...]:
    found = record.raw("KeywordUpdates")
    if found is None or found is MISSING:
        return ()
    items = as_list(found)
    # A $ref stands for an update written elsewhere. With nulls left out, it would read as empty.
    if items is None or not all(isinstance(item, dict) and "$ref" not in item for item in items):
        record.problems.append(f"{record.names['KeywordUpdates']} is not a list of updates")
        return ()
    updates = (Fields(item, dialect.update, record.problems) for item in items)
    return tuple(
        KeywordUpdate(_update_keys(u, dialect), _count(u, dialect) if count_documents else None)
        for u in updates
    )


def _keys(fields: Fields, kinds: Iterable[KeyType]) -> Keys:
    return Keys.of({kind: fields.key(kind.imaging_field) for kind in kinds})


def _update_keys(update: Fields, dialect: Dialect) -> Keys:
    """Read as null, a renamed ClaimNumber would send one claim's change to its whole policy."""
    keys = _keys(update, QUERY_TYPES)
    if dialect.omits_nulls or (used := keys.query) is None:
        return keys
    outranking = [kind.imaging_field for kind in QUERY_TYPES if used.type.is_broader_than(kind)]
    update.problems += [
        f"an update's {update.names[name]} is missing, and would outrank its "
        f"{used.type.lower()}: {_remedy(update, name)}"
        for name in outranking
        if update.raw(name) is MISSING
    ]
    return keys


def _count(update: Fields, dialect: Dialect) -> int | None:
    name = "DocumentCount"
    if (count := update.integer(name)) is not None and count >= 0:
        return count
    if update.raw(name) not in (None, MISSING):
        problem = "is not a count"
    elif dialect.omits_nulls:
        return 0
    else:
        problem = f"is missing: {_remedy(update, name)}"
    update.problems.append(f"an update's {update.names[name]} {problem}")
    return None


def _remedy(fields: Fields, name: str) -> str:
    return (
        f"if it has another name, set {fields.names.setting}.{name}; if the server leaves nulls "
        "out, set imaging.omits_nulls = true"
    )


def close_date(value: object) -> str:
    """Returns the date in the server's time zone, or the text as received if it is no date."""
    if value is None or value is MISSING:
        return NO_CLOSE_DATE
    if not isinstance(value, str):
        return str(value) if type(value) is int else shape_of(value)
    try:
        day = _parse_time(value).date()
    except (ValueError, OverflowError):
        return value
    return NO_CLOSE_DATE if day == date.min else day.isoformat()


def queued_time(value: object) -> datetime | None:
    """Returns the time in UTC, or None if it cannot be read.

    A time with no offset is the server's local time, which is taken to be this host's. The minimum
    dates of .NET and SQL Server stand for no date.
    """
    if not isinstance(value, str):
        return None
    try:
        moment = _parse_time(value).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment > _EPOCH else None


def _parse_time(text: str) -> datetime:
    match = _DOTNET_DATE.fullmatch(text)
    if match is None:
        return datetime.fromisoformat(text.strip())
    milliseconds, sign, hours, minutes = match.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    return (_EPOCH + timedelta(milliseconds=int(milliseconds))).astimezone(timezone(offset))
