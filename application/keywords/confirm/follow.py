"""Follows a call's documents to the key that they now have (OPS-025)."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from application.keywords.confirm.due import AcceptedCall
from application.keywords.confirm.lookup import known_about, records_of
from application.ports.journal import JournalReader, Search
from domain.keys import Key
from domain.keywords.events import Sent
from domain.keywords.readback.finding import Doubt, Known, Renumbering, hindrance
from domain.keywords.readback.key_changes import KeyChange, is_renumbering, key_change, moves, plain
from domain.keywords.readback.known import was_set_alike
from domain.keywords.readback.reading import Reading
from domain.keywords.renames import is_key_keyword
from domain.keywords.sync import KeywordSync


def follow(
    journal: JournalReader,
    call: AcceptedCall,
    reading: Reading,
    read_under: Callable[[Key], Reading],
    *,
    was_lost: bool,
) -> tuple[Reading, Known]:
    """`reading` is under the call's own key."""
    changes_of = cache(partial(_key_changes, journal))
    sent, key = call.instruction, plain(call.instruction.key)
    way = list(moves(key, call.position, changes_of))

    def by_others(at: Key, since: int) -> list[KeyChange]:
        """What newer records did with the key, apart from moving the call's documents on."""
        later = (c for c in changes_of(at) if c.position > since and c.record_id > call.record_id)
        return [change for change in later if change.old != change.new and change not in way]

    followed: list[KeyChange] = []
    for move in way:
        has_left = _have_left(key, reading, by_others(key, move.position))
        if has_left is None:
            return reading, Known(renumbering=Renumbering(move.record_id, key, may_be_others=True))
        if not has_left:
            break
        key, reading = move.new, read_under(move.new)
        followed.append(move)

    if is_renumbering(sent) and followed:
        return reading, Known(renumbering=Renumbering(call.record_id, key, is_own=True))

    known = known_about(journal, call, followed)
    joined = [change for change in by_others(key, call.position) if change.new == key]
    returned = [move for move in way if move.new == key and move not in followed]
    if is_renumbering(sent):
        if joined:  # any document that still has the old key may have come since
            change = Renumbering(joined[0].record_id, key, None if was_lost else 0)
            return reading, Known(known.earlier_values, renumbering=change)
        return reading, replace(known, newer_record=returned[0].record_id) if returned else known
    if not (causes := followed[-1:] or joined or way):
        return reading, known

    own_records = (record for _, record in records_of(journal, key))
    is_alike = bool(followed) and was_set_alike(replace(sent, key=key), own_records)
    may_differ = (followed or joined or returned) and not (was_lost or is_alike)
    counted = (sent.document_count or 1) if may_differ else None
    return reading, replace(known, renumbering=Renumbering(causes[0].record_id, key, counted))


def _have_left(key: Key, reading: Reading, since: list[KeyChange]) -> bool | None:
    """Whether the key finds no more documents than it has been given since. None if unknowable."""
    arrivals = [change for change in since if change.new == key]
    if arrivals and any(c.old == key and c.position > arrivals[0].position for c in since):
        return None  # any that stayed behind went on with those
    arrived = sum(change.document_count or 0 for change in arrivals)
    if hindrance(reading) in (None, Doubt.NO_DOCUMENT) and len(reading.documents) <= arrived:
        return True
    return None if any(change.document_count is None for change in arrivals) else False


def _key_changes(journal: JournalReader, key: Key) -> list[KeyChange]:
    priors = {r.id: r.prior_value for _, r in records_of(journal, key) if is_key_keyword(r.keyword)}
    changes = (
        key_change(stored.position, record_id, sent.instruction, prior)
        for record_id, prior in priors.items()
        for stored, sent in journal.entries(Search(history=KeywordSync.create_id(record_id)))
        if isinstance(sent, Sent)
    )
    return sorted(filter(None, changes), key=lambda change: change.position)
