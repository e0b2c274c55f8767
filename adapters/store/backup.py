"""Copies a SQLite journal as it stands at one instant, into one file."""

import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from adapters.store.access import is_writable
from adapters.store.sqlite_file import way_to_read
from application.errors import SyncError

_DRAFT_FOLDER = "unfinished-backup-"
_IN_USE = "in-use.lock"


@contextmanager
def drafted_copy(journal: Path, file: Path) -> Iterator[Path]:
    """Yields the draft, which takes the file's name if the block ends well.

    A backup that is killed cannot remove its draft. So the draft lies in a folder with a plain
    name, which the next backup to the same place removes.
    """
    _check(journal, file)
    folder = file.with_name(f"{_DRAFT_FOLDER}{secrets.token_hex(4)}")
    draft = folder / "journal.db"
    try:
        _remove_abandoned_drafts(file.parent)
        folder.mkdir()
        with FileLock(folder / _IN_USE):
            draft.touch(mode=0o600)
            copy_database(journal, draft)
            yield draft
            _check(journal, file)
            draft.replace(file)
    except (OSError, sqlite3.Error) as error:
        raise SyncError(f"{file} cannot be written: {error}.") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned_drafts(destination: Path) -> None:
    for lock in destination.glob(f"{_DRAFT_FOLDER}*/{_IN_USE}"):
        with suppress(OSError):  # it is in use, which times out, or it is another account's
            with FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)


def _check(journal: Path, file: Path) -> None:
    if str(file.resolve()) in (f"{journal}-{part}" for part in ("wal", "shm", "journal")):
        raise SyncError(f"SQLite keeps the name {file} for the journal's own use. Name another.")
    if file.is_dir():
        raise SyncError(f"{file} is a folder. Name a new file in it.")
    if file.exists():
        raise SyncError(f"{file} already exists, and is left as it is. Name a new file.")
    if not file.parent.is_dir() or not is_writable(file):
        raise SyncError(f"{file.parent} is not a folder that this account can write.")


def copy_database(journal: Path, draft: Path) -> None:
    """Page for page: VACUUM INTO may renumber the events, whose positions the seals cover."""
    with ExitStack() as stack:
        uri = way_to_read(journal, stack)
        source = stack.enter_context(closing(sqlite3.connect(uri, uri=True)))
        target = stack.enter_context(closing(sqlite3.connect(draft)))
        source.backup(target)
        target.execute("PRAGMA journal_mode = DELETE")
