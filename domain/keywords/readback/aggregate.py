"""What is known of one call after OnBase accepted it."""

import json
from enum import StrEnum
from typing import Any, NamedTuple, assert_never
from uuid import UUID

from domain.journal.history import Event, JournaledAggregate, stream_id
from domain.journal.standing import NEEDS_PERSON, Cause, Trouble
from domain.keys import Key, KeyType
from domain.keywords.flags import YES, default_flags
from domain.keywords.instruction import Instruction
from domain.keywords.readback.events import (
    AnyFinding,
    AnyReadBackEvent,
    Changed,
    Confirmed,
    Doubled,
    Found,
    Lost,
    Replaced,
    Unknown,
    Waived,
)
from domain.keywords.readback.finding import Doubt, Finding, Known, hindrance, judge
from domain.keywords.readback.reading import Reading
from domain.keywords.readback.repair import bar_to_repair
from domain.text import canonical

_EVENT_OF = {kind.FINDING: kind for kind in (Confirmed, Lost, Doubled, Changed)}


class Target(NamedTuple):
    """One keyword, on the documents that one query finds by one key."""

    keyword: str
    custom_query: str
    key_type: KeyType
    key: str


def target_of(call: Instruction) -> Target:
    return Target(
        canonical(call.keyword), call.custom_query, call.key.type, canonical(call.key.value)
    )


def _cause(known: Known) -> tuple[int | None, Key | None]:
    """What decides how a loss can be mended."""
    return known.lost_key_change, known.renumbering.key if known.renumbering else None


class ReadBackStatus(StrEnum):
    NOT_READ = "not read back"
    CONFIRMED = "confirmed"
    LOST = "lost"
    DOUBLED = "doubled"
    CHANGED = "changed"
    UNKNOWN = "unknown"
    REPLACED = "replaced"
    WAIVED = "waived"

    @property
    def is_wrong(self) -> bool:
        """Whether the documents were seen not to bear just the call's value."""
        return self in (ReadBackStatus.LOST, ReadBackStatus.DOUBLED, ReadBackStatus.CHANGED)


class ReadBackCause(Cause):
    LOST = "call-lost", "OnBase accepted the call, and lost it."
    BEYOND_REPAIR = (
        "call-beyond-repair",
        "OnBase lost a call that no repair may send.",
        NEEDS_PERSON,
    )


class ReadBack(JournaledAggregate):
    """A call is read back once, and that finding ends it, unless the call was lost.

    A lost call stays open, and is read again, until the documents show something else, a newer
    call replaces it, or an operator waives it. Each repair is a new call, with its own finding.
    """

    KIND = "ReadBack"

    def __init__(self, record_id: int, instruction: Instruction) -> None:
        super().__init__()
        self.record_id = record_id
        self.instruction = instruction
        self.finding: AnyFinding | None = None
        self._status = ReadBackStatus.NOT_READ
        self.lost_since: int | None = None  # the position of the first call of an open loss

    @staticmethod
    def create_id(record_id: int, instruction: Instruction) -> UUID:
        return stream_id("read-back", json.dumps([record_id, *target_of(instruction)]))

    @property
    def status(self) -> ReadBackStatus:
        return self._status

    @property
    def is_open(self) -> bool:
        return self.loss is not None

    @property
    def trouble(self) -> Trouble | None:
        if self.loss is None:
            return None
        is_barred = bar_to_repair(self.instruction, self.loss.known, ()) is not None
        return Trouble(ReadBackCause.BEYOND_REPAIR if is_barred else ReadBackCause.LOST)

    @property
    def leaves_documents_open(self) -> bool:
        flag = default_flags().get(canonical(self.instruction.keyword))
        return bool(self.loss and flag and flag.secures and self.instruction.value == YES)

    @property
    def sent_position(self) -> int | None:
        """The position of the accepted call that its status is about."""
        return self.finding.sent_position if self.finding else None

    @property
    def loss(self) -> Lost | None:
        is_open = self.lost_since is not None
        return self.finding if is_open and isinstance(self.finding, Lost) else None

    def is_done_with(self, sent_position: int) -> bool:
        if self.finding is None or self.finding.sent_position < sent_position:
            return False
        return self.loss is None or self.finding.sent_position > sent_position

    # Commands

    def read(
        self, run: str, call: Instruction, sent_position: int, reading: Reading, known: Known
    ) -> Finding | Doubt:
        """Records the finding. A loss stands if it is seen as before, or if nothing is seen."""
        found = judge(call.value, reading, known)
        if self.loss and self.loss.sent_position == sent_position:
            has_same_cause = _cause(self.loss.known) == _cause(known)
            if has_same_cause if found is Finding.LOST else hindrance(reading):
                return found
        inputs = {"sent_position": sent_position, "reading": reading, "known": known}
        if isinstance(found, Doubt):
            self._note(Unknown, run, call, doubt=found, **inputs)
        else:
            self._note(_EVENT_OF[found], run, call, **inputs)
        return found

    def replace(self, run: str, by: int) -> None:
        self._note(Replaced, run, self.instruction, by=by)

    def waive(self, run: str, account: str, reason: str) -> None:
        self._note(Waived, run, self.instruction, account=account, reason=reason)

    def _note(self, kind: type[Event], run: str, call: Instruction, **fields: Any) -> None:
        self._record(kind, run, record_id=self.record_id, instruction=call, **fields)

    # History

    def objection(self, event: AnyReadBackEvent) -> str | None:
        if not isinstance(event, Found):
            return None if self.loss else "the call is not known to be lost"
        if self.is_done_with(event.sent_position):
            return "that call has had its finding"
        found = judge(event.instruction.value, event.reading, event.known)
        stated = event.doubt if isinstance(event, Unknown) else event.FINDING
        return None if found == stated else f"by what was seen, the finding is: {found}"

    def evolve(self, event: AnyReadBackEvent) -> None:
        match event:
            case Lost():
                if self.lost_since is None or event.instruction != self.instruction:
                    self.lost_since = event.sent_position
                self.finding = event
            case Confirmed() | Doubled() | Changed() | Unknown():
                self.finding, self.lost_since = event, None
            case Replaced() | Waived():
                self.lost_since = None
            case _:
                assert_never(event)
        self.instruction, self._status = event.instruction, ReadBackStatus(event.name.lower())
