"""What the other records of a key say about the value that a call should have left."""

from collections.abc import Iterable
from dataclasses import replace

from domain.keys import Key
from domain.keywords.flags import resolve
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import Change
from domain.keywords.readback.finding import Known
from domain.keywords.readback.key_changes import KeyChange
from domain.keywords.records import Record
from domain.text import canonical, is_blank, same_value


def known_from(
    call: Instruction,
    record_id: int,
    before: Iterable[Record],
    after: Iterable[Record],
    newer: Iterable[Change],
    since_moved: Iterable[tuple[KeyChange, Record]],
    by_wider_keys: Iterable[Record],
) -> Known:
    """`newer` comes from the ordering rule; the records, from either side of the call's position.

    A record counts whether or not it was sent. One that is first seen after the call is newer
    whatever its id, since Imaging may have restarted its ids. But a change to the same value
    cannot be why the documents lack it, nor can a change of their key. `since_moved` has the
    records of each key that the documents went on to. Earlier records `by_wider_keys` reached
    the same documents, so their values are earlier values too.
    """
    old, new = ([r for r in records if _bears_on(r, call)] for records in (before, after))
    older = [record for record in old if record.id <= record_id]
    seen_before = {(record.id, record.new_value) for record in older}
    rivals = [
        record.id
        for record in old + new
        if (record.id, record.new_value) not in seen_before and not _agrees(record, call)
    ]
    rivals += [change.record_id for change in newer if _may_explain(change, call)]
    rivals += [
        record.id
        for move, record in since_moved
        if record.id > move.record_id
        and _bears_on(record, replace(call, key=move.new))
        and not _agrees(record, call)
    ]
    values = [
        resolve(call.keyword, value)
        for record in (*older, *by_wider_keys)
        if _is_whole_change_of(record, call.keyword)
        for value in (record.prior_value, record.new_value)
    ]
    earlier = {canonical(v) for v in values if not is_blank(v) and not same_value(v, call.value)}
    return Known(tuple(sorted(earlier)), max(rivals, default=None))


def wider_keys(record: Record | None, key: Key) -> set[Key]:
    """What else the record says of the key's documents, such as a claim's policy."""
    holders = (record.keys, *(update.keys for update in record.updates)) if record else ()
    named = {other for keys in holders if keys.query == key for other in keys.by_precedence()}
    return named - {key}


def was_set_alike(call: Instruction, records: Iterable[Record]) -> bool:
    """Whether the key's own documents should bear the call's value too."""
    bearing = (record for record in records if _bears_on(record, call))
    newest = max(bearing, key=lambda record: record.id, default=None)
    return newest is not None and _agrees(newest, call)


def _may_explain(change: Change, call: Instruction) -> bool:
    if canonical(change.keyword) == canonical(call.keyword):
        return not same_value(change.value, call.value)
    return change.custom_query is None  # a change of key that was sent is followed instead


def _bears_on(record: Record, call: Instruction) -> bool:
    """It names the call's key, and sets that keyword, or we cannot tell what."""
    key = (call.key.type, canonical(call.key.value))
    return canonical(record.keyword) in (canonical(call.keyword), "") and any(
        (own.type, canonical(own.value)) == key for own in record.all_keys()
    )


def _agrees(record: Record, call: Instruction) -> bool:
    wanted = resolve(call.keyword, record.new_value)
    return _is_whole_change_of(record, call.keyword) and same_value(wanted, call.value)


def _is_whole_change_of(record: Record, keyword: str) -> bool:
    return record.defect is None and canonical(record.keyword) == canonical(keyword)
