"""What `check` says of the run that would start now."""

from datetime import date

from application.dry_run import DRY_RUN, journal_if_any
from application.errors import SyncError
from application.ports.journal import OpenReader
from application.remedies import retention_command
from application.retention import problems
from application.retention.listings import DueClaims
from application.retention.plan import Planner
from application.wording import counted
from domain.retention.brake import Basis
from domain.retention.selection import Request


def check_next_run(
    planner: Planner, due_claims: DueClaims, open_journal: OpenReader, today: date
) -> str:
    """Raises SyncError if it would stop, or leave claims behind."""
    with journal_if_any(open_journal) as journal:
        plan = planner(Request(today), due_claims, journal, DRY_RUN)
    selected = plan.selected
    [due], count, limit = selected.to_run, selected.to_archive, selected.limit
    # A new site's first approval is a step of its cut-over, and no fault until a run has stopped.
    is_cut_over = limit.basis is Basis.NEW_JOURNAL and not plan.was_braked
    if selected.is_braked and not is_cut_over:
        raise SyncError(problems.braked(plan.request, count, limit))
    if danger := selected.danger_in(due.waiting):
        raise SyncError(f"{danger}. retention --dry-run --keep-going lists all such.")
    if missed := list(plan.missed_problems()):
        raise SyncError(*missed)

    found = f"{counted(count, 'claim')} to archive"
    if due.under_legal_hold:
        found += f" and {len(due.under_legal_hold):,} under a legal hold"
    if limit.basis is Basis.NEW_JOURNAL:
        approval = retention_command(approve=count) if count else "--approve"
        return f"{found}; the brake stops a journal's first archive without {approval}"
    return f"{found}; the brake allows {limit.claims:,}"
