"""The journal's tables in PostgreSQL, reached through the library's datastore."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from psycopg.rows import DictRow, tuple_row

from adapters.store.database import check_format, select, unusable
from adapters.store.journal import create_tables
from adapters.store.postgres_connection import PostgresServer, settings_statement
from application.errors import JournalError

_BUSY_S = 60
# A dump restores to a new table or database, a rebuilt server is a new cluster, and recovery to a
# point in time or a failover starts a new timeline.
_IDENTITY = """
    SELECT concat_ws('/', system_identifier, timeline, d.oid, to_regclass('stored_events')::oid)
    FROM pg_control_system(), pg_database d,
        (SELECT {timeline} AS timeline FROM pg_control_checkpoint()) t
    WHERE d.datname = current_database()
"""
# The last checkpoint may be minutes behind a failover, so the current timeline is asked for first.
_CHECKPOINTS_TIMELINE = "lpad(upper(to_hex(timeline_id)), 8, '0')"
_CURRENT_TIMELINE = (
    f"CASE WHEN pg_is_in_recovery() THEN {_CHECKPOINTS_TIMELINE} "
    "ELSE left(pg_walfile_name(pg_current_wal_lsn()), 8) END"
)


def lock_key(name: str) -> int:
    return zlib.crc32(f"onbase-sync {name}".encode())


class _Datastore(PostgresDatastore):
    """The library's pool of one connection, which also gets our session settings."""

    def __init__(self, schema: str, *, read_only: bool) -> None:
        self._settings = settings_statement(read_only=read_only)
        super().__init__(
            "", "", "", "", "", schema=schema, lock_timeout=_BUSY_S, connect_timeout=10
        )

    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], None]:
        the_librarys, settings = super().after_connect_func(), self._settings

        def after_connect(connection: psycopg.Connection[Any]) -> None:
            the_librarys(connection)
            connection.execute(*settings)

        return after_connect


class _PostgresRecorder(PostgresApplicationRecorder):
    """Lets the events and their index share one transaction, which is never retried."""

    def lock_within(self, cursor: psycopg.Cursor[DictRow]) -> None:
        self._lock_table(cursor)

    def insert_within(
        self, cursor: psycopg.Cursor[DictRow], events: Sequence[StoredEvent]
    ) -> Sequence[int]:
        self._insert_stored_events(cursor, events)
        return self._fetch_ids_after_insert_events(cursor, events) or []


class _PostgresTransaction:
    def __init__(self, cursor: psycopg.Cursor[DictRow], recorder: _PostgresRecorder) -> None:
        self._library_cursor = cursor
        self._cursor = cursor.connection.cursor(row_factory=tuple_row)
        self._recorder = recorder

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        self._cursor.execute(sql.replace("?", "%s"), parameters)
        return self._cursor.fetchall() if self._cursor.description else []

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._cursor.executemany(sql.replace("?", "%s"), rows)

    def insert_events(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        return self._recorder.insert_within(self._library_cursor, events)


class PostgresDatabase:
    events = (
        "(SELECT notification_id AS position, originator_id, replace(originator_id::text, '-', '') "
        "AS stream, originator_version AS version, topic, COALESCE(state, '') AS state "
        "FROM stored_events)"
    )
    position_column = "notification_id"
    keyed_table = ""
    table_named = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?"

    def __init__(self, server: PostgresServer, schema: str, *, read_only: bool) -> None:
        self.name = server.name
        self._datastore = _Datastore(schema, read_only=read_only)
        # The library takes five of libpq's parameters; a URL can hold any.
        pool = self._datastore.pool
        assert isinstance(pool.kwargs, dict)
        pool.kwargs = {"row_factory": pool.kwargs["row_factory"], **server.parameters}
        self.recorder = _PostgresRecorder(self._datastore)

    def close(self) -> None:
        self._datastore.close()

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[_PostgresTransaction]:
        try:
            with self._datastore.transaction(commit=True) as cursor:
                if write:
                    self.recorder.lock_within(cursor)
                yield _PostgresTransaction(cursor, self.recorder)
        except PersistenceError as error:
            raise unusable(self.name, error) from error

    def check_format(self) -> int:
        with self.transaction(write=False) as transaction:
            rows = transaction.run(
                "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() "
                "AND tablename IN ('journal_format', 'stored_events')"
            )
            tables = {name for (name,) in rows}
            if tables == {"stored_events"} and not transaction.run("TABLE stored_events LIMIT 1"):
                tables.clear()  # a first run was cut off while it created the tables
            return check_format(self.name, transaction, tables)

    def create(self) -> None:
        try:
            self.recorder.create_table()
        except PersistenceError as error:
            raise unusable(self.name, error) from error
        with self.transaction(write=True) as transaction:
            create_tables(self, transaction)

    def identity(self) -> str:
        try:
            [(identity,)] = select(self, _IDENTITY.format(timeline=_CURRENT_TIMELINE))
        except JournalError:  # a managed server, such as Aurora, may refuse the WAL functions
            [(identity,)] = select(self, _IDENTITY.format(timeline=_CHECKPOINTS_TIMELINE))
        return str(identity)

    def is_locked(self, job: str) -> bool:
        return bool(
            select(
                self,
                "SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database WHERE granted AND "
                "locktype = 'advisory' AND objid::bigint = ? AND d.datname = current_database()",
                [lock_key(job)],
            )
        )

    def structural_faults(self) -> list[str]:
        return []  # PostgreSQL has no such check without the amcheck extension
