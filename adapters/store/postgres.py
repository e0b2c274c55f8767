"""The journal in PostgreSQL, where a standby host can take over."""

import hashlib
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import psycopg
from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from platformdirs import user_state_path
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, tuple_row

from adapters.http.remote import is_loopback
from adapters.store.database import LoadKey, check_format, create_tables, select, unusable
from adapters.store.journal import SqlJournal
from adapters.store.reader import SqlReader
from adapters.store.trace_file import SqliteTraceFile
from application.errors import (
    AlreadyRunningError,
    JournalError,
    LockLostError,
    NoJournalError,
    SettingsError,
)
from domain.journal.run import Job

_BUSY_S = 60
# So that each end notices within a minute when the other has vanished. Keepalives do not fire
# while data is unacknowledged, which is what the user timeout is for.
_CLIENT_DEFAULTS = {
    "application_name": "onbase-sync",
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}
_SERVER_OPTIONS = (
    "-c tcp_keepalives_idle=30 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3 "
    "-c tcp_user_timeout=60000 -c synchronous_commit=on"
)

# A dump restores to a new table or database, a rebuilt server is a new cluster, and recovery to a
# point in time or a failover starts a new timeline.
_IDENTITY = """
    SELECT concat_ws('/', system_identifier, timeline, d.oid, 'stored_events'::regclass::oid)
    FROM pg_control_system(), pg_database d, (
        SELECT CASE WHEN pg_is_in_recovery() THEN lpad(upper(to_hex(timeline_id)), 8, '0')
            ELSE left(pg_walfile_name(pg_current_wal_lsn()), 8) END AS timeline
        FROM pg_control_checkpoint()
    ) t WHERE d.datname = current_database()
"""


class PostgresStore:
    def __init__(self, url: str, load_key: LoadKey = lambda: None) -> None:
        self._load_key = load_key
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error:
            raise SettingsError("the journal's postgresql:// URL is not valid.") from None
        hosts = str(given.get("host") or os.environ.get("PGHOST", "")).split(",")
        if (
            any("@" in host for host in hosts)
            or not str(given.get("port", 0)).replace(",", "").isdigit()
        ):
            raise SettingsError("the journal's URL is not valid. Percent-encode its password.")

        self._parameters: dict[str, Any] = {**_CLIENT_DEFAULTS, **given}
        self._parameters["options"] = f"{_SERVER_OPTIONS} {given.get('options', '')}"
        is_local = all(not host or host.startswith("/") or is_loopback(host) for host in hosts)
        if not is_local and "PGSSLMODE" not in os.environ:
            self._parameters.setdefault("sslmode", "verify-full")
        self.name = f"postgresql://{','.join(hosts)}/{given.get('dbname', '')}"
        self.trace = SqliteTraceFile(_trace_path(given))

    @contextmanager
    def lock(self, job: Job) -> Iterator["_AdvisoryLock"]:
        with self._session() as session:
            if not self._ask(session, "SELECT pg_try_advisory_lock(%s)", _lock_key(job)):
                raise AlreadyRunningError(job)
            try:
                yield _AdvisoryLock(session)
            finally:
                with suppress(psycopg.Error):  # closing frees it too, but only a moment later
                    session.execute("SELECT pg_advisory_unlock_all()")

    def check_writable(self) -> None:
        self._load_key()
        with self._session() as session:
            may_write = self._ask(
                session,
                "SELECT current_setting('transaction_read_only') = 'off' AND COALESCE("
                "has_table_privilege(to_regclass('stored_events'), 'INSERT'), "
                "has_schema_privilege(current_schema(), 'CREATE'))",
            )
        if not may_write:
            raise JournalError(f"this role may not write the journal {self.name}.")

    @contextmanager
    def write(self) -> Iterator[SqlJournal]:
        sign = self._load_key()
        with ExitStack() as stack:
            with self._session() as session:  # both jobs may start at once
                self._ask(session, "SELECT pg_advisory_lock(%s)", _lock_key("setup"))
                database = stack.enter_context(self._open(self._parameters))
                try:
                    database.check_format()
                except NoJournalError:
                    database.create()
            yield SqlJournal(database, database.check_format(), sign)

    @contextmanager
    def read(self) -> Iterator[SqlReader]:
        options = f"{self._parameters['options']} -c default_transaction_read_only=on"
        with self._open(self._parameters | {"options": options}) as database:
            yield SqlReader(database, database.check_format())

    def copy(self, file: Path) -> NoReturn:
        raise JournalError(f"backup copies a SQLite journal. For {self.name}, use pg_dump.")

    def _open(self, parameters: dict[str, Any]) -> closing["_Database"]:
        # Connecting directly first gives libpq's own error, where the pool would only time out.
        with self._session() as session:
            schema = self._ask(session, "SELECT current_schema()")
        try:
            return closing(_Database(self.name, parameters, schema or "public"))
        except PersistenceError as error:
            raise unusable(self.name, error) from error

    def _session(self) -> closing[psycopg.Connection[Any]]:
        try:
            return closing(psycopg.connect(autocommit=True, **self._parameters))
        except psycopg.Error as error:
            raise unusable(self.name, error) from error

    def _ask(self, session: psycopg.Connection[Any], sql: str, *parameters: object) -> Any:
        try:
            return session.execute(sql, parameters).fetchall()[0][0]
        except psycopg.Error as error:
            raise unusable(self.name, error) from error


