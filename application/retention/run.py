"""This module carries out one run of the retention job (OP-OB3P-001).

A run holds the claims in the hold file, makes its plan, and journals the dates that it takes on.
Unless the brake stops it, it then makes the marks that are owed, and archives and marks each batch
in turn, looking at the holds again before each. Last, it closes the dates and the earlier batches
that have nothing left.
"""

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
from application.retention import messages
from application.retention.batches import Archiver, BatchError, Marker, record_exclusions
from application.retention.brake import Reruns
from application.retention.hold_list import HoldFile
from application.retention.plan import Planner, RetentionPlan
from application.runs import ActiveRun, Runs
from application.views.holds import CurrentHolds
from application.wording import counted
from domain.catalogue import STOPPED_BY_A_HOLD
from domain.errors import RuleError
from domain.journal.run import Job
from domain.retention.batch import BatchStatus
from domain.retention.claims import DueClaim
from domain.retention.dates import DateStatus, RetentionDate
from domain.retention.earlier_batches import fates_of
from domain.retention.selection import Due, RetentionRequest


@dataclass(frozen=True)
class ProcessRetention:
    """Runs the job once. Raises SyncError with a line for each thing that went wrong."""

    runs: Runs
    planner: Planner
    hold_file: HoldFile | None
    imaging: RetentionQueue
    connect_onbase: Callable[[], ArchiveService]
    batch_size: Callable[[], str]
    audit_user: str
    settings: dict[str, Any]
    log: Log
    shutdown: Shutdown

    def __call__(self, request: RetentionRequest) -> None:
        try:
            request.require_due()
        except RuleError as error:
            raise ArgumentError(f"{error}. Only --dry-run may.") from error
        self.log.info(messages.START)
        settings = self.settings | {
            "date": request.day.isoformat(),
            "keep_going": request.keep_going,
        }
        with self.runs.start(Job.RETENTION, settings, _summary) as run:
            holds = CurrentHolds(run.journal)
            place_file_holds = self._watch_hold_file(run, holds)
            place_file_holds()
            plan = self._plan(run, request, holds)
            plan.tell(self.log)
            _record_dates(run, plan, self.runs.identity.account)
            done: Counter[date] = Counter()  # the waiting claims that were archived, or newly held
            archiver = Archiver(run, plan, place_file_holds, self.connect_onbase, self.log)
            failures = [] if plan.selected.is_braked else self._carry_out(run, plan, archiver, done)
            if errors := [*failures, *plan.standing_errors(done)]:
                raise SyncError(*errors)

    def _watch_hold_file(self, run: ActiveRun, holds: CurrentHolds) -> Callable[[], None]:
        """Returns a function that holds the file's claims. It skips a file that has not changed."""
        last_read = None

        def place_file_holds() -> None:
            nonlocal last_read
            if self.hold_file is None:
                return
            version = self.hold_file.version()  # taken first, so that a save while we read counts
            if version and version == last_read:
                return
            new = self.hold_file.place(holds, run.name, self.runs.identity.account, self.log)
            last_read = version
            run.save(*new)
            self.log.info(*(messages.placed(hold) for hold in new))
            for late in holds.too_late(hold.number for hold in new):
                self.log.warning(messages.too_late(late).text, batch=late.batch.name)

        return place_file_holds

    def _plan(
        self, run: ActiveRun, request: RetentionRequest, holds: CurrentHolds
    ) -> RetentionPlan:
        def due_claims(day: date) -> list[DueClaim]:
            return run.call_repeatable(partial(self.imaging.due_claims, day))

        try:
            return self.planner(request, due_claims, run.journal, holds, run.name)
        except StoppedError:  # its message promises that the next run does the rest
            if not (history := run.journal.load(RetentionDate(request.day))).is_open:
                history.defer(run.name)
                run.save(history)
            raise

    def _carry_out(
        self, run: ActiveRun, plan: RetentionPlan, archiver: Archiver, done: Counter[date]
    ) -> list[ErrorLine]:
        failures = _Failures(plan.request.keep_going)
        try:
            self._mark_and_archive(run, plan, archiver, failures, done)
        except BatchError as error:  # BR-OB3P-007: the later batches are left alone
            failures.lines += error.lines
        except SyncError as error:
            if not failures.lines:
                raise
            raise SyncError(*failures.lines, *error.lines) from error
        self._close_returned_batches(run, plan)
        for due in plan.selected.to_run:
            history = run.journal.load(RetentionDate(due.day))
            if history.is_open and done[due.day] == len(due.waiting) and not due.in_doubt:
                history.complete(run.name)
                run.save(history)
        return failures.lines

    def _mark_and_archive(
        self,
        run: ActiveRun,
        plan: RetentionPlan,
        archiver: Archiver,
        failures: "_Failures",
        done: Counter[date],
    ) -> None:
        marker = Marker(run, self.imaging, self.audit_user, self.log)
        for owed in plan.owed:
            self._unless_stopped()
            with failures.of_one_batch():
                marker.settle(owed)

        batches = plan.batches(self.batch_size, self.log)
        with self.log.progress("Batches", len(batches)) as advance:
            for next_batch in batches:
                self._unless_stopped()
                with failures.of_one_batch():
                    batch = archiver.archive(next_batch)
                    done[next_batch.day] += len(next_batch.claims)
                    if batch:
                        marker.mark(batch, batch.claims, batch.day)
                advance(1)

    def _close_returned_batches(self, run: ActiveRun, plan: RetentionPlan) -> None:
        """A batch that was never archived stays open until each of its claims is accounted for."""
        listings = plan.listings
        ids_in_this_run = {claim.id for claims in listings.by_date.values() for claim in claims}
        for batch in run.journal.open_batches():
            if batch.status is not BatchStatus.RETURNED:
                continue
            sharing_ids = run.journal.batches_with_ids(batch.ids)
            if fates := fates_of(
                batch, sharing_ids, listings.listed, plan.holds(), plan.request.today
            ):
                batch.supersede(run.name, fates)
                run.save(batch)
            elif not batch.ids <= ids_in_this_run and batch.day not in listings.by_date:
                self.log.warning(
                    f"Batch {batch.name} was never archived, and this date does not list all of "
                    f"its claims. Run: {Reruns(run.journal).of_batch(batch)}",
                    batch=batch.name,
                )

    def _unless_stopped(self) -> None:
        if self.shutdown.requested:
            raise StoppedError


