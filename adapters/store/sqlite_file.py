"""How SQLite is to open a journal's file: on a disk or a share, with or without write access."""

import shutil
from contextlib import ExitStack
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from adapters.store.access import is_writable

_WAL_MARK = slice(18, 20), b"\2\2"  # in the file's header


def uri_of(file: PurePath, mode: str) -> str:
    uri = f"{file.as_uri()}?{mode}"
    # SQLite refuses file://server/share, and takes the same path under an empty host.
    return uri.replace("file://", "file:////", 1) if is_on_share(file) else uri


def is_on_share(file: PurePath) -> bool:
    """Of a resolved path, in which a mapped drive has become its share."""
    return file.drive.startswith("\\\\")


def journal_mode(file: Path) -> str:
    """WAL needs memory that all who open the file share, and two hosts share none."""
    return "DELETE" if is_on_share(file) else "WAL"


def way_to_read(file: Path, stack: ExitStack) -> str:
    """A URI that sees all that was committed, changes no byte, and leaves no file behind."""
    log, shared_memory = Path(f"{file}-wal"), Path(f"{file}-shm")
    is_local, may_write = not is_on_share(file), is_writable(file)
    if not is_local and not _is_in_wal_mode(file):
        return uri_of(file, "mode=rw" if may_write else "mode=ro")  # rw can undo a cut-off write
    if not log.exists():
        # mode=ro would leave an empty -wal behind; immutable would miss a job that starts now.
        return uri_of(file, "mode=rw" if is_local and may_write else "immutable=1")
    if is_local and (may_write or shared_memory.exists()):
        return uri_of(file, "mode=ro")
    # SQLite cannot read a -wal without an -shm that it may use.
    folder = Path(stack.enter_context(TemporaryDirectory()))
    for part in (file, log):
        shutil.copyfile(part, folder / part.name)
    return uri_of(folder / file.name, "mode=ro")


def _is_in_wal_mode(file: Path) -> bool:
    place, mark = _WAL_MARK
    with file.open("rb") as header:
        return header.read(place.stop)[place] == mark
