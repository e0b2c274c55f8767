"""This module has the retention job's dry run, and what `check` says of the next run.

Both follow the run's own plan. They are given no way to mark or to write the journal, and they
archive nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial

from application.dry_run import DRY_RUN, journal_if_any
from application.errors import ErrorLine, SyncError
from application.ports.journal import OpenReader
from application.ports.remotes import ArchiveService
from application.ports.system import Log
from application.remedies import retention_command
from application.retention import messages
from application.retention.hold_list import HoldFile
from application.retention.plan import DueClaims, Planner, RetentionPlan
from application.retries import Retries
from application.views.holds import CurrentHolds
from application.wording import counted
from domain.retention.brake import LimitBasis
from domain.retention.claims import DueClaim, claim_numbers
from domain.retention.dates import DateStatus
from domain.retention.selection import RetentionRequest


@dataclass(frozen=True)
class PreviewRetention:
    """Each public method raises SyncError if a run would stop, or would leave claims behind."""

    open_journal: OpenReader
    planner: Planner
    hold_file: HoldFile | None
    due_claims: DueClaims
    connect_onbase: Callable[[], ArchiveService]
    batch_size: Callable[[], str]
    retries: Retries
    log: Log

    def __call__(self, request: RetentionRequest) -> None:
        def due_claims(day: date) -> list[DueClaim]:
            return self.retries.repeatable(partial(self.due_claims, day))

        self.log.info("Dry run: nothing is archived, marked or journaled.")
        self.log.info(messages.START)
        request = replace(request, today=max(request.today, request.day))  # DEP-007
        with self._plan(request, due_claims) as plan:
            plan.tell(self.log)
        if plan.selected.is_braked:
            self.log.info("The brake would stop this run. What follows needs an approval.")
        for owed in plan.owed:
            fate = "only be marked" if owed.claims else "be closed: Imaging no longer lists it"
            self.log.info(f"Batch {owed.batch.name} is already archived, and would {fate}.")
        if errors := [*self._show_batches(plan), *plan.standing_errors()]:
            raise SyncError(*errors)

    def check(self, today: date) -> str:
        """Describes, in one line, the run that would start now."""
        with self._plan(RetentionRequest(today), self.due_claims) as plan:
            selected, limit = plan.selected, plan.selected.limit
        # The brake stops every new site's first run. That is a step of going live, so `check` fails
        # for it only after it has stopped a run.
        is_cut_over = limit.basis is LimitBasis.NEW_JOURNAL and not plan.dates.that_are(
            DateStatus.BRAKED
        )
        if selected.is_braked and not is_cut_over:
            raise SyncError(messages.braked(plan.request, selected))
        if danger := selected.danger_in(claim for due in selected.to_run for claim in due.waiting):
            raise SyncError(f"{danger}. retention --dry-run --keep-going lists all such.")
        if errors := list(plan.errors_of_other_dates()):
            raise SyncError(*errors)

        count = selected.to_archive
        found = f"{counted(count, 'claim')} to archive"
        if held := sum(len(due.under_legal_hold) for due in selected.to_run):
            found += f" and {held:,} under a legal hold"
        if limit.basis is LimitBasis.NEW_JOURNAL:
            approval = retention_command(approve=count) if count else "--approve"
            return f"{found}; the brake stops a journal's first archive without {approval}"
        return f"{found}; the brake allows {limit.claims:,}"

    @contextmanager
    def _plan(self, request: RetentionRequest, due_claims: DueClaims) -> Iterator[RetentionPlan]:
        with journal_if_any(self.open_journal) as journal:
            holds = CurrentHolds(journal)
            if self.hold_file:
                new = self.hold_file.place(holds, DRY_RUN, DRY_RUN, self.log)
                for late in holds.too_late(hold.number for hold in new):
                    self.log.warning(messages.too_late(late).text, batch=late.batch.name)
            yield self.planner(request, due_claims, journal, holds, DRY_RUN)

    def _show_batches(self, plan: RetentionPlan) -> Iterator[ErrorLine]:
        onbase = cache(self.connect_onbase)
        for position, batch in enumerate(plan.batches(self.batch_size, self.log), start=1):
            if batch.danger:
                command = plan.command_for(batch.day)
                error = messages.unsafe(str(position), batch.danger, command, plan.request)
                yield replace(error, batch=None)
            else:
                numbers = claim_numbers(batch.claims)
                onbase().prepare(DRY_RUN, numbers)
                size = counted(len(numbers), "claim")
                self.log.info(f"Batch {position} would archive {size}: {', '.join(numbers)}")
