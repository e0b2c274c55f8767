"""The commands that run a date again, with the approval that the journal shows them to need."""

from datetime import date
from functools import cached_property

from application.ports.journal import JournalReader
from application.remedies import retention_command
from application.retention.past import read_brake, read_max_claims
from domain.retention.batch import RetentionBatch
from domain.retention.brake import Brake


class Reruns:
    def __init__(self, journal: JournalReader) -> None:
        self._journal = journal

    def of_batch(self, batch: RetentionBatch) -> str:
        return self._command(batch.day, max(self._left.get(batch.day, 0), len(batch.claims)))

    def of_freed(self, day: date, claims: int) -> str:
        """For claims that a legal hold kept out of this date."""
        return self._command(day, self._left.get(day, 0) + claims)

    def catch_up(self) -> str:
        approve = self._brake.approval_for(sum(self._left.values()))
        return retention_command(catch_up=True, approve=approve)

    def _command(self, day: date, claims: int) -> str:
        return retention_command(day, approve=self._brake.approval_for(claims))

    @cached_property
    def _left(self) -> dict[date, int]:
        return {each.day: each.claims_left for each in self._journal.open_dates()}

    @cached_property
    def _brake(self) -> Brake:
        return read_brake(self._journal, read_max_claims(self._journal), run="")
