"""Each event in plain words."""

from typing import assert_never

from application.sentences import batches, dates, holds, purges, readback, records, runs
from domain.catalogue import AnyEvent
from domain.journal.history import JournaledAggregate as JournaledAggregate
from domain.journal.purge import AnyPurgeEvent
from domain.journal.run import AnyRunEvent
from domain.journal.run import Run as Run
from domain.journal.seal import Sealed
from domain.keywords.events import AnyRecordEvent
from domain.keywords.readback.aggregate import ReadBack as ReadBack
from domain.keywords.readback.events import AnyReadBackEvent
from domain.keywords.sync import KeywordSync as KeywordSync
from domain.retention.batch import AnyBatchEvent
from domain.retention.batch import RetentionBatch as RetentionBatch
from domain.retention.dates import AnyDateEvent
from domain.retention.dates import RetentionDate as RetentionDate
from domain.retention.holds import AnyHoldEvent
from domain.retention.holds import LegalHold as LegalHold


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
    if isinstance(event, AnyPurgeEvent):
        return purges.describe(event)
    if isinstance(event, AnyRunEvent | Sealed):
        return runs.describe(event)
    assert_never(event)
