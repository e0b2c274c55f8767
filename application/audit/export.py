"""Evidence: the selected events, with what is needed to trust that they are complete."""

import hashlib
import heapq
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from application.audit.filters import Filters
from application.audit.history import Row, rows
from application.errors import ArgumentError
from application.ports.journal import Entry, JournalReader, Selection
from application.ports.system import Advance
from application.wording import counted, utc
from domain.journal.seal import Sealed
from domain.keywords.events import Acknowledged, Closed, Decided, Dismissed, Processed, RecordEvent
from domain.retention.events import BatchEvent

_OPEN = "still open"
_RECORD_ENDINGS = ("processed", "cleared", "withdrawn", _OPEN)
_BATCH_ENDINGS = ("marked", "superseded", "withdrawn", _OPEN)
_SAMPLE = "{size} of {population} records and batches, seed {seed}"
_UNVERIFIED = "not part of an export; run onbase-sync verify --seal with a seal from the log"


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    XLSX = "xlsx"


@dataclass(frozen=True)
class Sample:
    """The `size` records and batches whose SHA-256 of "<seed> record 7" or the like is lowest."""

    size: int
    seed: int

    @staticmethod
    def asked(size: int | None, seed: int | None) -> "Sample | None":
        """Without a seed, one is drawn. The export records it."""
        if not size and (size, seed) != (None, None):
            raise ArgumentError("a sample needs a size of 1 or more.")
        return Sample(size, secrets.randbelow(10**6) if seed is None else seed) if size else None

    def draw(self, population: Iterable[str]) -> set[str]:
        def rank(name: str) -> bytes:
            return hashlib.sha256(f"{self.seed} {name}".encode()).digest()

        return set(heapq.nsmallest(self.size, population, key=rank))


class Export:
    """Read `rows` to its end before `summary`. Events written meanwhile are left out."""

    def __init__(self, journal: JournalReader, filters: Filters, sample: Sample | None) -> None:
        self._journal = journal
        self._filters = filters
        self._sample = sample
        self._seal = journal.last_seal()
        self._selection = replace(filters.selection(), last_position=journal.last_position())
        self._records: dict[int, str] = {}  # how each stood at its last event
        self._batches: dict[str, str] = {}
        self._dismissed: set[int] = set()
        self._drawn: set[str] = set()
        self._rows = 0
        self.total = journal.count(self._selection)
        self.records_seen = journal.count_records(self._selection)

    def rows(self, advance: Advance = lambda _: None) -> Iterator[Row]:
        entries = self._tallied(self._journal.entries(self._selection), advance)
        if self._sample:
            events = (event for _, event in entries if isinstance(event, RecordEvent | BatchEvent))
            self._drawn = self._sample.draw({event.subject for event in events})
            again = self._journal.entries(self._selection)
            entries = (entry for entry in again if entry.event.subject in self._drawn)
        for row in rows(self._journal, entries):
            self._rows += 1
            yield row

    @property
    def balances(self) -> bool:
        """The database counts the records; their outcomes come from reading the events."""
        return self.records_seen == len(self._records)

    def summary(self) -> dict[str, Any]:
        seal = self._seal and self._seal.event
        sealed_to = self._seal.stored.position if self._seal else 0
        tail = Selection(first_position=sealed_to + 1, last_position=self._selection.last_position)
        population = len(self._records) + len(self._batches)
        return {
            "exported": datetime.now(UTC).isoformat(timespec="seconds"),
            "filters": self._filters.given(),
            "sample": self._sample
            and {"size": len(self._drawn), "seed": self._sample.seed, "population": population},
            "events": self._rows,
            "last_seal": seal.digest if isinstance(seal, Sealed) else None,
            "unsealed_events": self._journal.count(tail),
            "verification": _UNVERIFIED,
            "reconciliation": {
                "records_seen": self.records_seen,
                **_tally(self._records.values(), _RECORD_ENDINGS),
                "balances": self.balances,
            },
            "dismissed": sum(self._records[i] == Processed.__name__ for i in self._dismissed),
            "batches": _tally(self._batches.values(), _BATCH_ENDINGS),
        }

    def summary_lines(self) -> list[tuple[str, str]]:
        summary = self.summary()
        filters = ", ".join(f"{name} = {value}" for name, value in summary["filters"].items())
        sample = summary["sample"]
        records = f"{counted(self.records_seen, 'record')} seen"
        records += " = " if self.balances else " DOES NOT EQUAL "
        batches = f"{counted(len(self._batches), 'batch', 'batches')} seen = "
        return [
            ("Exported", utc(datetime.fromisoformat(summary["exported"]))),
            ("Filters", filters or "none"),
            ("Sample", _SAMPLE.format(**sample) if sample else "none: every matching event"),
            ("Events", f"{summary['events']:,}"),
            ("Last seal", summary["last_seal"] or "none"),
            ("Unsealed events", f"{summary['unsealed_events']:,}"),
            ("Verification", summary["verification"]),
            ("Reconciliation", records + _sum(summary["reconciliation"], _RECORD_ENDINGS)),
            (
                "Dismissed",
                f"{summary['dismissed']:,} of those processed, without all of their calls",
            ),
            ("Retention", batches + _sum(summary["batches"], _BATCH_ENDINGS)),
        ]

    def _tallied(self, entries: Iterable[Entry], advance: Advance) -> Iterator[Entry]:
        for entry in entries:
            event = entry.event
            ending = _OPEN if event.LEAVES_OPEN else event.name
            if isinstance(event, RecordEvent):
                if isinstance(event, Acknowledged | Closed):
                    ending = "Withdrawn" if isinstance(event, Acknowledged) else "Processed"
                self._records[event.record_id] = ending
                if isinstance(event, Dismissed):
                    self._dismissed.add(event.record_id)
                elif isinstance(event, Decided):  # corrected since, so not given up after all
                    self._dismissed.discard(event.record_id)
            elif isinstance(event, BatchEvent):
                self._batches[event.batch] = ending
            advance(1)
            yield entry


def _tally(endings: Iterable[str], names: tuple[str, ...]) -> dict[str, int]:
    counts = Counter(map(str.lower, endings))
    return {name.replace(" ", "_"): counts[name] for name in names}


def _sum(tally: dict[str, int], names: tuple[str, ...]) -> str:
    return " + ".join(f"{tally[name.replace(' ', '_')]:,} {name}" for name in names)
