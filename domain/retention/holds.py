"""A legal hold names a claim that retention must leave alone (DEP-012).

Holding too much costs little, and holding too little cannot be undone. So a hold covers every
number that may mean its claim. `LegalHolds.covering` is the one place that decides this.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple, assert_never
from uuid import UUID

from domain import rules
from domain.claim_numbers import ConnectedNumbers, claim_digits, may_be_same_claim
from domain.journal.history import Event, JournaledAggregate, stream_id
from domain.journal.standing import NEEDS_PERSON, Cause
from domain.retention.batch import RetentionBatch
from domain.retention.claims import DueClaim
from domain.text import canonical


@dataclass(frozen=True)
class Deletion:
    """This names a claim that was sent for deletion. It is not certain if its batch is in doubt."""

    claim: str
    batch: str
    is_certain: bool


class HoldEvent(Event):
    """The base of the events about a legal hold on one claim number."""

    RULES = (rules.LEGAL_HOLD,)

    number: str

    @property
    def subject(self) -> str:
        return f"claim {self.number}"


class Placed(HoldEvent):
    """A hold was placed. Its reason names the legal matter, and a claim has one hold for each."""

    TOPIC = "LegalHold.Placed"

    account: str
    reason: str


class Lifted(HoldEvent):
    """An operator lifted one of the claim's holds, or all of them."""

    TOPIC = "LegalHold.Lifted"

    account: str
    reason: str
    matter: str | None = None  # the reason that the hold was placed with; None lifts them all


class LatenessAcknowledged(HoldEvent):
    """An operator has dealt with a deletion for which the hold came too late. The hold stays."""

    TOPIC = "LegalHold.Acknowledged"

    account: str
    reason: str
    deletion: Deletion


class Excluded(HoldEvent):
    """A run left the claim out of the listing for `day`. Only the first time is recorded."""

    TOPIC = "Exclusion.Excluded"

    retention_id: int
    day: date


AnyLegalHoldEvent = Placed | Lifted | LatenessAcknowledged
AnyHoldEvent = AnyLegalHoldEvent | Excluded


class HoldStatus(StrEnum):
    """Whether a claim number is under a legal hold."""

    IN_FORCE = "under a legal hold"
    NONE = "under no legal hold"


class HoldCause(Cause):
    """A hold is in trouble if its claim is in a batch that was already sent to OnBase."""

    TOO_LATE = (
        "hold-too-late",
        "The claim is under a legal hold, and had already been sent for deletion.",
        NEEDS_PERSON,
    )
    MAYBE_TOO_LATE = (
        "hold-maybe-too-late",
        "The claim is under a legal hold, and may already have been sent for deletion.",
        NEEDS_PERSON,
    )


class LegalHold(JournaledAggregate):
    """This aggregate has the holds on one claim number, as it was written: one for each matter."""

    KIND = "LegalHold"

    def __init__(self, number: str) -> None:
        super().__init__()
        self.number = canonical(number)
        self.placements: list[Placed] = []
        self.acknowledged: set[Deletion] = set()

    @staticmethod
    def create_id(number: str) -> UUID:
        return stream_id("legal hold", canonical(number))

    @property
    def status(self) -> HoldStatus:
        return HoldStatus.IN_FORCE if self.placements else HoldStatus.NONE

    def is_placed_for(self, reason: str) -> bool:
        return any(placed.reason == reason for placed in self.placements)

    def place(self, run: str, account: str, reason: str) -> None:
        self._record(Placed, run, number=self.number, account=account, reason=reason)

    def lift(self, run: str, account: str, reason: str, matter: str | None = None) -> None:
        self._record(Lifted, run, number=self.number, account=account, reason=reason, matter=matter)

    def acknowledge(self, run: str, account: str, reason: str, deletion: Deletion) -> None:
        why = {"account": account, "reason": reason}
        self._record(LatenessAcknowledged, run, number=self.number, deletion=deletion, **why)

    def objection(self, event: AnyLegalHoldEvent) -> str | None:
        if not (self.placements or isinstance(event, Placed)):
            return "it is under no legal hold"
        if isinstance(event, Lifted) and event.matter and not self.is_placed_for(event.matter):
            return "it is under no legal hold for that matter"
        return None

    def evolve(self, event: AnyLegalHoldEvent) -> None:
        match event:
            case Placed():
                self.placements.append(event)
                self.acknowledged.clear()  # those who handle the new matter must be told too
            case Lifted(matter=matter):
                self.placements = [p for p in self.placements if matter not in (None, p.reason)]
            case LatenessAcknowledged():
                self.acknowledged.add(event.deletion)
            case _:
                assert_never(event)


