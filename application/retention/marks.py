"""Telling Imaging that a batch is archived (BR-OB3P-005)."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from application.errors import CallError
from application.ports.remotes import RetentionQueue
from application.ports.system import Log
from application.retention import problems
from application.retention.problems import BatchError
from application.runs import ActiveRun
from domain import rules
from domain.journal.history import Delivery, Step
from domain.retention.batch import RetentionBatch
from domain.retention.claims import DueClaim
from domain.retention.earlier import OwedMark


@dataclass(frozen=True)
class Marker:
    """Each method raises BatchError."""

    run: ActiveRun
    imaging: RetentionQueue
    audit_user: str
    log: Log

    def settle(self, owed: OwedMark) -> None:
        batch = owed.batch
        if owed.listed_on is None:
            fate = "needs no mark" if batch.may_be_marked else "stays unmarked"
            self.log.warning(
                f"Batch {batch.name} {fate}: Imaging no longer lists it.", batch=batch.name
            )
            batch.withdraw(self.run.name)
            self.run.save(batch)
            return
        self.log.info(
            f"Batch {batch.name} is already archived as document {batch.document_id}: "
            "only the mark is left.",
            batch=batch.name,
        )
        self.mark(batch, owed.claims, owed.listed_on)

    def mark(self, batch: RetentionBatch, claims: Sequence[DueClaim], listed_on: date) -> None:
        run, ids = self.run, [claim.id for claim in claims]
        try:  # BR-OB3P-008
            run.call_repeatable(partial(self.imaging.mark_retained, ids, self.audit_user))
            is_ignored = batch.has_ignored_marks and self._are_listed(ids, listed_on)
        except CallError as error:
            batch.fail(run.name, Step.MARK, str(error), error.delivery)
            run.save(batch)
            problem = problems.not_marked(batch, error)
            raise BatchError(problem, ends_run=not problems.concerns_one_call(error)) from error
        if is_ignored:
            cause = problems.MARK_IGNORED
            batch.fail(run.name, Step.MARK, cause, Delivery.REFUSED, rules.IGNORED_MARK)
            run.save(batch)
            raise BatchError(problems.mark_ignored(batch), ends_run=False)

        self.log.info(
            f"THRDPARTY_RETENTION records marked as processed. ID List: {', '.join(map(str, ids))}",
            batch=batch.name,
        )
        batch.confirm_marked(run.name, ids, self.audit_user)
        run.save(batch)

    def _are_listed(self, ids: Sequence[int], day: date) -> bool:
        due = self.run.call_repeatable(partial(self.imaging.due_claims, day))
        return not set(ids).isdisjoint(claim.id for claim in due)
