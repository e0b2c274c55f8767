"""When a record or a batch becomes the jobs' work, and how it stops being so."""

from enum import StrEnum
from typing import assert_never

from domain.journal.history import Step
from domain.keywords import events as record
from domain.retention import events as batch


class Work(StrEnum):
    RECORDS = "records"
    BATCHES = "batches"


class Move(StrEnum):
    NEW = "new"
    SENT = "sent"
    SKIPPED = "skipped"
    DISMISSED = "dismissed"
    CLEARED = "cleared"
    MARKED = "marked"
    SUPERSEDED = "superseded"
    WITHDRAWN = "withdrawn"


ENDINGS = {
    Work.RECORDS: (Move.SENT, Move.SKIPPED, Move.DISMISSED, Move.CLEARED, Move.WITHDRAWN),
    Work.BATCHES: (Move.MARKED, Move.SUPERSEDED, Move.WITHDRAWN),
}


class RecordMovements:
    """An ending counts even if nothing had opened the record, so that the balance can show it."""

    def __init__(self) -> None:
        self._open: dict[int, Move] = {}  # how each would close, were it marked now
        self._dismissed: set[int] = set()  # a dismissal holds if the record is listed again

    def of(self, event: record.AnyRecordEvent) -> list[Move]:
        moves, id_ = [], event.record_id
        if id_ not in self._open and _can_open(event):
            is_dismissed = id_ in self._dismissed and not isinstance(event, record.Reopened)
            self._open[id_] = Move.DISMISSED if is_dismissed else Move.SKIPPED
            moves.append(Move.NEW)
        if ending := self._follow(event):
            self._open.pop(id_, None)
            moves.append(ending)
        return moves

    def _follow(self, event: record.AnyRecordEvent) -> Move | None:
        id_ = event.record_id
        match event:
            case record.Decided():
                if id_ in self._dismissed:  # corrected since, so not given up after all
                    self._dismissed.remove(id_)
                    self._would_close(id_, Move.SKIPPED)
            case record.Sent() | record.Skipped(reason=record.SkipReason.ALREADY_SENT):
                self._would_close(id_, Move.SENT)
            case record.Dismissed() | record.Acknowledged():
                self._dismissed.add(id_)
                self._would_close(id_, Move.DISMISSED)
            case record.Processed() | record.Closed():
                return self._open.get(id_, Move.SKIPPED)
            case record.Cleared():
                return Move.CLEARED
            case record.Withdrawn():
                return Move.WITHDRAWN
            case (
                record.Listed()
                | record.Attempted()
                | record.Skipped()
                | record.Interrupted()
                | record.Failed()
                | record.Held()
                | record.Overtaken()
                | record.Reopened()
            ):
                pass
            case _:
                assert_never(event)
        return None

    def _would_close(self, record_id: int, ending: Move) -> None:
        if record_id in self._open:
            self._open[record_id] = ending


def _can_open(event: record.AnyRecordEvent) -> bool:
    """Format 1 has no Listed, so any event that holds a record may be the first to."""
    if isinstance(event, record.Failed):
        return event.record is not None
    return isinstance(
        event, record.Listed | record.Reopened | record.Cleared | record.Decided | record.Held
    )


class BatchMovements:
    def __init__(self) -> None:
        self._open: set[str] = set()

    def of(self, event: batch.AnyBatchEvent) -> list[Move]:
        moves = []
        match event:
            # Imaging may list a marked claim again, and then its batch is owed another mark.
            case batch.Planned() | batch.Marked() | batch.Failed(step=Step.MARK):
                if event.batch not in self._open:
                    self._open.add(event.batch)
                    moves.append(Move.NEW)
        if isinstance(event, batch.Marked | batch.Superseded | batch.Withdrawn):
            self._open.discard(event.batch)
            moves.append(Move(event.name.lower()))
        return moves
