"""The journal in PostgreSQL, where a standby host can take over."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import psycopg
from eventsourcing.persistence import PersistenceError
from platformdirs import user_state_path
from psycopg.conninfo import conninfo_to_dict

from adapters.http.remote import is_loopback
from adapters.store.database import LoadKey, unusable
from adapters.store.index import INDEX_TABLES
from adapters.store.inspector import SqlInspector
from adapters.store.journal import SqlJournal, is_outdated
from adapters.store.postgres_database import PostgresDatabase, lock_key
from adapters.store.trace_file import SqliteTraceFile
from application.errors import (
    AlreadyRunningError,
    JournalError,
    LockLostError,
    NoJournalError,
    OutdatedJournalError,
    SettingsError,
)
from domain.journal.run import Job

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
            if not self._ask(session, "SELECT pg_try_advisory_lock(%s)", lock_key(job)):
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
                self._ask(session, "SELECT pg_advisory_lock(%s)", lock_key("setup"))
                database = stack.enter_context(self._open(self._parameters))
                try:
                    database.check_format()
                except NoJournalError:
                    database.create()
            yield SqlJournal(database, sign)

    @contextmanager
    def read(self) -> Iterator[SqlInspector]:
        options = f"{self._parameters['options']} -c default_transaction_read_only=on"
        with self._open(self._parameters | {"options": options}) as database:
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
        """ANALYZE replaces the planner's statistics, which hold samples of the values."""
        warnings: list[str | None] = []
        with self._session() as session:
            # PostgreSQL skips a table that this role does not own, with no more than a warning.
            session.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
            try:
                session.execute(f"VACUUM (FULL, ANALYZE) stored_events, {', '.join(INDEX_TABLES)}")
            except psycopg.Error as error:
                raise unusable(self.name, error) from error
        if warnings:
            raise JournalError(f"the journal {self.name} cannot be compacted: {warnings[0]}.")

    def _open(self, parameters: dict[str, Any]) -> closing[PostgresDatabase]:
        # Connecting directly first gives libpq's own error, where the pool would only time out.
        with self._session() as session:
            schema = self._ask(session, "SELECT current_schema()")
        try:
            return closing(PostgresDatabase(self.name, parameters, schema or "public"))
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


class _AdvisoryLock:
    """The lock lasts exactly as long as its session."""

    def __init__(self, session: psycopg.Connection[Any]) -> None:
        self._session = session

    def confirm(self) -> None:
        try:
            self._session.execute("SELECT 1")
        except psycopg.Error as error:
            raise LockLostError("its session with PostgreSQL ended") from error
