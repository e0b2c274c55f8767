"""An operator's word on work that a job cannot finish alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from application.dry_run import DRY_RUN
from application.errors import SyncError
from application.index import document_tag
from application.ports.journal import OpenReader, S
from application.ports.system import Log
from application.remedies import retention_command
from application.runs import Runs
from domain.errors import ImpossibleHistoryError
from domain.journal.run import Job
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch


@dataclass(frozen=True)
class Mend:
    runs: Runs
    open_journal: OpenReader
    log: Log

    def dismiss(self, record_id: int, reason: str) -> None:
        account = self.runs.identity.account
        self._act(
            Job.DISMISS,
            f"record {record_id}",
            partial(KeywordSync, record_id),
            lambda sync, run: sync.dismiss(run, account, reason),
        )
        self.log.info(f"Record {record_id} is dismissed. The next run marks it without sending.")

    def resolve(self, name: str, document_id: int | None, reason: str) -> None:
        account = self.runs.identity.account
        if document_id is not None:  # the last id in the log is easy to copy by mistake
            with self.open_journal() as journal:
                owners = journal.tagged(RetentionBatch, [document_tag(document_id)])
            if owners:
                raise SyncError(f"document {document_id} is that of batch {owners[0].name}.")
        batch = self._act(
            Job.RESOLVE,
            f"batch {name}",
            partial(RetentionBatch, name),
            lambda batch, run: batch.resolve(run, account, reason, document_id),
        )
        self.log.info(
            f"Batch {name} counts as archived. The next retention run marks it."
            if batch.is_archived
            else f"Batch {name} counts as not archived. To send it: {retention_command(batch.day)}"
        )

    def _act(
        self, job: Job, label: str, blank: Callable[[], S], act: Callable[[S, str], None]
    ) -> S:
        try:
            with self.open_journal() as journal:  # a mistyped id leaves no trace
                act(journal.recall(blank()), DRY_RUN)
            with self.runs.start(job, {}) as run:
                subject = run.journal.recall(blank())
                act(subject, run.name)
                run.save(subject)
        except ImpossibleHistoryError as objection:
            message = f"cannot {job} {label}: {objection}. onbase-sync status lists what is stuck."
            raise SyncError(message) from objection
        return subject
