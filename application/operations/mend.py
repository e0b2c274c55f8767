"""An operator's word on work that a job cannot finish alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from application.dry_run import DRY_RUN
from application.errors import SyncError
from application.ports.journal import OpenReader, S
from application.ports.system import Log
from application.runs import Runs
from domain.errors import ImpossibleHistoryError
from domain.journal.run import Job
from domain.keywords.sync import KeywordSync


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
