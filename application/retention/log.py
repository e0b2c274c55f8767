"""The lines in which a run and its dry run tell their plan."""

from collections.abc import Iterable

from application.ports.system import Log
from application.retention.plan import Plan
from application.retention.problems import unreadable_close_dates
from application.wording import counted
from domain.retention.claims import DueClaim
from domain.retention.earlier import OwedMark

START = "Processing Third Party retention document deletion."


def tell_listings(plan: Plan, log: Log) -> None:
    for due in plan.selected.to_run:
        claims = plan.listings.by_date[due.day]
        if claims and len(plan.selected.to_run) > 1:
            log.info(f"Due on {due.day}:")
        for claim in claims:  # BR-OB3P-003
            log.info(f"SAIF Claim Num: {claim.number} - Close Date: {claim.close_date}")
    if not plan.has_claims:  # BR-OB3P-006
        log.info("No claims eligible for retention policy deletion.")
    waiting = (claim for due in plan.selected.to_run for claim in due.waiting)
    if warning := unreadable_close_dates(waiting):
        log.warning(warning)
    if in_doubt := sum(len(due.in_doubt) for due in plan.selected.to_run):
        log.info(f"Leaving out {counted(in_doubt, 'claim')} of batches in doubt.")
    for due in (*plan.selected.looked_at, *plan.selected.to_run):
        tell_legal_holds(due.under_legal_hold, log)
    for owed in plan.owed:
        _tell_reassigned(owed, log)


def tell_legal_holds(claims: Iterable[DueClaim], log: Log) -> None:
    for claim in claims:
        log.info(f"Leaving out claim {claim.number}, which is under a legal hold.")


def _tell_reassigned(owed: OwedMark, log: Log) -> None:
    for claim in owed.reassigned:
        log.warning(
            f"Retention id {claim.id} was claim {claim.number} when batch {owed.batch.name} was "
            "archived. It now names another claim, so that batch does not mark it.",
            batch=owed.batch.name,
        )
