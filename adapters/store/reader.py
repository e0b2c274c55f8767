"""Reading the journal's events and aggregates, the same way on both stores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from adapters.store.codec import EventMapper
from adapters.store.database import Database, Transaction, select
from adapters.store.histories import Histories
from adapters.store.queries import Query, names_histories, query_for
from application.errors import DamagedJournalError
from application.ports.journal import A, Entry, Search
from domain.catalogue import AnyEvent
from domain.journal.history import JournaledAggregate
from domain.journal.seal import SEAL_STREAM, Sealed, Stored
from domain.keywords.sync import KeywordSync

PAGE = 2000
_FIRST_PAGE = 100  # a search often ends at once
COLUMNS = "e.position, e.stream, e.version, e.topic, e.state"


class SqlEvents:
    """Long readings go page by page, so they hold no transaction open against a running job.

    `is_locked` is given where the database is a private copy, and the locks are the original's.
    """

    def __init__(
        self,
        database: Database,
        *,
        is_writer: bool = False,
        is_locked: Callable[[str], bool] | None = None,
    ) -> None:
        self._database = database
        self._is_locked = is_locked or database.is_locked
        self._mapper = EventMapper()
        self._histories = Histories(database, is_writer=is_writer)

    @cached_property
    def database(self) -> str | None:
        return self._database.identity()

    # Aggregates

    def load(self, blank: A, version: int | None = None) -> A:
        if version is None and isinstance(blank, KeywordSync):
            self._histories.load_each([blank])
        else:
            self._histories.replay(blank, version)
        return blank

    def load_each(self, blanks: Sequence[JournaledAggregate]) -> None:
        self._histories.load_each(blanks)

    def position_of(self, aggregate: JournaledAggregate, version: int) -> int | None:
        sql = f"SELECT position FROM {self._database.events} e "
        sql += "WHERE originator_id = ? AND version = ?"
        return next(
            (position for (position,) in self._rows(sql, [aggregate.id.hex, version])), None
        )

    # Events

    def entries(
        self, search: Search, *, newest_first: bool = False, limit: int | None = None
    ) -> Iterator[Entry]:
        search = self._bounded(search)
        most = PAGE if limit else _FIRST_PAGE
        while limit != 0:
            size, most = min(limit or most, most), PAGE
            with self._database.transaction(write=False) as transaction:
                page = self._page(transaction, search, size, newest_first=newest_first)
            yield from (Entry(stored, self.decode(stored)) for stored in page)
            if len(page) < size:
                return
            limit = limit and limit - size
            if newest_first:
                search = replace(search, last_position=page[-1].position - 1)
            else:
                search = replace(search, first_position=page[-1].position + 1)

    def count(self, search: Search) -> int:
        query = self._query(search, needs_events=False)
        return self._number(f"SELECT COUNT(*) {query.source}", query.parameters)

    def last_position(self) -> int:
        return self._number(f"SELECT MAX(position) FROM {self._database.events} e")

    def last_seal(self) -> Entry | None:
        with self._database.transaction(write=False) as transaction:
            stored = self._last_seal(transaction)
        return stored and Entry(stored, self.decode(stored))

    def decode(self, stored: Stored) -> AnyEvent:
        event = self._mapper.restore(stored.stream, stored.version, stored.topic, stored.state)
        # No later seal covers the newest seal's own bytes.
        if isinstance(event, Sealed) and self._mapper.to_stored_event(event).state != stored.state:
            raise DamagedJournalError(f"the journal is damaged: seal {stored.version} was edited.")
        return event

    def _decode_if_whole(self, stored: Stored) -> AnyEvent | None:
        try:
            return self.decode(stored)
        except DamagedJournalError:
            return None

    def _query(self, search: Search, *, needs_events: bool = True) -> Query:
        return query_for(search, self._database.events, needs_events=needs_events)

    def _bounded(self, search: Search) -> Search:
        """Turns a period into positions once, so that each page is a short scan."""
        if names_histories(search) or not (search.since or search.before):
            return search
        period = Search(since=search.since, before=search.before)
        query = self._query(period, needs_events=False)
        sql = f"SELECT MIN(i.position + 0), MAX(i.position + 0) {query.source}"
        [(first, last)] = self._rows(sql, query.parameters)
        if search.last_position is not None:
            last = min(last or 0, search.last_position)
        first = max(first or 0, search.first_position or 0)
        return replace(search, first_position=first, last_position=last or 0)

    def _page(
        self,
        transaction: Transaction,
        search: Search,
        size: int,
        *,
        newest_first: bool = False,
    ) -> list[Stored]:
        query = self._query(search)
        order = f"ORDER BY {query.position} {'DESC' if newest_first else 'ASC'} LIMIT ?"
        sql = f"SELECT {COLUMNS} {query.source} {order}"
        return list(map(Stored._make, transaction.run(sql, [*query.parameters, size])))

    def _last_seal(self, transaction: Transaction) -> Stored | None:
        rows = transaction.run(
            f"SELECT {COLUMNS} FROM {self._database.events} e WHERE e.originator_id = ? "
            "ORDER BY e.version DESC LIMIT 1",
            [SEAL_STREAM.hex],
        )
        return Stored._make(rows[0]) if rows else None

    def _rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return select(self._database, sql, parameters)

    def _number(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return int(self._rows(sql, parameters)[0][0] or 0)
