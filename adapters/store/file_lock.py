"""The operating system's lock on a file beside a SQLite journal. A crash frees it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from application.errors import AlreadyRunningError, JournalError, LockLostError

# On Windows, 0o600 would become an ACL: a killed run's file would shut out every other account.
_MODE = 0o666 if sys.platform == "win32" else 0o600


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
def file_lock(journal: Path, name: str, wait_s: float = 0) -> Iterator[HeldFile]:
    path = journal.with_name(f"{journal.name}.{name}.lock")
    lock = FileLock(path, timeout=wait_s, mode=_MODE, fallback_to_soft=False)
    try:
        lock.acquire()
    except Timeout:
        raise AlreadyRunningError(name) from None
    except (OSError, NotImplementedError) as error:
        raise JournalError(f"the lock file {path} cannot be used: {error}.") from error
    try:
        yield HeldFile(path)
    finally:
        lock.release()
