"""What this account may do with a file, and who may use the files that it creates."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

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
    # Not by opening it: closing any descriptor of a file drops SQLite's locks on that file.
    _READ, _WRITE = os.R_OK, os.W_OK

    def _has_right(path: Path, right: int) -> bool:
        return os.access(path, right)


def is_readable(file: Path) -> bool:
    return file.is_file() and _has_right(file, _READ)


def is_writable(file: Path) -> bool:
    """The file, if it exists, and its folder."""
    return all(_has_right(path, _WRITE) for path in (file.parent, file) if path.exists())


def may_change(file: Path) -> bool:
    """Whether an existing file can be opened for reading and writing, whatever its folder."""
    return _has_right(file, _READ) and _has_right(file, _WRITE)


def create_for_owner_of(file: Path, journal: Path | None) -> None:
    """Creates an empty file, unless it exists, for whoever may use the journal.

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