def _record_dates(run: ActiveRun, plan: RetentionPlan, account: str) -> None:
    """Records what the run found for each date that it listed.

    They are stored in one write, since a date may be complete only because another has its claims.
    """
    request, selected, histories = plan.request, plan.selected, list[RetentionDate]()
    for day in plan.dates.in_the_future:
        histories.append(history := run.journal.load(RetentionDate(day)))
        history.abandon(run.name, request.today)

    for due in (*selected.looked_at, *selected.to_run):
        record_exclusions(run, plan, due.under_legal_hold, due.day)
        histories.append(history := run.journal.load(RetentionDate(due.day)))
        if due.day == request.day:
            _record_own_date(run, plan, history, due, account)
        else:
            _record_other_date(run, plan, history, due)
    run.save(*histories)


def _record_own_date(
    run: ActiveRun, plan: RetentionPlan, history: RetentionDate, due: Due, account: str
) -> None:
    request, selected = plan.request, plan.selected
    if request.approved is not None:
        history.approve(run.name, account, request.approved)
    history.take_on(run.name, due.listed, due.need_no_batch)
    if selected.is_braked:
        history.brake(
            run.name,
            selected.to_archive,
            selected.limit,
            catch_up=request.catch_up,
            keep_going=request.keep_going,
            has_other_dates=len(selected.to_run) > 1,
        )


def _record_other_date(
    run: ActiveRun, plan: RetentionPlan, history: RetentionDate, due: Due
) -> None:
    selected = plan.selected
    if plan.request.given_date and history.status is DateStatus.BRAKED:
        # The brake stopped this date. A run for another date leaves that stop in place, unless the
        # number of claims has changed.
        stopped = history.stop.claims if history.stop else None
        if selected.is_braked or stopped == selected.count_safe([due]):
            return
    if not due.waiting:
        if not due.in_doubt:
            history.complete(run.name)
    elif any(due is each for each in selected.to_run) and not selected.is_braked:
        history.take_on(run.name, due.listed, due.need_no_batch)
    elif history.status is not DateStatus.BEGUN:  # the next run without --date finishes a begun one
        history.miss(run.name, len(due.waiting))


class _Failures:
    """Collects the failures that --keep-going lets a run go past (DEP-014)."""

    def __init__(self, keep_going: bool) -> None:
        self.lines: list[ErrorLine] = []
        self._keep_going = keep_going

    @contextmanager
    def of_one_batch(self) -> Iterator[None]:
        try:
            yield
        except BatchError as error:
            if error.ends_run or not self._keep_going:
                raise
            self.lines += error.lines


def _summary(counts: Counter[str]) -> str:
    archived = counted(counts["archived"], "batch", "batches")
    held = f", {counts[STOPPED_BY_A_HOLD]} {STOPPED_BY_A_HOLD}" if counts[STOPPED_BY_A_HOLD] else ""
    return f"{archived} archived, {counts['failed']} failed, {counts['marked']} marked{held}"
