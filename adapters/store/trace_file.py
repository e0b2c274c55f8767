"""A host's trace of a journal: one row in a SQLite file of its own.

SQLite makes each change whole and durable, and lets both jobs take turns, on any platform.
"""

import os
import sqlite3
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from adapters.store.access import is_writable
from adapters.store.sqlite_file import uri_of
from application.errors import TraceError
from domain.journal.trust import Trace

_BUSY_S = 60
_JSON = TypeAdapter(Trace)


class SqliteTraceFile:
    def __init__(self, path: Path, *, journal: Path | None = None) -> None:
        self.name = str(path)
        self.is_required = journal is not None  # its folder is writable, or no job could run
        self._path = path
        self._journal = journal

    def read(self) -> Trace:
        if not os.path.exists(self._path):  # noqa: PTH110  (Path raises in a forbidden folder)
            return Trace()
        with self._connect("rw" if is_writable(self._path) else "ro") as connection:
            return _stored(connection)

    def change(self, change: Callable[[Trace], Trace]) -> None:
        with self._failing_clearly():
            self._create()
        with self._connect("rw") as connection:
            connection.execute("BEGIN IMMEDIATE")
            trace = _JSON.dump_json(change(_stored(connection))).decode()
            connection.execute("CREATE TABLE IF NOT EXISTS trace (id INTEGER PRIMARY KEY, json)")
            connection.execute("REPLACE INTO trace VALUES (1, ?)", [trace])
            connection.execute("COMMIT")

    def discard(self) -> None:
        with self._failing_clearly():
            self._path.unlink(missing_ok=True)

    def _create(self) -> None:
        """Whoever may read or write the journal may do so with its trace, whoever made it."""
        if self._journal is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            return
        if self._journal and sys.platform != "win32":
            with suppress(OSError):  # only root may give a file away
                journal = self._journal.stat()
                self._path.chmod(stat.S_IMODE(journal.st_mode))
                os.chown(self._path, -1, journal.st_gid)
                os.chown(self._path, journal.st_uid, -1)

    @contextmanager
    def _connect(self, mode: str) -> Iterator[sqlite3.Connection]:
        uri = uri_of(self._path, f"mode={mode}")
        with (
            self._failing_clearly(),
            closing(
                sqlite3.connect(uri, timeout=_BUSY_S, isolation_level=None, uri=True)
            ) as connection,
        ):
            yield connection

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, ValidationError) as error:
            raise TraceError(f"the journal's trace {self.name} cannot be kept: {error}.") from error


def _stored(connection: sqlite3.Connection) -> Trace:
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
        return Trace()  # its first change has not been made
    [(json,)] = connection.execute("SELECT MAX(json) FROM trace")
    return _JSON.validate_json(json)
