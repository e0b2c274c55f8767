"""Writing the journal. An event and its index entries are stored together, or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from adapters.store.database import INDEX_TABLES, Database, Transaction, create_index
from adapters.store.reader import PAGE, SqlReader
from application.errors import JournalGoneError
from application.index import FORMAT, index_entry, unfinished_after
from application.ports.journal import Selection
from domain.journal.history import Event
from domain.journal.seal import Sealed, Sign, Span, Stored


class SqlJournal(SqlReader):
    def __init__(self, database: Database, format_: int, sign: Sign | None) -> None:
        super().__init__(database, format_, is_writer=True)
        self._sign = sign
        self._inserted: tuple[int, str] | None = None  # the last event's position and stream
        self._committed: tuple[int, str] | None = None

    def append(self, events: Sequence[Event]) -> None:
        with self._writing() as transaction:
            self._append(transaction, events)

    def seal(self, run: str, closing: Sequence[Event] = ()) -> Sealed:
        """Holds the write lock throughout, so a seal covers exactly what comes before it."""
        with self._writing() as transaction:
            return self._seal(transaction, run, closing)

    def upgrade(self, run: str, events: Sequence[Event]) -> Sealed:
        with self._writing() as transaction:
            self._reindex(transaction)
            transaction.run("UPDATE journal_format SET version = ?", [FORMAT])
            return self._seal(transaction, run, events)

    def reindex(self) -> int:
        with self._writing() as transaction:
            return self._reindex(transaction)

    @contextmanager
    def _writing(self) -> Iterator[Transaction]:
        """Notices tables that were emptied or restored in place, which a connection outlives."""
        self._inserted = self._committed
        with self._database.transaction(write=True) as transaction:
            sql = f"SELECT 1 FROM {self._database.events} e WHERE e.position = ? AND e.stream = ?"
            if self._committed and not transaction.run(sql, self._committed):
                raise JournalGoneError(self._database.name)
            yield transaction
        self._committed = self._inserted

    def _seal(self, transaction: Transaction, run: str, closing: Sequence[Event]) -> Sealed:
        if closing:
            self._append(transaction, closing)
        previous, span = self._last_seal(transaction), Span()
        for page in self._pages_from(transaction, previous.position if previous else None):
            for stored in page:
                span.add(stored)
        seal = span.seal(previous.version + 1 if previous else 1, run, self._sign)
        self._append(transaction, [seal])
        return seal

    def _reindex(self, transaction: Transaction) -> int:
        for table in INDEX_TABLES:
            transaction.run(f"DROP TABLE IF EXISTS {table}")
        create_index(self._database, transaction)
        count = 0
        for page in self._pages_from(transaction, None):
            _index(transaction, [s.position for s in page], [self.decode(s) for s in page])
            count += len(page)
        return count

    def _append(self, transaction: Transaction, events: Sequence[Event]) -> None:
        positions = transaction.insert_events([self._mapper.to_stored_event(e) for e in events])
        if events:
            self._inserted = positions[-1], events[-1].originator_id.hex
        _index(transaction, positions, events)

    def _pages_from(self, transaction: Transaction, first: int | None) -> Iterator[list[Stored]]:
        while page := self._page(transaction, Selection(first_position=first), PAGE):
            yield page
            first = page[-1].position + 1


def _index(transaction: Transaction, positions: Sequence[int], events: Sequence[Event]) -> None:
    entries = list(zip(positions, map(index_entry, events), strict=True))
    transaction.run_many(
        "INSERT INTO event_index (position, topic, run, micros) VALUES (?, ?, ?, ?)",
        [(position, entry.topic, entry.run, entry.micros) for position, entry in entries],
    )
    transaction.run_many(
        "INSERT INTO event_tags (position, tag) VALUES (?, ?)",
        [(position, tag) for position, entry in entries for tag in entry.tags],
    )
    transaction.run_many(
        "INSERT INTO record_changes (position, record, trait) VALUES (?, ?, ?)",
        [(position, *entry.change) for position, entry in entries if entry.change],
    )
    last_events = {event.originator_id: event for event in events}
    after = {stream.hex: unfinished_after(event) for stream, event in last_events.items()}
    transaction.run_many(
        "INSERT INTO unfinished VALUES (?, ?, ?) ON CONFLICT (stream) "
        "DO UPDATE SET kind = excluded.kind, micros = excluded.micros "
        "WHERE unfinished.kind <> excluded.kind OR unfinished.micros <> excluded.micros",
        [(stream, *listing) for stream, listing in after.items() if listing],
    )
    transaction.run_many(
        "DELETE FROM unfinished WHERE stream = ?",
        [(stream,) for stream, listing in after.items() if not listing],
    )
