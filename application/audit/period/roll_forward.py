"""Brought forward + new = closed + carried forward, for both jobs (AUD-004)."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

from application.audit.period.dating import Dated, Place
from application.audit.period.movements import ENDINGS, BatchMovements, Move, RecordMovements, Work
from application.errors import DifferenceError
from domain.keywords.events import AnyRecordEvent
from domain.retention.events import AnyBatchEvent


@dataclass(frozen=True)
class Balance:
    """`again` are those of the new that had ended before: listed again, resent or repaired."""

    brought_forward: int
    new: int
    again: int
    closed: dict[Move, int]
    carried_forward: int

    @property
    def seen(self) -> int:
        return self.brought_forward + self.new

    @property
    def balances(self) -> bool:
        return self.seen == sum(self.closed.values()) + self.carried_forward

    @property
    def sign(self) -> str:
        return "=" if self.balances else "DOES NOT EQUAL"

    def as_json(self) -> dict[str, Any]:
        opened = {"brought_forward": self.brought_forward, "new": self.new, "again": self.again}
        closed = {ending.value: count for ending, count in self.closed.items()}
        ending = {"carried_forward": self.carried_forward, "balances": self.balances}
        return {**opened, **closed, **ending}

    def __str__(self) -> str:
        again = f" ({self.again:,} after an earlier ending)" if self.again else ""
        closed = " + ".join(f"{count:,} {ending}" for ending, count in self.closed.items())
        return (
            f"{self.brought_forward:,} brought forward + {self.new:,} new{again} {self.sign} "
            f"{closed} + {self.carried_forward:,} carried forward"
        )


class RollForward:
    """The two sides of each balance are counted apart, so a history that is not whole shows.

    What is brought and carried forward is a count of the histories whose last event, at that
    moment, left them open. What is new and closed is a count of what the events say happened.
    """

    def __init__(self) -> None:
        self.by_day: Counter[tuple[date, Work, Move]] = Counter()
        self._again: Counter[Work] = Counter()
        self._records, self._batches = RecordMovements(), BatchMovements()
        self._open_at_start: dict[Work, dict[int, str]] = {work: {} for work in Work}
        self._open_at_end: dict[Work, dict[int, str]] = {work: {} for work in Work}

    def add(self, dated: Dated) -> list[Move]:
        """Takes each history from its first event. Returns what moved within the period."""
        event, time, place = dated
        if place is Place.AFTER:
            return []
        if isinstance(event, AnyRecordEvent):
            work, moves = Work.RECORDS, self._records.of(event)
        elif isinstance(event, AnyBatchEvent):
            work, moves = Work.BATCHES, self._batches.of(event)
        else:
            return []

        _note_standing(self._open_at_end[work], event)
        if place is Place.BEFORE:
            _note_standing(self._open_at_start[work], event)
            return []
        for move in moves:
            self.by_day[time.date(), work, move] += 1
            self._again[work] += move is Move.NEW and event.originator_version > 1
        return moves

    def balance(self, work: Work) -> Balance:
        moved: Counter[Move] = Counter()
        for (_, of_work, move), count in self.by_day.items():
            if of_work is work:
                moved[move] += count
        return Balance(
            len(self._open_at_start[work]),
            moved[Move.NEW],
            self._again[work],
            {ending: moved[ending] for ending in ENDINGS[work]},
            len(self._open_at_end[work]),
        )

    def brought_forward(self) -> set[str]:
        """By name, such as "record 7"."""
        return {name for open_ in self._open_at_start.values() for name in open_.values()}

    def require_balance(self) -> None:
        if unbalanced := [work for work in Work if not self.balance(work).balances]:
            raise DifferenceError(
                f"the {' and '.join(unbalanced)} do not balance: a history lacks an event, or has "
                "one too many. onbase-sync replay says which."
            )


def _note_standing(open_: dict[int, str], event: AnyRecordEvent | AnyBatchEvent) -> None:
    if event.LEAVES_OPEN:
        open_[event.originator_id.int] = event.subject
    else:
        open_.pop(event.originator_id.int, None)
