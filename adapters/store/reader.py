"""Reading the journal, the same way on both stores."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

from adapters.store.codec import EventMapper
from adapters.store.database import Database, Transaction, select, select_among
from adapters.store.histories import Histories
from adapters.store.later_tags import LaterTags, none_missing
from adapters.store.queries import Query, query_for
from adapters.store.snapshots import Snapshots
from application.errors import DamagedJournalError
from application.index import WAITING, change_in, time_at
from application.ports.journal import Entry, S, Selection
from domain.catalogue import AnyEvent
from domain.journal.history import JournaledAggregate
from domain.journal.run import Job
from domain.journal.seal import SEAL_STREAM, Sealed, Stored
from domain.keywords.events import Attempted, Dismissed, Skipped
from domain.keywords.sync import KeywordSync

PAGE = 2000
_FIRST_PAGE = 100  # a search often ends at once
COLUMNS = "e.position, e.stream, e.version, e.topic, e.state"
# Trait by trait, of which there are few: an index by record alone would slow every write.
_HIGHEST_RECORD = """
    WITH RECURSIVE traits (trait) AS (
        SELECT MIN(trait) FROM record_changes
        UNION ALL
        SELECT (SELECT MIN(c.trait) FROM record_changes c WHERE c.trait > t.trait)
        FROM traits t WHERE t.trait IS NOT NULL
    )
    SELECT MAX((SELECT MAX(record) FROM record_changes c WHERE c.trait = t.trait)) FROM traits t
"""


class SqlReader:
    """Long readings go page by page, so they hold no transaction open against a running job."""

    def __init__(self, database: Database, format_: int, *, is_writer: bool = False) -> None:
        self.format = format_
        self._database = database
        self._mapper = EventMapper()
        self._untagged = LaterTags(self.entries) if format_ < 2 else none_missing
        snapshots = Snapshots(database) if format_ >= 2 else None
        self._histories = Histories(database, snapshots, is_writer=is_writer)

    @cached_property
    def database(self) -> str | None:
        return self._database.identity()

    # Subjects

    def load(self, blank: S, version: int | None = None) -> S:
        if version is None and isinstance(blank, KeywordSync):
            self._histories.load_each([blank])
        else:
            self._histories.replay(blank, version)
        return blank

    def load_each(self, blanks: Sequence[JournaledAggregate]) -> None:
        self._histories.load_each(blanks)

    def unfinished(self, kind: type[S], listed_as: str | None = None) -> list[S]:
        rows = self._rows(
            "SELECT stream FROM unfinished WHERE kind = ?", [listed_as or kind.__name__]
        )
        return [
            s for s in self._histories.load(stream for (stream,) in rows) if isinstance(s, kind)
        ]

    def waiting(self) -> tuple[int, datetime | None]:
        if self.format < 2:
            return 0, None
        sql = "SELECT COUNT(*), MIN(micros) FROM unfinished WHERE kind = ?"
        [(count, oldest)] = self._rows(sql, [WAITING])
        return count, time_at(oldest) if count else None

    def tagged(self, kind: type[S], tags: Sequence[str], since: datetime | None = None) -> list[S]:
        first = self._bounded(Selection(since=since))
        if first.last_position == 0:
            return []
        rows = select_among(
            self._database,
            f"SELECT DISTINCT e.stream FROM event_tags t CROSS JOIN {self._database.events} e "
            "WHERE e.position = t.position AND t.tag IN ({}) "
            "AND t.position >= ? AND e.topic LIKE ?",
            tags,
            first.first_position or 0,
            f"{kind.__name__}.%",
        )
        return [
            s for s in self._histories.load({stream for (stream,) in rows}) if isinstance(s, kind)
        ]

    def known_tags(self, tags: Collection[str]) -> set[str]:
        sql = "SELECT DISTINCT tag FROM event_tags WHERE tag IN ({})"
        indexed = {tag for (tag,) in select_among(self._database, sql, list(tags))}
        return indexed | set(filter(self._untagged, tags))

    def position_of(self, subject: JournaledAggregate, version: int) -> int | None:
        sql = f"SELECT position FROM {self._database.events} e "
        sql += "WHERE originator_id = ? AND version = ?"
        return next((position for (position,) in self._rows(sql, [subject.id.hex, version])), None)

    def highest_record(self) -> int | None:
        if self.format < 2:
            return max((record for record, _ in self._changes_of_format_1), default=None)
        highest: int | None = self._rows(_HIGHEST_RECORD)[0][0]
        return highest

    def records_above(self, record_id: int, trait: str) -> Iterator[int]:
        if self.format < 2:
            yield from (r for r, t in self._changes_of_format_1 if t == trait and r > record_id)
            return
        sql = "SELECT MAX(record) FROM record_changes WHERE trait = ? AND record > ? AND record < ?"
        below = 2**63 - 1
        while (below := self._rows(sql, [trait, record_id, below])[0][0]) is not None:
            yield below

    @cached_property
    def _changes_of_format_1(self) -> list[tuple[int, str]]:
        """Its index lacks them, and a dry run may come before the upgrade. Highest id first."""
        topics = (kind.TOPIC for kind in (Attempted, Dismissed, Skipped))
        entries = (entry for topic in topics for entry in self.entries(Selection(topic=topic)))
        return sorted({c for _, event in entries if (c := change_in(event))}, reverse=True)

    # Events

    def entries(
        self, selection: Selection, *, newest_first: bool = False, limit: int | None = None
    ) -> Iterator[Entry]:
        selection = self._bounded(selection)
        self._query(selection)  # whatever it must read first is read outside a page's transaction
        most = PAGE if limit else _FIRST_PAGE
        while limit != 0:
            size, most = min(limit or most, most), PAGE
            with self._database.transaction(write=False) as transaction:
                page = self._page(transaction, selection, size, newest_first=newest_first)
            yield from (Entry(stored, self.decode(stored)) for stored in page)
            if len(page) < size:
                return
            limit = limit and limit - size
            if newest_first:
                selection = replace(selection, last_position=page[-1].position - 1)
            else:
                selection = replace(selection, first_position=page[-1].position + 1)

    def count(self, selection: Selection) -> int:
        query = self._query(selection, needs_events=False)
        return self._number(f"SELECT COUNT(*) {query.source}", query.parameters)

    def last_position(self) -> int:
        return self._number(f"SELECT MAX(position) FROM {self._database.events} e")

    def is_locked(self, job: Job) -> bool:
        return self._database.is_locked(job)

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

    def _query(self, selection: Selection, *, needs_events: bool = True) -> Query:
        return query_for(
            selection, self._database.events, self._untagged, needs_events=needs_events
        )

    def _bounded(self, selection: Selection) -> Selection:
        """Turns a period into positions once, so that each page is a short scan."""
        if selection.stream or selection.subject_tag or not (selection.since or selection.before):
            return selection
        period = Selection(since=selection.since, before=selection.before)
        query = self._query(period, needs_events=False)
        sql = f"SELECT MIN(i.position + 0), MAX(i.position + 0) {query.source}"
        [(first, last)] = self._rows(sql, query.parameters)
        if selection.last_position is not None:
            last = min(last or 0, selection.last_position)
        first = max(first or 0, selection.first_position or 0)
        return replace(selection, first_position=first, last_position=last or 0)

    def _page(
        self,
        transaction: Transaction,
        selection: Selection,
        size: int,
        *,
        newest_first: bool = False,
    ) -> list[Stored]:
        query = self._query(selection)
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
