"""The retention job's dry run. It is given no way to mark or journal, and makes no call."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from application.dry_run import DRY_RUN, journal_if_any
from application.errors import SyncError
from application.ports.journal import OpenReader
from application.ports.remotes import ArchiveService
from application.ports.system import Log
from application.retention.plan import START, batches_in, held_message, plan_retention
from application.retries import Retries
from application.wording import counted, sentence
from domain.errors import RuleError
from domain.retention.batch import BatchState
from domain.retention.claims import DueClaim, claim_numbers


@dataclass(frozen=True)
class PreviewRetention:
    open_journal: OpenReader
    due_claims: Callable[[date], list[DueClaim]]
    connect_onbase: Callable[[], ArchiveService]
    batch_size: Callable[[], str]
    retries: Retries
    log: Log

    def __call__(self, day: date) -> None:
        self.log.info("Dry run: nothing is archived, marked or journaled.")
        self.log.info(START)
        due = self.retries.repeatable(partial(self.due_claims, day))
        with journal_if_any(self.open_journal) as journal:
            plan = plan_retention(due, journal, self.batch_size, self.log)
            owed = batches_in(BatchState.ARCHIVED, journal)
            held = batches_in(BatchState.IN_DOUBT, journal)

        archived = [*owed, *(batch for batch, _ in plan.archived_before)]
        for name in dict.fromkeys(batch.name for batch in archived):
            self.log.info(f"Batch {name} is already archived, and would only be marked.")
        if plan.batches:
            self._show(plan.batches, self.connect_onbase())
        if held:
            raise SyncError(*map(held_message, held))

    def _show(self, batches: list[list[DueClaim]], onbase: ArchiveService) -> None:
        for position, claims in enumerate(batches, start=1):
            try:
                numbers = claim_numbers(claims)
            except RuleError as error:
                raise SyncError(f"batch {position}: {sentence(str(error))}") from error
            onbase.prepare(DRY_RUN, numbers)
            size = counted(len(numbers), "claim")
            self.log.info(f"Batch {position} would archive {size}: {', '.join(numbers)}")
