"""These are the retention job's messages. Each error says what to look at and what to run."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import assert_never

from application.errors import CallError, ErrorLine
from application.remedies import resolve_commands, retention_command
from application.wording import counted, quoted, sentence
from domain import rules
from domain.errors import RuleError
from domain.retention.batch import RetentionBatch
from domain.retention.brake import GROWTH, LEAST_LIMIT, RUNS_REMEMBERED, Limit, LimitBasis
from domain.retention.claims import DueClaim
from domain.retention.holds import LateHold, LegalHold, LegalHolds
from domain.retention.selection import Due, RetentionRequest, Selected
from domain.text import canonical

START = "Processing Third Party retention document deletion."
MARK_IGNORED = "Imaging accepts its marks, but goes on listing its claims"
_DATES_SHOWN = 10


# The brake


def braked(request: RetentionRequest, selected: Selected) -> ErrorLine:
    claims, limit = selected.to_archive, selected.limit
    day = request.day if len(selected.to_run) == 1 else None
    look, approve = brake_commands(day, claims, request.catch_up, request.keep_going)
    text = (
        f"the brake stops this run, which would archive {brake_cause(claims, limit)}. Nothing is "
        f"sent or marked. {brake_advice(limit)} To see them: {look}; if they are right: {approve}"
    )
    return ErrorLine(text, "brake")


def brake_cause(claims: int, limit: Limit) -> str:
    count = counted(claims, "claim")
    match limit.basis:
        case LimitBasis.NEW_JOURNAL:
            return f"{count}, on a journal that has never archived any"
        case LimitBasis.APPROVAL:
            return f"{count}, more than the {limit.claims:,} approved"
        case LimitBasis.SETTING:
            return f"{count}, more than the {limit.claims:,} of retention.max_claims"
        case LimitBasis.RECENT_RUNS if limit.claims == LEAST_LIMIT:
            return f"{count}, more than the usual limit of {limit.claims:,}"
        case LimitBasis.RECENT_RUNS:
            most = f"{GROWTH} times the most in the last {RUNS_REMEMBERED} runs"
            return f"{count}, more than {limit.claims:,} ({most})"
        case _:
            assert_never(limit.basis)


def brake_advice(limit: Limit) -> str:
    if limit.basis is LimitBasis.NEW_JOURNAL:
        return (
            "Make sure that this is a new site and not a lost journal, that no earlier job has "
            "sent these claims, and that every legal hold is placed."
        )
    return "Ask Imaging's owners whether so many claims can be due."


def brake_commands(
    day: date | None, claims: int, catch_up: bool, keep_going: bool
) -> tuple[str, str]:
    """Returns the dry run that shows the claims, and the run that approves them."""
    when = None if catch_up else day
    options = {"catch_up": catch_up, "keep_going": keep_going}
    return (
        retention_command(when, **options) + " --dry-run",
        retention_command(when, approve=claims, **options),
    )


# Dates


def missed(dates: Sequence[Due], approve: int | None) -> ErrorLine:
    count = counted(sum(len(due.waiting) for due in dates), "claim")
    text = (
        f"Imaging lists {count} only for {counted(len(dates), 'date')} that no run completed: "
        f"{_days([due.day for due in dates])}. "
        f"To see them: {retention_command(catch_up=True)} --dry-run; "
        f"to archive them: {retention_command(catch_up=True, approve=approve)}"
    )
    return ErrorLine(text, "missed-dates")


def in_the_future(days: Sequence[date]) -> str:
    return (
        f"The journal has {counted(len(days), 'date')} in the future, so this computer's clock is "
        f"or was wrong: {_days(days)}. A run closes such a date unsent, until it comes."
    )


def _days(days: Sequence[date]) -> str:
    more = f" and {len(days) - _DATES_SHOWN} more" if len(days) > _DATES_SHOWN else ""
    return ", ".join(map(str, days[:_DATES_SHOWN])) + more


def unreadable_close_dates(claims: Iterable[DueClaim]) -> str | None:
    """Returns a warning if any close date is unreadable. Such a claim is still sent (DEP-011)."""
    unreadable = [claim.close_date for claim in claims if claim.has_unreadable_close_date]
    if not unreadable:
        return None
    return (
        f"The close date of {counted(len(unreadable), 'claim')} cannot be read, such as "
        f"{quoted(unreadable[:1])}, so the guard against archiving a claim that is not yet closed "
        "cannot work there. Have Imaging send ISO dates, or set imaging.fields.claim.CloseDate."
    )


def not_listed(day: date, error: CallError) -> ErrorLine:
    text = f"the claims due on {day} could not be listed: {sentence(str(error))}"
    return ErrorLine(f"{text} The next run asks again.", error.code)


# Legal holds


def placed(hold: LegalHold) -> str:
    return f'Placed a legal hold on claim {hold.number}: "{hold.placements[-1].reason}".'


def left_out(claim: DueClaim, holds: LegalHolds) -> str:
    line = f"Leaving out claim {claim.number}, which is under a legal hold."
    held = [hold.number for hold in holds.covering(claim.number)]
    is_evident = not held or canonical(claim.number) in held
    return line if is_evident else f"{line} The hold is on {held[0]}."


def too_late(late: LateHold) -> ErrorLine:
    batch = late.batch
    if batch.is_archived:
        code, fate = "already-archived", f"was ALREADY ARCHIVED as document {batch.document_id}"
    else:
        code, fate = "maybe-archived", "MAY ALREADY BE ARCHIVED, since its batch is in doubt"
    text = (
        f"the legal hold is placed, but claim {late.claim} {fate} (batch {batch.name}). "
        "A hold cannot stop that deletion: tell OnBase's administrator at once."
    )
    return ErrorLine(text, code, batch=batch.name)


# Batches


def reassigned(claim: DueClaim, batch: RetentionBatch) -> str:
    return (
        f"Retention id {claim.id} was claim {claim.number} when batch {batch.name} was archived. "
        "It now names another claim, so that batch does not mark it."
    )


def in_doubt(batch: RetentionBatch, error: CallError | None = None) -> ErrorLine:
    archived, not_archived = resolve_commands(batch.name)
    text = (
        f"Batch {batch.name} is in doubt, so it is held. Look in OnBase for a retention document "
        f"with claim {batch.claims[0].number}, whose text names this batch. "
        f"If it is there, run: {archived}; if not, run: {not_archived}"
    )
    if error:
        text = f"batch {batch.name}: {sentence(str(error))} {text}"
    return ErrorLine(text, "batch-in-doubt", batch=batch.name)


def unsafe(label: str, danger: RuleError, command: str, request: RetentionRequest) -> ErrorLine:
    text = f"batch {label}: {sentence(str(danger))} Correct it in Imaging, then run: {command}"
    if not request.keep_going:
        text += "; to archive the other claims first, add --keep-going"
    code = "claim-not-closed" if danger.rule == rules.NOT_YET_CLOSED else "unsafe-claim-number"
    return ErrorLine(text, code, batch=label)


def unreached(error: CallError, command: str) -> ErrorLine:
    text = f"the first batch: {sentence(str(error))} It was not archived. To try again: {command}"
    return ErrorLine(text, error.code)


def not_archived(batch: RetentionBatch, error: CallError, command: str) -> ErrorLine:
    return _batch_error(
        batch, str(error), error.code, f"It was not archived. To try again: {command}"
    )


def not_marked(batch: RetentionBatch, error: CallError) -> ErrorLine:
    remedy = "It is archived; the next run marks it without archiving it again."
    return _batch_error(batch, str(error), error.code, remedy)


def mark_ignored(batch: RetentionBatch) -> ErrorLine:
    remedy = "It is not archived again. Check imaging.routes.retention_mark with Imaging's owners."
    return _batch_error(batch, MARK_IGNORED, "mark-ignored", remedy)


def _batch_error(batch: RetentionBatch, cause: str, code: str, remedy: str) -> ErrorLine:
    return ErrorLine(f"batch {batch.name}: {sentence(cause)} {remedy}", code, batch=batch.name)
