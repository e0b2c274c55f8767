"""The retention job's dry run. It is given no way to mark or journal, and makes no call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

from application.dry_run import DRY_RUN, journal_if_any
from application.errors import ErrorLine, SyncError
from application.ports.journal import OpenReader
from application.ports.remotes import ArchiveService
from application.ports.system import Log
from application.retention import problems
from application.retention.batching import batches_of
from application.retention.listings import DueClaims
from application.retention.log import START, tell_listings
from application.retention.plan import Plan, Planner
from application.retries import Retries
from application.wording import counted
from domain.retention.claims import claim_numbers
from domain.retention.selection import Request


@dataclass(frozen=True)
class PreviewRetention:
    open_journal: OpenReader
    planner: Planner
    due_claims: DueClaims
    connect_onbase: Callable[[], ArchiveService]
    batch_size: Callable[[], str]
    retries: Retries
    log: Log

    def __call__(self, request: Request) -> None:
        self.log.info("Dry run: nothing is archived, marked or journaled.")
        self.log.info(START)
        plan = self.plan(replace(request, today=max(request.today, request.day)))  # DEP-007
        tell_listings(plan, self.log)
        if plan.selected.is_braked:
            self.log.info("The brake would stop this run. What follows needs an approval.")
        for owed in plan.owed:
            fate = "only be marked" if owed.claims else "be closed: Imaging no longer lists it"
            self.log.info(f"Batch {owed.batch.name} is already archived, and would {fate}.")
        if found := [*self._show_batches(plan), *plan.standing_problems()]:
            raise SyncError(*found)

    def plan(self, request: Request) -> Plan:
        with journal_if_any(self.open_journal) as journal:
            return self.planner(
                request,
                lambda day: self.retries.repeatable(partial(self.due_claims, day)),
                journal,
                DRY_RUN,
            )

    def _show_batches(self, plan: Plan) -> Iterator[ErrorLine]:
        onbase = cache(self.connect_onbase)
        for position, batch in enumerate(batches_of(plan, self.batch_size, self.log), start=1):
            if batch.danger:
                command = plan.command_for(batch.day)
                problem = problems.unsafe(str(position), batch.danger, command, plan.request)
                yield replace(problem, batch=None)
            else:
                numbers = claim_numbers(batch.claims)
                onbase().prepare(DRY_RUN, numbers)
                size = counted(len(numbers), "claim")
                self.log.info(f"Batch {position} would archive {size}: {', '.join(numbers)}")
