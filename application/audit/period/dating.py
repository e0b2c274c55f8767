"""Which period an event counts in, even when a clock has stepped back (AUD-004)."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from application.ports.journal import Entry
from domain.catalogue import AnyEvent


class Place(Enum):
    BEFORE = auto()
    WITHIN = auto()
    AFTER = auto()


@dataclass(frozen=True)
class Period:
    """Bounded by times or, for one run, by positions. With no bounds it is the whole journal."""

    since: datetime | None = None
    before: datetime | None = None
    first_position: int | None = None
    last_position: int | None = None

    def place(self, position: int, time: datetime) -> Place:
        is_beyond = self.last_position is not None and position > self.last_position
        if is_beyond or (self.before and time >= self.before):
            return Place.AFTER
        if (self.since and time < self.since) or (
            self.first_position and position < self.first_position
        ):
            return Place.BEFORE
        return Place.WITHIN


class Dated(NamedTuple):
    event: AnyEvent
    time: datetime
    place: Place


class Dating:
    """No event counts earlier than the one before it in its own history.

    So wherever a period ends, it cuts each history in two, and nothing closes before it opened.
    """

    def __init__(self, period: Period) -> None:
        self._period = period
        self._latest: dict[int, datetime] = {}

    def __call__(self, entry: Entry) -> Dated:
        stored, event = entry
        history, time = event.originator_id.int, event.timestamp
        time = self._latest[history] = max(time, self._latest.get(history, time))
        return Dated(event, time, self._period.place(stored.position, time))
