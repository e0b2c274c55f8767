"""This module defines the base classes of every event and aggregate that the journal stores."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Self, cast
from uuid import UUID, uuid5

from eventsourcing.domain import Aggregate, AggregateEvent

from domain.errors import ImpossibleHistoryError
from domain.journal.standing import Ending, Standing, Tally, Trouble, Wait

_NAMESPACE = UUID("6f1c0b52-8f0e-4c56-9a0b-3c1d5e7a9b24")
_NEVER = datetime.min.replace(tzinfo=UTC)
_NEVER_OPENED = Tally()


def stream_id(kind: str, name: object) -> UUID:
    return uuid5(_NAMESPACE, f"{kind}/{name}")


class FailedStep(StrEnum):
    """This names the step at which a record or a batch failed."""

    DECIDE = "decide"
    SEND = "send"
    MARK = "mark"


class Delivery(StrEnum):
    """This says whether a failed call reached the remote system and may have taken effect."""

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
        """The stored name of its aggregate, such as "Run" in "Run.Started"."""
        return self.TOPIC.partition(".")[0]

    @property
    def name(self) -> str:
        """The stored name, such as "Started". It does not change if the class is renamed."""
        return self.TOPIC.partition(".")[2]

    @property
    def rules(self) -> tuple[str, ...]:
        """The ids of the business rules that caused the event."""
        return self.RULES

    @property
    def subject(self) -> str:
        """What the event is about, as people name it: "record 7", or "claim 05000012A"."""
        return f"run {self.run}"

    def apply(self, aggregate: "JournaledAggregate") -> None:
        aggregate.evolve(self)
        if aggregate.trouble is None:
            aggregate.trouble_since = None
        elif aggregate.trouble_since is None:
            aggregate.trouble_since = self.timestamp


class NewEvents(NamedTuple):
    """This carries one aggregate's unsaved events, and its standing after them, to the store."""

    events: Sequence[Event]
    standing: Standing
    endings: Sequence[Ending] = ()  # one for each time that those events closed the aggregate


class JournaledAggregate(Aggregate):
    """This is the base of every aggregate. It starts blank, so any of its events can be its first.

    A subclass implements `objection`, which validates an event, and `evolve`, which applies it.
    Each narrows `event` to the union of its own events. Commands call both. Loading calls only
    `evolve`, so that `replay` can read a tampered history to its end and report what is wrong.
    """

    KIND: ClassVar[str]  # its stored name, with which the TOPIC of each of its events begins
    INITIAL_VERSION = 0  # the blank state, which is not stored

    def __init__(self) -> None:
        self.trouble_since: datetime | None = None
        self._new_endings: list[Ending] = []

    @classmethod
    def _create(cls, event_class: Any, **arguments: Any) -> Self:
        """Constructs a blank aggregate, without the "created" event that the library would make."""
        blank = object.__new__(cls)
        blank.__base_init__(cls.create_id(**arguments), cls.INITIAL_VERSION, _NEVER)
        cls.__init__(blank, **arguments)
        return blank

    # Its current state

    @property
    def status(self) -> StrEnum:
        raise NotImplementedError

    @property
    def is_open(self) -> bool:
        """Whether a job still has work to do on it."""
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
        """Returns why the event cannot come next, or None if it can."""
        raise NotImplementedError

    def evolve(self, event: Any) -> None:
        raise NotImplementedError

    def new_events(self) -> NewEvents:
        """Hands over the events that have not been stored yet."""
        events = cast(Sequence[Event], self.collect_events())  # only `_record` adds to them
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
