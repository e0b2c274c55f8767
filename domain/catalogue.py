"""Every kind of event that a journal can hold, and the aggregate that each belongs to."""

from typing import assert_never, get_args

from domain import rules
from domain.journal.history import Event, JournaledAggregate
from domain.journal.purge import AnyPurgeEvent, Purge
from domain.journal.run import AnyRunEvent, Run
from domain.journal.seal import Sealed
from domain.journal.standing import Ending
from domain.keywords.events import AnyRecordEvent, Skipped
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.events import AnyReadBackEvent
from domain.keywords.sync import KeywordSync
from domain.retention.batch import AnyBatchEvent, BatchFailed, RetentionBatch
from domain.retention.dates import AnyDateEvent, RetentionDate
from domain.retention.holds import AnyHoldEvent, AnyLegalHoldEvent, Excluded, Exclusion, LegalHold

# An event that is not in one of these unions can be neither stored nor read.
AnyEvent = (
    AnyRecordEvent
    | AnyReadBackEvent
    | AnyBatchEvent
    | AnyDateEvent
    | AnyHoldEvent
    | AnyPurgeEvent
    | AnyRunEvent
    | Sealed
)

EVENTS: dict[str, type[AnyEvent]] = {kind.TOPIC: kind for kind in get_args(AnyEvent)}


def blank_aggregate(event: AnyEvent) -> JournaledAggregate:
    """Returns the aggregate that the event belongs to, with no events applied yet."""
    if isinstance(event, AnyRecordEvent):
        return KeywordSync(event.record_id)
    if isinstance(event, AnyReadBackEvent):
        return ReadBack(event.record_id, event.instruction)
    if isinstance(event, AnyBatchEvent):
        return RetentionBatch(event.batch)
    if isinstance(event, AnyDateEvent):
        return RetentionDate(event.day)
    if isinstance(event, AnyLegalHoldEvent):
        return LegalHold(event.number)
    if isinstance(event, Excluded):
        return Exclusion(event.retention_id, event.number)
    if isinstance(event, AnyPurgeEvent):
        return Purge(event.run)
    if isinstance(event, AnyRunEvent | Sealed):
        return Run(event.run)
    assert_never(event)


STOPPED_BY_A_HOLD = "stopped by a legal hold"


def records_counted_as(ending: Ending) -> str:
    """Returns the name under which a run counts records that ended so, such as "records sent"."""
    return f"records {ending}"


def outcome_of(event: Event) -> str:
    """Returns the name under which a run counts the event, such as "archived"."""
    if isinstance(event, BatchFailed) and event.rule == rules.LEGAL_HOLD:
        return STOPPED_BY_A_HOLD  # counted apart from "failed", since the hold did its job
    name = event.name.lower()
    return f"{name} ({event.reason})" if isinstance(event, Skipped) else name
