"""Evidence: the selected events, with what is needed to trust that they are complete."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from application.audit.evidence import Evidence, UnverifiedError
from application.audit.filters import Filters
from application.audit.history import Row, rows
from application.audit.look_ups import LookUps
from application.audit.one_key.standing import Standing, standing_of_key
from application.audit.period.dating import Dating
from application.audit.period.movements import Move, Work
from application.audit.period.roll_forward import Balance, RollForward
from application.audit.sample import Draw, Sample
from application.audit.scope import Scope
from application.audit.seals import Anchors
from application.errors import DamagedJournalError
from application.ports.journal import Entry, JournalInspector
from application.ports.system import Advance, Clock
from application.wording import counted, utc


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    XLSX = "xlsx"


class Export:
    """Read `rows` to its end before the summary. It raises if the journal fails verification."""

    def __init__(
        self,
        journal: JournalInspector,
        filters: Filters,
        sample: Sample | None,
        clock: Clock,
        anchors: Anchors | None = None,
    ) -> None:
        self.roll_forward = RollForward()
        self._look_ups = LookUps(journal)
        self._filters = filters
        self._draw = sample and Draw(sample)
        self._made = clock.now()
        self._evidence = Evidence(journal, anchors)
        self._shows_roll_forward = not filters.key  # a record that was sent may not be for this key
        self._rows = 0
        self._standing: Standing | None = None

    def rows(self, advance: Advance) -> Iterator[Row]:
        try:
            for row in rows(self._look_ups.journal, self._entries(advance), key=self._filters.key):
                self._rows += 1
                yield row
            self._standing = standing_of_key(self._look_ups.journal, self._filters)
        except DamagedJournalError as damage:
            raise UnverifiedError(str(damage)) from damage
        self._look_ups.require_verified()

    def summary(self) -> dict[str, Any]:
        records, batches = map(self.roll_forward.balance, Work)
        draw = self._draw
        return {
            "exported": self._made.isoformat(timespec="seconds"),
            "filters": self._filters.given(),
            "standing": self._standing and self._standing.lines(),
            "sample": draw and {**draw.as_json(), "roll_forward": self._as_json(draw.roll_forward)},
            "events": self._rows,
            "last_seal": self._evidence.last_seal,
            "unsealed_events": self._evidence.unsealed,
            "verification": self._evidence.verdict,
            "roll_forward": self._as_json(self.roll_forward),
            "reconciliation": {
                "records_seen": records.seen,
                **_in_imaging(records),
                "balances": records.balances,
            },
            "dismissed": records.closed[Move.DISMISSED],
            "batches": _in_imaging(batches),
        }

    def summary_lines(self) -> list[tuple[str, str]]:
        records, batches = map(self.roll_forward.balance, Work)
        filters = ", ".join(f"{name} = {value}" for name, value in self._filters.given().items())
        draw, dismissed = self._draw, records.closed[Move.DISMISSED]
        rolled = list(Work) if self._shows_roll_forward else []
        return [
            ("Exported", utc(self._made)),
            ("Filters", filters or "none"),
            *(self._standing.summary_lines() if self._standing else ()),
            ("Sample", str(draw) if draw else "none: every matching event"),
            *((f"Sampled {w}", str(draw.roll_forward.balance(w))) for w in rolled if draw),
            ("Events", f"{self._rows:,}"),
            *self._evidence.summary_lines(),
            *((work.title(), str(self.roll_forward.balance(work))) for work in rolled),
            ("Reconciliation", _seen(records, "record", "records")),
            ("Dismissed", f"{dismissed:,} of those processed, without all of their calls"),
            ("Retention", _seen(batches, "batch", "batches")),
        ]

    def _entries(self, advance: Advance) -> Iterator[Entry]:
        journal, draw = self._look_ups.journal, self._draw
        scope = Scope(journal, self._filters)
        if draw:
            draw.make(journal, scope)
        dating = Dating(scope.period)
        for entry in self._evidence.entries(advance):
            self._look_ups.note_verified(entry.stored)
            if scope.follows(entry):
                self.roll_forward.add(dated := dating(entry))
                if draw and draw.holds(entry.event):
                    draw.roll_forward.add(dated)
            if draw.holds(entry.event) if draw else scope.selects(entry):
                yield entry

    def _as_json(self, roll_forward: RollForward) -> dict[str, Any] | None:
        if not self._shows_roll_forward:
            return None
        return {work.value: roll_forward.balance(work).as_json() for work in Work}


def _in_imaging(balance: Balance) -> dict[str, int]:
    """As Imaging would count them: to it, a record sent, skipped or dismissed is processed."""
    tally: dict[str, int] = {}
    for ending, count in balance.closed.items():
        name = "processed" if ending in (Move.SENT, Move.SKIPPED, Move.DISMISSED) else ending.value
        tally[name] = tally.get(name, 0) + count
    return tally | {"still_open": balance.carried_forward}


def _seen(balance: Balance, one: str, several: str) -> str:
    parts = (f"{count:,} {name.replace('_', ' ')}" for name, count in _in_imaging(balance).items())
    return f"{counted(balance.seen, one, several)} seen {balance.sign} {' + '.join(parts)}"
