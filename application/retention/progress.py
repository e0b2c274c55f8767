"""What a run journals besides its own batches: its dates, and the earlier batches that it ends."""

from collections.abc import Iterable, Mapping
from datetime import date

from application.ports.system import Log
from application.retention.plan import Plan
from application.retention.reruns import Reruns
from application.runs import ActiveRun
from domain.retention.batch import BatchStatus
from domain.retention.claims import DueClaim
from domain.retention.dates import RetentionDate
from domain.retention.earlier import fates_of
from domain.retention.holds import Exclusion
from domain.retention.selection import Due, Selected


def record_plan(run: ActiveRun, plan: Plan, account: str) -> None:
    """The dates go in one write: a missed one is complete only because another is open."""
    request, selected = plan.request, plan.selected
    histories = []
    for due in (*selected.looked_at, *selected.to_run):
        record_exclusions(run, plan, due.under_legal_hold, due.day)
        histories.append(history := run.journal.load(RetentionDate(due.day)))
        need_no_batch = due.listed - len(due.waiting)
        if due.day == request.day:
            if request.approved is not None:
                history.approve(run.name, account, request.approved)
            history.take_on(run.name, due.listed, need_no_batch)
            if selected.is_braked:
                options = {"catch_up": request.catch_up, "keep_going": request.keep_going}
                history.brake(run.name, selected.to_archive, selected.limit, **options)
        elif request.given_date and _stays_braked(history, due, selected):
            continue
        elif due.waiting and request.catch_up and not selected.is_braked:
            history.take_on(run.name, due.listed, need_no_batch)
        elif due.waiting:
            history.miss(run.name, len(due.waiting))
        elif not due.in_doubt:
            history.complete(run.name)
    run.save(*histories)


def _stays_braked(history: RetentionDate, due: Due, selected: Selected) -> bool:
    """A run for another date ends a stop only if the stop's count no longer holds."""
    stop = history.stop
    return selected.is_braked or (stop is not None and stop.claims == selected.count_safe([due]))


def record_exclusions(run: ActiveRun, plan: Plan, claims: Iterable[DueClaim], day: date) -> None:
    holds = plan.holds()
    new = [Exclusion(claim.id, claim.number) for claim in claims if not holds.has_excluded(claim)]
    for exclusion in new:
        exclusion.record(run.name, day)
    run.save(*new)


def record_outcome(run: ActiveRun, plan: Plan, done: Mapping[date, int], log: Log) -> None:
    """`done` counts, by date, the waiting claims that were archived or newly held."""
    _supersede_returned(run, plan, log)
    for due in plan.selected.to_run:
        history = run.journal.load(RetentionDate(due.day))
        if history.is_open and done[due.day] == len(due.waiting) and not due.in_doubt:
            history.complete(run.name)
            run.save(history)


def _supersede_returned(run: ActiveRun, plan: Plan, log: Log) -> None:
    """A batch that was never archived stays in `status` until each claim is accounted for."""
    in_hand = {claim.id for claims in plan.listings.by_date.values() for claim in claims}
    for batch in run.journal.open_batches():
        if batch.status is not BatchStatus.RETURNED:
            continue
        bearing = run.journal.batches_with_ids(batch.ids)
        if fates := fates_of(batch, bearing, plan.listings.listed, plan.holds()):
            batch.supersede(run.name, fates)
            run.save(batch)
        elif not batch.ids <= in_hand and batch.day not in plan.listings.by_date:
            log.warning(
                f"Batch {batch.name} was never archived, and this date does not list all of "
                f"its claims. Run: {Reruns(run.journal).of_batch(batch)}",
                batch=batch.name,
            )
