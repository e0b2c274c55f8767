"""Checks the seals and the index against the stored events, in one pass."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from application.errors import ArgumentError, DamagedJournalError
from application.index import IndexEntry, Unfinished, index_entry, unfinished_after
from application.ports.journal import Entry, Extent, JournalInspector
from application.ports.system import Advance
from application.wording import counted, utc
from domain.journal.history import Event
from domain.journal.run import Finished
from domain.journal.seal import Sealed, Span, Stored

_REINDEX = "onbase-sync reindex rebuilds it from the events"


@dataclass
class Verification:
    events: int = 0
    seals: int = 0
    unsealed: int = 0
    last_seal: Sealed | None = None
    given_seal: Sealed | None = None
    events_to_given_seal: int = 0
    findings: list[str] = field(default_factory=list)

    def report(self) -> list[str]:
        """All but the findings."""
        lines = [f"Checked {counted(self.events, 'event')} and {counted(self.seals, 'seal')}."]
        if seal := self.last_seal:
            lines.append(f"Last seal: {seal.digest} ({utc(seal.timestamp)})")
        if self.findings:
            return lines
        if self.unsealed:
            lines.append(
                f"{counted(self.unsealed, 'event')} at the end still unsealed, as when a run is in "
                "progress or was interrupted. The next run to finish seals them."
            )
        if seal := self.given_seal:
            later = counted(self.events - self.events_to_given_seal, "later event")
            lines.append(
                f"The given seal is number {seal.originator_version:,}, of {utc(seal.timestamp)}. "
                f"It vouches for all before it, and not for the {later}."
            )
        sealed = "Every seal holds" if self.seals else "Nothing is sealed"
        return [*lines, f"{sealed}, and the index matches the events."]


def parse_seal(text: str) -> str:
    """Takes a seal as it is copied from a log, with or without its label."""
    seal = text.lower().strip().removeprefix("seal:").strip()
    if not re.fullmatch("[0-9a-f]{64}", seal):
        raise ArgumentError('a seal is the 64 hex digits that a run prints after "Seal:".')
    return seal


def verify(
    journal: JournalInspector, given_seal: str | None, advance: Advance = lambda _: None
) -> Verification:
    reading = VerifiedReading(journal, given_seal)
    deque(reading.entries(advance), maxlen=0)
    return reading.result


class VerifiedReading:
    """Hands on each event as it checks it, so that evidence is made of the very bytes checked.

    A seal comes after what it covers: `result` counts only once `entries` is read to its end.
    """

    def __init__(self, journal: JournalInspector, given_seal: str | None = None) -> None:
        self._journal = journal
        self._given_seal = given_seal
        self.result = Verification()
        self._span = Span()
        self._unsealed_ending: Finished | None = None
        self._unfinished: dict[str, Unfinished] = {}
        self._first_fault: dict[str, str] = {}  # of each kind; the rest are only counted
        self._faults: Counter[str] = Counter()

    def entries(self, advance: Advance) -> Iterator[Entry]:
        try:
            extent = self._journal.extent()  # jobs may go on; events up to here never change
            yield from self._check_events(extent.last_position, advance)
            self._check_end(extent)
            if wrong := self._journal.wrong_snapshots():
                records = counted(wrong, "record")
                self._fault(
                    "snapshot", f"The index does not match the events of {records}; {_REINDEX}."
                )
            for fault in self._journal.structural_faults():
                self._fault("structure", f"The database finds its own structure damaged: {fault}.")
        except DamagedJournalError as error:
            self._fault("unreadable", str(error))

        for kind in sorted(self._faults, key=lambda kind: kind != "seal"):
            others = self._faults[kind] - 1
            more = f" ({others:,} more like it.)" if others else ""
            self.result.findings.append(self._first_fault[kind] + more)

    def _check_events(self, last_position: int, advance: Advance) -> Iterator[Entry]:
        position = 0
        for page, index in self._journal.pages(last_position):
            for stored in page:
                self.result.events += 1
                indexed = index.pop(stored.position, None)
                try:
                    event = self._journal.decode(stored)
                except DamagedJournalError:
                    self._fault("event", f"Event {stored.position} cannot be read.")
                else:
                    self._check_seal(event)
                    self._check_index(stored, event, indexed)
                    yield Entry(stored, event)
                self._span.add(stored)
            for orphan in index:
                self._fault("orphan", f"The index lists event {orphan}, which the journal lacks.")
            advance(page[-1].position - position)
            position = page[-1].position

    def _check_seal(self, event: Event) -> None:
        if isinstance(event, Finished):
            self._unsealed_ending = event
        if not isinstance(event, Sealed):
            return
        result, span = self.result, self._span
        result.seals, result.last_seal = result.seals + 1, event
        self._span, self._unsealed_ending = Span(), None
        if not span.matches(event):
            self._fault(
                "seal",
                f"Seal {event.originator_version} ({event.digest}), made by run {event.run} at "
                f"{utc(event.timestamp)}, fails. It covers events {span.first} to {span.last}: "
                "one of them was edited, removed, inserted or moved.",
            )
        elif event.digest == self._given_seal:
            result.given_seal, result.events_to_given_seal = event, result.events

    def _check_index(self, stored: Stored, event: Event, indexed: IndexEntry | None) -> None:
        if indexed != index_entry(event, self._journal.format):
            self._fault("index", f"The index does not match event {stored.position}; {_REINDEX}.")
        if listing := unfinished_after(event):
            self._unfinished[stored.stream] = listing
        else:
            self._unfinished.pop(stored.stream, None)

    def _check_end(self, extent: Extent) -> None:
        result = self.result
        result.unsealed = self._span.count - bool(result.seals)  # a span starts with a seal
        if ending := self._unsealed_ending:  # stored in one write with its seal, so no crash did it
            self._fault("removed", f"The seal that ended run {ending.run} was removed.")
        if extent.last_indexed > extent.last_position:
            self._fault(
                "cut",
                f"The index runs to event {extent.last_indexed}, but the journal ends at event "
                f"{extent.last_position}: it was cut short.",
            )
        if wrong := extent.unfinished.symmetric_difference(self._unfinished.items()):
            items = counted(len(wrong), "record or batch", "records or batches")
            self._fault("open", f"The index of unfinished work is wrong about {items}; {_REINDEX}.")
        if self._given_seal and not result.given_seal:
            cause = "it was cut short or rewritten, or the seal is another journal's"
            self._fault("given", f"The journal has no intact seal {self._given_seal}: {cause}.")

    def _fault(self, kind: str, message: str) -> None:
        self._first_fault.setdefault(kind, message)
        self._faults[kind] += 1
