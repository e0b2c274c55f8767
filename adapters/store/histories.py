"""This module rebuilds aggregates, such as records, batches and runs, from their events.

A record that fails in every run gains events without end. Its state is therefore saved as a
snapshot, so that loading it costs the same however often it has failed. Snapshots are part of the
index: `verify` checks them against the events, and `reindex` drops them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import cast
from uuid import UUID

from eventsourcing.application import project_aggregate
from eventsourcing.domain import OriginatorIDError, OriginatorVersionError
from eventsourcing.persistence import EventStore, PersistenceError
from pydantic import TypeAdapter

from adapters.store.codec import EventMapper, PlainJson
from adapters.store.database import Database, select, select_among, unusable
from application.errors import DamagedJournalError
from domain.catalogue import AnyEvent, blank_aggregate
from domain.journal.history import JournaledAggregate
from domain.keywords.sync import KeywordSync, RecordState

_JSON = PlainJson()

_EVENTS_TO_A_SNAPSHOT = 8  # a record that never failed has fewer
_DAMAGED = (
    "the journal is damaged: events are missing from a history. onbase-sync verify says where."
)


# Snapshots


@dataclass(frozen=True)
class Snapshot:
    """This is a record's state after a given number of its events."""

    record_id: int
    version: int
    trouble_since: datetime | None
    state: RecordState

    @staticmethod
    def of(sync: KeywordSync) -> "Snapshot":
        return Snapshot(sync.record_id, sync.version, sync.trouble_since, sync.state)

    def restore(self, blank: JournaledAggregate | None) -> KeywordSync:
        """Puts this state into the caller's blank record, or else into a new one."""
        sync = blank if isinstance(blank, KeywordSync) else KeywordSync(self.record_id)
        sync.version = self.version
        sync.trouble_since = self.trouble_since
        sync.state = self.state
        return sync


class Snapshots:
    """This is the table of snapshots, which holds at most one for each record."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, streams: Sequence[UUID]) -> dict[UUID, Snapshot]:
        sql = "SELECT stream, state FROM snapshots WHERE stream IN ({})"
        rows = select_among(self._database, sql, [stream.hex for stream in streams])
        return {UUID(stream): _decode_snapshot(stream, state) for stream, state in rows}

    def all(self) -> Iterator[Snapshot]:
        for (stream,) in select(self._database, "SELECT stream FROM snapshots"):
            sql = "SELECT stream, state FROM snapshots WHERE stream = ?"
            yield from (_decode_snapshot(*row) for row in select(self._database, sql, [stream]))

    def save(self, syncs: Sequence[KeywordSync]) -> None:
        with self._database.transaction(write=True) as transaction:
            transaction.run_many(
                "INSERT INTO snapshots VALUES (?, ?) "
                "ON CONFLICT (stream) DO UPDATE SET state = excluded.state",
                [(sync.id.hex, _JSON.encode(Snapshot.of(sync)).decode()) for sync in syncs],
            )


def _decode_snapshot(stream: str, state: str) -> Snapshot:
    try:
        snapshot = _snapshot_validator().validate_python(_JSON.decode(state.encode()))
        if KeywordSync.create_id(snapshot.record_id).hex != stream:
            raise ValueError("it is another record's snapshot")
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise DamagedJournalError(
            "the journal's index holds a damaged snapshot; onbase-sync reindex rebuilds it."
        ) from error
    return snapshot


@cache
def _snapshot_validator() -> TypeAdapter[Snapshot]:
    return TypeAdapter(Snapshot)


# Rebuilding


class Histories:
    """This loads aggregates from their events and snapshots. Only a writer saves new snapshots."""

    def __init__(self, database: Database, *, is_writer: bool) -> None:
        self._database = database
        self._snapshots = Snapshots(database)
        self._is_writer = is_writer
        self._store: EventStore[UUID] = EventStore(EventMapper(), database.recorder)

    def replay(self, blank: JournaledAggregate, version: int | None) -> None:
        """Applies the events up to a version, or all of them, without using a snapshot."""
        _fold(blank, self._events(blank.id, up_to=version))

    def load_each(self, blanks: Sequence[JournaledAggregate]) -> None:
        by_stream = {blank.id: blank for blank in blanks}
        sql = f"SELECT DISTINCT stream FROM {self._database.events} e WHERE originator_id IN ({{}})"
        known = select_among(self._database, sql, [stream.hex for stream in by_stream])
        self._rebuild([UUID(stream) for (stream,) in known], by_stream)

    def load(self, streams: Iterable[str]) -> list[JournaledAggregate]:
        """Returns records that have a snapshot first, and the rest in the order they began."""
        return self._rebuild(list(map(UUID, streams)), {})

    def wrong_snapshots(self) -> int:
        """Counts the snapshots that differ from what their events give."""

        def is_wrong(snapshot: Snapshot) -> bool:
            self.replay(sync := KeywordSync(snapshot.record_id), snapshot.version)
            return Snapshot.of(sync) != snapshot

        return sum(map(is_wrong, self._snapshots.all()))

    def _rebuild(
        self, streams: list[UUID], blanks: dict[UUID, JournaledAggregate]
    ) -> list[JournaledAggregate]:
        snapshots = self._snapshots_of(streams)
        resumed, from_start, worth_a_snapshot = [], [], []
        for stream in streams:
            aggregate, snapshot = blanks.get(stream), snapshots.get(stream)
            events = self._events(stream, after=snapshot.version if snapshot else None)
            if snapshot:
                aggregate = snapshot.restore(aggregate)
                resumed.append(aggregate)
            elif events:
                aggregate = aggregate or blank_aggregate(events[0])
                from_start.append((events[0].timestamp, aggregate))
            else:
                raise DamagedJournalError(_DAMAGED)
            _fold(aggregate, events)
            if isinstance(aggregate, KeywordSync) and len(events) >= _EVENTS_TO_A_SNAPSHOT:
                worth_a_snapshot.append(aggregate)
        if worth_a_snapshot and self._is_writer:
            self._snapshots.save(worth_a_snapshot)
        from_start.sort(key=lambda pair: pair[0])
        return [*resumed, *(aggregate for _, aggregate in from_start)]

    def _snapshots_of(self, streams: Sequence[UUID]) -> dict[UUID, Snapshot]:
        return self._snapshots.of(streams)

    def _events(
        self, stream: UUID, after: int | None = None, up_to: int | None = None
    ) -> list[AnyEvent]:
        try:
            return cast(list[AnyEvent], list(self._store.get(stream, gt=after, lte=up_to)))
        except PersistenceError as error:
            raise unusable(self._database.name, error) from error


def _fold(aggregate: JournaledAggregate, events: list[AnyEvent]) -> None:
    try:
        project_aggregate(aggregate, events)
    except (OriginatorIDError, OriginatorVersionError) as error:
        raise DamagedJournalError(_DAMAGED) from error
