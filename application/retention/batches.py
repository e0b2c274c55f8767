"""This module makes each batch's two calls: one archive in OnBase, then the mark in Imaging."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from application.errors import CallError, ErrorLine, SyncError
from application.ports.remotes import ArchiveService, RetentionQueue
from application.ports.system import Log
from application.retention import messages
from application.retention.plan import NextBatch, RetentionPlan
from application.runs import ActiveRun
from domain import rules
from domain.errors import RuleError
from domain.journal.history import Delivery, FailedStep
from domain.retention.batch import BatchStatus, RetentionBatch
from domain.retention.claims import DueClaim
from domain.retention.earlier_batches import OwedMark
from domain.retention.holds import Exclusion


class BatchError(SyncError):
    """One batch failed. `ends_run` is set if not even --keep-going may try the next."""

    def __init__(self, line: ErrorLine, *, ends_run: bool) -> None:
        super().__init__(line)
        self.ends_run = ends_run


def record_exclusions(
    run: ActiveRun, plan: RetentionPlan, claims: Iterable[DueClaim], day: date
) -> None:
    """Journals each claim that a legal hold keeps out of a run for the first time."""
    holds = plan.holds()
    new = [Exclusion(claim.id, claim.number) for claim in claims if not holds.has_excluded(claim)]
    for exclusion in new:
        exclusion.record(run.name, day)
    run.save(*new)


@dataclass
class Archiver:
    """The archiver sends one batch after another to OnBase, each at most once (DEP-009)."""

    run: ActiveRun
    plan: RetentionPlan
    place_file_holds: Callable[[], None]  # raises SyncError if the hold file cannot be read
    connect_onbase: Callable[[], ArchiveService]
    log: Log
    _onbase: ArchiveService | None = None

    def archive(self, next_batch: NextBatch) -> RetentionBatch | None:
        """Raises BatchError. Returns None if legal holds have taken every claim meanwhile."""
        if next_batch.danger:
            name = self._set_aside(next_batch, next_batch.danger).name
            command = self.plan.command_for(next_batch.day)
            line = messages.unsafe(name, next_batch.danger, command, self.plan.request)
            raise BatchError(line, ends_run=False)

        claims = next_batch.claims
        while claims := self._without_legal_holds(claims, next_batch.day):
            batch = self._planned(next_batch, claims)
            self._send(batch)
            if batch.is_archived:
                return batch
        return None

    def _set_aside(self, next_batch: NextBatch, danger: RuleError) -> RetentionBatch:
        """Records an unsafe batch as refused. If an earlier run did so, its batch is reused."""
        earlier = self.plan.returned.get(tuple(next_batch.claims))
        if earlier and earlier.failure and earlier.failure.rule == danger.rule:
            return earlier
        batch = self._planned(next_batch, next_batch.claims)
        batch.refuse(self.run.name, danger)
        self.run.save(batch)
        return batch

    def _planned(self, next_batch: NextBatch, claims: list[DueClaim]) -> RetentionBatch:
        batch = RetentionBatch(f"{next_batch.day:%Y%m%d}-{secrets.token_hex(5)}")
        batch.plan(self.run.name, next_batch.day, next_batch.size_limit, claims)
        return batch

    def _without_legal_holds(self, claims: list[DueClaim], day: date) -> list[DueClaim]:
        self.place_file_holds()
        holds = self.plan.holds()
        if held := [claim for claim in claims if holds.covering(claim.number)]:
            self.log.info(*(messages.left_out(claim, holds) for claim in held))
            record_exclusions(self.run, self.plan, held, day)
            return [claim for claim in claims if not holds.covering(claim.number)]
        return claims

    def _send(self, batch: RetentionBatch) -> None:
        run, numbers = self.run, batch.numbers
        call = self._reach_onbase(batch.day).prepare(batch.name, numbers)

        def unless_held() -> int | None:
            # Read after Attempted is stored, and before each try. `legal-hold add` stores its hold
            # and then reads the attempts, so at least one of the two sees the other.
            return None if any(map(self.plan.holds().covering, numbers)) else call()

        batch.attempt(run.name, numbers)
        run.save(batch)
        try:
            document_id = run.call(unless_held)
        except CallError as error:
            batch.fail(run.name, FailedStep.SEND, str(error), error.delivery)
            run.save(batch)
            raise self._error(batch, error) from error

        if document_id is None:
            cause = "a legal hold was placed on one of its claims just in time"
            batch.fail(run.name, FailedStep.SEND, cause, Delivery.NOT_DELIVERED, rules.LEGAL_HOLD)
        else:
            # This is logged first. If the journal fails now, an operator can resolve the batch from
            # the log.
            self.log.info(
                "Claims sent to OnBase for Retention Processing. "
                f"OnBase Document ID: {document_id}",
                batch=batch.name,
            )
            batch.confirm_archived(run.name, document_id)
        run.save(batch)

    def _reach_onbase(self, day: date) -> ArchiveService:
        """Connects before the first attempt is stored, so an outage leaves no batch in doubt."""
        if self._onbase is None:
            try:
                self._onbase = self.connect_onbase()
                self._probe(self._onbase)
            except CallError as error:
                line = messages.unreached(error, self.plan.command_for(day))
                raise BatchError(line, ends_run=True) from error
        return self._onbase

    def _probe(self, onbase: ArchiveService) -> None:
        try:
            self.run.call_repeatable(onbase.probe)  # DEP-017
        except CallError as error:
            # A gateway may refuse the probe and accept archives. So go on: if it refuses the
            # archive too, that batch is not left in doubt.
            if error.delivery is not Delivery.REFUSED:
                raise

    def _error(self, batch: RetentionBatch, error: CallError) -> BatchError:
        # The run ends, so that at most one batch is left in doubt.
        if batch.status is BatchStatus.IN_DOUBT:
            return BatchError(messages.in_doubt(batch, error), ends_run=True)
        line = messages.not_archived(batch, error, self.plan.command_for(batch.day))
        return BatchError(line, ends_run=error.is_outage)


@dataclass(frozen=True)
class Marker:
    """The marker tells Imaging that a batch is archived (BR-OB3P-005), or raises BatchError."""

    run: ActiveRun
    imaging: RetentionQueue
    audit_user: str
    log: Log

    def settle(self, owed: OwedMark) -> None:
        """Marks an earlier run's batch, or withdraws it if Imaging no longer lists its claims."""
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
            batch.fail(run.name, FailedStep.MARK, str(error), error.delivery)
            run.save(batch)
            line = messages.not_marked(batch, error)
            raise BatchError(line, ends_run=error.is_outage) from error
        if is_ignored:
            cause = messages.MARK_IGNORED
            batch.fail(run.name, FailedStep.MARK, cause, Delivery.REFUSED, rules.IGNORED_MARK)
            run.save(batch)
            raise BatchError(messages.mark_ignored(batch), ends_run=False)

        self.log.info(
            f"THRDPARTY_RETENTION records marked as processed. ID List: {', '.join(map(str, ids))}",
            batch=batch.name,
        )
        batch.confirm_marked(run.name, ids, self.audit_user)
        run.save(batch)

    def _are_listed(self, ids: Sequence[int], day: date) -> bool:
        due = self.run.call_repeatable(partial(self.imaging.due_claims, day))
        return not set(ids).isdisjoint(claim.id for claim in due)
