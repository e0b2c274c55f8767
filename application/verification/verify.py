"""`verify` checks the seals and the index against the stored events, in one pass."""

from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from application.errors import DamagedJournalError, JournalError
from application.ports.journal import Entry, Extent, JournalInspector, JournalReader, Search
from application.ports.system import Advance
from application.verification.seals import Anchors, SealCheck
from application.views.fold import Fold, Transition
from application.wording import counted, utc
from domain.journal.purge import Purged
from domain.journal.seal import Sealed
from domain.journal.standing import Wait

_EVENTS_PER_PROGRESS_STEP = 2000
_REINDEX = "onbase-sync reindex rebuilds it from the events"


@dataclass
class Verification:
    """The result of verifying a journal. `reach` says how far the seals vouch for it."""

    events: int = 0
    seals: int = 0
    unsealed: int = 0
    lost: int = 0  # how many of the given seals a restore has lost
    last_seal: Sealed | None = None
    reach: list[str] = field(default_factory=list)  # what the seals vouch for, in sentences
    findings: list[str] = field(default_factory=list)

    def report(self) -> list[str]:
        """Returns the lines to print, apart from the findings."""
        lines = [f"Checked {counted(self.events, 'event')} and {counted(self.seals, 'seal')}."]
        if seal := self.last_seal:
            lines.append(f"Last seal: {seal.digest} ({utc(seal.timestamp)})")
        if self.findings:
            return lines
        sealed = "Every seal holds" if self.seals else "Nothing is sealed"
        return [*lines, *self.reach, f"{sealed}, and the index matches the events."]


def verify(
    journal: JournalInspector, anchors: Anchors | None, advance: Advance = lambda _: None
) -> Verification:
    reading = VerifiedReading(journal, anchors)
    deque(reading.steps(advance), maxlen=0)
    return reading.result


class VerifiedReading:
    """One pass over the journal that checks each event and then hands it on.

    So evidence is made of the very bytes that were checked. A seal comes after what it covers, so
    `result` is complete only once `steps` has been read to its end.
    """

    def __init__(
        self,
        journal: JournalInspector,
        anchors: Anchors | None = None,
        look_ups: JournalReader | None = None,
    ) -> None:
        """`look_ups` gives the earlier events of a history that the fold has forgotten."""
        self._journal = journal
        self._look_ups = look_ups or journal
        self._purge = _last_purge(journal)
        self._seals = SealCheck(anchors or Anchors(), self._fault, self._purge)
        self.result = Verification()
        self._outstanding: dict[str, tuple[str, Wait | None]] = {}
        self._first_fault: dict[str, str] = {}  # of each kind; the rest are only counted
        self._faults: Counter[str] = Counter()

    def steps(self, advance: Advance) -> Iterator[Transition]:
        try:
            # Jobs may append meanwhile, but only a purge changes these.
            extent = self._journal.extent()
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

        if _last_purge(self._journal) != self._purge:
            raise JournalError("the journal was purged while it was being read. Try again.")
        self.result.seals, self.result.last_seal = self._seals.count, self._seals.last
        for kind in sorted(self._faults, key=lambda kind: kind != "seal"):
            others = self._faults[kind] - 1
            more = f" ({others:,} more like it.)" if others else ""
            self.result.findings.append(self._first_fault[kind] + more)

    def _check_events(self, last_position: int, advance: Advance) -> Iterator[Transition]:
        def on_orphan(position: int) -> None:
            self._fault("orphan", f"The index lists event {position}, which the journal lacks.")

        fold, reported = Fold(self._look_up), 0
        for inspected in self._journal.inspect(last_position, on_orphan):
            stored, event, is_indexed_right, masked = inspected
            self.result.events += 1
            self._seals.add(stored, event)
            if not is_indexed_right:
                fault = f"The index does not match event {stored.position}; {_REINDEX}."
                self._fault("index", fault)
            if event is None:
                self._fault("event", f"Event {stored.position} cannot be read.")
                continue
            step = fold(masked or Entry(stored, event))
            if step.after.is_outstanding:
                self._outstanding[stored.stream] = step.view.KIND, step.after.wait
            else:
                self._outstanding.pop(stored.stream, None)
            yield step
            if self.result.events % _EVENTS_PER_PROGRESS_STEP == 0:
                advance(stored.position - reported)
                reported = stored.position
        advance(last_position - reported)

    def _look_up(self, search: Search) -> Iterator[Entry]:
        with suppress(DamagedJournalError):  # the reading has reported it, and must go on
            yield from self._look_ups.entries(search)

    def _check_end(self, extent: Extent) -> None:
        result, seals = self.result, self._seals
        seals.end()
        result.unsealed, result.lost, result.reach = seals.unsealed, seals.lost, seals.reach()
        if extent.last_indexed > extent.last_position:
            self._fault(
                "cut",
                f"The index runs to event {extent.last_indexed}, but the journal ends at event "
                f"{extent.last_position}: it was cut short.",
            )
        if wrong := {s for s, _ in extent.outstanding.items() ^ self._outstanding.items()}:
            items = counted(len(wrong), "record or batch", "records or batches")
            self._fault("open", f"The index of unfinished work is wrong about {items}; {_REINDEX}.")

    def _fault(self, kind: str, message: str) -> None:
        self._first_fault.setdefault(kind, message)
        self._faults[kind] += 1


def _last_purge(journal: JournalReader) -> Purged | None:
    try:
        return journal.last_purge()
    except DamagedJournalError:  # the reading reports the damage
        return None
