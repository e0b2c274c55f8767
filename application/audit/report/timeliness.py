"""The report's Timeliness sheet: how long changes took to be sent, and the rest have waited."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain
from math import ceil
from sys import intern
from typing import NamedTuple

from application.audit.period import Dated, Place
from application.audit.report.tables import Cell, Reference, Section, Table
from application.ports.journal import JournalReader, Search
from application.views.fold import view_of
from domain.journal.standing import Ending
from domain.keywords.readback.aggregate import ReadBack, ReadBackStatus
from domain.keywords.sync import KeywordSync
from domain.text import canonical

_SENT = (
    "Each record that closed as sent, from when Imaging queued it (or, if it does not tell, listed "
    "it) to the last call that OnBase accepted. If read-back found its documents wrong, the time "
    "runs on until that was put right."
)
_OPEN = "The records that were still open, or whose documents read-back had found wrong."
_UNTIMED = " Release 1 recorded no listing, so its records are only counted, as not timed."


class _Wait(NamedTuple):
    """How long one record waited, from being queued or listed until it was sent."""

    keyword: str
    since: datetime | None
    is_from_queued: bool
    until: datetime | None = None


class Timeliness:
    """Times each record. A resend or a repair is not timed as a change of its own."""

    def __init__(self, journal: JournalReader) -> None:
        self._journal = journal
        self._open: dict[int, _Wait] = {}
        self._sent: dict[int, _Wait] = {}  # in the period
        self._sent_earlier: list[tuple[int, _Wait]] = []  # for ids that Imaging has listed again
        self._wrong: dict[object, tuple[int, _Wait]] = {}  # by read-back

    def add(self, dated: Dated) -> None:
        step = dated.step
        if isinstance(sync := step.view, KeywordSync):
            if step.after.is_open and not sync.state.reopened:
                if step.after.wait or step.has_opened:  # it has a wait again after a correction
                    self._open[sync.record_id] = _wait_of(sync)
            elif step.closed_as:
                wait = self._open.pop(sync.record_id, None)
                if wait and step.closed_as is Ending.SENT and dated.place is Place.WITHIN:
                    self._note_sent(sync.record_id, wait, sync.state.last_accepted or dated.time)
        elif isinstance(step.view, ReadBack):
            self._follow_read_back(step.view, dated)

    def _note_sent(self, record_id: int, wait: _Wait, until: datetime) -> None:
        if earlier := self._sent.get(record_id):
            self._sent_earlier.append((record_id, earlier))
        self._sent[record_id] = wait._replace(until=until)

    def _follow_read_back(self, read_back: ReadBack, dated: Dated) -> None:
        record_id, was_wrong = read_back.record_id, read_back.id in self._wrong
        if was_wrong == read_back.has_differed:
            return
        now = Search(last_position=dated.step.stored.position)
        sync = view_of(self._journal, KeywordSync(record_id), now)
        if not was_wrong:
            self._wrong[read_back.id] = record_id, _wait_of(sync)
            self._sent.pop(record_id, None)
            return
        _, wait = self._wrong.pop(read_back.id)
        if dated.place is Place.WITHIN:
            repaired = sync.state.last_accepted if sync.tally.opened > 1 else None
            is_by_repair = repaired and read_back.status is ReadBackStatus.CONFIRMED
            self._sent[record_id] = wait._replace(until=repaired if is_by_repair else dated.time)

    def part(self, end: datetime) -> Section:
        open_ = {
            id_: w._replace(until=end) for id_, w in (*self._wrong.values(), *self._open.items())
        }
        sent = chain(self._sent_earlier, ((i, w) for i, w in self._sent.items() if i not in open_))
        tables = [
            _table("From queued to sent", _SENT, sent, has_spread=True),
            _table("Still open at the end", _OPEN, open_.items(), has_spread=False),
        ]
        return Section("Timeliness", tables)


def _wait_of(sync: KeywordSync) -> _Wait:
    record, since = sync.state.record, sync.state.wait_began
    keyword = intern(canonical(record.keyword if record else None) or "(no keyword)")
    return _Wait(keyword, since, bool(record and since and record.queued == since))


@dataclass
class _Times:
    """The waits of one keyword's records."""

    records: int = 0
    from_queued: int = 0
    seconds: "array[float]" = field(default_factory=lambda: array("d"))  # of those that are timed
    slowest: tuple[float, int] | None = None  # its seconds, and its record's id

    def add(self, record_id: int, wait: _Wait) -> None:
        self.records += 1
        self.from_queued += wait.is_from_queued
        if wait.since and wait.until:
            this = max((wait.until - wait.since).total_seconds(), 0), record_id
            self.seconds.append(this[0])
            self.slowest = max(this, self.slowest or this)


def _table(title: str, note: str, waits: Iterable[tuple[int, _Wait]], *, has_spread: bool) -> Table:
    by_keyword: defaultdict[str, _Times] = defaultdict(_Times)
    for record_id, wait in waits:
        by_keyword[wait.keyword].add(record_id, wait)
    rows = [_row(name, by_keyword[name], has_spread=has_spread) for name in sorted(by_keyword)]
    has_untimed = any(row["Not timed"] for row in rows)
    columns = tuple(
        name
        for name in _row("", _Times(), has_spread=has_spread)
        if has_untimed or name != "Not timed"
    )
    cells = [[row[name] for name in columns] for row in rows]
    return Table(title, note + _UNTIMED if has_untimed else note, columns, cells)


def _row(keyword: str, times: _Times, *, has_spread: bool) -> dict[str, Cell]:
    seconds = sorted(times.seconds)

    def within(share: float) -> timedelta | None:
        """By nearest rank, so it is a time that a record really took."""
        return timedelta(seconds=seconds[ceil(share * len(seconds)) - 1]) if seconds else None

    slowest = Reference("record", str(times.slowest[1])) if times.slowest else None
    counts: dict[str, Cell] = {
        "Keyword": keyword,
        "Records": times.records,
        "Not timed": times.records - len(seconds),
    }
    if not has_spread:
        return counts | {"Longest wait": within(1), "The oldest": slowest}
    return counts | {
        "Timed from queued": times.from_queued,
        "Median": within(0.5),
        "95% within": within(0.95),
        "Longest": within(1),
        "The slowest": slowest,
    }
