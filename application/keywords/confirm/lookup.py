"""What the journal holds that bears on a call's finding, or on its repair."""

from application.index import key_tag
from application.keywords.confirm.due import AcceptedCall
from application.keywords.newer_changes import NewerChanges
from application.ports.journal import JournalReader, Selection
from domain.keywords.events import Decided, Failed, Held, Listed
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.finding import Known
from domain.keywords.readback.known import known_from
from domain.keywords.readback.repair import Bar, bar_to_repair
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync


def known_about(journal: JournalReader, call: AcceptedCall) -> Known:
    """Ask after reading OnBase: whatever it showed had been journaled before it was sent."""
    before: list[Record] = []
    after: list[Record] = []
    for stored, event in journal.entries(Selection(tag=key_tag(call.instruction.key.value))):
        if isinstance(event, Listed | Decided | Held | Failed) and event.record:
            (before if stored.position < call.position else after).append(event.record)
    sync = journal.recall(KeywordSync(call.record_id))
    rulings = NewerChanges(journal).rulings(sync, [call.instruction])
    newer = [ruling.newer for ruling in rulings]
    return known_from(call.instruction, call.record_id, before, after, newer)


def bar_to(journal: JournalReader, lost: ReadBack) -> Bar | None:
    since = Selection(stream=KeywordSync.create_id(lost.record_id), first_position=lost.lost_since)
    return bar_to_repair(lost.instruction, (event for _, event in journal.entries(since)))
