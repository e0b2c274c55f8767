"""This module follows one call after OnBase has accepted it (OPS-020).

OnBase can accept a call and never apply it. So an accepted call stays open until the documents show
its value, a newer call for the same target is accepted, or an operator waives it. Age never closes
it.
"""

import json
from enum import StrEnum
from typing import Any, NamedTuple, assert_never, get_args
from uuid import UUID

from domain.journal.history import Event, JournaledAggregate, stream_id
from domain.journal.standing import NEEDS_PERSON, Cause, Trouble
from domain.keywords.instruction import Instruction
from domain.keywords.readback.events import (
    AnyFinding,
    AnyReadBackEvent,
    Changed,
    Confirmed,
    Corrected,
    Doubled,
    FindingEvent,
    Lost,
    Postponed,
    Remedy,
    RepairBar,
    Replaced,
    SentAgain,
    Uncheckable,
    Unknown,
    Waived,
)
from domain.keywords.readback.judge import Circumstances, Judgement, Obstacle, judge
from domain.keywords.readback.reading import Reading
from domain.text import canonical

MOST_REPAIRS = 3

_EVENT_OF = {kind.FINDING: kind for kind in get_args(AnyFinding)}


class AcceptedCall(NamedTuple):
    """This names a call by the journal position of the event in which OnBase accepted it."""

    record_id: int
    position: int
    instruction: Instruction


class ReadBackStatus(StrEnum):
    """The status says what read-back last learnt of a call, in the words that people are shown."""

    NOT_READ = "not read back"
    POSTPONED = "postponed"
    SENT_AGAIN = "sent again"
    LOST = "lost"
    DOUBLED = "doubled"
    CHANGED = "changed"
    UNKNOWN = "unknown"
    CONFIRMED = "confirmed"
    CANNOT_BE_CHECKED = "cannot be checked"
    REPLACED = "replaced"
    CORRECTED = "no longer asked for"
    WAIVED = "waived"

    @property
    def is_wrong(self) -> bool:
        """Whether some documents were seen to lack the call's value, or to hold another too."""
        return self in (ReadBackStatus.LOST, ReadBackStatus.DOUBLED, ReadBackStatus.CHANGED)


class ReadBackCause(Cause):
    """Each cause is one way in which an accepted call can be a problem."""

    LOST = "call-lost", "OnBase accepted the call, and lost it."
    SENT_AGAIN = "call-sent-again", "The call has been sent again, and is not confirmed yet."
    UNREAD = "call-unread", "The call's documents could not all be read."
    BEYOND_REPAIR = (
        "call-beyond-repair",
        "OnBase lost a call that no repair may send.",
        NEEDS_PERSON,
    )
    DOUBLED = "call-doubled", "The documents hold another value beside the call's.", NEEDS_PERSON
    CHANGED = "call-changed", "The documents show a value that the journal lacks.", NEEDS_PERSON
    KEY_CHANGE = "key-change-unproven", "The documents do not prove a key change.", NEEDS_PERSON
    OUT_OF_DATE = "call-out-of-date", "Documents differ, and a key has changed since.", NEEDS_PERSON
    SPELLING = "call-spelling", "The value shown may or may not be the call's.", NEEDS_PERSON

    @property
    def is_a_difference(self) -> bool:
        """Whether the call is lost and not sent again, or needs a person."""
        return self not in (ReadBackCause.SENT_AGAIN, ReadBackCause.UNREAD)


_CAUSE_OF_UNKNOWN: dict[Obstacle | None, ReadBackCause] = {
    Obstacle.KEY_CHANGED_AGAIN: ReadBackCause.KEY_CHANGE,
    Obstacle.KEY_CHANGE_DIFFERS: ReadBackCause.KEY_CHANGE,
    Obstacle.OUT_OF_DATE: ReadBackCause.OUT_OF_DATE,
    Obstacle.SPELLING: ReadBackCause.SPELLING,
    Obstacle.SHORTENED: ReadBackCause.SPELLING,
}