class Exclusion(JournaledAggregate):
    """An exclusion records that a run left one listed claim out because of a legal hold.

    It is not part of LegalHold, because an operator may write to that aggregate during the run, and
    the two writes would conflict.
    """

    KIND = "Exclusion"

    def __init__(self, retention_id: int, number: str) -> None:
        super().__init__()
        self.retention_id = retention_id
        self.day: date | None = None
        self.number = canonical(number)

    @staticmethod
    def create_id(retention_id: int, number: str) -> UUID:
        return stream_id("exclusion", f"{retention_id}/{canonical(number)!a}")

    @property
    def status(self) -> HoldStatus:
        """The hold's status at the time when a run left the claim out."""
        return HoldStatus.IN_FORCE

    def record(self, run: str, day: date) -> None:
        self._record(Excluded, run, number=self.number, retention_id=self.retention_id, day=day)

    def objection(self, event: Excluded) -> str | None:
        return None

    def evolve(self, event: Excluded) -> None:
        self.day = event.day


class LateHold(NamedTuple):
    """This is a held claim that was already sent to OnBase, with its unacknowledged holds."""

    claim: str
    batch: RetentionBatch
    holds: list[LegalHold]

    @property
    def deletion(self) -> Deletion:
        return Deletion(self.claim, self.batch.name, self.batch.is_archived)


class LegalHolds:
    """This collects every legal hold, as of the events applied so far.

    The caller keeps `connected` up to date. It needs only the renumberings of the held claims.
    """

    def __init__(self, connected: ConnectedNumbers | None = None) -> None:
        self.connected = connected or ConnectedNumbers()
        # Both are keyed first by a number's digits, which all spellings of one claim share.
        self._holds: dict[str, dict[str, LegalHold]] = {}
        self._exclusions: dict[str, dict[tuple[int, str], date]] = {}

    def apply(self, event: AnyHoldEvent) -> None:
        """Ignores an event that the hold already has, as when a run reads one that it stored."""
        if isinstance(event, Excluded):
            days = self._exclusions.setdefault(claim_digits(event.number), {})
            days[event.retention_id, event.number] = event.day
        elif (hold := self.of(event.number)).version < event.originator_version:
            hold.evolve(event)
            hold.version = event.originator_version

    def of(self, number: str) -> LegalHold:
        """Returns the aggregate for exactly this number. It is blank if no hold was ever placed."""
        alike = self._holds.setdefault(claim_digits(number), {})
        if canonical(number) not in alike:
            alike[canonical(number)] = LegalHold(number)
        return alike[canonical(number)]

    def each_of(self, numbers: Iterable[str]) -> list[LegalHold]:
        """Like `of`, with a number that is given twice taken once."""
        return list({hold.number: hold for hold in map(self.of, numbers)}.values())

    def in_force(self) -> list[LegalHold]:
        holds = (hold for alike in self._holds.values() for hold in alike.values())
        return sorted((hold for hold in holds if hold.placements), key=lambda hold: hold.number)

    def covering(self, number: str) -> list[LegalHold]:
        """The holds in force on any number that may mean this claim, its own number's first."""
        if not self._holds:
            return []
        covering = {
            hold.number: hold
            for each in (number, *self.connected.others(number))
            for hold in self._holds.get(claim_digits(each), {}).values()
            if hold.placements and may_be_same_claim(hold.number, each)
        }
        return list(covering.values())

    def too_late_for(self, batch: RetentionBatch) -> Iterator[LateHold]:
        """Yields each held claim of a batch that OnBase has or may have.

        No batch is sent with a claim that is known to be held. So the hold, or the renumbering that
        connects it with the claim, came later.
        """
        for claim in batch.numbers if batch.has_left else ():
            deletion = Deletion(claim, batch.name, batch.is_archived)
            if holds := [h for h in self.covering(claim) if deletion not in h.acknowledged]:
                yield LateHold(claim, batch, holds)

    def has_excluded(self, claim: DueClaim) -> bool:
        return claim.identity in self._exclusions.get(claim_digits(claim.number), ())

    def exclusions_of(self, number: str) -> dict[tuple[int, str], date]:
        """The dates on which a run left this claim out, by the retention id and number it had."""
        return {
            (retention_id, listed_as): day
            for each in (number, *self.connected.others(number))
            for (retention_id, listed_as), day in self._exclusions.get(
                claim_digits(each), {}
            ).items()
            if may_be_same_claim(listed_as, each)
        }
