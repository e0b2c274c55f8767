"""How long changes took to reach OnBase, by keyword, and how long the unsent have waited."""

from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil
from sys import intern

from application.audit.period.dating import Dated
from application.audit.period.movements import Move
from application.audit.report.tables import Cell, Named, Part, Table
from domain.keywords import events
from domain.keywords.records import Record
from domain.text import canonical

_SENT = (
    "Each record that closed as sent, up to the last call that OnBase accepted. It is timed from "
    "when it was queued, if Imaging tells; otherwise from when the journal first saw it, which "
    "leaves out its wait for that run. Release 1 recorded no listing, so its records are only "
    "counted, as not timed. Resends and repairs are left out."
)
_SENT_COLUMNS = (
    "Keyword", "Records", "Not timed", "Timed from queued",
    "Median", "95% within", "Longest", "The slowest",
)  # fmt: skip
_OPEN = "The records carried forward, which the times above leave out. Some lack only their mark."
_OPEN_COLUMNS = ("Keyword", "Records", "Not timed", "Longest wait", "The oldest")


@dataclass(slots=True)
class _Wait:
    since: datetime
    is_from_listing: bool
    keyword: str = ""
    is_from_queued: bool = False
    sent: datetime | None = None


@dataclass
class _Times:
    seconds: "array[float]" = field(default_factory=lambda: array("d"))
    untimed: int = 0
    from_queued: int = 0
    slowest: tuple[timedelta, int] | None = None

    def add(self, record_id: int, wait: _Wait, until: datetime) -> None:
        if not (wait.is_from_listing or wait.is_from_queued):
            self.untimed += 1
            return
        took = max(until - wait.since, timedelta())
        self.seconds.append(took.total_seconds())
        self.from_queued += wait.is_from_queued
        if not self.slowest or took > self.slowest[0]:
            self.slowest = took, record_id

    def counts(self) -> list[Cell]:
        return [len(self.seconds) + self.untimed, self.untimed]

    def within(self, *shares: float) -> list[Cell]:
        """By nearest rank, so each is a time that a record really took."""
        if not (ordered := sorted(self.seconds)):
            return [None] * len(shares)
        return [timedelta(seconds=ordered[ceil(share * len(ordered)) - 1]) for share in shares]

    def worst(self) -> list[Cell]:
        if not self.slowest:
            return [None, None]
        return [self.slowest[0], Named("record", str(self.slowest[1]))]


class Timeliness:
    def __init__(self) -> None:
        self._waiting: dict[int, _Wait] = {}
        self._resent: set[int] = set()
        self._sent: defaultdict[str, _Times] = defaultdict(_Times)

    def add(self, dated: Dated, moves: list[Move]) -> None:
        event, time, _ = dated
        if not isinstance(event, events.RecordEvent):
            return
        id_ = event.record_id
        if not event.LEAVES_OPEN:
            self._resent.discard(id_)
            if (wait := self._waiting.pop(id_, None)) and Move.SENT in moves:
                self._sent[wait.keyword].add(id_, wait, wait.sent or time)
        elif isinstance(event, events.Sent):
            if wait := self._waiting.get(id_):
                wait.sent = time
        elif isinstance(event, events.Reopened):
            self._resent.add(id_)
        elif isinstance(event, events.Listed):
            self._resent.discard(id_)
            self._note(event.record, time, is_listing=True)
        elif isinstance(event, events.HoldsRecord) and event.record and id_ not in self._resent:
            self._note(event.record, time, is_listing=False)  # format 1 has no Listed

    def _note(self, record: Record, time: datetime, *, is_listing: bool) -> None:
        wait = self._waiting.setdefault(record.id, _Wait(time, is_listing))
        wait.keyword = intern(canonical(record.keyword) or "(no keyword)")
        if record.queued and record.queued <= wait.since:  # else one of the two clocks is wrong
            wait.since, wait.is_from_queued = record.queued, True

    def part(self, end: datetime) -> Part:
        open_: defaultdict[str, _Times] = defaultdict(_Times)
        for record_id, wait in self._waiting.items():
            open_[wait.keyword].add(record_id, wait, end)
        sent = [
            (keyword, *t.counts(), t.from_queued, *t.within(0.5, 0.95), *t.worst())
            for keyword, t in sorted(self._sent.items())
        ]
        waiting = [(keyword, *t.counts(), *t.worst()) for keyword, t in sorted(open_.items())]
        tables = [
            Table("From queued to sent", _SENT, _SENT_COLUMNS, sent),
            Table("Still open at the end", _OPEN, _OPEN_COLUMNS, waiting),
        ]
        return Part("Timeliness", tables)
