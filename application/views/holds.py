"""The legal holds in a journal, which may change while a run is at work."""

from application.ports.journal import JournalReader
from domain.retention.holds import AnyHoldEvent, LegalHolds


class CurrentHolds:
    """Each call reads only the events stored since the one before."""

    def __init__(self, journal: JournalReader | None) -> None:
        self._journal = journal
        self._holds = LegalHolds()
        self._position = 0

    def __call__(self) -> LegalHolds:
        newer = self._journal.legal_hold_events(self._position) if self._journal else ()
        for stored, event in newer:
            self._position = stored.position
            if isinstance(event, AnyHoldEvent):
                self._holds.apply(event)
        return self._holds