def _trace_path(given: dict[str, Any]) -> Path:
    """There is no file to lie beside, so it is in the account's folder for programs' state."""
    place = [given.get(name) for name in ("service", "host", "port", "dbname", "user", "options")]
    name = hashlib.sha256(repr(place).encode()).hexdigest()[:16]
    return user_state_path("onbase-sync", appauthor=False).absolute() / f"{name}.trace"


def _lock_key(name: str) -> int:
    return zlib.crc32(f"onbase-sync {name}".encode())


class _AdvisoryLock:
    """The lock lasts exactly as long as its session."""

    def __init__(self, session: psycopg.Connection[Any]) -> None:
        self._session = session

    def confirm(self) -> None:
        try:
            self._session.execute("SELECT 1")
        except psycopg.Error as error:
            raise LockLostError("its session with PostgreSQL ended") from error


class _Recorder(PostgresApplicationRecorder):
    """Lets the events and their index share one transaction, which is never retried."""

    def lock_within(self, cursor: psycopg.Cursor[DictRow]) -> None:
        self._lock_table(cursor)

    def insert_within(
        self, cursor: psycopg.Cursor[DictRow], events: Sequence[StoredEvent]
    ) -> Sequence[int]:
        self._insert_stored_events(cursor, events)
        return self._fetch_ids_after_insert_events(cursor, events) or []


class _Transaction:
    def __init__(self, cursor: psycopg.Cursor[DictRow], recorder: _Recorder) -> None:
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


class _Database:
    events = (
        "(SELECT notification_id AS position, originator_id, replace(originator_id::text, '-', '') "
        "AS stream, originator_version AS version, topic, COALESCE(state, '') AS state "
        "FROM stored_events)"
    )
    keyed_table = ""

    def __init__(self, name: str, parameters: dict[str, Any], schema: str) -> None:
        self.name = name
        self._datastore = PostgresDatastore(
            "", "", "", "", "", schema=schema, lock_timeout=_BUSY_S, connect_timeout=10
        )
        # The library takes five of libpq's parameters; a URL can hold any.
        pool = self._datastore.pool
        assert isinstance(pool.kwargs, dict)
        pool.kwargs = {"row_factory": pool.kwargs["row_factory"], **parameters}
        self.recorder = _Recorder(self._datastore)

    def close(self) -> None:
        self._datastore.close()

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[_Transaction]:
        try:
            with self._datastore.transaction(commit=True) as cursor:
                if write:
                    self.recorder.lock_within(cursor)
                yield _Transaction(cursor, self.recorder)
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
        with self.transaction(write=False) as transaction:
            [(identity,)] = transaction.run(_IDENTITY)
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
