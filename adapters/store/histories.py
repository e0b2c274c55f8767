"""Records, batches and runs, rebuilt from their events by the library's event store."""

from collections.abc import Iterable, Sequence
from typing import cast
from uuid import UUID

from eventsourcing.application import project_aggregate
from eventsourcing.domain import OriginatorIDError, OriginatorVersionError
from eventsourcing.persistence import EventStore, PersistenceError

from adapters.store.codec import EventMapper
from adapters.store.database import Database, select_among, unusable
from adapters.store.snapshots import Snapshot, Snapshots
from application.errors import DamagedJournalError
from domain.catalogue import AnyEvent, blank_aggregate
from domain.journal.history import JournaledAggregate
from domain.keywords.sync import KeywordSync

_EVENTS_TO_A_SNAPSHOT = 8  # more than a record has that never failed
_DAMAGED = (
    "the journal is damaged: events are missing from a history. onbase-sync verify says where."
)


class Histories:
    """Only a writer takes new snapshots."""

    def __init__(self, database: Database, *, is_writer: bool) -> None:
        self._database = database
        self._snapshots = Snapshots(database)
        self._is_writer = is_writer
        self._store: EventStore[UUID] = EventStore(EventMapper(), database.recorder)

    def replay(self, blank: JournaledAggregate, version: int | None) -> None:
        """From the events alone."""
        _fold(blank, self._events(blank.id, up_to=version))

    def load_each(self, blanks: Sequence[JournaledAggregate]) -> None:
        by_stream = {blank.id: blank for blank in blanks}
        sql = f"SELECT DISTINCT stream FROM {self._database.events} e WHERE originator_id IN ({{}})"
        known = select_among(self._database, sql, [stream.hex for stream in by_stream])
        self._rebuild([UUID(stream) for (stream,) in known], by_stream)

    def load(self, streams: Iterable[str]) -> list[JournaledAggregate]:
        """In the order in which their histories began, apart from records, which have their ids."""
        return self._rebuild(list(map(UUID, streams)), {})

    def wrong_snapshots(self) -> int:
        def is_wrong(snapshot: Snapshot) -> bool:
            self.replay(sync := KeywordSync(snapshot.record_id), snapshot.version)
            return Snapshot.of(sync) != snapshot

        return sum(map(is_wrong, self._snapshots.all()))

    def _rebuild(
        self, streams: list[UUID], blanks: dict[UUID, JournaledAggregate]
    ) -> list[JournaledAggregate]:
        snapshots = self._snapshots_of(streams)
        resumed, dated, long = [], [], []
        for stream in streams:
            aggregate, snapshot = blanks.get(stream), snapshots.get(stream)
            events = self._events(stream, after=snapshot.version if snapshot else None)
            if snapshot:
                blank = (
                    aggregate
                    if isinstance(aggregate, KeywordSync)
                    else KeywordSync(snapshot.record_id)
                )
                resumed.append(aggregate := snapshot.restore(blank))
            elif events:
                dated.append(
                    (events[0].timestamp, aggregate := aggregate or blank_aggregate(events[0]))
                )
            else:
                raise DamagedJournalError(_DAMAGED)
            _fold(aggregate, events)
            if isinstance(aggregate, KeywordSync) and len(events) >= _EVENTS_TO_A_SNAPSHOT:
                long.append(aggregate)
        if long and self._is_writer:
            self._snapshots.keep(long)
        return [*resumed, *(aggregate for _, aggregate in sorted(dated, key=lambda pair: pair[0]))]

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
