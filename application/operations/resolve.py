"""`resolve`: what an operator found in OnBase of a batch in doubt (DEP-009)."""

from dataclasses import dataclass

from application.dry_run import DRY_RUN
from application.errors import ErrorLine, SyncError
from application.ports.journal import JournalReader, OpenReader
from application.ports.system import Log
from application.remedies import retention_command
from application.runs import Runs
from domain.errors import ImpossibleHistoryError
from domain.journal.run import Job
from domain.retention.batch import RetentionBatch


@dataclass(frozen=True)
class Resolve:
    runs: Runs
    open_journal: OpenReader
    log: Log

    def __call__(self, name: str, document_id: int | None, reason: str) -> None:
        with self.open_journal() as journal:  # a mistyped name leaves no trace
            self._resolved(journal, DRY_RUN, name, document_id, reason)
        with self.runs.start(Job.RESOLVE, {}) as run:
            batch = self._resolved(run.journal, run.name, name, document_id, reason)
            run.save(batch)
        self.log.info(
            f"Batch {name} counts as archived. The next retention run marks it."
            if batch.is_archived
            else f"Batch {name} counts as not archived. To send it: {retention_command(batch.day)}"
        )

    def _resolved(
        self, journal: JournalReader, run: str, name: str, document_id: int | None, reason: str
    ) -> RetentionBatch:
        # The last id in the log is easy to copy by mistake.
        if document_id and (owner := journal.batch_archived_as(document_id)):
            text = f"document {document_id} is that of batch {owner.name}."
            raise SyncError(ErrorLine(text, "document-of-another-batch", batch=name))
        batch = journal.load(RetentionBatch(name))
        try:
            batch.resolve(run, self.runs.identity.account, reason, document_id)
        except ImpossibleHistoryError as objection:
            text = (
                f"cannot resolve batch {name}: {objection}. onbase-sync status lists what is stuck."
            )
            raise SyncError(ErrorLine(text, "not-in-doubt", batch=name)) from objection
        return batch
