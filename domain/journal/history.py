"""The base of every event and every aggregate that the journal stores."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple
from uuid import UUID, uuid5

from eventsourcing.domain import Aggregate, AggregateEvent

from domain.errors import ImpossibleHistoryError
from domain.journal.standing import Ending, Standing, Tally, Trouble, Wait

_NAMESPACE = UUID("6f1c0b52-8f0e-4c56-9a0b-3c1d5e7a9b24")
_NEVER_OPENED = Tally()


def stream_id(kind: str, name: object) -> UUID:
    return uuid5(_NAMESPACE, f"{kind}/{name}")


class FailedStep(StrEnum):
    """Where a failure happened."""

    DECIDE = "decide"
    SEND = "send"
    MARK = "mark"


class Delivery(StrEnum):
    """What is known of a call that failed."""

    NOT_DELIVERED = "not delivered"
    REFUSED = "refused"
    IN_DOUBT = "in doubt"


@dataclass(frozen=True)
class Event(AggregateEvent):
    """A stored fact. Its TOPIC and its fields are the journal's format.

    Seals hash the stored bytes, so an old event is never rewritten. A new field has a default; any
    other change raises `class_version`, and brings an upcaster that is applied on reading.
    """

    TOPIC: ClassVar[str]
    RULES: ClassVar[tuple[str, ...]] = ()
    class_version: ClassVar[int] = 1

    run: str

    @property
    def kind(self) -> str:
        """The stored name of its aggregate."""
        return self.TOPIC.partition(".")[0]

    @property
    def name(self) -> str:
        """As stored, so that renaming the class changes nothing that anyone sees."""
        return self.TOPIC.partition(".")[2]

    @property
    def rules(self) -> tuple[str, ...]:
        """The rules under which it happened."""
        return self.RULES

    @property
    def subject(self) -> str:
        """What it is about, as people name it."""
        return f"run {self.run}"

    def apply(self, aggregate: "JournaledAggregate") -> None:
        aggregate.evolve(self)
        if aggregate.trouble is None:
            aggregate.trouble_since = None
        elif aggregate.trouble_since is None:
            aggregate.trouble_since = self.timestamp


class NewEvents(NamedTuple):
    """One aggregate's events that are still to be stored, and how they leave it standing."""

    events: Sequence[Event]
    standing: Standing
    endings: Sequence[Ending] = ()  # each time that those events closed it


class JournaledAggregate(Aggregate):
    """An aggregate that starts blank, so that any of its events can be its first.

    Commands ask `objection` before they record an event. Loading never does, so that a replay
    can read a doctored history to its end and report it. Each subclass narrows `event` to the
    union of its own events.
    """

    KIND: ClassVar[str]  # its stored name, with which the TOPIC of each of its events begins
    INITIAL_VERSION = 0  # the blank state, which is not stored

    def __init__(self) -> None:
        self.trouble_since: datetime | None = None
        self._new_endings: list[Ending] = []

    # How it stands

    @property
    def status(self) -> StrEnum:
        raise NotImplementedError

    @property
    def is_open(self) -> bool:
        """Whether it is still work for a job."""
        return False

    @property
    def trouble(self) -> Trouble | None:
        return None

    @property
    def tally(self) -> Tally:
        return _NEVER_OPENED

    @property
    def wait(self) -> Wait | None:
        return None

    @property
    def standing(self) -> Standing:
        return Standing(self.status, self.is_open, self.trouble, self.tally, self.wait)

    # Its history

    def objection(self, event: Any) -> str | None:
        """Why the event cannot come next, if it cannot."""
        raise NotImplementedError

    def evolve(self, event: Any) -> None:
        raise NotImplementedError

    def new_events(self) -> NewEvents:
        """Hands over the events that have not been stored yet."""
        events = [event for event in self.collect_events() if isinstance(event, Event)]
        endings, self._new_endings = self._new_endings, []
        return NewEvents(events, self.standing, endings)

    def _record(self, event_class: type[Event], run: str, **fields: Any) -> None:
        fields |= {"run": run, "timestamp": event_class.create_timestamp()}
        event = event_class(originator_id=self.id, originator_version=self.version + 1, **fields)
        if objection := self.objection(event):
            raise ImpossibleHistoryError(objection)
        closed = self.tally.closed
        event.mutate(self)
        if self.tally.closed > closed and self.tally.ending:
            self._new_endings.append(self.tally.ending)
        self.pending_events.append(event)
