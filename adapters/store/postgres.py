"""The journal in PostgreSQL, where a standby host can take over."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from eventsourcing.persistence import PersistenceError
from platformdirs import user_state_path

from adapters.store.database import LoadKey, unusable
from adapters.store.index import INDEX_TABLES
from adapters.store.inspector import SqlInspector
from adapters.store.journal import SqlJournal, is_outdated
from adapters.store.postgres_connection import PostgresServer, PostgresSession
from adapters.store.postgres_database import PostgresDatabase, lock_key
from adapters.store.trace_file import SqliteTraceFile
from application.errors import (
    AlreadyRunningError,
    JournalError,
    LockLostError,
    NoJournalError,
    OutdatedJournalError,
)
from domain.journal.run import Job


class PostgresStore:
    """A journal in one schema of a PostgreSQL database, with advisory locks for the jobs."""

    def __init__(self, url: str, load_key: LoadKey = lambda: None) -> None:
        self._load_key = load_key
        self._server = PostgresServer(url)
        self.name = self._server.name
        self.trace = SqliteTraceFile(_trace_path(self._server.given))

    @contextmanager
    def lock(self, job: Job) -> Iterator["_AdvisoryLock"]:
        with self._server.session() as session:
            if not session.ask("SELECT pg_try_advisory_lock(%s)", [lock_key(job)]):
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
            database.identity()  # every run records it

    @contextmanager
    def write(self) -> Iterator[SqlJournal]:
        sign = self._load_key()
        with ExitStack() as stack:
            with self._server.session() as session:  # both jobs may start at once
                session.ask("SELECT pg_advisory_lock(%s)", [lock_key("setup")])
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
        """ANALYZE replaces the planner's statistics, which hold samples of the values."""
        warnings: list[str | None] = []
        with self._server.session() as session:
            # PostgreSQL skips a table that this role does not own, with no more than a warning.
            session.connection.add_notice_handler(lambda it: warnings.append(it.message_primary))
            session.ask(f"VACUUM (FULL, ANALYZE) stored_events, {', '.join(INDEX_TABLES)}")
        if warnings:
            raise JournalError(f"the journal {self.name} cannot be compacted: {warnings[0]}.")

    def _open(self, *, read_only: bool = False) -> closing[PostgresDatabase]:
        # Connecting directly first gives libpq's own error, where the pool would only time out.
        with self._server.session() as session:
            schema = session.ask("SELECT current_schema()")
        try:
            return closing(PostgresDatabase(self._server, schema or "public", read_only=read_only))
        except PersistenceError as error:
            raise unusable(self.name, error) from error


def _trace_path(given: dict[str, Any]) -> Path:
    """There is no file to lie beside, so it is in the account's folder for programs' state."""
    place = [given.get(name) for name in ("service", "host", "port", "dbname", "user", "options")]
    name = hashlib.sha256(repr(place).encode()).hexdigest()[:16]
    try:
        folder = user_state_path("onbase-sync", appauthor=False).absolute()
    except RuntimeError:  # the account has no home, so its trace cannot be kept and each run warns
        folder = Path(os.devnull, "no home folder")
    return folder / f"{name}.trace"


class _AdvisoryLock:
    """The lock lasts exactly as long as its session."""

    def __init__(self, session: PostgresSession) -> None:
        self._session = session

    def confirm(self) -> None:
        try:
            is_own = self._session.is_own()
        except JournalError as error:
            raise LockLostError("its session with PostgreSQL ended") from error
        if not is_own:
            raise LockLostError("a pooler gave its session with PostgreSQL to another client")
