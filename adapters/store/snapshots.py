"""A stuck record's state, kept so that loading it costs the same however often it has failed.

Snapshots are part of the index: `verify` holds them to the events, and `reindex` drops them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from uuid import UUID

from pydantic import TypeAdapter

from adapters.store.codec import PlainJson
from adapters.store.database import Database, select, select_among
from application.errors import DamagedJournalError
from domain.keywords.sync import KeywordSync, RecordState

_JSON = PlainJson()


@dataclass(frozen=True)
class Snapshot:
    record_id: int
    version: int
    trouble_since: datetime | None
    state: RecordState

    @staticmethod
    def of(sync: KeywordSync) -> "Snapshot":
        return Snapshot(sync.record_id, sync.version, sync.trouble_since, sync.state)

    def restore(self, blank: KeywordSync) -> KeywordSync:
        blank.version, blank.trouble_since, blank.state = (
            self.version,
            self.trouble_since,
            self.state,
        )
        return blank


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, streams: Sequence[UUID]) -> dict[UUID, Snapshot]:
        sql = "SELECT stream, state FROM snapshots WHERE stream IN ({})"
        rows = select_among(self._database, sql, [stream.hex for stream in streams])
        return {UUID(stream): _decode(stream, state) for stream, state in rows}

    def all(self) -> Iterator[Snapshot]:
        for (stream,) in select(self._database, "SELECT stream FROM snapshots"):
            sql = "SELECT stream, state FROM snapshots WHERE stream = ?"
            yield from (_decode(*row) for row in select(self._database, sql, [stream]))

    def keep(self, syncs: Sequence[KeywordSync]) -> None:
        with self._database.transaction(write=True) as transaction:
            transaction.run_many(
                "INSERT INTO snapshots VALUES (?, ?) "
                "ON CONFLICT (stream) DO UPDATE SET state = excluded.state",
                [(sync.id.hex, _JSON.encode(Snapshot.of(sync)).decode()) for sync in syncs],
            )


def _decode(stream: str, state: str) -> Snapshot:
    try:
        snapshot = _validator().validate_python(_JSON.decode(state.encode()))
        if KeywordSync.create_id(snapshot.record_id).hex != stream:
            raise ValueError("another record's")
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise DamagedJournalError(
            "the journal's index holds a damaged snapshot; onbase-sync reindex rebuilds it."
        ) from error
    return snapshot


@cache
def _validator() -> TypeAdapter[Snapshot]:
    return TypeAdapter(Snapshot)
