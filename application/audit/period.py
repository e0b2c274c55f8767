"""A period, and its roll-forward (AUD-004).

The roll-forward checks that the work open at the start (brought forward), plus the new work, equals
the closed work plus that still open at the end (carried forward).
"""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from application.errors import DifferenceError
from application.views.fold import Transition
from domain.journal.standing import Ending
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch

# Which period an event counts in


class Place(Enum):
    """Where an event lies in relation to a period."""

    BEFORE = auto()
    WITHIN = auto()
    AFTER = auto()


@dataclass(frozen=True)
class Period:
    """A stretch of the journal, between two times or, for one run, between two positions.

    With no bounds it is the whole journal.
    """

    since: datetime | None = None
    before: datetime | None = None
    first_position: int | None = None
    last_position: int | None = None

    def place(self, position: int, time: datetime) -> Place:
        if (self.before and time >= self.before) or (
            self.last_position is not None and position > self.last_position
        ):
            return Place.AFTER
        if (self.since and time < self.since) or (
            self.first_position and position < self.first_position
        ):
            return Place.BEFORE
        return Place.WITHIN


class Dated(NamedTuple):
    """One applied event, the time that `Dating` gives it, and whether that is in the period."""

    step: Transition
    time: datetime
    place: Place


class Dating:
    """Gives each event the time that decides which period it belongs to.

    That is its own time, unless an earlier event of the same history has a later one because a
    clock stepped back. So a record that opened at 00:01 and "closed" at 23:59 the day before counts
    as closed at 00:01, and nothing closes before it opened.
    """

    def __init__(self, period: Period) -> None:
        self._period = period
        self._latest: dict[int, datetime] = {}

    def __call__(self, step: Transition) -> Dated:
        history, time = step.event.originator_id.int, step.event.timestamp
        time = self._latest[history] = max(time, self._latest.get(history, time))
        return Dated(step, time, self._period.place(step.stored.position, time))


# The roll-forward


class WorkKind(StrEnum):
    """The two things that have a roll-forward."""

    RECORDS = "records"
    BATCHES = "batches"


NEW = "new"
ENDINGS = {
    WorkKind.RECORDS: (
        Ending.SENT,
        Ending.SKIPPED,
        Ending.DISMISSED,
        Ending.CLEARED,
        Ending.WITHDRAWN,
    ),
    WorkKind.BATCHES: (Ending.MARKED, Ending.SUPERSEDED, Ending.WITHDRAWN),
}
_KIND_OF = {KeywordSync.KIND: WorkKind.RECORDS, RetentionBatch.KIND: WorkKind.BATCHES}


def work_kind_of(step: Transition) -> WorkKind | None:
    return _KIND_OF.get(step.view.KIND)


@dataclass(frozen=True)
class Balance:
    """The roll-forward of one kind of work over one period.

    `again` is the part of `new` that had ended once before, and was listed again, resent or
    repaired.
    """

    brought_forward: int
    new: int
    again: int
    closed: dict[Ending, int]
    carried_forward: int

    @property
    def difference(self) -> int:
        return self.brought_forward + self.new - sum(self.closed.values()) - self.carried_forward

    @property
    def balances(self) -> bool:
        return self.difference == 0

    def as_json(self) -> dict[str, Any]:
        opened = {"brought_forward": self.brought_forward, "new": self.new, "again": self.again}
        closed = {ending.value: count for ending, count in self.closed.items()}
        ending = {"carried_forward": self.carried_forward, "balances": self.balances}
        return {**opened, **closed, **ending}

    def __str__(self) -> str:
        again = f" ({self.again:,} after an earlier ending)" if self.again else ""
        sign = "=" if self.balances else "DOES NOT EQUAL"
        closed = " + ".join(f"{count:,} {ending}" for ending, count in self.closed.items())
        return (
            f"{self.brought_forward:,} brought forward + {self.new:,} new{again} {sign} "
            f"{closed} + {self.carried_forward:,} carried forward"
        )


class RollForward:
    """Counts the work that was open, new and closed in a period.

    The two sides of a balance come from different sources, so a history that lacks an event shows
    as a difference. What is brought and carried forward is a count of the histories whose status
    was open at that moment. What is new and closed comes from their opening and closing events.
    """

    def __init__(self) -> None:
        self._moved: Counter[tuple[WorkKind, str]] = Counter()  # NEW, or an Ending
        self._again: Counter[WorkKind] = Counter()
        self._open_at_start: dict[WorkKind, set[str]] = {kind: set() for kind in WorkKind}
        self._open_at_end: dict[WorkKind, set[str]] = {kind: set() for kind in WorkKind}

    def add(self, dated: Dated) -> None:
        """Counts one event. Pass in every event of a history, even those before the period."""
        step, _, place = dated
        before, after = step.before, step.after
        if after.tally is before.tally and after.is_open is before.is_open:
            return  # as for most events
        kind = work_kind_of(step)
        if kind is None or place is Place.AFTER:
            return
        _note_status(self._open_at_end[kind], step)
        if place is Place.BEFORE:
            _note_status(self._open_at_start[kind], step)
            return
        if step.has_opened:
            self._moved[kind, NEW] += 1
            self._again[kind] += before.tally.opened > 0
        if ending := step.closed_as:
            self._moved[kind, ending] += 1

    def balance(self, kind: WorkKind) -> Balance:
        return Balance(
            len(self._open_at_start[kind]),
            self._moved[kind, NEW],
            self._again[kind],
            {ending: self._moved[kind, ending] for ending in ENDINGS[kind]},
            len(self._open_at_end[kind]),
        )

    def brought_forward(self) -> set[str]:
        """Returns the names, such as "record 7", of all that was open when the period began."""
        return set().union(*self._open_at_start.values())

    @property
    def unbalanced(self) -> list[WorkKind]:
        return [kind for kind in WorkKind if not self.balance(kind).balances]

    def require_balance(self) -> None:
        if unbalanced := self.unbalanced:
            raise DifferenceError(
                f"the {' and '.join(unbalanced)} do not balance: a history lacks an event, or has "
                "one too many. onbase-sync replay says which."
            )


def _note_status(open_: set[str], step: Transition) -> None:
    if step.after.is_open:
        open_.add(step.event.subject)
    else:
        open_.discard(step.event.subject)
