"""The RetentionDate aggregate records what runs did about one processing date (DEP-013).

Imaging lists claims by date, so the claims of a date that no run completed could be left for ever.
`EarlierDates` finds such dates.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from typing import Any, assert_never
from uuid import UUID

from domain import rules
from domain.journal.history import Event, JournaledAggregate, stream_id
from domain.journal.standing import NEEDS_PERSON, Cause, Trouble
from domain.retention.brake import Limit

LOOK_BACK = timedelta(days=92)


class DateEvent(Event):
    """The base of the events of one retention date."""

    day: date

    @property
    def subject(self) -> str:
        return f"date {self.day}"


class Approved(DateEvent):
    """An operator allowed this one run to archive up to `limit` claims."""

    TOPIC = "RetentionDate.Approved"
    RULES = (rules.BRAKE,)

    account: str
    limit: int


class DateListed(DateEvent):
    """A run listed the date's claims, and began to work on them.

    For an earlier date, `claims` counts only those that the run's other listings did not have.
    """

    TOPIC = "RetentionDate.Listed"
    RULES = (rules.LISTING_BY_DATE,)

    claims: int
    need_no_batch: int = 0  # how many are archived already, in doubt, or under a legal hold


class Braked(DateEvent):
    """The run would have archived `claims`, more than its limit, so it sent and marked nothing."""

    TOPIC = "RetentionDate.Braked"
    RULES = (rules.BRAKE,)

    claims: int
    limit: Limit
    catch_up: bool
    keep_going: bool
    # True if `claims` covers other dates too, so that the command to approve it names no date.
    has_other_dates: bool = False


class Deferred(DateEvent):
    """A run was asked to stop before it had listed the date, and left it to the next run."""

    TOPIC = "RetentionDate.Deferred"
    RULES = (rules.MISSED_DATES,)


class Abandoned(DateEvent):
    """The date lay in the future on `today`, so it was run under a wrong clock.

    It is closed unsent. Unlike a completed date, it is still to be run when it comes.
    """

    TOPIC = "RetentionDate.Abandoned"
    RULES = (rules.MISSED_DATES,)

    today: date


class Missed(DateEvent):
    """A run for another date found claims listed only for this one, and did not send them."""

    TOPIC = "RetentionDate.Missed"
    RULES = (rules.MISSED_DATES,)

    claims: int


class Completed(DateEvent):
    """Each of the date's claims is archived, under a legal hold, or listed for another date too."""

    TOPIC = "RetentionDate.Completed"
    RULES = (rules.MISSED_DATES,)


AnyDateEvent = Approved | DateListed | Braked | Deferred | Abandoned | Missed | Completed


class DateStatus(StrEnum):
    """How far the runs have got with the claims of one date."""

    NEVER_RUN = "never run"
    BEGUN = "not completed"
    BRAKED = "stopped by the brake"
    MISSED = "missed"
    COMPLETED = "completed"
    ABANDONED = "closed unsent"


class DateCause(Cause):
    """These are the ways in which a date can be in trouble."""

    UNFINISHED = "date-unfinished", "A retention run began the date, and did not complete it."
    BRAKED = "brake", "The brake stopped the date's run, so nothing was sent.", NEEDS_PERSON
    MISSED = "missed-date", "No run completed the date, and it has claims of its own.", NEEDS_PERSON