class ReadBack(JournaledAggregate):
    """A read-back is the history of one record's call for one keyword, custom query and key.

    If the call is sent again, the same history goes on, and follows the newest acceptance.
    """

    KIND = "ReadBack"

    def __init__(self, record_id: int, instruction: Instruction) -> None:
        super().__init__()
        self.record_id = record_id
        self.instruction = instruction
        self.sent_position: int | None = None  # of the accepted call that its status is about
        self.finding: AnyFinding | None = None  # the last one
        # These three start again each time that the call is closed.
        self.has_differed = False
        # True once a reading has shown documents, or the call has waited for a key change that
        # was to give it some. From then on, finding no documents does not close it.
        self.expects_documents = False
        self._times_sent_again = 0
        self._status = ReadBackStatus.NOT_READ
        self.cause: ReadBackCause | None = None
        self._behind: int | None = None  # the record for which it is postponed
        self._is_provisional = False  # closed by release 2 without proof, so it may be read again

    @staticmethod
    def create_id(record_id: int, instruction: Instruction) -> UUID:
        keyword, key = canonical(instruction.keyword), instruction.key
        name = [record_id, keyword, instruction.custom_query, key.type, canonical(key.value)]
        return stream_id("read-back", json.dumps(name))

    # How it stands

    @property
    def status(self) -> ReadBackStatus:
        return self._status

    @property
    def is_open(self) -> bool:
        return self.cause is not None or self._status is ReadBackStatus.POSTPONED

    @property
    def trouble(self) -> Trouble | None:
        return Trouble(self.cause) if self.cause else None

    @property
    def call(self) -> AcceptedCall:
        return AcceptedCall(self.record_id, self.sent_position or 0, self.instruction)

    @property
    def is_repairable(self) -> bool:
        return self.cause is ReadBackCause.LOST

    @property
    def leaves_documents_open(self) -> bool:
        """Whether it secures documents, some of which were last seen without its value."""
        circumstances = self.finding.circumstances if self.finding else None
        return self._status.is_wrong and bool(circumstances and circumstances.secures)

    def is_done_with(self, sent_position: int) -> bool:
        """Whether nothing more is to be learnt of the call that was accepted at that position."""
        if sent_position != self.sent_position:
            return sent_position < (self.sent_position or 0)
        return not (self.is_open or self._is_provisional)

    def bar_to_repair(
        self, call: AcceptedCall, *, unsecures: bool, may_undo_newer: bool, is_given_up: bool
    ) -> RepairBar | None:
        """Returns the reason, if any, why a repair may not send this lost call again (OPS-023)."""
        bars = {
            # A person may have secured the documents on purpose, and an exposure cannot be undone.
            RepairBar.UNSECURES: unsecures,
            RepairBar.NEWER_CHANGE: may_undo_newer,
            RepairBar.GIVEN_UP: is_given_up,
            RepairBar.TRIED_ENOUGH: self._times_sent_again_with(call) >= MOST_REPAIRS,
        }
        return next((bar for bar, applies in bars.items() if applies), None)

    # Commands

    def note_reading(
        self,
        run: str,
        call: AcceptedCall,
        reading: Reading,
        circumstances: Circumstances,
        remedy: Remedy,
    ) -> None:
        """Records the finding, unless it is the same as the last.

        A reading that shows no document at all does not replace a difference that was found
        earlier.
        """
        judgement = judge(call.instruction, reading, circumstances)
        last = self.finding
        if last and self.cause and call.position == last.sent_position == self.sent_position:
            if self.cause.is_a_difference and judgement.is_inconclusive and not reading.seen:
                return
            if last.circumstances and _agrees_with(last, judgement) and last.remedy == remedy:
                return
        self._note(
            _EVENT_OF[judgement.finding],
            run,
            call,
            reading=reading,
            circumstances=circumstances,
            remedy=remedy,
            doubt=judgement.obstacle,
            differing=judgement.documents,
        )

    def postpone(self, run: str, call: AcceptedCall, behind: int) -> None:
        if (call.position, behind) != (self.sent_position, self._behind):
            self._note(Postponed, run, call, behind=behind)

    def note_sent_again(self, run: str, call: AcceptedCall) -> None:
        self._note(SentAgain, run, call)

    def replace(self, run: str, call: AcceptedCall, by: int) -> None:
        self._note(Replaced, run, call, by=by)

    def note_corrected(self, run: str, call: AcceptedCall) -> None:
        self._note(Corrected, run, call)

    def waive(self, run: str, account: str, reason: str) -> None:
        about = {"record_id": self.record_id, "instruction": self.instruction}
        self._record(Waived, run, account=account, reason=reason, **about)

    def _note(self, kind: type[Event], run: str, call: AcceptedCall, **fields: Any) -> None:
        about = {"instruction": call.instruction, "sent_position": call.position}
        self._record(kind, run, record_id=self.record_id, **about, **fields)

    # History

    def objection(self, event: AnyReadBackEvent) -> str | None:
        if isinstance(event, Waived) or event.sent_position is None:
            return None if self.is_open else "read-back has not left the call open"
        if self.is_done_with(event.sent_position):
            return "that call is closed"
        if isinstance(event, SentAgain):
            is_later = self.cause and event.sent_position != self.sent_position
            return None if is_later else "no open problem of it has been sent again"
        if isinstance(event, FindingEvent) and event.circumstances:
            judgement = judge(event.instruction, event.reading, event.circumstances)
            if not _agrees_with(event, judgement):
                return f"by what was seen, the finding is: {judgement.finding}"
        return None

    def evolve(self, event: AnyReadBackEvent) -> None:
        if not isinstance(event, Waived) and event.sent_position is not None:
            self._follow(AcceptedCall(self.record_id, event.sent_position, event.instruction))
        self.cause, self._behind, self._is_provisional = None, None, False
        match event:
            case Confirmed() | Lost() | Doubled() | Changed() | Unknown() | Uncheckable():
                self._take_finding(event)
            case Postponed():
                self._status, self._behind = ReadBackStatus.POSTPONED, event.behind
                self.expects_documents |= event.behind != self.record_id
            case SentAgain():
                self._status, self.cause = ReadBackStatus.SENT_AGAIN, ReadBackCause.SENT_AGAIN
            case Replaced():
                self._status = ReadBackStatus.REPLACED
            case Corrected():
                self._status = ReadBackStatus.CORRECTED
            case Waived():
                self._status = ReadBackStatus.WAIVED
            case _:
                assert_never(event)
        if not self.is_open:
            self.has_differed = self.expects_documents = False

    def _follow(self, call: AcceptedCall) -> None:
        self._times_sent_again = self._times_sent_again_with(call)
        self.sent_position, self.instruction = call.position, call.instruction

    def _times_sent_again_with(self, call: AcceptedCall) -> int:
        if not self.is_open or call.instruction != self.instruction:
            return 0
        return self._times_sent_again + (call.position != self.sent_position)

    def _take_finding(self, event: AnyFinding) -> None:
        self.finding, self._status = event, ReadBackStatus(event.FINDING)
        cause = _cause_of(event)
        if cause and cause.is_a_difference and event.doubt is not Obstacle.KEY_CHANGED_AGAIN:
            self.has_differed = True
        self.expects_documents |= self.has_differed or bool(event.reading.seen)
        # A finding without circumstances is release 2's, which left only a lost call open. An
        # upgrade does not turn its other findings into problems, but they prove nothing either.
        self._is_provisional = bool(
            cause and not event.circumstances and not isinstance(event, Lost)
        )
        self.cause = None if self._is_provisional else cause


def _agrees_with(event: FindingEvent, judgement: Judgement) -> bool:
    stated = event.FINDING, event.doubt, event.differing
    return stated == (judgement.finding, judgement.obstacle, judgement.documents)


def _cause_of(event: AnyFinding) -> ReadBackCause | None:
    match event:
        case Confirmed() | Uncheckable():
            return None
        case Lost():
            return ReadBackCause.BEYOND_REPAIR if event.remedy.bar else ReadBackCause.LOST
        case Doubled():
            return ReadBackCause.DOUBLED
        case Changed():
            return ReadBackCause.CHANGED
        case Unknown():
            return _CAUSE_OF_UNKNOWN.get(event.doubt, ReadBackCause.UNREAD)
        case _:
            assert_never(event)
