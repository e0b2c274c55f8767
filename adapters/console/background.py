"""Reading a large journal whole takes a minute, which is too long for a page to wait."""

import threading
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Generic, TypeVar

from application.errors import StoppedError, SyncError, as_error
from application.ports.journal import JournalInspector, OpenReader
from application.ports.system import Advance

T = TypeVar("T")

_MOMENT_S = 0.3


class Background(Generic[T]):
    """One reading of the journal, in a thread of its own. It ends with a result or an error."""

    def __init__(
        self, open_journal: OpenReader, read: Callable[[JournalInspector, Advance], T]
    ) -> None:
        self.started = datetime.now(UTC)
        self.checked = 0
        self.result: T | None = None
        self.error: SyncError | None = None
        self._is_abandoned = False
        self._thread = threading.Thread(target=self._run, args=(open_journal, read), daemon=True)
        self._thread.start()
        self._thread.join(_MOMENT_S)  # a small journal's result is on the very next page

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def progress(self) -> Iterator[int]:
        """The events checked so far, every second until it ends."""
        while self.is_running:
            yield self.checked
            self._thread.join(1)

    def abandon(self) -> None:
        """Stops it soon, for when nobody will look at its result."""
        self._is_abandoned = True

    def _run(
        self, open_journal: OpenReader, read: Callable[[JournalInspector, Advance], T]
    ) -> None:
        try:
            with open_journal() as journal:
                self.result = read(journal, self._advance)
        except Exception as error:  # noqa: BLE001  (the page shows it)
            self.error = as_error(error)

    def _advance(self, events: int) -> None:
        if self._is_abandoned:
            raise StoppedError
        self.checked += events
