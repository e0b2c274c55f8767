"""What records, batches and runs have in common: a history that only grows by possible events."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar
from uuid import UUID, uuid5

from eventsourcing.domain import Aggregate, AggregateEvent

from domain.errors import ImpossibleHistoryError

_NAMESPACE = UUID("6f1c0b52-8f0e-4c56-9a0b-3c1d5e7a9b24")


def stream_id(kind: str, name: object) -> UUID:
    return uuid5(_NAMESPACE, f"{kind}/{name}")


class Step(StrEnum):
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
    LEAVES_OPEN: ClassVar[bool] = False  # whether its subject still needs work afterwards
    RULES: ClassVar[tuple[str, ...]] = ()
    class_version: ClassVar[int] = 1

    run: str

    @property
    def name(self) -> str:
        return type(self).__name__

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
        aggregate.open_since = (
            (aggregate.open_since or self.timestamp) if self.LEAVES_OPEN else None
        )


class JournaledAggregate(Aggregate):
    """An aggregate that starts blank, so that any of its events can be its first.

    Commands ask `objection` before they record an event. Loading never does, so that a replay
    can read a doctored history to its end and report it. Each subclass narrows `event` to the
    union of its own events.
    """

    INITIAL_VERSION = 0  # the blank state, which is not stored

    def __init__(self) -> None:
        self.open_since: datetime | None = None

    def objection(self, event: Any) -> str | None:
        """Why the event cannot come next, if it cannot."""
        raise NotImplementedError

    def evolve(self, event: Any) -> None:
        raise NotImplementedError

    def new_events(self) -> Sequence[Event]:
        """Hands over the events that have not been stored yet."""
        return [event for event in self.collect_events() if isinstance(event, Event)]

    def _record(self, event_class: type[Event], run: str, **fields: Any) -> None:
        fields |= {"run": run, "timestamp": event_class.create_timestamp()}
        event = event_class(originator_id=self.id, originator_version=self.version + 1, **fields)
        if objection := self.objection(event):
            raise ImpossibleHistoryError(objection)
        event.mutate(self)
        self.pending_events.append(event)
