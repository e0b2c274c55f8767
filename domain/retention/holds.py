"""Legal holds: the claims that retention must leave alone (DEP-012)."""

from datetime import date
from enum import StrEnum
from typing import assert_never
from uuid import UUID

from domain import rules
from domain.claim_numbers import normalised_claim_number
from domain.journal.history import Event, JournaledAggregate, stream_id
from domain.journal.standing import NEEDS_PERSON, Cause
from domain.retention.claims import DueClaim
from domain.text import canonical


class HoldEvent(Event):
    RULES = (rules.LEGAL_HOLD,)

    number: str

    @property
    def subject(self) -> str:
        return f"claim {self.number}"


class Placed(HoldEvent):
    TOPIC = "LegalHold.Placed"

    account: str
    reason: str


class Lifted(HoldEvent):
    TOPIC = "LegalHold.Lifted"

    account: str
    reason: str


class Excluded(HoldEvent):
    """A run left the claim out of the listing for `day`. Only the first time is recorded."""

    TOPIC = "Exclusion.Excluded"

    retention_id: int
    day: date


AnyHoldEvent = Placed | Lifted | Excluded


def covers(held_number: str, claim_number: str) -> bool:
    """Whether a hold that was placed on one spelling applies to another."""
    return normalised_claim_number(held_number) == normalised_claim_number(claim_number)


class HoldStatus(StrEnum):
    IN_FORCE = "under a legal hold"
    NONE = "under no legal hold"


class HoldCause(Cause):
    """A hold alone has no trouble. It is too late only beside a batch that has left for OnBase."""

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
    """A claim may be held for several reasons. Lifting the hold lifts them all."""

    KIND = "LegalHold"

    def __init__(self, number: str) -> None:
        super().__init__()
        self.number = canonical(number)
        self.placements: list[Placed] = []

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

    def lift(self, run: str, account: str, reason: str) -> None:
        self._record(Lifted, run, number=self.number, account=account, reason=reason)

    def objection(self, event: Placed | Lifted) -> str | None:
        if isinstance(event, Lifted) and not self.placements:
            return "it is under no legal hold"
        return None

    def evolve(self, event: Placed | Lifted) -> None:
        match event:
            case Placed():
                self.placements.append(event)
            case Lifted():
                self.placements = []
            case _:
                assert_never(event)


class Exclusion(JournaledAggregate):
    """Apart from the hold's own history, which an operator may be adding to during the run."""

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
        """As it was when a run left the claim out."""
        return HoldStatus.IN_FORCE

    def record(self, run: str, day: date) -> None:
        self._record(Excluded, run, number=self.number, retention_id=self.retention_id, day=day)

    def objection(self, event: Excluded) -> str | None:
        return None

    def evolve(self, event: Excluded) -> None:
        self.day = event.day


class LegalHolds:
    """Every legal hold, as of the events applied so far."""

    def __init__(self) -> None:
        self._alike: dict[str, dict[str, LegalHold]] = {}
        self._excluded_on: dict[str, dict[tuple[int, str], date]] = {}

    def apply(self, event: AnyHoldEvent) -> None:
        if isinstance(event, Excluded):
            days = self._excluded_on.setdefault(normalised_claim_number(event.number), {})
            days[event.retention_id, event.number] = event.day
        else:
            hold = self.of(event.number)
            hold.evolve(event)
            hold.version = event.originator_version

    def of(self, number: str) -> LegalHold:
        """The history of exactly this number, which may be blank."""
        alike = self._alike.setdefault(normalised_claim_number(number), {})
        if canonical(number) not in alike:
            alike[canonical(number)] = LegalHold(number)
        return alike[canonical(number)]

    def covering(self, number: str) -> list[LegalHold]:
        if not self._alike:
            return []
        return [
            hold
            for hold in self._alike.get(normalised_claim_number(number), {}).values()
            if hold.placements
        ]

    def in_force(self) -> list[LegalHold]:
        holds = (hold for alike in self._alike.values() for hold in alike.values())
        return sorted((hold for hold in holds if hold.placements), key=lambda hold: hold.number)

    def has_excluded(self, claim: DueClaim) -> bool:
        return claim.identity in self._excluded_on.get(normalised_claim_number(claim.number), ())

    def dates_excluded(self, number: str) -> set[date]:
        return set(self._excluded_on.get(normalised_claim_number(number), {}).values())
