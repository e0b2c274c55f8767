"""Follows a call's documents to the key that they now have (OPS-025)."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from application.keywords.confirm.due import AcceptedCall
from application.keywords.confirm.lookup import known_about, records_of
from application.ports.journal import JournalReader, Selection
from domain.keys import Key
from domain.keywords.events import Sent
from domain.keywords.readback.finding import Doubt, Known, Renumbering, hindrance
from domain.keywords.readback.key_changes import KeyChange, key_change, key_given_by, moves, plain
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
    is_renumbering = (given := key_given_by(sent)) is not None and given.type is key.type
    way = list(moves(key, call.position, changes_of))

    def arrivals(at: Key, since: int) -> list[KeyChange]:
        """Newer records that gave the key to other documents."""
        ours = {plain(sent.key), *(move.new for move in way)}
        later = (c for c in changes_of(at) if c.position > since and c.record_id > call.record_id)
        return [change for change in later if change.new == at and change.old not in ours]

    followed: list[KeyChange] = []
    for move in way:
        arrived = arrivals(key, move.position)
        if not _have_left(reading, arrived):
            if any(change.document_count is None for change in arrived):
                unsure = Renumbering(move.record_id, key, may_be_others=True)
                return reading, Known(renumbering=unsure)
            break
        key, reading = move.new, read_under(move.new)
        followed.append(move)

    if is_renumbering and followed:
        return reading, Known(renumbering=Renumbering(call.record_id, key, is_own=True))
    joined = arrivals(key, call.position)
    causes = followed[-1:] or joined or ([] if is_renumbering else way)
    known = known_about(journal, call, followed)
    if not causes:
        return reading, known
    if is_renumbering:  # any of the documents that still have the old key may have come since
        change = Renumbering(causes[0].record_id, key, None if was_lost else 0)
        return reading, Known(known.earlier_values, renumbering=change)
    own_records = (record for _, record in records_of(journal, key))
    is_alike = bool(followed) and was_set_alike(replace(sent, key=key), own_records)
    may_differ = (followed or joined) and not (was_lost or is_alike)
    counted = (sent.document_count or 1) if may_differ else None
    return reading, replace(known, renumbering=Renumbering(causes[0].record_id, key, counted))


def _have_left(reading: Reading, arrivals: list[KeyChange]) -> bool:
    """The key finds nothing, or no more documents than have been given it since."""
    arrived = sum(change.document_count or 0 for change in arrivals)
    return hindrance(reading) in (None, Doubt.NO_DOCUMENT) and len(reading.documents) <= arrived


def _key_changes(journal: JournalReader, key: Key) -> list[KeyChange]:
    priors = {r.id: r.prior_value for _, r in records_of(journal, key) if is_key_keyword(r.keyword)}
    changes = (
        key_change(stored.position, record_id, sent.instruction, prior)
        for record_id, prior in priors.items()
        for stored, sent in journal.entries(Selection(stream=KeywordSync.create_id(record_id)))
        if isinstance(sent, Sent)
    )
    return sorted(filter(None, changes), key=lambda change: change.position)
