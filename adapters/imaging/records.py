"""A listed keyword record. One that is malformed is kept, to fail at its own turn (INF-013)."""

import json
from dataclasses import replace
from typing import Any

from adapters.imaging.dialect import Dialect
from adapters.imaging.fields import MISSING, Fields
from domain.keys import Keys, KeyType
from domain.keywords.flags import resolve
from domain.keywords.records import Defect, KeywordUpdate, Record
from domain.text import canonical, same_value

_OMITS_NULLS = (
    "if the server leaves nulls out, set imaging.omits_nulls = true; if it has another name for "
    "the field, set it in [imaging.fields]"
)
_OUTRANKING = {
    KeyType.CLAIM: (),
    KeyType.POLICY: ("ClaimNumber",),
    KeyType.AGENCY: ("ClaimNumber", "PolicyNumber"),
    KeyType.GROUP: ("ClaimNumber", "PolicyNumber", "AgencyNumber"),
}


def read_record(
    record_id: int, items: list[dict[str, Any]], dialect: Dialect, *, count_documents: bool
) -> Record:
    """`items` holds each appearance of the id in the listing."""
    readings = [_read(record_id, item, dialect, count_documents) for item in items]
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


def _read(
    record_id: int, item: dict[str, Any], dialect: Dialect, count_documents: bool
) -> tuple[Record, list[str]]:
    fields = Fields(item, dialect.fields, [])
    record = Record(
        id=record_id,
        doc_type_group=fields.text("DocTypeGroup"),
        keyword=fields.text("OnBaseKeyword"),
        prior_value=fields.text("PriorValue"),
        new_value=fields.text("NewValue"),
        keys=fields.keys(),
        updates=_updates(fields, dialect, count_documents),
    )
    # Read as null, a renamed NewValue would delete keywords everywhere. A renamed PriorValue does
    # harm only where null would make the values look equal, and so have the change skipped.
    required = ["NewValue", "KeywordUpdates"]
    keyword = record.keyword or ""
    if same_value(resolve(keyword, None), resolve(keyword, record.new_value)):
        required.append("PriorValue")
    if not dialect.omits_nulls:
        fields.problems += [
            f"{dialect.fields[name]} is missing: {_OMITS_NULLS}"
            for name in required
            if fields.raw(name) is MISSING
        ]
    return record, fields.problems


def _updates(record: Fields, dialect: Dialect, count_documents: bool) -> tuple[KeywordUpdate, ...]:
    items = record.raw("KeywordUpdates")
    if items is None or items is MISSING:
        return ()
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        record.problems.append(f"{dialect.fields['KeywordUpdates']} is not a list of updates")
        return ()
    updates = (Fields(item, dialect.fields, record.problems) for item in items)
    return tuple(
        KeywordUpdate(_keys(u, dialect), _count(u, dialect) if count_documents else None)
        for u in updates
    )


def _keys(update: Fields, dialect: Dialect) -> Keys:
    """Read as null, a renamed ClaimNumber would send one claim's change to its whole policy."""
    keys = update.keys(with_person=False)
    if not dialect.omits_nulls and (used := keys.query):
        update.problems += [
            f"an update's {dialect.fields[name]} is missing, and would outrank its "
            f"{used.type.lower()}: {_OMITS_NULLS}"
            for name in _OUTRANKING[used.type]
            if update.raw(name) is MISSING
        ]
    return keys


def _count(update: Fields, dialect: Dialect) -> int | None:
    name = dialect.fields["DocumentCount"]
    if update.raw("DocumentCount") in (None, MISSING):
        if dialect.omits_nulls:
            return 0
        update.problems.append(f"an update's {name} is missing: {_OMITS_NULLS}")
        return None
    count = update.integer("DocumentCount")
    if count is None or count < 0:
        update.problems.append(f"an update's {name} is not a count")
        return None
    return count
