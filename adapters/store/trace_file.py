"""This module keeps a journal's trace, as one row in a small SQLite file of its own.

The trace records what was last written to the journal, so that a restored or replaced journal is
noticed. SQLite makes each change atomic and durable, and lets both jobs take turns, on any
platform.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter, ValidationError

from adapters.store.files import create_for_owner_of, is_lock_file, is_writable
from adapters.store.sqlite_file import uri_of
from application.errors import TraceError
from application.ports.journal import TracePlace, TraceUnreachableError
from domain.journal.trust import Trace

_BUSY_S = 60
_JSON = TypeAdapter(Trace)


def further_traces(journal: Path | str, trace_file: Path | None) -> Iterator["SqliteTraceFile"]:
    """Yields the traces that are kept in addition to the store's own.

    One is the `journal.trace_file` of the settings. If the journal's path is a symbolic link,
    another lies beside the link itself, since a restore may replace it or point it elsewhere.
    """
    file = Path(os.path.realpath(journal)) if isinstance(journal, Path) else None
    if isinstance(journal, Path) and os.path.islink(journal):  # noqa: PTH114  (see `read`)
        yield SqliteTraceFile(trace_beside(journal.absolute()), TracePlace.ON_THIS_HOST, file)
    if trace_file:
        yield SqliteTraceFile(trace_file, TracePlace.ON_ANOTHER_MACHINE, file)


def trace_beside(journal: Path) -> Path:
    """The name starts with a dot, so that copying or restoring `journal.db*` leaves it alone."""
    return journal.parent / f".{journal.name}.trace"


def is_part_of(journal: Path, file: Path) -> bool:
    """Whether `file` names the journal, or one of its SQLite, trace or lock files.

    The file need not exist yet.
    """
    journal, file = journal.resolve(), file.resolve()
    of_sqlite = (Path(f"{journal}{suffix}") for suffix in ("", "-wal", "-shm", "-journal"))
    return file in (*of_sqlite, trace_beside(journal)) or is_lock_file(journal, file)


class SqliteTraceFile:
    """This is the `TraceFile` port. A new trace gets the `journal` file's owner and permissions."""

    def __init__(
        self, path: Path, place: TracePlace = TracePlace.ON_THIS_HOST, journal: Path | None = None
    ) -> None:
        self.name = str(path)
        self.place = place
        self._path = path
        self._journal = journal

    @classmethod
    def beside(cls, journal: Path) -> Self:
        return cls(trace_beside(journal), TracePlace.BESIDE_THE_JOURNAL, journal)

    def read(self) -> Trace:
        self._require_folder()
        if not os.path.exists(self._path):  # noqa: PTH110  (Path.exists raises if denied)
            return Trace()
        with self._connect("rw" if is_writable(self._path) else "ro") as connection:
            return _stored(connection)

    def change(self, change: Callable[[Trace], Trace]) -> None:
        self._require_folder()
        with self._failing_clearly():
            if self.place is TracePlace.ON_THIS_HOST:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            create_for_owner_of(self._path, self._journal)
        with self._connect("rw") as connection:
            connection.execute("BEGIN IMMEDIATE")
            trace = _JSON.dump_json(change(_stored(connection))).decode()
            connection.execute("CREATE TABLE IF NOT EXISTS trace (id INTEGER PRIMARY KEY, json)")
            connection.execute("REPLACE INTO trace VALUES (1, ?)", [trace])
            connection.execute("COMMIT")

    def check_writable(self) -> None:
        with self._failing_clearly():
            if not is_writable(self._path):
                raise PermissionError("this account may not write it, or its folder")

    def discard(self) -> None:
        if self.place is TracePlace.ON_ANOTHER_MACHINE:
            # A mistyped setting could name any file, so do not delete it. `change` blanks a
            # trace, and fails on a file that holds anything else.
            self.change(lambda _: Trace())
            return
        with self._failing_clearly():
            self._path.unlink(missing_ok=True)

    def _require_folder(self) -> None:
        """Raises if the trace is on another machine, and its folder cannot be reached.

        We never create that folder: a share that is down would then seem to have no trace yet.
        """
        is_there = os.path.exists(os.path.join(self._path.parent, "."))  # noqa: PTH110, PTH118
        if self.place is TracePlace.ON_ANOTHER_MACHINE and not is_there:
            raise TraceUnreachableError(
                f"the folder of the journal's trace {self.name} cannot be reached."
            )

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
        return Trace()  # the file exists, but no trace has been written to it yet
    [(json,)] = connection.execute("SELECT MAX(json) FROM trace")
    return _JSON.validate_json(json)
