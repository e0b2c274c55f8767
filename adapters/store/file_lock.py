"""The operating system's lock on a file beside a SQLite journal. A crash frees it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from adapters.store.access import create_for_owner_of, may_change
from application.errors import AlreadyRunningError, JournalError, LockLostError

_A_LOOK_S = 0.3  # far longer than `is_locked` holds a lock
_REMEDY = "Give it the journal's owner and permissions; do not delete it while a job may be running"


class HeldFile:
    """Someone who deletes a "stale" lock file lets a second run lock a new one of that name."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._held = path.stat()

    def confirm(self) -> None:
        try:
            is_held = os.path.samestat(self._held, self._path.stat())
        except OSError:
            is_held = False
        if not is_held:
            raise LockLostError(f"{self._path} was removed or replaced")


@contextmanager
def file_lock(journal: Path, name: str, wait_s: float = _A_LOOK_S) -> Iterator[HeldFile]:
    path = _lock_file(journal, name)
    lock = FileLock(path, timeout=wait_s, fallback_to_soft=False)
    try:
        create_for_owner_of(path, journal)
        lock.acquire()
    except Timeout:
        raise AlreadyRunningError(name) from None
    except PermissionError as error:
        raise _shut_out(path) from error
    except (OSError, NotImplementedError) as error:
        raise JournalError(f"the lock file {path} cannot be used: {error}.") from error
    try:
        yield HeldFile(path)
    finally:
        lock.release()


def is_locked(journal: Path, name: str) -> bool:
    """A copy of the journal has no lock file, and is given none."""
    if not _lock_file(journal, name).exists():
        return False
    try:
        with file_lock(journal, name):
            return False
    except AlreadyRunningError:
        return True
    except JournalError:  # a copy of the whole folder, which this account may only read
        return False


def check_lock_files(journal: Path) -> None:
    """Raises JournalError if another account has left a lock file that this one cannot use."""
    for path in sorted(journal.parent.glob("*.lock")):
        if path.name.startswith(f"{journal.name}.") and not may_change(path):
            raise _shut_out(path)


def _shut_out(path: Path) -> JournalError:
    return JournalError(f"this account may not use the lock file {path}. {_REMEDY}.")


def _lock_file(journal: Path, name: str) -> Path:
    return journal.with_name(f"{journal.name}.{name}.lock")
