"""Each event, and the state of each record and batch, in plain words."""

from typing import assert_never

from application.audit.sentences import batches, dates, holds, readback, records, runs
from domain.catalogue import AnyEvent
from domain.journal.history import JournaledAggregate
from domain.journal.run import AnyRunEvent, Run
from domain.journal.seal import Sealed
from domain.keywords.events import AnyRecordEvent
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.events import AnyReadBackEvent
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch
from domain.retention.dates import AnyDateEvent, RetentionDate
from domain.retention.events import AnyBatchEvent
from domain.retention.holds import AnyHoldEvent, LegalHold


def describe(event: AnyEvent) -> str:
    if isinstance(event, AnyRecordEvent):
        return records.describe(event)
    if isinstance(event, AnyReadBackEvent):
        return readback.describe(event)
    if isinstance(event, AnyBatchEvent):
        return batches.describe(event)
    if isinstance(event, AnyDateEvent):
        return dates.describe(event)
    if isinstance(event, AnyHoldEvent):
        return holds.describe(event)
    if isinstance(event, AnyRunEvent | Sealed):
        return runs.describe(event)
    assert_never(event)


def standing(subject: JournaledAggregate) -> str:
    match subject:
        case KeywordSync():
            return records.standing(subject)
        case ReadBack():
            return readback.standing(subject)
        case RetentionBatch():
            return str(subject.state)
        case RetentionDate():
            return dates.standing(subject)
        case LegalHold():
            return holds.standing(subject)
        case Run():
            return runs.standing(subject)
    raise TypeError(subject)
