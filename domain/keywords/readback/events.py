"""What reading OnBase back can find of one record's call, and how a lost one can end."""

from typing import ClassVar

from domain import rules
from domain.journal.history import Event
from domain.keywords.instruction import Instruction
from domain.keywords.readback.finding import Doubt, Finding, Known
from domain.keywords.readback.reading import Reading


class ReadBackEvent(Event):
    record_id: int
    instruction: Instruction

    @property
    def subject(self) -> str:
        return f"record {self.record_id}"


class Found(ReadBackEvent):
    """Holds all that `judge` was given, so that the journal alone can judge it again."""

    FINDING: ClassVar[Finding]
    RULES = (rules.FINDINGS,)

    sent_position: int  # of the Sent event that it is about
    reading: Reading
    known: Known


class Confirmed(Found):
    """The only proof that a call was applied."""

    TOPIC = "ReadBack.Confirmed"
    FINDING = Finding.CONFIRMED


class Lost(Found):
    TOPIC = "ReadBack.Lost"
    FINDING = Finding.LOST


class Doubled(Found):
    TOPIC = "ReadBack.Doubled"
    FINDING = Finding.DOUBLED


class Changed(Found):
    TOPIC = "ReadBack.Changed"
    FINDING = Finding.CHANGED


class Unknown(Found):
    TOPIC = "ReadBack.Unknown"
    FINDING = Finding.UNKNOWN

    doubt: Doubt


class Replaced(ReadBackEvent):
    """It was lost, and OnBase has since accepted record `by`'s call for the same documents."""

    TOPIC = "ReadBack.Replaced"
    RULES = (rules.READ_BACK,)

    by: int


class Waived(ReadBackEvent):
    """It was lost, and an operator leaves the documents as they are."""

    TOPIC = "ReadBack.Waived"
    RULES = (rules.WAIVER,)

    account: str
    reason: str


AnyFinding = Confirmed | Lost | Doubled | Changed | Unknown
AnyReadBackEvent = AnyFinding | Replaced | Waived
