"""A purge's events in plain words."""

from typing import assert_never

from application.wording import counted, sentence, utc
from domain.journal.purge import AnyPurgeEvent, ClaimsRemoved, Purged, Removed, SealsRemoved


def describe(event: AnyPurgeEvent) -> str:
    match event:
        case SealsRemoved():
            return f"Kept the digests of {counted(len(event.digests), 'purged seal')}."
        case ClaimsRemoved():
            claims = counted(len(event.retention_ids), "purged claim")
            return f"Kept the retention ids of {claims}, so that none is sent for deletion again."
        case Purged():
            return (
                f"{event.account} purged {describe_removed(event.removed)} that had ended by "
                f"{utc(event.cut_time)}: {sentence(event.reason)}"
            )
        case _:
            assert_never(event)


def describe_removed(removed: Removed) -> str:
    return (
        f"{counted(removed.events, 'event')}, the histories of {counted(removed.records, 'record')}"
        f", {counted(removed.batches, 'batch', 'batches')} and {counted(removed.runs, 'run')}"
    )
