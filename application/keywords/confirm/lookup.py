"""What the journal holds that bears on a call's finding, or on its repair."""

from collections.abc import Iterator, Sequence

from application.keywords.confirm.due import AcceptedCall
from application.keywords.newer_calls import NewerCalls
from application.ports.journal import JournalReader, Search
from domain.keys import Key
from domain.keywords.events import Decided, Failed, Held, Listed
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.finding import Known
from domain.keywords.readback.key_changes import KeyChange
from domain.keywords.readback.known import known_from, wider_keys
from domain.keywords.readback.repair import Bar, bar_to_repair
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync


def records_of(journal: JournalReader, key: Key) -> Iterator[tuple[int, Record]]:
    """Each time that a record with that key was journaled, and at which position."""
    for stored, event in journal.entries(Search(key=key.value)):
        if isinstance(event, Listed | Decided | Held | Failed) and event.record:
            yield stored.position, event.record


def known_about(journal: JournalReader, call: AcceptedCall, followed: Sequence[KeyChange]) -> Known:
    """Ask after reading OnBase: whatever it showed had been journaled before it was sent."""
    sent = call.instruction
    before: list[Record] = []
    after: list[Record] = []
    for position, record in records_of(journal, sent.key):
        (before if position < call.position else after).append(record)
    sync = journal.load(KeywordSync(call.record_id))
    newer = [past.effect for past, _ in NewerCalls(journal).related_to(sync.state.effect_of(sent))]
    since_moved = [(move, r) for move in followed for _, r in records_of(journal, move.new)]
    by_wider_keys = [
        record
        for key in wider_keys(sync.state.record, sent.key)
        for position, record in records_of(journal, key)
        if position < call.position and key in record.query_keys()
    ]
    return known_from(sent, call.record_id, before, after, newer, since_moved, by_wider_keys)


def bar_to(journal: JournalReader, lost: ReadBack) -> Bar | None:
    since = Search(history=KeywordSync.create_id(lost.record_id), first_position=lost.lost_since)
    known = lost.loss.known if lost.loss else Known()
    return bar_to_repair(lost.instruction, known, (event for _, event in journal.entries(since)))
