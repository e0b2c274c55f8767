"""The retention job's events in plain words: those of its batches, its dates and legal holds."""

from typing import assert_never

from application.wording import counted, sentence
from domain.journal.history import FailedStep
from domain.retention import batch, dates, holds


def describe_batch(event: batch.AnyBatchEvent) -> str:
    match event:
        case batch.Planned():
            claims = ", ".join(
                f"{c.number} (id {c.id}, closed {c.close_date})" for c in event.claims
            )
            return f"{counted(len(event.claims), 'claim')} due on {event.day}: {claims}."
        case batch.BatchAttempted():
            claims = counted(len(event.claim_numbers), "claim")
            return f"Asking OnBase to archive a retention request for {claims}."
        case batch.Archived():
            return f"OnBase archived the retention request as document {event.document_id}."
        case batch.BatchFailed(step=FailedStep.DECIDE):
            return f"Could not be sent: {sentence(event.cause)}"
        case batch.BatchFailed():
            what = "mark" if event.step is FailedStep.MARK else "archive"
            return f"The {what} failed ({event.delivery}): {sentence(event.cause)}"
        case batch.Resolved(document_id=found):
            outcome = "not archived" if found is None else f"archived, document {found}"
            return f'{event.account} resolved it as {outcome}: "{event.reason}".'
        case batch.Marked():
            return f"Imaging marked {counted(len(event.ids), 'claim')} as user {event.audit_user}."
        case batch.BatchWithdrawn(may_be_marked=True):
            return (
                "Archived, and Imaging lists none of it any more: "
                "a mark whose answer was not recorded may have taken effect."
            )
        case batch.BatchWithdrawn():
            return "Archived but left unmarked: Imaging rejected the mark, and lists none of it."
        case batch.Superseded():
            return f"Never archived: {_fates(event)}."
        case _:
            assert_never(event)


def _fates(event: batch.Superseded) -> str:
    said = {
        "{} went into a later batch": event.taken_over,
        "a legal hold keeps {}": event.under_legal_hold,
        "Imaging no longer lists {}": event.unlisted,
        "its date is in the future, so it leaves {} for then": event.not_yet_due,
    }
    fates = [text.format(counted(len(ids), "claim")) for text, ids in said.items() if ids]
    return "; ".join(fates) or "a later run listed its claims or its date again, and closed it"


def describe_date(event: dates.AnyDateEvent) -> str:
    match event:
        case dates.Approved():
            return f"{event.account} approved up to {counted(event.limit, 'claim')} for this run."
        case dates.DateListed():
            return f"The run set out to send {counted(event.claims, 'claim')} that Imaging listed."
        case dates.Braked(limit=limit):
            return (
                f"The brake stopped the run: {counted(event.claims, 'claim')} to archive, over the "
                f"limit of {limit.claims:,} ({limit.basis}). Nothing was sent or marked."
            )
        case dates.Deferred():
            return "The run was stopped before it had listed the date, and left it to the next run."
        case dates.Abandoned():
            return f"Closed unsent: it was run under a wrong clock, and today is {event.today}."
        case dates.Missed():
            claims = counted(event.claims, "claim")
            return f"No run has completed this date, and Imaging lists {claims} for it alone."
        case dates.Completed():
            return (
                "The date is complete: each claim that was due has been sent for deletion, is "
                "under a legal hold, or is listed for another date too."
            )
        case _:
            assert_never(event)


def describe_hold(event: holds.AnyHoldEvent) -> str:
    match event:
        case holds.Placed():
            return f'{event.account} placed it under a legal hold: "{event.reason}".'
        case holds.Lifted(matter=str() as matter):
            return f'{event.account} lifted its legal hold for "{matter}": "{event.reason}".'
        case holds.LatenessAcknowledged(deletion=deletion):
            return (
                f"{event.account} acknowledged that the hold came too late for claim "
                f'{deletion.claim} of batch {deletion.batch}: "{event.reason}".'
            )
        case holds.Lifted():
            return f'{event.account} lifted its legal hold: "{event.reason}".'
        case holds.Excluded():
            return (
                f"Due on {event.day} as retention id {event.retention_id}, but left out: "
                "it is under a legal hold."
            )
        case _:
            assert_never(event)
