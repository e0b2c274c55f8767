"""The Purge aggregate records one purge, and what the jobs still need of what it removed (OPS-030).

`domain.purging` decides what is removed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Any, assert_never
from uuid import UUID

from domain import rules
from domain.journal.history import Event, JournaledAggregate, stream_id

_ITEMS_IN_AN_EVENT = 1000  # seven years of runs leave some 700,000 seals


def is_a_year_back(day: date, today: date) -> bool:
    """Whether the day is at least a year ago. Nothing more recent may be purged."""
    return (day.year + 1, day.month, day.day) <= (today.year, today.month, today.day)


@dataclass(frozen=True)
class Removed:
    """This counts what a purge removed. `events` includes the seals."""

    events: int
    records: int
    batches: int
    runs: int
    seals: int


class SealsRemoved(Event):
    """This keeps the digests of removed seals, so that old logs can still be checked."""

    TOPIC = "Purge.SealsRemoved"
    RULES = (rules.PURGE,)

    digests: tuple[str, ...]


class ClaimsRemoved(Event):
    """This keeps the retention ids of removed archives, so that none is archived again."""

    TOPIC = "Purge.ClaimsRemoved"
    RULES = (rules.PURGE,)

    retention_ids: tuple[int, ...]


class Purged(Event):
    """The purge is complete. This event includes all that still matters of any earlier purge.

    The "cut" is the last seal made before the date `before`. Only events older than the cut are
    removed. The cut itself stays, and becomes the first seal of the chain.
    """

    TOPIC = "Purge.Purged"
    RULES = (rules.PURGE,)

    account: str
    reason: str
    before: date
    cut_position: int
    cut_time: datetime
    removed: Removed
    kept_events: int  # how many events up to the cut were kept
    kept_digest: str  # the hash of those events, since their own seals are gone
    highest_record: int | None  # the highest record id that any purge has removed
    brake_counts: dict[str, int]  # what each of the last retention runs counts towards the brake
    has_removed_archives: bool  # whether any purge has removed an archived batch

    def may_have_removed_newer_than(self, record_id: int) -> bool:
        """If so, the journal cannot tell whether this record would overwrite a newer value."""
        return self.highest_record is not None and record_id <= self.highest_record


AnyPurgeEvent = SealsRemoved | ClaimsRemoved | Purged


class PurgeStatus(StrEnum):
    """How far a purge has got."""

    INCOMPLETE = "incomplete"
    COMPLETE = "complete"


class Purge(JournaledAggregate):
    """This records one purge. It is stored in the transaction that removes the old ones."""

    KIND = "Purge"

    def __init__(self, run: str) -> None:
        super().__init__()
        self.run = run
        self.purged: Purged | None = None

    @staticmethod
    def create_id(run: str) -> UUID:
        return stream_id("purge", run)

    @property
    def status(self) -> PurgeStatus:
        return PurgeStatus.COMPLETE if self.purged else PurgeStatus.INCOMPLETE

    @property
    def is_open(self) -> bool:
        return self.version > 0 and self.purged is None

    def keep_seals(self, digests: Sequence[str]) -> None:
        self._record_in_parts(SealsRemoved, "digests", digests)

    def keep_retention_ids(self, retention_ids: Sequence[int]) -> None:
        self._record_in_parts(ClaimsRemoved, "retention_ids", retention_ids)

    def complete(self, **fields: Any) -> None:
        """Takes the fields of Purged."""
        self._record(Purged, self.run, **fields)

    def _record_in_parts(self, kind: type[Event], field: str, items: Sequence[object]) -> None:
        for start in range(0, len(items), _ITEMS_IN_AN_EVENT):
            part = tuple(items[start : start + _ITEMS_IN_AN_EVENT])
            self._record(kind, self.run, **{field: part})

    def objection(self, event: AnyPurgeEvent) -> str | None:
        if self.purged:
            return "that purge is complete"
        if isinstance(event, Purged) and not is_a_year_back(event.before, event.timestamp.date()):
            return f"{event.before} was less than a year back"
        return None

    def evolve(self, event: AnyPurgeEvent) -> None:
        match event:
            case Purged():
                self.purged = event
            case SealsRemoved() | ClaimsRemoved():
                pass
            case _:
                assert_never(event)
