"""These events are all that can happen to one call after OnBase has accepted it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from domain import rules
from domain.journal.history import Event
from domain.keywords.instruction import Instruction
from domain.keywords.readback.judge import Circumstances, Finding, Obstacle
from domain.keywords.readback.reading import Reading


class RepairBar(StrEnum):
    """A bar is a reason why `confirm --repair` may not send a lost call. The values are stored."""

    UNSECURES = "a repair never unsecures documents"
    NEWER_CHANGE = "a repair could undo a newer change"
    GIVEN_UP = "its record was dismissed, cleared or withdrawn"
    TRIED_ENOUGH = "it has been sent again three times"


@dataclass(frozen=True, slots=True)
class Remedy:
    """A remedy says what could be done about a difference, at the time when it was found."""

    bar: RepairBar | None = None
    resend: tuple[int, ...] = ()  # the records that one resend must name; none if it cannot go
    newer_records: tuple[int, ...] = ()  # newer ones whose changes may bear on its documents


class ReadBackEvent(Event):
    """This is the base of every event in a call's read-back history."""

    record_id: int
    instruction: Instruction

    @property
    def subject(self) -> str:
        return f"record {self.record_id}"


class FindingEvent(ReadBackEvent):
    """A finding holds all that `judge` was given, so that the journal alone can judge it again.

    A finding of format 2 has no circumstances. It was made under earlier rules, so `replay` does
    not judge it again.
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
    """The documents show the call's value. This is the only proof that a call was applied."""

    TOPIC = "ReadBack.Confirmed"
    FINDING = Finding.CONFIRMED


class Lost(FindingEvent):
    """Some documents still show an earlier value, or none, where the call's should be."""

    TOPIC = "ReadBack.Lost"
    FINDING = Finding.LOST


class Doubled(FindingEvent):
    """Some documents show another value beside the call's."""

    TOPIC = "ReadBack.Doubled"
    FINDING = Finding.DOUBLED


class Changed(FindingEvent):
    """Some documents show a value that the journal cannot explain, perhaps set by a person."""

    TOPIC = "ReadBack.Changed"
    FINDING = Finding.CHANGED


class Unknown(FindingEvent):
    """The reading did not show whether the call was applied, so the call stays open."""

    TOPIC = "ReadBack.Unknown"
    FINDING = Finding.UNKNOWN


class Uncheckable(FindingEvent):
    """There is nothing to read: OnBase masks the keyword, or no documents are expected."""

    TOPIC = "ReadBack.Uncheckable"
    FINDING = Finding.CANNOT_BE_CHECKED


class Postponed(ReadBackEvent):
    """The call is not read until record `behind` is settled.

    That is an earlier record that changes its key, or its own record after a correction.
    """

    TOPIC = "ReadBack.Postponed"
    RULES = (rules.CHANGED_KEYS,)

    sent_position: int
    behind: int


class SentAgain(ReadBackEvent):
    """OnBase has accepted the call again, in a repair or a resend. A later `confirm` reads it."""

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
    """Imaging corrected the record, which no longer asks for this call.

    Any problem that remains is shown on the record, as a stray call.
    """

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
