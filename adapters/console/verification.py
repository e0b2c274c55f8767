"""A large journal takes a minute to verify, which is too long for a page to wait."""

import threading
from datetime import UTC, datetime

from application.audit.verify import Verification, verify
from application.errors import SyncError, as_error
from application.ports.journal import OpenReader


class BackgroundVerification:
    def __init__(self, open_journal: OpenReader, expected_seal: str | None) -> None:
        self.started = datetime.now(UTC)
        self.expected_seal = expected_seal
        self.checked = 0
        self.result: Verification | None = None
        self.error: SyncError | None = None
        self._thread = threading.Thread(target=self._run, args=(open_journal,), daemon=True)
        self._thread.start()
        self._thread.join(0.4)  # a small journal's result is on the very next page

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def _run(self, open_journal: OpenReader) -> None:
        try:
            with open_journal() as journal:
                self.result = verify(journal, self.expected_seal, self._advance)
        except Exception as error:  # noqa: BLE001  (the page shows it)
            self.error = as_error(error)

    def _advance(self, events: int) -> None:
        self.checked += events
