"""`waive`: an operator gives up the calls of a record that read-back has left open (OPS-024)."""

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
    """Waives the calls of all of the records, or of none."""

    runs: Runs
    open_journal: OpenReader
    log: Log

    def __call__(self, record_ids: Sequence[int], reason: str) -> None:
        with self.open_journal() as journal:  # a mistyped id leaves no trace
            _open_calls(journal, record_ids)
        with self.runs.start(Job.WAIVE, {}) as run:
            calls = _open_calls(run.journal, record_ids)
            for call in calls:
                call.waive(run.name, self.runs.identity.account, reason)
            run.save(*calls)
            for call in calls:
                shown = run.masking.mask_change(call.instruction)
                message = f"Record {call.record_id}: waived the call to {shown}."
                self.log.info(message, record=call.record_id)


def _open_calls(journal: JournalReader, record_ids: Sequence[int]) -> list[ReadBack]:
    calls = [call for call in journal.read_backs_of(record_ids) if call.is_open]
    if others := sorted(set(record_ids) - {call.record_id for call in calls}):
        text = "record {} has no open call, so nothing was waived. onbase-sync status lists them."
        raise SyncError(*(ErrorLine(text.format(i), "cannot-waive", record=i) for i in others))
    return calls
