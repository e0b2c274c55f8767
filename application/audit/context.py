"""What an event leaves unsaid: which change its record then was, or which claims its batch has."""

from collections import OrderedDict
from typing import NamedTuple

from application.ports.journal import Entry, JournalReader, Selection
from domain.catalogue import AnyEvent
from domain.keywords import events as record
from domain.keywords.instruction import Instruction
from domain.keywords.readback.events import ReadBackEvent
from domain.keywords.records import Record
from domain.retention import events as batch
from domain.retention.claims import DueClaim

Basis = Record | tuple[DueClaim, ...] | None

_OfACall = record.Attempted | record.Sent | record.Interrupted | record.Failed | ReadBackEvent
_REMEMBERED = 2000  # histories


class _Known(NamedTuple):
    version: int
    position: int
    basis: Basis


class Context:
    """Given whole histories in order, it reads nothing. It looks up what it was not given."""

    def __init__(self, journal: JournalReader) -> None:
        self._journal = journal
        self._known: OrderedDict[str, _Known] = OrderedDict()

    def basis_of(self, entry: Entry) -> Basis:
        stored, event = entry
        if not isinstance(event, record.RecordEvent | batch.BatchEvent):
            return None
        known = self._known.pop(stored.stream, None)
        basis = basis_in(event)
        if basis is None and not isinstance(event, record.Cleared):  # in format 1, only its keys
            is_next = known and known.version == stored.version - 1
            basis = known.basis if known and is_next else self._look_up(entry, known)
        self._known[stored.stream] = _Known(stored.version, stored.position, basis)
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        return basis

    def _look_up(self, entry: Entry, known: _Known | None) -> Basis:
        known = known if known and known.position < entry.stored.position else None
        between = Selection(
            stream=entry.event.originator_id,
            first_position=known.position + 1 if known else None,
            last_position=entry.stored.position - 1,
        )
        earlier = (basis_in(e) for _, e in self._journal.entries(between, newest_first=True))
        return next(filter(None, earlier), known.basis if known else None)


def basis_in(event: AnyEvent) -> Basis:
    if isinstance(event, record.HoldsRecord):
        return event.record
    return event.claims if isinstance(event, batch.Planned) else None


def call_in(event: AnyEvent) -> Instruction | None:
    return event.instruction if isinstance(event, _OfACall) else None


def keyword_of(event: AnyEvent, basis: Basis) -> str | None:
    if call := call_in(event):
        return call.keyword
    return basis.keyword if isinstance(basis, Record) else None
