"""Events as rows that a person or a spreadsheet can read."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from operator import attrgetter, methodcaller
from typing import Any

from application.audit.context import Basis, Context, call_in, keyword_of
from application.audit.filters import Filters
from application.audit.one_key.parts import OneKey
from application.audit.run_facts import Ending, RunFacts
from application.audit.sentences import describe
from application.audit.sentences.one_key import describe_part
from application.ports.journal import Entry, JournalReader
from domain.catalogue import AnyEvent
from domain.keys import Key, KeyType
from domain.keywords import events as record
from domain.keywords.readback.events import ReadBackEvent
from domain.keywords.records import Record
from domain.retention import events as batch
from domain.retention.holds import HoldEvent
from domain.shaping import further_rules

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
    state: bytes | AnyEvent  # as stored, or what may be shown of it
    further_rules: list[str]
    record: int | None = None
    batch: str | None = None
    key_type: str | None = None
    key: str | None = None
    keyword: str | None = None
    prior_value: str | None = None
    new_value: str | None = None
    document: int | None = None
    is_interrupted: bool = False  # its run
    is_marked_unsent: bool = False
    is_of_several: bool = False  # claims

    @property
    def one_key(self) -> str | None:
        """For a heading: not all the numbers of a batch."""
        return None if self.is_of_several else self.key

    def cells(self) -> list[Any]:
        """The values of COLUMNS, as text and whole numbers."""
        cells = list(_COLUMNS_OF(self))
        cells[_TIME], cells[_RULES] = self.time.isoformat(), " ".join(self.rules)
        return cells

    def as_json(self) -> dict[str, Any]:
        """The columns, and under `stored` all that the journal holds of the event."""
        columns = dict(zip(COLUMNS, self.cells(), strict=True))
        stored = self.state if isinstance(self.state, bytes) else _as_stored(self.state)
        return columns | {
            "rules": self.rules,
            "further_rules": self.further_rules,
            "stored": json.loads(stored),
        }


def _as_stored(event: AnyEvent) -> str:
    fields = {name: v for name, v in asdict(event).items() if not name.startswith("originator_")}
    return json.dumps(fields | {"abridged": True}, default=methodcaller("isoformat"))


def rows(
    journal: JournalReader,
    entries: Iterable[Entry],
    *,
    key: str | None = None,
) -> Iterator[Row]:
    """With a key, only the rows that are about it, and nothing in them about another."""
    runs, context = RunFacts(journal), Context(journal)
    one_key = key and OneKey(journal, key)
    for entry in entries:
        (stored, whole), basis, part = entry, context.basis_of(entry), None
        if one_key and not (part := one_key.part_of(whole, basis)):
            continue
        event = part.event if part else whole
        ending = runs.ending_of(event.run)
        row = Row(
            stored.position,
            event.timestamp.astimezone(UTC),
            event.name,
            event.subject,
            event.rules,
            describe_part(part) if part else describe(event),
            event.run,
            runs.account_of(event.run),
            # Not by equality, which overlooks a malformed record's text.
            stored.state if event is whole or repr(event) == repr(whole) else event,
            further_rules(whole),
            is_interrupted=ending is Ending.INTERRUPTED,
        )
        if ending is not Ending.FINISHED:
            row.description += runs.remark_on(event)
        _add_columns(row, event, part.basis if part else basis)
        if part:
            row.key_type, row.key = part.key.type.value, part.key.value
            row.is_marked_unsent, row.is_of_several = part.shortfall is not None, False
            if isinstance(event, HoldEvent):
                row.subject = f"claim {part.key.value}"
        yield row


def answers(journal: JournalReader, filters: Filters) -> Iterator[Row]:
    matching = filters.matching(journal, journal.entries(filters.selection()))
    return rows(journal, matching, key=filters.key)


def _add_columns(row: Row, event: AnyEvent, basis: Basis) -> None:
    key: Key | None = None
    if isinstance(event, record.RecordEvent | ReadBackEvent):
        row.record, row.keyword = event.record_id, keyword_of(event, basis)
        key = _key_of(event, basis)
        if call := call_in(event):
            row.new_value = call.value
        elif isinstance(event, record.HoldsRecord) and event.record:
            row.prior_value, row.new_value = event.record.prior_value, event.record.new_value
        if isinstance(event, record.Sent):
            row.document = event.document_handle
    elif isinstance(event, batch.BatchEvent):
        row.batch = event.batch
        if isinstance(event, batch.Archived | batch.Resolved):
            row.document = event.document_id
        elif isinstance(event, batch.Planned):
            key = Key(KeyType.CLAIM, " ".join(claim.number for claim in event.claims))
            row.is_of_several = len(event.claims) > 1
    elif isinstance(event, HoldEvent):
        key = Key(KeyType.CLAIM, event.number)
    if key:
        row.key_type, row.key = key.type.value, key.value


def _key_of(event: AnyEvent, basis: Basis) -> Key | None:
    if call := call_in(event):
        return call.key
    if isinstance(event, record.Skipped) and event.key:
        return event.key
    if isinstance(event, record.Cleared):
        return next(iter(event.keys), None)
    return basis.keys.trigger if isinstance(basis, Record) else None
