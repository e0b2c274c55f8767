"""This module writes the journal. An event and its index rows are stored in one transaction."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, pairwise

from adapters.store.database import Database, Transaction
from adapters.store.events import PAGE
from adapters.store.index import (
    create_index,
    index_events,
    index_standings,
    is_index_current,
    remove_from_index,
)
from adapters.store.reader import SqlReader
from application.errors import JournalGoneError
from application.ports.journal import FORMAT, Entry, Search
from application.views.fold import Fold
from domain.journal.history import Event, NewEvents
from domain.journal.seal import Sealed, Sign, Span, Stored


def create_tables(database: Database, transaction: Transaction) -> None:
    """Creates the tables that a new journal has besides the library's table of events."""
    transaction.run("CREATE TABLE journal_format (version INTEGER NOT NULL)")
    transaction.run("INSERT INTO journal_format VALUES (?)", [FORMAT])
    create_index(database, transaction)


def is_outdated(database: Database) -> bool:
    return database.check_format() < FORMAT or not is_index_current(database)


class SqlJournal(SqlReader):
    """This is the `Journal` port, through which a run reads and writes."""

    def __init__(self, database: Database, sign: Sign | None) -> None:
        super().__init__(database, is_writer=True)
        self.format = database.check_format()
        self._sign = sign
        self._last_inserted: tuple[int, str] | None = None  # the last event's position and stream
        self._last_committed: tuple[int, str] | None = None

    def append(self, changes: Sequence[NewEvents]) -> None:
        with self._writing() as transaction:
            self._append(transaction, changes)

    def seal(self, run: str, closing: Sequence[NewEvents] = ()) -> Sealed:
        """Holds the write lock throughout, so a seal covers exactly what comes before it."""
        with self._writing() as transaction:
            return self._seal(transaction, run, closing)

    def upgrade(self, run: str, closing: Sequence[NewEvents]) -> Sealed:
        with self._writing() as transaction:
            self._reindex(transaction)
            transaction.run("UPDATE journal_format SET version = ?", [FORMAT])
            return self._seal(transaction, run, closing)

    def purge(
        self, run: str, kept: Sequence[int], closing: Callable[[str], Sequence[NewEvents]]
    ) -> Sealed:
        stretches = [(a + 1, b - 1) for a, b in pairwise([0, *kept]) if b - a > 1]
        position = self._database.position_column
        with self._writing() as transaction:
            sql = f"DELETE FROM stored_events WHERE {position} BETWEEN ? AND ?"
            transaction.run_many(sql, stretches)
            remove_from_index(self._database, transaction, stretches)
            remaining = self._span(transaction, Search(last_position=kept[-1]))
            return self._seal(transaction, run, closing(remaining.digest))

    def reindex(self, *, past_damage: bool = False) -> int:
        """With `past_damage`, an event that cannot be read is left out, and is no error."""
        with self._writing() as transaction:
            return self._reindex(transaction, past_damage=past_damage)

    @contextmanager
    def _writing(self) -> Iterator[Transaction]:
        """Opens a write transaction, after checking that our last event is still there.

        A connection stays open when someone empties the tables or restores them in place, and the
        run must not carry on in what is then another journal.
        """
        self._last_inserted = self._last_committed
        with self._database.transaction(write=True) as transaction:
            sql = f"SELECT 1 FROM {self._database.events} e WHERE e.position = ? AND e.stream = ?"
            if self._last_committed and not transaction.run(sql, self._last_committed):
                raise JournalGoneError(self._database.name)
            yield transaction
        self._last_committed = self._last_inserted

    def _seal(self, transaction: Transaction, run: str, closing: Sequence[NewEvents]) -> Sealed:
        if closing:
            self._append(transaction, closing)
        previous = self._last_seal(transaction)
        since = Search(first_position=previous.position if previous else None)
        span = self._span(transaction, since)
        seal = span.seal(previous.version + 1 if previous else 1, run, self._sign)
        self._insert(transaction, [seal])
        return seal

    def _span(self, transaction: Transaction, search: Search) -> Span:
        span = Span()
        for stored in chain.from_iterable(self._pages(transaction, search)):
            span.add(stored)
        return span

    def _reindex(self, transaction: Transaction, *, past_damage: bool = False) -> int:
        decode = self._decode_or_none if past_damage else self.decode

        def readable(search: Search) -> Iterator[list[Entry]]:
            for page in self._pages(transaction, search):
                yield [Entry(s, event) for s in page if (event := decode(s))]

        create_index(self._database, transaction)
        fold, count = Fold(lambda search: chain.from_iterable(readable(search))), 0
        for page in readable(Search()):
            index_events(transaction, [s.position for s, _ in page], [event for _, event in page])
            index_standings(transaction, ((step.event, step.after) for step in map(fold, page)))
            count += len(page)
        return count

    def _append(self, transaction: Transaction, changes: Sequence[NewEvents]) -> None:
        self._insert(transaction, [event for change in changes for event in change.events])
        index_standings(transaction, ((c.events[-1], c.standing) for c in changes if c.events))

    def _insert(self, transaction: Transaction, events: Sequence[Event]) -> None:
        positions = transaction.insert_events([self._mapper.to_stored_event(e) for e in events])
        if events:
            self._last_inserted = positions[-1], events[-1].originator_id.hex
        index_events(transaction, positions, events)

    def _pages(self, transaction: Transaction, search: Search) -> Iterator[list[Stored]]:
        while page := self._page(transaction, search, PAGE):
            yield page
            if len(page) < PAGE:
                return
            search = replace(search, first_position=page[-1].position + 1)
