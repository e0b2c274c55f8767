"""Sending one batch to OnBase, at most once (BR-OB3P-004, DEP-009)."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from application.errors import CallError
from application.ports.remotes import ArchiveService
from application.ports.system import Log
from application.retention import problems
from application.retention.batching import NextBatch
from application.retention.log import tell_legal_holds
from application.retention.plan import Plan
from application.retention.problems import BatchError
from application.retention.progress import record_exclusions
from application.runs import ActiveRun
from domain import rules
from domain.errors import RuleError
from domain.journal.history import Delivery, Step
from domain.retention.batch import BatchStatus, RetentionBatch
from domain.retention.claims import DueClaim


@dataclass
class Archiver:
    run: ActiveRun
    plan: Plan
    connect_onbase: Callable[[], ArchiveService]
    log: Log
    _onbase: ArchiveService | None = None

    def archive(self, next_: NextBatch) -> RetentionBatch | None:
        """Raises BatchError. Returns None if legal holds have taken every claim meanwhile."""
        if next_.danger:
            name = self._set_aside(next_, next_.danger).name
            command = self.plan.command_for(next_.day)
            problem = problems.unsafe(name, next_.danger, command, self.plan.request)
            raise BatchError(problem, ends_run=False)

        claims = next_.claims
        while claims := self._without_legal_holds(claims, next_.day):
            batch = self._planned(next_, claims)
            self._send(batch)
            if batch.is_archived:
                return batch
        return None

    def _set_aside(self, next_: NextBatch, danger: RuleError) -> RetentionBatch:
        """Night after night, the same unsafe claims are one batch to mend."""
        earlier = self.plan.returned.get(tuple(next_.claims))
        if earlier and earlier.failure and earlier.failure.rule == danger.rule:
            return earlier
        batch = self._planned(next_, next_.claims)
        batch.refuse(self.run.name, danger)
        self.run.save(batch)
        return batch

    def _planned(self, next_: NextBatch, claims: list[DueClaim]) -> RetentionBatch:
        batch = RetentionBatch(f"{next_.day:%Y%m%d}-{secrets.token_hex(5)}")
        batch.plan(self.run.name, next_.day, next_.size_limit, claims)
        return batch

    def _without_legal_holds(self, claims: list[DueClaim], day: date) -> list[DueClaim]:
        holds = self.plan.holds()
        held = [claim for claim in claims if holds.covering(claim.number)]
        free = [claim for claim in claims if not holds.covering(claim.number)]
        if held:
            tell_legal_holds(held, self.log)
            record_exclusions(self.run, self.plan, held, day)
        return free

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
            batch.fail(run.name, Step.SEND, str(error), error.delivery)
            run.save(batch)
            raise self._error(batch, error) from error

        if document_id is None:
            cause = "a legal hold was placed on one of its claims just in time"
            batch.fail(run.name, Step.SEND, cause, Delivery.NOT_DELIVERED, rules.LEGAL_HOLD)
        else:
            # Logged first: should the journal fail now, this line is what resolves the batch.
            self.log.info(
                "Claims sent to OnBase for Retention Processing. "
                f"OnBase Document ID: {document_id}",
                batch=batch.name,
            )
            batch.confirm_archived(run.name, document_id)
        run.save(batch)

    def _reach_onbase(self, day: date) -> ArchiveService:
        """Before the first attempt is recorded, so that an outage leaves nothing in doubt."""
        if self._onbase is None:
            try:
                self._onbase = self.connect_onbase()
                self._probe(self._onbase)
            except CallError as error:
                problem = problems.unreached(error, self.plan.command_for(day))
                raise BatchError(problem, ends_run=True) from error
        return self._onbase

    def _probe(self, onbase: ArchiveService) -> None:
        try:
            self.run.call_repeatable(onbase.probe)  # DEP-017
        except CallError as error:
            # A gateway may refuse only the probe. If it refuses the archive too, that is no doubt.
            if error.delivery is not Delivery.REFUSED:
                raise

    def _error(self, batch: RetentionBatch, error: CallError) -> BatchError:
        if batch.status is BatchStatus.IN_DOUBT:  # one to look for in OnBase is enough for a night
            return BatchError(problems.in_doubt(batch, error), ends_run=True)
        problem = problems.not_archived(batch, error, self.plan.command_for(batch.day))
        return BatchError(problem, ends_run=not problems.concerns_one_call(error))
