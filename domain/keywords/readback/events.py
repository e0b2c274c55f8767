"""What can happen to one call after OnBase has accepted it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from domain import rules
from domain.journal.history import Event
from domain.keywords.instruction import Instruction
from domain.keywords.readback.judge import Circumstances, Finding, Obstacle
from domain.keywords.readback.reading import Reading


class RepairBar(StrEnum):
    """Why `confirm --repair` may not send a lost call again. The values are stored."""

    UNSECURES = "a repair never unsecures documents"
    NEWER_CHANGE = "a repair could undo a newer change"
    GIVEN_UP = "its record was dismissed, cleared or withdrawn"
    TRIED_ENOUGH = "it has been sent again three times"


@dataclass(frozen=True, slots=True)
class Remedy:
    """What could be done about a difference, when it was found."""

    bar: RepairBar | None = None
    resend: tuple[int, ...] = ()  # the records that one resend must name; none if it cannot go
    newer_records: tuple[int, ...] = ()  # newer ones whose changes may bear on its documents


class ReadBackEvent(Event):
    record_id: int
    instruction: Instruction

    @property
    def subject(self) -> str:
        return f"record {self.record_id}"


class FindingEvent(ReadBackEvent):
    """A finding holds all that `judge` was given, so that the journal alone can judge it again.

    One of format 2 has no circumstances. It was made under earlier rules, and is not judged.
    """

    FINDING: ClassVar[Finding]
    RULES = (rules.FINDINGS,)

    sent_position: int  # of the Sent event that it is about
    reading: Reading
    circumstances: Circumstances | None = None
    remedy: Remedy = Remedy()
    doubt: Obstacle | None = None  # why it is unknown, or cannot be checked
    differing: tuple[str, ...] = ()  # the documents that should show the value, and do not


class Confirmed(FindingEvent):
    """The only proof that a call was applied."""

    TOPIC = "ReadBack.Confirmed"
    FINDING = Finding.CONFIRMED


class Lost(FindingEvent):
    TOPIC = "ReadBack.Lost"
    FINDING = Finding.LOST


class Doubled(FindingEvent):
    TOPIC = "ReadBack.Doubled"
    FINDING = Finding.DOUBLED


class Changed(FindingEvent):
    TOPIC = "ReadBack.Changed"
    FINDING = Finding.CHANGED


class Unknown(FindingEvent):
    TOPIC = "ReadBack.Unknown"
    FINDING = Finding.UNKNOWN


class Uncheckable(FindingEvent):
    TOPIC = "ReadBack.Uncheckable"
    FINDING = Finding.CANNOT_BE_CHECKED


class Postponed(ReadBackEvent):
    """It is not read until record `behind` is settled.

    That is an earlier record that changes its key, or its own record after a correction.
    """

    TOPIC = "ReadBack.Postponed"
    RULES = (rules.CHANGED_KEYS,)

    sent_position: int
    behind: int


class SentAgain(ReadBackEvent):
    """OnBase has accepted it again, from a repair or a resend. A later `confirm` reads that."""

    TOPIC = "ReadBack.SentAgain"
    RULES = (rules.REPAIR,)

    sent_position: int


class Replaced(ReadBackEvent):
    """OnBase has since accepted record `by`'s call for the same target."""

    TOPIC = "ReadBack.Replaced"
    RULES = (rules.READ_BACK,)

    by: int
    sent_position: int | None = None  # format 2 replaced only calls that had a finding


class Corrected(ReadBackEvent):
    """Imaging corrected its record, which no longer asks for it. The record has the problem."""

    TOPIC = "ReadBack.Corrected"
    RULES = (rules.READ_BACK,)

    sent_position: int


class Waived(ReadBackEvent):
    """An operator leaves the documents as they are."""

    TOPIC = "ReadBack.Waived"
    RULES = (rules.WAIVER,)

    account: str
    reason: str


AnyFinding = Confirmed | Lost | Doubled | Changed | Unknown | Uncheckable
AnyReadBackEvent = AnyFinding | Postponed | SentAgain | Replaced | Corrected | Waived
