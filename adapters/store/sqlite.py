"""This module keeps the journal in one SQLite file, for one host."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteDatastore,
)

from adapters.store.database import LoadKey, check_format, select, unusable
from adapters.store.files import (
    HeldLockFile,
    check_lock_files,
    create_for_owner_of,
    file_lock,
    is_locked,
    is_readable,
    is_writable,
)
from adapters.store.journal import SqlJournal, create_tables, is_outdated
from adapters.store.reader import SqlInspector
from adapters.store.sqlite_file import (
    OpenFiles,
    compact,
    copy_database,
    drafted_copy,
    journal_mode,
    uri_for_reading,
    uri_of,
)
from adapters.store.trace_file import SqliteTraceFile
from application.errors import JournalError, JournalGoneError, NoJournalError, SettingsError
from domain.journal.run import Job

_BUSY_S = 60
_WRITES_TO_A_CHECKPOINT = 100  # about 4 MB of log, as with SQLite's own default


class SqliteStore:
    """This is the `Store` port for SQLite. Each job's lock is a file beside the journal."""

    def __init__(self, path: Path, load_key: LoadKey = lambda: None) -> None:
        self._load_key = load_key
        self._path = path.resolve()  # two names for one journal must share its locks
        self.name = str(self._path)
        self.trace = SqliteTraceFile.beside(self._path)
        self._private_copy = _PrivateCopy(self._path)

    def lock(self, job: Job) -> AbstractContextManager[HeldLockFile]:
        self._require_write_access()
        return file_lock(self._path, job)

    def check_writable(self) -> None:
        self._require_write_access()
        check_lock_files(self._path)

    def _require_write_access(self) -> None:
        self._load_key()
        path, folder = self._path, self._path.parent
        if not folder.is_dir():  # not created: a mistyped path would start an empty history
            raise SettingsError(f"the journal's folder {folder} does not exist. Create it.")
        if path.is_dir():
            raise SettingsError(f"the journal {path} is a folder. Name a file.")
        if not is_writable(path):
            raise JournalError(f"this account may not write the journal {path} or its folder.")

    @contextmanager
    def write(self) -> Iterator[SqlJournal]:
        sign = self._load_key()
        with ExitStack() as stack:
            with file_lock(self._path, "setup", _BUSY_S):  # both jobs may start at once
                create_for_owner_of(self._path, None)
                database = stack.enter_context(
                    closing(_SqliteDatabase(self._path, uri_of(self._path, "mode=rw")))
                )
                try:
                    database.check_format()
                except NoJournalError:
                    self._path.chmod(0o600)
                    database.create()
                database.pragma(f"journal_mode = {journal_mode(self._path)}")
                database.pragma("synchronous = FULL")
                database.pragma("wal_autocheckpoint = 0")  # see _SqliteDatabase._checkpoint
                database.files = OpenFiles(self._path)
            yield SqlJournal(database, sign)

    def is_outdated(self) -> bool:
        with self._open_to_read() as database:
            return is_outdated(database)

    @contextmanager
    def read(self) -> Iterator[SqlInspector]:
        with self._open_to_read() as database:
            if not is_outdated(database):
                yield SqlInspector(database)
                return
            with self._private_copy.open(database) as copy:
                yield SqlInspector(copy, is_locked=database.is_locked)

    @contextmanager
    def _open_to_read(self) -> Iterator["_SqliteDatabase"]:
        if not self._path.exists():
            raise NoJournalError(
                f"there is no journal at {self._path}. Check the path, unless no job has run yet."
            )
        if not is_readable(self._path):
            raise JournalError(
                f"the journal {self._path} is not a file that this account can read."
            )
        with ExitStack() as stack:
            uri = uri_for_reading(self._path, stack)
            database = stack.enter_context(closing(_SqliteDatabase(self._path, uri)))
            database.pragma("query_only = ON")
            database.check_format()
            yield database

    @contextmanager
    def copy(self, file: Path) -> Iterator[SqlInspector]:
        with (
            self._open_to_read(),
            drafted_copy(self._path, file) as draft,
            SqliteStore(draft).read() as copy,
        ):
            yield copy

    def compact(self) -> None:
        try:
            compact(uri_of(self._path, "mode=rw"), _BUSY_S)
        except sqlite3.Error as error:
            raise JournalError(f"the journal {self.name} cannot be compacted: {error}.") from error


class _PrivateCopy:
    """This is a temporary copy of an outdated journal, with a new index.

    A reader needs the current index, and may not change the journal itself. The copy is reused
    until the journal grows, since the console reads for every page. Its folder is open to this
    account alone, and is removed when the program ends.
    """

    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._folder: TemporaryDirectory[str] | None = None
        self._last_event: list[Any] = []
        self._lock = threading.Lock()

    @contextmanager
    def open(self, original: "_SqliteDatabase") -> Iterator["_SqliteDatabase"]:
        sql = f"SELECT position, state FROM {original.events} e ORDER BY position DESC LIMIT 1"
        with self._lock:
            last_event = select(original, sql)
            if self._folder is None or last_event != self._last_event:
                self._folder, self._last_event = self._make(), last_event
            folder = self._folder  # this reference keeps the folder, if a newer copy replaces it
        with closing(self._database_in(folder, "mode=ro")) as copy:
            yield copy

    def _make(self) -> TemporaryDirectory[str]:
        try:
            folder = TemporaryDirectory(prefix="onbase-sync-")
            copy_database(self._journal, Path(folder.name, "journal.db"))
        except (OSError, sqlite3.Error) as error:
            raise JournalError(
                f"the journal {self._journal} is of an earlier release, and the temporary copy "
                f"through which it is read cannot be made: {error}."
            ) from error
        with closing(self._database_in(folder, "mode=rw")) as copy:
            copy.pragma("synchronous = OFF")
            SqlJournal(copy, None).reindex(past_damage=True)  # `verify` must be able to report it
        return folder

    def _database_in(self, folder: TemporaryDirectory[str], mode: str) -> "_SqliteDatabase":
        return _SqliteDatabase(self._journal, uri_of(Path(folder.name, "journal.db"), mode))


