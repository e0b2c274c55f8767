"""This module stores events as plain JSON, which an auditor can read without this program."""

import json
from collections.abc import Callable
from dataclasses import fields, replace
from datetime import UTC, date, datetime
from functools import cache
from typing import Any
from uuid import UUID

from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import Mapper, StoredEvent, Transcoder
from pydantic import TypeAdapter

from application.errors import DamagedJournalError
from domain.catalogue import EVENTS, AnyEvent
from domain.journal.seal import Sealed


class PlainJson(Transcoder):
    """This encodes values as ordinary JSON, without the type tags that the library would add."""

    def __init__(self) -> None:
        # ASCII, so that even half a surrogate pair is stored as it was received.
        self._encoder = json.JSONEncoder(separators=(",", ":"), default=_plain)
        self._decoder = json.JSONDecoder()

    def encode(self, obj: Any) -> bytes:
        return self._encoder.encode(obj).encode()

    def decode(self, data: bytes) -> Any:
        return self._decoder.decode(data.decode())


class EventMapper(Mapper[UUID]):
    """This converts events to and from their stored form.

    It looks each stored topic up in a fixed catalogue. The library's own mapper imports whatever
    module the topic names, which would let a tampered journal choose what code is loaded.
    """

    def __init__(self) -> None:
        super().__init__(PlainJson())

    def to_stored_event(self, domain_event: DomainEventProtocol[UUID]) -> StoredEvent:
        stored = super().to_stored_event(domain_event)
        # An unsigned seal must have the same bytes as in the formats that had no signatures.
        if isinstance(domain_event, Sealed):
            return replace(stored, state=stored.state.replace(b',"signature":null', b""))
        return stored

    def to_domain_event(self, stored_event: StoredEvent) -> DomainEventProtocol[UUID]:
        s = stored_event
        return self.restore(s.originator_id, s.originator_version, s.topic, s.state)

    def restore(self, stream: UUID | str, version: int, topic: str, state: bytes) -> AnyEvent:
        try:
            values = self.transcoder.decode(state)
            _upcast(EVENTS[topic], values)
            values["originator_id"], values["originator_version"] = stream, version
            # Parsed here, because pydantic's own UTC class makes every later use of the time slow.
            values["timestamp"] = time = datetime.fromisoformat(values["timestamp"])
            if time.tzinfo is not UTC:
                raise ValueError("not a time in UTC")
            event = _validator(topic)(values)
        except (ValueError, KeyError, AttributeError, TypeError, RecursionError) as error:
            raise DamagedJournalError(
                f"the journal is damaged: a stored {topic} event cannot be read. "
                "onbase-sync verify says where."
            ) from error
        return event


def _upcast(kind: type[AnyEvent], values: dict[str, Any]) -> None:
    """Brings an older event's fields up to date, through its class's `upcast_v1_v2` and so on."""
    version = values.pop("class_version", 1)
    if version == kind.class_version:  # as for nearly every event, so it is worth a shortcut
        return
    for old in range(max(version, 1), kind.class_version):
        getattr(kind, f"upcast_v{old}_v{old + 1}")(values)


@cache
def _validator(topic: str) -> Callable[[dict[str, Any]], AnyEvent]:
    return TypeAdapter(EVENTS[topic]).validator.validate_python


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="microseconds")
    if isinstance(value, UUID):
        return value.hex
    if isinstance(value, date):
        return value.isoformat()
    return {name: getattr(value, name) for name in _field_names(value.__class__)}


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))
