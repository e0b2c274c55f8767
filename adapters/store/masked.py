"""This module masks each event before it leaves the store (OPS-031).

Views, exports and the console read through it, so none of them ever holds a sensitive value.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, get_args
from uuid import UUID

from adapters.store.database import Database
from adapters.store.histories import Histories, Snapshot
from adapters.store.reader import SqlInspector
from application.errors import DamagedJournalError
from application.ports.journal import Entry, Inspected, JournalInspector, Search
from domain.catalogue import EVENTS, AnyEvent
from domain.journal.run import Finished, Started
from domain.journal.seal import Stored
from domain.keywords.events import Acknowledged, Dismissed, RecordEvent, Reopened, StraysDismissed
from domain.keywords.instruction import Instruction
from domain.keywords.readback.events import Waived
from domain.keywords.records import Record
from domain.keywords.sync import RecordState
from domain.masking import Masking, changes_in, has_free_text, text_fields_of

_ABOUT_A_RECORD = re.compile(r"\brecord (\d{1,18})")  # in a run's error
_GivesUp = Dismissed | Acknowledged | StraysDismissed | Waived
_HasReason = _GivesUp | Reopened
_WITHOUT_FREE_TEXT = frozenset(
    topic
    for topic, kind in EVENTS.items()
    if issubclass(kind, RecordEvent) and not text_fields_of(kind)
)


class MaskedReader(SqlInspector):
    """This answers the same questions as the reader that it wraps, with sensitive values masked."""

    def __init__(
        self, real: JournalInspector, masking: Masking, is_behind: Callable[[], bool]
    ) -> None:
        assert isinstance(real, SqlInspector)
        super().__init__(real._database, is_locked=real._is_locked)
        self._real = real
        self._is_behind = cache(is_behind)
        self._masking = masking
        self._histories = _MaskedHistories(self._database, masking, self._masked_event)
        self._versions_of = lru_cache(maxsize=5_000)(real.versions_of)
        self._reason_as_shown = lru_cache(maxsize=5_000)(self._masked_reason)

    def entries(
        self, search: Search, *, newest_first: bool = False, limit: int | None = None
    ) -> Iterator[Entry]:
        for entry in self._real.entries(search, newest_first=newest_first, limit=limit):
            yield self._mask(*entry) or entry

    def inspect(self, last_position: int, on_orphan: Callable[[int], None]) -> Iterator[Inspected]:
        """The seals and the index are still checked against the real events."""
        for inspected in self._real.inspect(last_position, on_orphan):
            masked = inspected.event and self._mask(inspected.stored, inspected.event)
            yield inspected._replace(masked=masked) if masked else inspected

    def is_behind_a_trace(self) -> bool:
        return self._is_behind()

    def wrong_snapshots(self) -> int:
        return self._real.wrong_snapshots()

    def _mask(self, stored: Stored, event: AnyEvent) -> Entry | None:
        """Masks both the event and its stored bytes. Returns None if there is nothing to hide."""
        if (masked := self._masked_event(event)) is event:
            return None
        return Entry(stored._replace(state=self._mapper.to_stored_event(masked).state), masked)

    def _masked_event(self, event: AnyEvent) -> AnyEvent:
        if event.TOPIC in _WITHOUT_FREE_TEXT:  # as nearly all are
            return self._masking.mask(event, *changes_in(event))
        if isinstance(event, _HasReason):
            shown: dict[str, Any] = {"reason": self._reason_as_shown(event.run, event.reason)}
            event = event if shown["reason"] == event.reason else replace(event, **shown)
        changes = changes_in(event)
        for record_id in _records_that_it_may_quote(event):
            changes += self._versions_of(record_id)
        return self._masking.mask(event, *changes)

    def _masked_reason(self, run: str, reason: str) -> str:
        """A command stores its one reason under each record, so it may quote any that it named."""
        named: set[int] = set()
        search = Search(run=run, kinds=(Started, *get_args(_GivesUp)))
        with suppress(DamagedJournalError):  # whoever reads that event reports it
            for _, event in self._real.entries(search):
                named.update(_records_that_it_may_quote(event))
        return self._masking.mask(reason, *(v for each in named for v in self._versions_of(each)))


class _MaskedHistories(Histories):
    """This builds aggregates from masked events, and never from a sensitive record's snapshot."""

    def __init__(
        self, database: Database, masking: Masking, mask: Callable[[AnyEvent], AnyEvent]
    ) -> None:
        super().__init__(database, is_writer=False)
        self._masking = masking
        self._mask = mask

    def _events(
        self, stream: UUID, after: int | None = None, up_to: int | None = None
    ) -> list[AnyEvent]:
        return list(map(self._mask, super()._events(stream, after, up_to)))

    def _snapshots_of(self, streams: Sequence[UUID]) -> dict[UUID, Snapshot]:
        return {
            stream: snapshot
            for stream, snapshot in super()._snapshots_of(streams).items()
            if not any(map(self._masking.covers_change, _changes_held_by(snapshot.state)))
        }


def _changes_held_by(state: RecordState) -> list[Record | Instruction | None]:
    return [state.record, *(call.instruction for call in state.calls.entries)]


def _records_that_it_may_quote(event: AnyEvent) -> Iterable[int]:
    if isinstance(event, Finished):
        return map(int, _ABOUT_A_RECORD.findall(event.error or ""))
    if isinstance(event, Started):  # a resend's settings have its reason
        return [each for each in event.settings.get("records") or () if isinstance(each, int)]
    record_id = getattr(event, "record_id", None)
    return [record_id] if record_id is not None and has_free_text(event) else []