class _SqlitePool(SQLiteConnectionPool):
    """This opens connections without the library's own set-up.

    The library would switch any file to WAL, even a backup or another program's database, and would
    cache only one prepared statement.
    """

    def _create_connection(self) -> SQLiteConnection:
        connection = sqlite3.connect(self.db_name, timeout=_BUSY_S, isolation_level=None, uri=True)
        connection.row_factory = sqlite3.Row
        return SQLiteConnection(connection, max_age=None)


class _SqliteRecorder(SQLiteApplicationRecorder):
    """This inserts events within our own transaction, so that their index rows can share it."""

    def __init__(self, datastore: SQLiteDatastore) -> None:
        super().__init__(datastore)
        # The library's INSERT names no columns, which fails once a purge has added one.
        self.insert_events_statement = (
            "INSERT INTO stored_events (originator_id, originator_version, topic, state) "
            "VALUES (?, ?, ?, ?)"
        )

    def insert_within(self, cursor: SQLiteCursor, events: Sequence[StoredEvent]) -> Sequence[int]:
        return self._insert_events(cursor, events) or []


class _SqliteTransaction:
    """This is the `Transaction` protocol for SQLite."""

    def __init__(self, cursor: SQLiteCursor, recorder: _SqliteRecorder) -> None:
        self._cursor = cursor
        self._recorder = recorder
        cursor.sqlite_cursor.row_factory = None

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self._cursor.sqlite_cursor.execute(sql, parameters).fetchall()

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        if rows:
            self._cursor.sqlite_cursor.executemany(sql, rows)

    def insert_events(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        return self._recorder.insert_within(self._cursor, events)


class _SqliteDatabase:
    """This is the `Database` protocol for SQLite."""

    events = (
        "(SELECT rowid AS position, originator_id, originator_id AS stream, originator_version "
        "AS version, topic, CAST(COALESCE(state, '') AS BLOB) AS state FROM stored_events)"
    )
    position_column = "rowid"
    keyed_table = "WITHOUT ROWID"
    table_named = "SELECT 1 FROM sqlite_master WHERE name = ?"

    def __init__(self, name: Path, uri: str) -> None:
        self.name = str(name)
        self.files: OpenFiles | None = None  # only a writer watches its files
        self._uri = uri
        self._writes = count()  # the first write checkpoints too, in case every run is short
        self._datastore = SQLiteDatastore(uri)
        self._datastore.pool = _SqlitePool(db_name=uri, pool_size=1, max_overflow=0)
        self.recorder = _SqliteRecorder(self._datastore)

    def close(self) -> None:
        self._datastore.close()

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[_SqliteTransaction]:
        with self._transaction(commit=write) as transaction:
            if write:  # the library's BEGIN is deferred, so this waits for the write lock
                transaction.run("DELETE FROM journal_format WHERE 0")
            yield transaction
        if write and self.files:
            # Check after the write, so that a journal which is moved back has this event too.
            if not self.files.are_in_place():
                raise JournalGoneError(self.name)
            if next(self._writes) % _WRITES_TO_A_CHECKPOINT == 0:
                self._checkpoint()

    def _checkpoint(self) -> None:
        """Copies the write-ahead log into the file, while a second connection keeps writers out.

        SQLite's automatic checkpoint may overlap another job's write. Before 3.51.3, that can
        corrupt the database (the "WAL-reset bug" at sqlite.org/wal.html). A checkpoint that fails
        loses nothing, since the log is durable, so it is left to the next one.
        """
        with (
            suppress(sqlite3.Error, JournalError),
            closing(sqlite3.connect(self._uri, timeout=1, isolation_level=None, uri=True)) as guard,
        ):
            guard.execute("BEGIN IMMEDIATE")
            self.pragma("wal_checkpoint(PASSIVE)")

    def pragma(self, setting: str) -> list[Any]:
        try:
            with (
                self._datastore.get_connection(commit=False) as connection,
                connection.cursor() as c,
            ):
                return c.execute(f"PRAGMA {setting}").fetchall()
        except (PersistenceError, sqlite3.Error) as error:
            raise unusable(self.name, error) from error

    def check_format(self) -> int:
        with self._transaction(commit=False) as transaction:
            tables = {name for (name,) in transaction.run("SELECT name FROM sqlite_master")}
            return check_format(self.name, transaction, tables)

    def create(self) -> None:
        with self._transaction(commit=True) as transaction:
            for statement in self.recorder.create_table_statements:
                transaction.run(statement)
            create_tables(self, transaction)

    def identity(self) -> None:
        return None

    def is_locked(self, job: str) -> bool:
        return is_locked(Path(self.name), job)

    def structural_faults(self) -> list[str]:
        return [row[0] for row in self.pragma("integrity_check(5)") if row[0] != "ok"]

    @contextmanager
    def _transaction(self, *, commit: bool) -> Iterator[_SqliteTransaction]:
        try:
            with self._datastore.transaction(commit=commit) as cursor:
                yield _SqliteTransaction(cursor, self.recorder)
        except (PersistenceError, sqlite3.Error) as error:
            raise unusable(self.name, error) from error
