"""Notices a SQLite journal going away. SQLite itself writes on to a file that has lost its name."""

import os
from pathlib import Path


class OpenFiles:
    """The journal and its -wal, which stay the same files for as long as a writer is connected."""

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
