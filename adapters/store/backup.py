"""Copies a SQLite journal as it stands at one instant, into one file."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from adapters.store.access import is_writable
from adapters.store.sqlite_file import way_to_read
from application.errors import SyncError


@contextmanager
def drafted_copy(journal: Path, file: Path) -> Iterator[Path]:
    """Yields the draft, which takes the file's name if the block ends well."""
    _check(journal, file)
    draft = file.with_name(f".backup-{secrets.token_hex(8)}")
    try:
        draft.touch(mode=0o600)
        copy_database(journal, draft)
        yield draft
        _check(journal, file)
        draft.replace(file)
    except (OSError, sqlite3.Error) as error:
        raise SyncError(f"{file} cannot be written: {error}.") from error
    finally:
        draft.unlink(missing_ok=True)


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
