"""The legal holds in a journal, which may change while a run is at work."""

from collections.abc import Iterable
from typing import get_args

from application.ports.journal import JournalReader, Search
from domain.keywords.events import HoldsRecord
from domain.renumberings import claims_renumbered_by
from domain.retention.holds import AnyHoldEvent, LateHold, LegalHold, LegalHolds, Placed


class CurrentHolds:
    """Reads the legal holds as they are now, with the renumberings of the held claims.

    Call it whenever the holds are needed. Each call reads only what was stored since the one
    before. The journal is None in a dry run at a site that has none yet.
    """

    def __init__(self, journal: JournalReader | None) -> None:
        self._journal = journal
        self._holds = LegalHolds()
        self._read_up_to = 0
        self._may_lack_renumberings = False

    def __call__(self) -> LegalHolds:
        if journal := self._journal:
            self._read_new_events(journal)
            if self._may_lack_renumberings:
                numbers = (hold.number for hold in self._holds.in_force())
                self._holds.connected = journal.connected_numbers(numbers)
                self._may_lack_renumberings = False
        return self._holds

    def place(self, numbers: Iterable[str], run: str, account: str, reason: str) -> list[LegalHold]:
        """Holds those that are not yet held for this reason, and returns them to be saved."""
        new = [hold for hold in self().each_of(numbers) if not hold.is_placed_for(reason)]
        for hold in new:
            hold.place(run, account, reason)
            self._may_lack_renumberings = True
        return new

    def too_late(self, numbers: Iterable[str]) -> list[LateHold]:
        """Finds the claims under these numbers that are held, and have already left for OnBase."""
        holds, numbers = self(), list(numbers)
        if not (self._journal and numbers):
            return []
        asked = holds.connected.claims_of(numbers)
        batches = self._journal.batches_with_claims(asked.numbers)
        return [late for b in batches for late in holds.too_late_for(b) if late.claim in asked]

    def _read_new_events(self, journal: JournalReader) -> None:
        after, self._read_up_to = self._read_up_to, journal.last_position()
        if after == self._read_up_to:
            return
        for _, event in journal.legal_hold_events(after):
            if isinstance(event, AnyHoldEvent):
                self._holds.apply(event)
                self._may_lack_renumberings |= isinstance(event, Placed)
        if after and not self._may_lack_renumberings:
            listed = journal.entries(Search(kinds=get_args(HoldsRecord), first_position=after + 1))
            self._may_lack_renumberings = any(claims_renumbered_by(event) for _, event in listed)
