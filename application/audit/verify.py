"""Checks the seals and the index against the stored events, in one pass."""

import re
from dataclasses import dataclass, field

from application.errors import ArgumentError, DamagedEventError
from application.index import IndexEntry, index_entry, kind_of
from application.ports.journal import JournalInspector, Snapshot
from application.ports.system import Advance
from application.wording import counted, utc
from domain.history import Event
from domain.seal import Sealed, Span, Stored

_REINDEX = "onbase-sync reindex rebuilds it from the events"


@dataclass
class Verification:
    events: int = 0
    seals: int = 0
    last_seal: Sealed | None = None
    unsealed: int = 0
    has_expected_seal: bool = False
    findings: list[str] = field(default_factory=list)

    def report(self) -> list[str]:
        """All but the findings."""
        lines = [f"Checked {counted(self.events, 'event')} and {counted(self.seals, 'seal')}."]
        if seal := self.last_seal:
            lines.append(f"Last seal: {seal.digest} ({utc(seal.timestamp)})")
        if self.unsealed:
            lines.append(
                f"{counted(self.unsealed, 'event')} at the end still unsealed: a run is in "
                "progress, or was interrupted. The next run to finish seals them."
            )
        if self.has_expected_seal:
            lines.append("The given seal is in the chain.")
        if not self.findings:
            lines.append("Every seal holds, and the index matches the events.")
        return lines


def parse_seal(text: str) -> str:
    """Takes a seal as it is copied from a log, with or without its label."""
    seal = text.lower().strip().removeprefix("seal:").strip()
    if not re.fullmatch("[0-9a-f]{64}", seal):
        raise ArgumentError('a seal is the 64 hex digits that a run prints after "Seal:".')
    return seal


class _Faults:
    """Keeps the first fault of each kind, and counts the rest."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._count: dict[str, int] = {}

    def add(self, kind: str, message: str) -> None:
        self._first.setdefault(kind, message)
        self._count[kind] = self._count.get(kind, 0) + 1

    def findings(self) -> list[str]:
        def more(kind: str) -> str:
            return f" ({self._count[kind] - 1:,} more like it.)" if self._count[kind] > 1 else ""

        seals_first = sorted(self._first, key=lambda kind: kind != "seal")
        return [self._first[kind] + more(kind) for kind in seals_first]


def verify(
    journal: JournalInspector, expected_seal: str | None, advance: Advance = lambda _: None
) -> Verification:
    result, faults, span = Verification(), _Faults(), Span()
    snapshot = journal.snapshot()  # jobs may go on writing; events up to here never change
    unfinished: dict[str, str] = {}
    position = 0

    for page, index in journal.pages(snapshot.last_position):
        for stored in page:
            indexed = index.pop(stored.position, None)
            event = _decode(journal, stored, faults)
            if isinstance(event, Sealed):
                _check_seal(event, span, result, faults, expected_seal)
                span = Span()
            span.add(stored)
            if event:
                _check_index(stored, event, indexed, unfinished, faults)
        for orphan in index:
            faults.add("missing", f"The index lists event {orphan}, which the journal lacks.")
        result.events += len(page)
        advance(page[-1].position - position)
        position = page[-1].position

    result.unsealed = span.count - bool(result.seals)  # a span starts with the previous seal
    _check_snapshot(snapshot, unfinished, faults)
    for fault in journal.structural_faults():
        faults.add("structure", f"The database finds its own structure damaged: {fault}.")
    if expected_seal and not result.has_expected_seal:
        cause = "it was cut short or rewritten, or the seal is another journal's"
        faults.add("expected", f"The journal has no intact seal {expected_seal}: {cause}.")
    result.findings = faults.findings()
    return result


def _decode(journal: JournalInspector, stored: Stored, faults: _Faults) -> Event | None:
    try:
        return journal.decode(stored)
    except DamagedEventError:
        faults.add("damaged", f"Event {stored.position} cannot be read.")
        return None


def _check_seal(
    seal: Sealed, span: Span, result: Verification, faults: _Faults, expected: str | None
) -> None:
    result.seals += 1
    result.last_seal = seal
    if not span.matches(seal):
        faults.add(
            "seal",
            f"Seal {seal.originator_version} ({seal.digest}), made by run {seal.run} at "
            f"{utc(seal.timestamp)}, fails. It covers events {span.first} to {span.last}: one of "
            "them was edited, removed, inserted or moved.",
        )
    elif seal.digest == expected:
        result.has_expected_seal = True


def _check_index(
    stored: Stored,
    event: Event,
    indexed: IndexEntry | None,
    unfinished: dict[str, str],
    faults: _Faults,
) -> None:
    if indexed != index_entry(event):
        faults.add("index", f"The index does not match event {stored.position}; {_REINDEX}.")
    if event.LEAVES_OPEN:
        unfinished[stored.stream] = kind_of(event)
    else:
        unfinished.pop(stored.stream, None)


def _check_snapshot(snapshot: Snapshot, unfinished: dict[str, str], faults: _Faults) -> None:
    if snapshot.last_indexed > snapshot.last_position:
        faults.add(
            "cut",
            f"The index runs to event {snapshot.last_indexed}, but the journal ends at event "
            f"{snapshot.last_position}: it was cut short.",
        )
    if wrong := snapshot.unfinished.symmetric_difference(unfinished.items()):
        items = counted(len(wrong), "record or batch", "records or batches")
        faults.add(
            "unfinished", f"The index of unfinished work is wrong about {items}; {_REINDEX}."
        )
