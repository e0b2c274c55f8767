"""This module keeps the journal in PostgreSQL, where a standby host can take over."""

import hashlib
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import psycopg
from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from platformdirs import user_state_path
from psycopg.rows import DictRow, tuple_row

from adapters.store.database import LoadKey, check_format, select, unusable
from adapters.store.index import INDEX_TABLES
from adapters.store.journal import SqlJournal, create_tables, is_outdated
from adapters.store.postgres_connection import PostgresServer, PostgresSession, settings_statement
from adapters.store.reader import SqlInspector
from adapters.store.trace_file import SqliteTraceFile
from application.errors import (
    AlreadyRunningError,
    JournalError,
    LockLostError,
    NoJournalError,
    OutdatedJournalError,
)
from domain.journal.run import Job

_BUSY_S = 60
# Every kind of restore changes this identity. A dump is restored to a new table or database. A
# rebuilt server is a new cluster. A failover or a point-in-time recovery starts a new timeline.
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


class PostgresStore:
    """This is the `Store` port for one schema of PostgreSQL. Each job has an advisory lock."""

    def __init__(self, url: str, load_key: LoadKey = lambda: None) -> None:
        self._load_key = load_key
        self._server = PostgresServer(url)
        self.name = self._server.name
        self.trace = SqliteTraceFile(_trace_path(self._server.given))

    @contextmanager
    def lock(self, job: Job) -> Iterator["_AdvisoryLock"]:
        with self._server.session() as session:
            if not session.ask("SELECT pg_try_advisory_lock(%s)", [_lock_key(job)]):
                raise AlreadyRunningError(job)
            try:
                yield _AdvisoryLock(session)
            finally:
                with suppress(JournalError):  # closing frees it too, but only a moment later
                    session.ask("SELECT pg_advisory_unlock_all()")

    def check_writable(self) -> None:
        self._load_key()
        with self._server.session() as session:
            may_write = session.ask(
                "SELECT current_setting('transaction_read_only') = 'off' AND COALESCE("
                "has_table_privilege(to_regclass('stored_events'), 'INSERT'), "
                "has_schema_privilege(current_schema(), 'CREATE'))",
            )
        if not may_write:
            raise JournalError(f"this role may not write the journal {self.name}.")
        with self._open(read_only=True) as database:
            database.identity()  # every run records this, so the role must be able to read it

    @contextmanager
    def write(self) -> Iterator[SqlJournal]:
        sign = self._load_key()
        with ExitStack() as stack:
            with self._server.session() as session:  # both jobs may start at once
                session.ask("SELECT pg_advisory_lock(%s)", [_lock_key("setup")])
                database = stack.enter_context(self._open())
                try:
                    database.check_format()
                except NoJournalError:
                    database.create()
            yield SqlJournal(database, sign)

    @contextmanager
    def read(self) -> Iterator[SqlInspector]:
        with self._open(read_only=True) as database:
            if is_outdated(database):
                raise OutdatedJournalError(self.name)
            yield SqlInspector(database)

    def is_outdated(self) -> bool:
        try:
            with self.read():
                return False
        except OutdatedJournalError:
            return True

    def copy(self, file: Path) -> NoReturn:
        raise JournalError(f"backup copies a SQLite journal. For {self.name}, use pg_dump.")

    def compact(self) -> None:
        """Rewrites the tables. ANALYZE also replaces the statistics, which hold sample values."""
        warnings: list[str | None] = []
        with self._server.session() as session:
            # PostgreSQL skips a table that this role does not own, with no more than a warning.
            session.connection.add_notice_handler(lambda it: warnings.append(it.message_primary))
            session.ask(f"VACUUM (FULL, ANALYZE) stored_events, {', '.join(INDEX_TABLES)}")
        if warnings:
            raise JournalError(f"the journal {self.name} cannot be compacted: {warnings[0]}.")

    def _open(self, *, read_only: bool = False) -> closing["_PostgresDatabase"]:
        # Connecting directly first gives libpq's own error, where the pool would only time out.
        with self._server.session() as session:
            schema = session.ask("SELECT current_schema()")
        try:
            return closing(_PostgresDatabase(self._server, schema or "public", read_only=read_only))
        except PersistenceError as error:
            raise unusable(self.name, error) from error


def _trace_path(given: dict[str, Any]) -> Path:
    """With no journal file to lie beside, the trace goes in the account's state folder."""
    place = [given.get(name) for name in ("service", "host", "port", "dbname", "user", "options")]
    name = hashlib.sha256(repr(place).encode()).hexdigest()[:16]
    try:
        folder = user_state_path("onbase-sync", appauthor=False).absolute()
    except RuntimeError:  # the account has no home, so its trace cannot be kept and each run warns
        folder = Path(os.devnull, "no home folder")
    return folder / f"{name}.trace"


class _AdvisoryLock:
    """This is a lock that we hold. It lasts exactly as long as its session."""

    def __init__(self, session: PostgresSession) -> None:
        self._session = session

    def confirm(self) -> None:
        try:
            is_own = self._session.is_own()
        except JournalError as error:
            raise LockLostError("its session with PostgreSQL ended") from error
        if not is_own:
            raise LockLostError("a pooler gave its session with PostgreSQL to another client")


# The tables, reached through the eventsourcing library's datastore


def _lock_key(name: str) -> int:
    return zlib.crc32(f"onbase-sync {name}".encode())


class _PostgresDatastore(PostgresDatastore):
    """This is the library's pool of one connection, with our session settings added."""

    def __init__(self, schema: str, *, read_only: bool) -> None:
        self._settings = settings_statement(read_only=read_only)
        super().__init__(
            "", "", "", "", "", schema=schema, lock_timeout=_BUSY_S, connect_timeout=10
        )

    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], None]:
        library_setup, settings = super().after_connect_func(), self._settings

        def after_connect(connection: psycopg.Connection[Any]) -> None:
            library_setup(connection)
            connection.execute(*settings)

        return after_connect


class _PostgresRecorder(PostgresApplicationRecorder):
    """This inserts events within our own transaction, and without the library's retries."""

    def lock_within(self, cursor: psycopg.Cursor[DictRow]) -> None:
        self._lock_table(cursor)

    def insert_within(
        self, cursor: psycopg.Cursor[DictRow], events: Sequence[StoredEvent]
    ) -> Sequence[int]:
        self._insert_stored_events(cursor, events)
        return self._fetch_ids_after_insert_events(cursor, events) or []


class _PostgresTransaction:
    """This is the `Transaction` protocol for PostgreSQL."""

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


class _PostgresDatabase:
    """This is the `Database` protocol for PostgreSQL."""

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
        self._datastore = _PostgresDatastore(schema, read_only=read_only)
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
                [_lock_key(job)],
            )
        )

    def structural_faults(self) -> list[str]:
        return []  # PostgreSQL has no such check without the amcheck extension
