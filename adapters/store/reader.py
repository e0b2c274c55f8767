"""Reading the journal, the same way on both stores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast
from uuid import UUID

from eventsourcing.application import project_aggregate
from eventsourcing.domain import OriginatorIDError, OriginatorVersionError
from eventsourcing.persistence import EventStore, PersistenceError

from adapters.store.codec import EventMapper
from adapters.store.database import Database, Transaction, unusable
from adapters.store.queries import query_for
from application.errors import DamagedJournalError
from application.index import IndexEntry
from application.ports.journal import Entry, S, Selection, Snapshot
from domain.catalogue import AnyEvent, blank_subject
from domain.journal.seal import SEAL_STREAM, Sealed, Stored

PAGE = 2000
COLUMNS = "e.position, e.stream, e.version, e.topic, e.state"
_DAMAGED = (
    "the journal is damaged: events are missing from a history. onbase-sync verify says where."
)


class SqlReader:
    """Long readings go page by page, so they hold no transaction open against a running job."""

    def __init__(self, database: Database, format_: int) -> None:
        self.format = format_
        self._database = database
        self._mapper = EventMapper()
        self._histories: EventStore[UUID] = EventStore(self._mapper, database.recorder)

    # Subjects

    def recall(self, blank: S, version: int | None = None) -> S:
        return _fold(blank, self._history(blank.id, version))

    def unfinished(self, kind: type[S]) -> list[S]:
        streams = self._rows("SELECT stream FROM unfinished WHERE kind = ?", [kind.__name__])
        return self._load(kind, [stream for (stream,) in streams])

    def tagged(self, kind: type[S], tags: Sequence[str]) -> list[S]:
        streams: set[str] = set()
        for start in range(0, len(tags), 500):
            chunk = tags[start : start + 500]
            rows = self._rows(
                f"SELECT DISTINCT e.stream FROM event_tags t CROSS JOIN {self._database.events} e "
                f"WHERE e.position = t.position AND t.tag IN ({', '.join('?' * len(chunk))})",
                chunk,
            )
            streams.update(stream for (stream,) in rows)
        return self._load(kind, streams)

    def _load(self, kind: type[S], streams: Iterable[str]) -> list[S]:
        """In the order in which their histories began."""
        histories = [self._history(UUID(stream)) for stream in streams]
        if not all(histories):
            raise DamagedJournalError(_DAMAGED)
        histories.sort(key=lambda events: events[0].timestamp)
        subjects = (_fold(blank_subject(events[0]), events) for events in histories)
        return [subject for subject in subjects if isinstance(subject, kind)]

    def _history(self, stream: UUID, version: int | None = None) -> list[AnyEvent]:
        try:
            return cast(list[AnyEvent], list(self._histories.get(stream, lte=version)))
        except PersistenceError as error:
            raise unusable(self._database.name, error) from error

    # Events

    def entries(
        self, selection: Selection, *, newest_first: bool = False, limit: int | None = None
    ) -> Iterator[Entry]:
        selection = self._bounded(selection)
        while limit != 0:
            size = min(limit or PAGE, PAGE)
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
        query = query_for(selection, self._database.events, needs_events=False)
        return self._number(f"SELECT COUNT(*) {query.source}", query.parameters)

    def count_records(self, selection: Selection) -> int:
        query = query_for(selection, self._database.events)
        sql = f"SELECT COUNT(DISTINCT e.originator_id) {query.source} AND e.topic LIKE ?"
        return self._number(sql, [*query.parameters, "KeywordSync.%"])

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

    def _bounded(self, selection: Selection) -> Selection:
        """Turns a period into positions once, so that each page is a short scan."""
        if selection.stream or selection.subject_tag or not (selection.since or selection.before):
            return selection
        period = Selection(since=selection.since, before=selection.before)
        query = query_for(period, self._database.events, needs_events=False)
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
        query = query_for(selection, self._database.events)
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

    # For verification

    def snapshot(self) -> Snapshot:
        # One statement, so one instant on either store.
        rows = self._rows(
            f"SELECT (SELECT MAX(position) FROM {self._database.events} e), "
            "(SELECT MAX(position) FROM event_index), (SELECT MAX(position) FROM event_tags), "
            "u.stream, u.kind FROM (SELECT 1) one LEFT JOIN unfinished u ON 1 = 1"
        )
        last, indexed, tagged = (position or 0 for position in rows[0][:3])
        if not isinstance(indexed, int) or not isinstance(tagged, int):
            raise DamagedJournalError("the journal's index holds a position that is no number.")
        unfinished = frozenset((stream, kind) for *_, stream, kind in rows if kind is not None)
        return Snapshot(last, max(indexed, tagged), unfinished)

    def pages(self, last_position: int) -> Iterator[tuple[list[Stored], dict[int, IndexEntry]]]:
        first = -(2**63)
        while True:
            with self._database.transaction(write=False) as transaction:
                rest = Selection(first_position=first, last_position=last_position)
                page = self._page(transaction, rest, PAGE)
                if not page:
                    return
                index = _index_between(transaction, first, page[-1].position)
            yield page, index
            first = page[-1].position + 1

    def structural_faults(self) -> list[str]:
        return self._database.structural_faults()

    def _rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._database.transaction(write=False) as transaction:
            return transaction.run(sql, parameters)

    def _number(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return int(self._rows(sql, parameters)[0][0] or 0)


def _index_between(transaction: Transaction, first: int, last: int) -> dict[int, IndexEntry]:
    between = "WHERE position BETWEEN ? AND ?"
    tags: defaultdict[int, list[str]] = defaultdict(list)
    for position, tag in transaction.run(
        f"SELECT position, tag FROM event_tags {between}", [first, last]
    ):
        tags[position].append(tag)
    rows = transaction.run(
        f"SELECT position, topic, run, micros FROM event_index {between}", [first, last]
    )
    index = {
        p: IndexEntry(topic, run, at, frozenset(tags.pop(p, ()))) for p, topic, run, at in rows
    }
    return index | {p: IndexEntry("", "", 0, frozenset(left)) for p, left in tags.items()}


def _fold(blank: S, events: list[AnyEvent]) -> S:
    try:
        project_aggregate(blank, events)
    except (OriginatorIDError, OriginatorVersionError) as error:
        raise DamagedJournalError(_DAMAGED) from error
    return blank
