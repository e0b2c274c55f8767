"""This module treats a SQLite journal as a whole file: it opens, watches, copies and compacts it.

The file may be on a local disk or a network share, and the account may have no right to write it.
"""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from filelock import FileLock

from adapters.store.files import is_writable
from application.errors import SyncError

_WAL_MARK = slice(18, 20), b"\2\2"  # these bytes of the file's header mean WAL mode

_DRAFT_FOLDER = "unfinished-backup-"
_DRAFT_LOCK = "in-use.lock"

# An event's position is its rowid, which the seals cover. VACUUM may close the gaps between rowids
# unless a column stands for them, and the library's table has no such column.
_PIN_POSITIONS = """
    BEGIN IMMEDIATE;
    CREATE TABLE pinned_events (
        originator_id TEXT, originator_version INTEGER, topic TEXT, state BLOB,
        position INTEGER PRIMARY KEY, UNIQUE (originator_id, originator_version)
    );
    INSERT INTO pinned_events
        SELECT originator_id, originator_version, topic, state, rowid FROM stored_events;
    DROP TABLE stored_events;
    ALTER TABLE pinned_events RENAME TO stored_events;
    COMMIT;
"""
_IS_PINNED = "SELECT 1 FROM pragma_table_info('stored_events') WHERE name = 'position'"


# Opening


def uri_of(file: PurePath, mode: str) -> str:
    uri = f"{file.as_uri()}?{mode}"
    # SQLite refuses file://server/share, and takes the same path under an empty host.
    return uri.replace("file://", "file:////", 1) if is_on_share(file) else uri


def is_on_share(file: PurePath) -> bool:
    """Takes a resolved path, in which a mapped drive has been replaced by its share."""
    return file.drive.startswith("\\\\")


def journal_mode(file: Path) -> str:
    """A file on a share cannot use WAL, which needs memory that all its users share."""
    return "DELETE" if is_on_share(file) else "WAL"


def uri_for_reading(file: Path, stack: ExitStack) -> str:
    """Returns a URI that sees all committed data, changes nothing, and leaves no file behind."""
    log, shared_memory = Path(f"{file}-wal"), Path(f"{file}-shm")
    is_local, may_write = not is_on_share(file), is_writable(file)
    if not is_local and not _is_in_wal_mode(file):
        # With mode=rw, SQLite can roll back a write that was cut off.
        return uri_of(file, "mode=rw" if may_write else "mode=ro")
    if not log.exists():
        # mode=ro would leave an empty -wal behind; immutable would miss a job that starts now.
        return uri_of(file, "mode=rw" if is_local and may_write else "immutable=1")
    if is_local and (may_write or shared_memory.exists()):
        return uri_of(file, "mode=ro")
    # SQLite cannot read a -wal without an -shm that it may use, so a temporary copy is read.
    folder = Path(stack.enter_context(TemporaryDirectory()))
    for part in (file, log):
        shutil.copyfile(part, folder / part.name)
    return uri_of(folder / file.name, "mode=ro")


def _is_in_wal_mode(file: Path) -> bool:
    place, mark = _WAL_MARK
    with file.open("rb") as header:
        return header.read(place.stop)[place] == mark


# Noticing that the file has gone


class OpenFiles:
    """This notices when an open journal or its -wal is deleted, moved or replaced.

    SQLite does not notice. It would go on writing to a file that nobody can find again.
    """

    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._log = Path(f"{journal}-wal")
        self._opened: dict[Path, os.stat_result] = {journal: journal.stat()}
        self._size = 0
        self._has_shrunk = False

    def are_in_place(self) -> bool:
        try:
            if self._log not in self._opened and self._log.exists():
                self._opened[self._log] = self._log.stat()
            now = {path: path.stat() for path in self._opened}
        except OSError:
            return False
        # A journal only grows, unless something is copied over it.
        self._has_shrunk |= now[self._journal].st_size < self._size
        self._size = now[self._journal].st_size
        return not self._has_shrunk and all(os.path.samestat(now[p], self._opened[p]) for p in now)


# Copying


@contextmanager
def drafted_copy(journal: Path, file: Path) -> Iterator[Path]:
    """Copies the journal to a draft, which takes the file's name if the block succeeds.

    A backup that is killed cannot remove its draft. So the draft lies in a folder with a
    recognisable name, and the next backup to the same place removes it.
    """
    _check_backup_target(file)
    folder = file.with_name(f"{_DRAFT_FOLDER}{secrets.token_hex(4)}")
    draft = folder / "journal.db"
    try:
        _remove_abandoned_drafts(file.parent)
        folder.mkdir()
        with FileLock(folder / _DRAFT_LOCK):
            draft.touch(mode=0o600)
            copy_database(journal, draft)
            yield draft
            _check_backup_target(file)
            draft.replace(file)
    except (OSError, sqlite3.Error) as error:
        raise SyncError(f"{file} cannot be written: {error}.") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned_drafts(destination: Path) -> None:
    for lock in destination.glob(f"{_DRAFT_FOLDER}*/{_DRAFT_LOCK}"):
        with suppress(OSError):  # it is in use, which times out, or it is another account's
            with FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)


def _check_backup_target(file: Path) -> None:
    if file.is_dir():
        raise SyncError(f"{file} is a folder. Name a new file in it.")
    if file.exists():
        raise SyncError(f"{file} already exists, and is left as it is. Name a new file.")
    if not file.parent.is_dir() or not is_writable(file):
        raise SyncError(f"{file.parent} is not a folder that this account can write.")


def copy_database(journal: Path, draft: Path) -> None:
    """Copies page for page. VACUUM INTO may renumber the events, which would break the seals."""
    with ExitStack() as stack:
        uri = uri_for_reading(journal, stack)
        source = stack.enter_context(closing(sqlite3.connect(uri, uri=True)))
        target = stack.enter_context(closing(sqlite3.connect(draft)))
        source.backup(target)
        target.execute("PRAGMA journal_mode = DELETE")


# Compacting


def compact(uri: str, busy_s: float) -> None:
    """Rewrites the file, so that nothing which was deleted can be recovered. Raises sqlite3.Error.

    A deleted row stays in the file's free space and in the write-ahead log. `secure_delete` would
    not reach the copies that earlier writes left there. Each step is atomic, and can be repeated.
    """
    with closing(sqlite3.connect(uri, timeout=busy_s, isolation_level=None, uri=True)) as database:
        database.execute("PRAGMA synchronous = FULL")
        if not database.execute(_IS_PINNED).fetchall():
            database.executescript(_PIN_POSITIONS)
        database.execute("VACUUM")
        [(is_busy, _, _)] = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        if is_busy:
            raise sqlite3.OperationalError("another program is still reading it")
