"""Every kind of event that a journal can hold, and the subject that each is about."""

from domain.journal.history import Event, Subject
from domain.journal.run import Finished, Run, Started
from domain.journal.seal import Sealed
from domain.keywords import events as record
from domain.keywords.sync import KeywordSync
from domain.retention import events as batch
from domain.retention.batch import RetentionBatch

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
