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
from application.wording import utc
from domain.keyword_events import Cleared, Processed, RecordEvent, Withdrawn
from domain.retention_events import BatchEvent
from domain.seal import Sealed

_ENDINGS = {Processed: "processed", Cleared: "cleared", Withdrawn: "withdrawn"}
_SAMPLE = "{size} of {population} records and batches, seed {seed}"
_OUTCOMES = (*_ENDINGS.values(), "still_open")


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
        self._outcome_of: dict[int, str] = {}
        self._batches: set[str] = set()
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
        return self.records_seen == len(self._outcome_of)

    def summary(self) -> dict[str, Any]:
        outcomes = Counter(self._outcome_of.values())
        seal = self._seal and self._seal.event
        sealed_to = self._seal.stored.position if self._seal else 0
        tail = Selection(first_position=sealed_to + 1, last_position=self._selection.last_position)
        return {
            "exported": datetime.now(UTC).isoformat(timespec="seconds"),
            "filters": self._filters.given(),
            "sample": self._sample and {
                "size": len(self._drawn),
                "seed": self._sample.seed,
                "population": len(self._outcome_of) + len(self._batches),
            },
            "events": self._rows,
            "last_seal": seal.digest if isinstance(seal, Sealed) else None,
            "unsealed_events": self._journal.count(tail),
            "reconciliation": {
                "records_seen": self.records_seen,
                **{outcome: outcomes[outcome] for outcome in _OUTCOMES},
                "balances": self.balances,
            },
        }  # fmt: skip

    def summary_lines(self) -> list[tuple[str, str]]:
        summary = self.summary()
        filters = ", ".join(f"{name} = {value}" for name, value in summary["filters"].items())
        sample = summary["sample"]
        equation = (
            "{records_seen} records seen {sign} {processed} processed + {cleared} cleared + "
            "{withdrawn} withdrawn + {still_open} still open"
        ).format(sign="=" if self.balances else "DOES NOT EQUAL", **summary["reconciliation"])
        return [
            ("Exported", utc(datetime.fromisoformat(summary["exported"]))),
            ("Filters", filters or "none"),
            ("Sample", _SAMPLE.format(**sample) if sample else "none: every matching event"),
            ("Events", str(summary["events"])),
            ("Last seal", summary["last_seal"] or "none"),
            ("Unsealed events", str(summary["unsealed_events"])),
            ("Reconciliation", equation),
        ]

    def _tallied(self, entries: Iterable[Entry], advance: Advance) -> Iterator[Entry]:
        for entry in entries:
            event = entry.event
            if isinstance(event, RecordEvent):
                self._outcome_of[event.record_id] = _ENDINGS.get(type(event), "still_open")
            elif isinstance(event, BatchEvent):
                self._batches.add(event.batch)
            advance(1)
            yield entry
