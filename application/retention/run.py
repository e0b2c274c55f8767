"""The retention job (OP-OB3P-001): list, batch, and archive and mark each batch in turn."""

import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from application.errors import CallError, RejectedError, StoppedError, SyncError
from application.ports.remotes import ArchiveService, RetentionQueue
from application.ports.system import Log, Shutdown
from application.remedies import retention_command
from application.retention.plan import START, Plan, batches_in, held_message, plan_retention
from application.runs import ActiveRun, Runs
from application.wording import counted, sentence
from domain.errors import RuleError
from domain.journal.history import Step
from domain.journal.run import Job
from domain.retention.batch import BatchState, RetentionBatch
from domain.retention.claims import DueClaim


@dataclass(frozen=True)
class ProcessRetention:
    runs: Runs
    imaging: RetentionQueue
    connect_onbase: Callable[[], ArchiveService]
    batch_size: Callable[[], str]
    audit_user: str
    settings: dict[str, Any]
    log: Log
    shutdown: Shutdown

    def __call__(self, day: date) -> None:
        self.log.info(START)
        settings = self.settings | {"date": day.isoformat()}
        with self.runs.start(Job.RETENTION, settings, _summary) as run:
            for owed in batches_in(BatchState.ARCHIVED, run.journal):
                self._make_owed_mark(run, owed)

            due = run.call_repeatable(partial(self.imaging.due_claims, day))  # BR-OB3P-001
            plan = plan_retention(due, run.journal, self.batch_size, self.log)
            for batch, claims in plan.archived_before:
                self._mark_archived(run, batch, claims)
            if plan.batches:
                self._process_batches(run, day, plan)

            self._supersede_returned(run, day, due)
            if held := batches_in(BatchState.IN_DOUBT, run.journal):
                raise SyncError(*map(held_message, held))

    def _process_batches(self, run: ActiveRun, day: date, plan: Plan) -> None:
        onbase, returned = self.connect_onbase(), batches_in(BatchState.RETURNED, run.journal)
        with self.log.progress("Batches", len(plan.batches)) as advance:
            for claims in plan.batches:  # BR-OB3P-007: a failure leaves the later ones alone
                if self.shutdown.requested:
                    raise StoppedError
                for earlier in returned:
                    if earlier.open_since and earlier.ids <= {claim.id for claim in claims}:
                        earlier.supersede(run.name)
                        run.save_with_next(earlier)
                batch = RetentionBatch(f"{day:%Y%m%d}-{secrets.token_hex(5)}")
                try:
                    numbers = batch.plan(run.name, day, plan.size, claims)
                except RuleError as error:
                    run.save(batch)
                    remedy = f"Correct it in Imaging, then run: {retention_command(day)}"
                    raise _failure(batch, error, remedy) from error
                self._archive(run, onbase, batch, numbers)
                self._mark(run, batch, claims)
                advance(1)

    def _archive(
        self,
        run: ActiveRun,
        onbase: ArchiveService,
        batch: RetentionBatch,
        numbers: tuple[str, ...],
    ) -> None:
        call = onbase.prepare(batch.name, numbers)  # BR-OB3P-004
        batch.attempt(run.name, numbers)
        run.save(batch)
        try:
            document_id = run.call(call)
        except CallError as error:
            batch.fail(run.name, Step.SEND, str(error), error.delivery)
            run.save(batch)
            if batch.state is BatchState.IN_DOUBT:
                raise _failure(batch, error, held_message(batch)) from error
            remedy = f"It was not archived. To try again: {retention_command(batch.day)}"
            raise _failure(batch, error, remedy) from error

        # Logged first: should the journal fail now, this line is what resolves the batch.
        self.log.info(
            f"Claims sent to OnBase for Retention Processing. OnBase Document ID: {document_id}",
            batch=batch.name,
        )
        batch.confirm_archived(run.name, document_id)
        run.save(batch)

    def _make_owed_mark(self, run: ActiveRun, batch: RetentionBatch) -> None:
        """A mark for claims that Imaging has dropped must not hold up retention for ever."""
        try:
            self._mark_archived(run, batch, batch.claims)
        except SyncError as error:
            if not isinstance(error.__cause__, RejectedError) or self._is_listed(run, batch):
                raise
            self.log.warning(f"Batch {batch.name} stays unmarked: Imaging no longer lists it.")
            batch.withdraw(run.name)
            run.save(batch)

    def _is_listed(self, run: ActiveRun, batch: RetentionBatch) -> bool:
        due = run.call_repeatable(partial(self.imaging.due_claims, batch.day))
        return not batch.ids.isdisjoint(claim.id for claim in due)

    def _mark_archived(
        self, run: ActiveRun, batch: RetentionBatch, claims: Sequence[DueClaim]
    ) -> None:
        self.log.info(
            f"Batch {batch.name} is already archived as document {batch.document_id}: "
            "only the mark is left.",
            batch=batch.name,
        )
        self._mark(run, batch, claims)

    def _mark(self, run: ActiveRun, batch: RetentionBatch, claims: Sequence[DueClaim]) -> None:
        ids = [claim.id for claim in claims]
        try:  # BR-OB3P-005, BR-OB3P-008
            run.call_repeatable(partial(self.imaging.mark_retained, ids, self.audit_user))
        except CallError as error:
            batch.fail(run.name, Step.MARK, str(error), error.delivery)
            run.save(batch)
            remedy = "It is archived; the next run marks it without archiving it again."
            raise _failure(batch, error, remedy) from error
        self.log.info(
            f"THRDPARTY_RETENTION records marked as processed. ID List: {', '.join(map(str, ids))}",
            batch=batch.name,
        )
        batch.confirm_marked(run.name, ids, self.audit_user)
        run.save(batch)

    def _supersede_returned(self, run: ActiveRun, day: date, due: list[DueClaim]) -> None:
        """A batch that was never archived stays in `status` until a run has dealt with it."""
        listed = {claim.id for claim in due}
        for batch in batches_in(BatchState.RETURNED, run.journal):
            if batch.day == day or batch.ids <= listed:
                batch.supersede(run.name)
                run.save(batch)
            else:
                self.log.warning(
                    f"Batch {batch.name} was never archived, and this date does not list all of "
                    f"its claims. Run: {retention_command(batch.day)}"
                )


def _failure(batch: RetentionBatch, error: Exception, remedy: str) -> SyncError:
    return SyncError(f"batch {batch.name}: {sentence(str(error))} {remedy}")


def _summary(counts: Counter[str]) -> str:
    archived = counted(counts["archived"], "batch", "batches")
    return f"{archived} archived, {counts['failed']} failed, {counts['marked']} marked"
