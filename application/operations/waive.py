"""An operator's word that a record's lost calls may stay lost (OPS-024)."""

from collections.abc import Sequence
from dataclasses import dataclass

from application.errors import ErrorLine, SyncError
from application.ports.journal import JournalReader, OpenReader
from application.ports.system import Log
from application.runs import Runs
from domain.journal.run import Job
from domain.keywords.readback.aggregate import ReadBack


@dataclass(frozen=True)
class Waive:
    runs: Runs
    open_journal: OpenReader
    log: Log

    def __call__(self, record_ids: Sequence[int], reason: str) -> None:
        with self.open_journal() as journal:  # a mistyped id leaves no trace
            _lost_calls(journal, record_ids)
        with self.runs.start(Job.WAIVE, {}) as run:
            lost = _lost_calls(run.journal, record_ids)
            for call in lost:
                call.waive(run.name, self.runs.identity.account, reason)
            run.save(*lost)
            for call in lost:
                message = f"Record {call.record_id}: waived the lost call to {call.instruction}."
                self.log.info(message, record=call.record_id)


def _lost_calls(journal: JournalReader, record_ids: Sequence[int]) -> list[ReadBack]:
    read_back = journal.read_backs_of(record_ids)
    lost = [call for call in read_back if call.loss]
    if others := sorted(set(record_ids) - {call.record_id for call in lost}):
        text = "record {} has no lost call, so nothing was waived. onbase-sync status lists them."
        raise SyncError(*(ErrorLine(text.format(i), "cannot-waive", record=i) for i in others))
    return lost
