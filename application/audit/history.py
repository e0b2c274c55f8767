"""Events as rows that a person or a spreadsheet can read."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from operator import attrgetter
from typing import Any

from application.audit.sentences import describe, standing
from application.ports.journal import Entry, JournalReader, Selection
from domain.catalogue import blank_subject
from domain.journal.run import Run
from domain.keys import Key, KeyType
from domain.keywords import events as record
from domain.keywords.readback.events import ReadBackEvent
from domain.retention import events as batch
from domain.retention.holds import HoldEvent

COLUMNS = (
    "position", "time", "event", "record", "batch", "key_type", "key", "keyword", "prior_value",
    "new_value", "document", "rules", "description", "run", "account",
)  # fmt: skip
_COLUMNS_OF, _TIME, _RULES = attrgetter(*COLUMNS), COLUMNS.index("time"), COLUMNS.index("rules")


@dataclass(slots=True)
class Row:
    """One event. `document` is a keyword call's handle, or a batch's placeholder."""

    position: int
    time: datetime
    event: str
    subject: str
    rules: tuple[str, ...]
    description: str
    run: str
    account: str
    state: bytes
    record: int | None = None
    batch: str | None = None
    key_type: str | None = None
    key: str | None = None
    keyword: str | None = None
    prior_value: str | None = None
    new_value: str | None = None
    document: int | None = None

    def cells(self) -> list[Any]:
        """The values of COLUMNS, as text and whole numbers."""
        cells = list(_COLUMNS_OF(self))
        cells[_TIME], cells[_RULES] = self.time.isoformat(), " ".join(self.rules)
        return cells

    def as_json(self) -> dict[str, Any]:
        """The columns, and under `stored` all that the journal holds of the event."""
        columns = dict(zip(COLUMNS, self.cells(), strict=True))
        return columns | {"rules": self.rules, "stored": json.loads(self.state)}


def rows(journal: JournalReader, entries: Iterable[Entry]) -> Iterator[Row]:
    @lru_cache(maxsize=256)
    def account_of(run: str) -> str:
        started = journal.recall(Run(run)).started
        return started.identity.account if started else "unknown"

    for stored, event in entries:
        row = Row(
            stored.position,
            event.timestamp.astimezone(UTC),
            event.name,
            event.subject,
            event.rules,
            describe(event),
            event.run,
            account_of(event.run),
            stored.state,
        )
        if isinstance(event, record.RecordEvent):
            _add_record_columns(row, event)
        elif isinstance(event, ReadBackEvent):
            row.record, call = event.record_id, event.instruction
            row.key_type, row.key = call.key.type.value, call.key.value
            row.keyword, row.new_value = call.keyword, call.value
        elif isinstance(event, batch.BatchEvent):
            row.batch = event.batch
            if isinstance(event, batch.Archived | batch.Resolved):
                row.document = event.document_id
            elif isinstance(event, batch.Planned):
                row.key_type = KeyType.CLAIM.value
                row.key = " ".join(claim.number for claim in event.claims)
        elif isinstance(event, HoldEvent):
            row.key_type, row.key = KeyType.CLAIM.value, event.number
        yield row


def _add_record_columns(row: Row, event: record.RecordEvent) -> None:
    row.record = event.record_id
    key: Key | None = None
    match event:
        case record.Attempted() | record.Sent() | record.Interrupted() | record.Failed() if (
            event.instruction
        ):
            key = event.instruction.key
            row.keyword, row.new_value = event.instruction.keyword, event.instruction.value
            if isinstance(event, record.Sent):
                row.document = event.document_handle
        case (
            record.Listed() | record.Decided() | record.Held() | record.Failed() | record.Cleared()
        ) if event.record:
            key, row.keyword = event.record.keys.trigger, event.record.keyword
            row.prior_value, row.new_value = event.record.prior_value, event.record.new_value
        case record.Skipped():
            key = event.key
        case record.Cleared():
            key = next(iter(event.keys), None)
    if key:
        row.key_type, row.key = key.type.value, key.value


def standings(journal: JournalReader, selection: Selection) -> Iterator[tuple[str, str]]:
    """Where each selected record and batch stood at the selection's end, by all of its events."""
    seen: set[int] = set()
    for _, event in journal.entries(selection):
        stream = event.originator_id
        if isinstance(event, record.RecordEvent | batch.BatchEvent) and stream.int not in seen:
            seen.add(stream.int)
            events_then = journal.count(Selection(stream=stream, before=selection.before))
            yield event.subject, standing(journal.recall(blank_subject(event), events_then))