class RetentionDate(JournaledAggregate):
    """A date is open from when a run takes it on, or finds it missed, until it is completed.

    Any date can be run again, so any event may follow any other.
    """

    KIND = "RetentionDate"

    def __init__(self, day: date) -> None:
        super().__init__()
        self.day = day
        self.stop: Braked | Missed | None = None
        self.claims_left = 0  # an upper bound, from the date's last listing
        self.claims_to_batch = 0  # those of them that were in no batch and under no hold
        self.opened_by: str | None = None  # the run that opened it; None once it is closed
        self._is_abandoned = False

    @staticmethod
    def create_id(day: date) -> UUID:
        return stream_id("date", day)

    @property
    def status(self) -> DateStatus:
        if self.stop:
            return DateStatus.BRAKED if isinstance(self.stop, Braked) else DateStatus.MISSED
        if self.is_open:
            return DateStatus.BEGUN
        if self._is_abandoned:
            return DateStatus.ABANDONED
        return DateStatus.COMPLETED if self.version else DateStatus.NEVER_RUN

    @property
    def is_open(self) -> bool:
        return self.opened_by is not None

    @property
    def trouble(self) -> Trouble | None:
        if isinstance(self.stop, Braked):
            claims, limit = self.stop.claims, self.stop.limit.claims
            return Trouble(DateCause.BRAKED, f"Claims due: {claims:,}. The limit: {limit:,}.")
        if self.stop:
            return Trouble(DateCause.MISSED, f"Claims due on it alone: {self.stop.claims:,}.")
        return Trouble(DateCause.UNFINISHED, in_hand_of=self.opened_by) if self.is_open else None

    def approve(self, run: str, account: str, limit: int) -> None:
        self._note(Approved, run, account=account, limit=limit)

    def take_on(self, run: str, claims: int, need_no_batch: int = 0) -> None:
        self._note(DateListed, run, claims=claims, need_no_batch=need_no_batch)

    def brake(self, run: str, claims: int, limit: Limit, **options: bool) -> None:
        self._note(Braked, run, claims=claims, limit=limit, **options)

    def defer(self, run: str) -> None:
        self._note(Deferred, run)

    def abandon(self, run: str, today: date) -> None:
        self._note(Abandoned, run, today=today)

    def miss(self, run: str, claims: int) -> None:
        if not (isinstance(self.stop, Missed) and self.stop.claims == claims):
            self._note(Missed, run, claims=claims)

    def complete(self, run: str) -> None:
        self._note(Completed, run)

    def _note(self, event_class: type[Event], run: str, **fields: Any) -> None:
        self._record(event_class, run, day=self.day, **fields)

    def objection(self, event: AnyDateEvent) -> str | None:
        if isinstance(event, Braked) and event.claims <= event.limit.claims:
            return "its claims are within the limit"
        if isinstance(event, Abandoned) and event.day <= event.today:
            return "it is not in the future"
        return None

    def evolve(self, event: AnyDateEvent) -> None:
        self.opened_by = self.opened_by or event.run
        self._is_abandoned = isinstance(event, Abandoned)
        match event:
            case Braked():
                self.stop = event
            case Missed():
                self.stop = event
                self.claims_left = self.claims_to_batch = event.claims
            case DateListed():
                self.stop, self.claims_left = None, event.claims
                self.claims_to_batch = event.claims - event.need_no_batch
            case Completed() | Abandoned():
                self.stop, self.opened_by = None, None
                self.claims_left = self.claims_to_batch = 0
            case Approved() | Deferred():
                pass
            case _:
                assert_never(event)


@dataclass(frozen=True)
class EarlierDates:
    """This has the status of each open or recent date. Each list that it gives is oldest first."""

    today: date
    statuses: Mapping[date, DateStatus]

    def that_are(self, *statuses: DateStatus) -> list[date]:
        """Returns the dates up to today that have one of these statuses."""
        return sorted(d for d, s in self.statuses.items() if s in statuses and d <= self.today)

    @property
    def open(self) -> list[date]:
        return self.that_are(DateStatus.BEGUN, DateStatus.BRAKED, DateStatus.MISSED)

    @property
    def not_completed(self) -> list[date]:
        """The dates before today that are open, however old, or are recent and were never run."""
        completed = set(self.that_are(DateStatus.COMPLETED))
        first = min(self.statuses, default=self.today)
        recent = (self.today - timedelta(days=back) for back in range(1, LOOK_BACK.days + 1))
        never_run = {day for day in recent if day > first and day not in completed}
        return sorted(never_run.union(self.open) - {self.today})

    @property
    def in_the_future(self) -> list[date]:
        """The dates after today that were run under a wrong clock, and are not yet abandoned.

        A completed one is included. Otherwise it would not count as missed when its day comes.
        """
        closed = DateStatus.ABANDONED
        return sorted(d for d, s in self.statuses.items() if d > self.today and s is not closed)
