"""This module handles the permissions of a journal's files, and the lock files beside them.

A lock is the operating system's lock on a file, so a crash frees it and it is never stale.
"""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from application.errors import AlreadyRunningError, JournalError, LockLostError

if sys.platform == "win32":
    import _winapi

    # os.access ignores ACLs, so Windows is asked for a handle that has the right.
    _READ, _WRITE = 0x1, 0x2  # FILE_READ_DATA; FILE_WRITE_DATA, which for a folder is FILE_ADD_FILE
    _SHARE_ALL, _FOLDERS_TOO = 0x7, 0x0200_0000
    _IN_USE = 32

    def _has_right(path: Path, right: int) -> bool:
        try:
            handle = _winapi.CreateFile(
                str(path), right, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, _FOLDERS_TOO, 0
            )
        except OSError as error:
            return error.winerror == _IN_USE
        _winapi.CloseHandle(handle)
        return True

else:
    # The file is not opened, since closing any descriptor of it would drop SQLite's locks on it.
    _READ, _WRITE = os.R_OK, os.W_OK

    def _has_right(path: Path, right: int) -> bool:
        return os.access(path, right)


_WAIT_S = 0.3  # `is_locked` holds the lock briefly, so a run waits this long before giving up
_REMEDY = "Give it the journal's owner and permissions; do not delete it while a job may be running"


# Permissions


def is_readable(file: Path) -> bool:
    return file.is_file() and _has_right(file, _READ)


def is_writable(file: Path) -> bool:
    """Whether this account may write both the folder and the file, if it exists."""
    return all(_has_right(path, _WRITE) for path in (file.parent, file) if path.exists())


def may_change(file: Path) -> bool:
    """Whether this account may read and write an existing file. Its folder may be read-only."""
    return _has_right(file, _READ) and _has_right(file, _WRITE)


def create_for_owner_of(file: Path, journal: Path | None) -> None:
    """Creates an empty file, unless it exists, that the journal's users can also use.

    The file gets the journal's owner, group and mode. Otherwise, one command under `sudo` would
    leave a file that shuts the jobs' own account out. Where there is no journal file, it is private
    to the owner of its folder. On Windows, it inherits the folder's permissions.
    """
    try:
        descriptor = os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600)
    except FileExistsError:
        return
    try:
        if sys.platform != "win32":
            with suppress(OSError):  # only root may give a file away
                model = (journal if journal and journal.exists() else file.parent).stat()
                if stat.S_ISREG(model.st_mode):
                    os.fchmod(descriptor, stat.S_IMODE(model.st_mode) | 0o600)
                os.fchown(descriptor, -1, model.st_gid)
                os.fchown(descriptor, model.st_uid, -1)
    finally:
        os.close(descriptor)


# Locks


class HeldLockFile:
    """This is a lock that we hold, and `confirm` checks that its file is still in place.

    If someone deletes the file as "stale", a second run can lock a new file of the same name.
    """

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
def file_lock(journal: Path, name: str, wait_s: float = _WAIT_S) -> Iterator[HeldLockFile]:
    path = _lock_file(journal, name)
    lock = FileLock(path, timeout=wait_s, fallback_to_soft=False)
    try:
        create_for_owner_of(path, journal)
        lock.acquire()
    except Timeout:
        raise AlreadyRunningError(name) from None
    except PermissionError as error:
        raise _no_access_error(path) from error
    except (OSError, NotImplementedError) as error:
        raise JournalError(f"the lock file {path} cannot be used: {error}.") from error
    try:
        yield HeldLockFile(path)
    finally:
        lock.release()


def is_locked(journal: Path, name: str) -> bool:
    """Whether a run holds the lock. It creates no lock file, so a copy's folder stays clean."""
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
        if is_lock_file(journal, path) and not may_change(path):
            raise _no_access_error(path)


def is_lock_file(journal: Path, file: Path) -> bool:
    is_beside = file.parent == journal.parent and file.name.startswith(f"{journal.name}.")
    return is_beside and file.suffix == ".lock"


def _no_access_error(path: Path) -> JournalError:
    return JournalError(f"this account may not use the lock file {path}. {_REMEDY}.")


def _lock_file(journal: Path, name: str) -> Path:
    return journal.with_name(f"{journal.name}.{name}.lock")
