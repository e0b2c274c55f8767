"""This module finds and reads stored events, with SQL that is the same for both databases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from adapters.store.codec import EventMapper
from adapters.store.database import Database, Transaction, select
from adapters.store.histories import Histories
from adapters.store.index import claim_tag, key_tag, micros, read_back_tag, rule_tag
from application.errors import DamagedJournalError
from application.ports.journal import A, Entry, Search
from domain.catalogue import AnyEvent
from domain.journal.history import JournaledAggregate
from domain.journal.seal import SEAL_STREAM, Sealed, Stored
from domain.keywords.sync import KeywordSync

Conditions = dict[str, list[object]]  # each condition's SQL, with its parameters

PAGE = 2000
_FIRST_PAGE = 100  # small, since the caller often wants only the first few events
_COLUMNS = "e.position, e.stream, e.version, e.topic, e.state"


# Turning a search into SQL


@dataclass(frozen=True)
class TagSearch(Search):
    """This is a search that can also ask for a tag. Only the store's own code knows the tags."""

    tag: str | None = None


@dataclass(frozen=True)
class Query:
    """This is the part of a SELECT that finds a search's events."""

    source: str  # FROM and WHERE; the stored events, if joined, are `e`
    parameters: list[object]
    position: str  # the column to order by: that of the table which drives the query


def _query_for(search: Search, events: str, *, needs_events: bool = True) -> Query:
    """Joins the index only if a condition needs it, so a plain reading survives a damaged index."""
    tag = search.tag if isinstance(search, TagSearch) else search.rule and rule_tag(search.rule)
    # The most selective table comes first; SQLite keeps the order of a CROSS JOIN.
    candidates = [
        ("e", events, _by_history(search, events)),
        ("t", "event_tags", _given({"t.tag = ?": tag})),
        ("i", "event_index", _by_index(search)),
    ]
    tables = [table for table in candidates if table[2]]
    if not tables or (needs_events and tables[0][0] != "e"):
        tables.append(candidates[0])

    position = f"{tables[0][0]}.position"
    conditions = _given(
        {f"{position} >= ?": search.first_position, f"{position} <= ?": search.last_position}
    )
    for _, _, of_table in tables:
        conditions |= of_table
    joins = [f"{alias}.position = {position}" for alias, _, _ in tables[1:]]
    source = " CROSS JOIN ".join(f"{table} {alias}" for alias, table, _ in tables)
    where = " AND ".join([*joins, *conditions]) or "1 = 1"
    parameters = [parameter for each in conditions.values() for parameter in each]
    return Query(f"FROM {source} WHERE {where}", parameters, position)


def _names_histories(search: Search) -> bool:
    return bool(search.history or search.record is not None or search.key or search.claims)


def _by_history(search: Search, events: str) -> Conditions:
    def histories_tagged(tags: int) -> str:
        positions = f"SELECT position FROM event_tags WHERE tag IN ({_placeholders(tags)})"
        return f"SELECT s.originator_id FROM {events} s WHERE s.position IN ({positions})"

    conditions = _given({"e.originator_id = ?": search.history and search.history.hex})
    if search.record is not None:
        own = f"SELECT o.originator_id FROM {events} o WHERE o.originator_id = ?"
        conditions[f"e.originator_id IN ({own} UNION {histories_tagged(1)})"] = [
            KeywordSync.create_id(search.record).hex,
            read_back_tag(search.record),
        ]
    tags = [*map(claim_tag, search.claims), *([key_tag(search.key)] if search.key else [])]
    if tags:
        conditions[f"e.originator_id IN ({histories_tagged(len(tags))})"] = [*tags]
    return conditions


def _by_index(search: Search) -> Conditions:
    conditions = _given(
        {
            "i.run = ?": search.run,
            "i.micros >= ?": search.since and micros(search.since),
            "i.micros < ?": search.before and micros(search.before),
        }
    )
    if kinds := search.kinds:
        conditions[f"i.topic IN ({_placeholders(len(kinds))})"] = [kind.TOPIC for kind in kinds]
    return conditions


def _placeholders(count: int) -> str:
    return ", ".join("?" * count)


def _given(conditions: dict[str, object]) -> Conditions:
    return {sql: [value] for sql, value in conditions.items() if value is not None}


# Reading


class SqlEvents:
    """This reads events, and the aggregates that they make.

    A long reading goes page by page, so it holds no transaction open against a running job.
    `is_locked` is given when the database is a temporary copy, since the locks are the original's.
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
        # No later seal covers the newest one, so an edit to its bytes must be noticed here.
        if isinstance(event, Sealed) and self._mapper.to_stored_event(event).state != stored.state:
            raise DamagedJournalError(f"the journal is damaged: seal {stored.version} was edited.")
        return event

    def _decode_or_none(self, stored: Stored) -> AnyEvent | None:
        try:
            return self.decode(stored)
        except DamagedJournalError:
            return None

    def _query(self, search: Search, *, needs_events: bool = True) -> Query:
        return _query_for(search, self._database.events, needs_events=needs_events)

    def _bounded(self, search: Search) -> Search:
        """Turns a period into positions once, so that each page is a short scan."""
        if _names_histories(search) or not (search.since or search.before):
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
        sql = f"SELECT {_COLUMNS} {query.source} {order}"
        return list(map(Stored._make, transaction.run(sql, [*query.parameters, size])))

    def _last_seal(self, transaction: Transaction) -> Stored | None:
        rows = transaction.run(
            f"SELECT {_COLUMNS} FROM {self._database.events} e WHERE e.originator_id = ? "
            "ORDER BY e.version DESC LIMIT 1",
            [SEAL_STREAM.hex],
        )
        return Stored._make(rows[0]) if rows else None

    def _rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return select(self._database, sql, parameters)

    def _number(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return int(self._rows(sql, parameters)[0][0] or 0)
