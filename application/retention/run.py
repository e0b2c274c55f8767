"""The retention job (OP-OB3P-001): plan, then archive and mark each batch in turn."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from application.errors import ArgumentError, ErrorLine, StoppedError, SyncError
from application.ports.remotes import ArchiveService, RetentionQueue
from application.ports.system import Log, Shutdown
from application.retention import progress
from application.retention.archives import Archiver
from application.retention.batching import batches_of
from application.retention.log import START, tell_listings
from application.retention.marks import Marker
from application.retention.plan import Plan, Planner
from application.retention.problems import BatchError
from application.runs import ActiveRun, Runs
from application.wording import counted
from domain.catalogue import STOPPED_BY_A_HOLD
from domain.errors import RuleError
from domain.journal.run import Job
from domain.retention.claims import DueClaim
from domain.retention.selection import Request


@dataclass(frozen=True)
class ProcessRetention:
    runs: Runs
    planner: Planner
    imaging: RetentionQueue
    connect_onbase: Callable[[], ArchiveService]
    batch_size: Callable[[], str]
    audit_user: str
    settings: dict[str, Any]
    log: Log
    shutdown: Shutdown

    def __call__(self, request: Request) -> None:
        try:
            request.require_due()
        except RuleError as error:
            raise ArgumentError(f"{error}. Only --dry-run may.") from error
        self.log.info(START)
        settings = self.settings | {
            "date": request.day.isoformat(),
            "keep_going": request.keep_going,
        }
        with self.runs.start(Job.RETENTION, settings, _summary) as run:
            plan = self.planner(request, partial(self._due_claims, run), run.journal, run.name)
            tell_listings(plan, self.log)
            progress.record_plan(run, plan, self.runs.identity.account)
            done: Counter[date] = Counter()
            failures = [] if plan.selected.is_braked else self._carry_out(run, plan, done)
            if problems := [*failures, *plan.standing_problems(done)]:
                raise SyncError(*problems)

    def _due_claims(self, run: ActiveRun, day: date) -> list[DueClaim]:
        return run.call_repeatable(partial(self.imaging.due_claims, day))

    def _carry_out(self, run: ActiveRun, plan: Plan, done: Counter[date]) -> list[ErrorLine]:
        failures = _Failures(plan.request.keep_going)
        try:
            self._mark_and_archive(run, plan, failures, done)
        except BatchError as error:  # BR-OB3P-007: the later batches are left alone
            failures.problems += error.problems
        except SyncError as error:
            if not failures.problems:
                raise
            raise SyncError(*failures.problems, *error.problems) from error
        progress.record_outcome(run, plan, done, self.log)
        return failures.problems

    def _mark_and_archive(
        self, run: ActiveRun, plan: Plan, failures: "_Failures", done: Counter[date]
    ) -> None:
        marker = Marker(run, self.imaging, self.audit_user, self.log)
        for owed in plan.owed:
            self._unless_stopped()
            with failures.of_one_batch():
                marker.settle(owed)

        archiver = Archiver(run, plan, self.connect_onbase, self.log)
        batches = batches_of(plan, self.batch_size, self.log)
        with self.log.progress("Batches", len(batches)) as advance:
            for next_ in batches:
                self._unless_stopped()
                with failures.of_one_batch():
                    batch = archiver.archive(next_)
                    done[next_.day] += len(next_.claims)
                    if batch:
                        marker.mark(batch, batch.claims, batch.day)
                advance(1)

    def _unless_stopped(self) -> None:
        if self.shutdown.requested:
            raise StoppedError


class _Failures:
    """Those that --keep-going lets a run go past (DEP-014)."""

    def __init__(self, keep_going: bool) -> None:
        self.problems: list[ErrorLine] = []
        self._keep_going = keep_going

    @contextmanager
    def of_one_batch(self) -> Iterator[None]:
        try:
            yield
        except BatchError as error:
            if error.ends_run or not self._keep_going:
                raise
            self.problems += error.problems


def _summary(counts: Counter[str]) -> str:
    archived = counted(counts["archived"], "batch", "batches")
    held = f", {counts[STOPPED_BY_A_HOLD]} {STOPPED_BY_A_HOLD}" if counts[STOPPED_BY_A_HOLD] else ""
    return f"{archived} archived, {counts['failed']} failed, {counts['marked']} marked{held}"
