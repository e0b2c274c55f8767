"""Every kind of event that a journal can hold, and the subject that each is about."""

from domain import keyword_events as record
from domain import retention_events as batch
from domain.history import Event, Subject
from domain.keyword_sync import KeywordSync
from domain.retention_batch import RetentionBatch
from domain.run import Finished, Run, Started
from domain.seal import Sealed

_KINDS: list[type[Event]] = [
    *record.RecordEvent.__subclasses__(),
    *batch.BatchEvent.__subclasses__(),
    Started,
    Finished,
    Sealed,
]
EVENTS = {kind.TOPIC: kind for kind in _KINDS}


def blank_subject(event: Event) -> Subject:
    """The record, batch or run that the event is about, before anything happened to it."""
    match event:
        case record.RecordEvent():
            return KeywordSync(event.record_id)
        case batch.BatchEvent():
            return RetentionBatch(event.batch)
        case _:
            return Run(event.run)
