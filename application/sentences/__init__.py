"""Puts each stored event into a sentence, for `history`, the exports and the console."""

from typing import assert_never

from application.sentences import readback, records, retention, runs
from domain.catalogue import AnyEvent
from domain.journal.purge import AnyPurgeEvent
from domain.journal.run import AnyRunEvent
from domain.journal.seal import Sealed
from domain.keywords.events import AnyRecordEvent
from domain.keywords.readback.events import AnyReadBackEvent
from domain.retention.batch import AnyBatchEvent
from domain.retention.dates import AnyDateEvent
from domain.retention.holds import AnyHoldEvent


def describe(event: AnyEvent) -> str:
    if isinstance(event, AnyRecordEvent):
        return records.describe(event)
    if isinstance(event, AnyReadBackEvent):
        return readback.describe(event)
    if isinstance(event, AnyBatchEvent):
        return retention.describe_batch(event)
    if isinstance(event, AnyDateEvent):
        return retention.describe_date(event)
    if isinstance(event, AnyHoldEvent):
        return retention.describe_hold(event)
    if isinstance(event, AnyPurgeEvent):
        return runs.describe_purge(event)
    if isinstance(event, AnyRunEvent | Sealed):
        return runs.describe(event)
    assert_never(event)
