"""The legal holds in a journal, which may change while a run is at work."""

from application.index import rule_tag
from application.ports.journal import JournalReader, Selection
from domain import rules
from domain.retention.holds import AnyHoldEvent, LegalHolds


class CurrentHolds:
    """Each call reads only the events stored since the one before."""

    def __init__(self, journal: JournalReader | None) -> None:
        self._journal = journal
        self._holds = LegalHolds()
        self._position = 0

    def __call__(self) -> LegalHolds:
        newer = Selection(tag=rule_tag(rules.LEGAL_HOLD), first_position=self._position + 1)
        for stored, event in self._journal.entries(newer) if self._journal else ():
            self._position = stored.position
            if isinstance(event, AnyHoldEvent):
                self._holds.apply(event)
        return self._holds
