"""What this account may do with a file, asked without touching it."""

import os
import sys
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
