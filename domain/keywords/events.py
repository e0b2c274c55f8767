"""These events are all that can happen to one Imaging record. `sync` records and applies them."""

from enum import StrEnum
from typing import Any

from domain import rules
from domain.journal.history import Delivery, Event, FailedStep
from domain.keys import Key
from domain.keywords.decision import Decision, DecisionSettings
from domain.keywords.flags import Flags
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record


class SkipReason(StrEnum):
    """A skip reason says why a record or an update needed no call. The values are stored."""

    SAME_VALUE = "same value"
    NO_DOCUMENTS = "no documents"
    UPDATE_WITHOUT_DOCUMENTS = "update without documents"
    ALREADY_SENT = "already sent"
    NEWER_VALUE = "newer value sent"
    NEWER_FOLLOWS = "newer value to follow"
    REPEAT = "unsafe to repeat"

    @property
    def is_about_order(self) -> bool:
        """Whether the decision asked for a call, which the order of changes then ruled out."""
        return self in (SkipReason.NEWER_VALUE, SkipReason.NEWER_FOLLOWS, SkipReason.REPEAT)


class RecordEvent(Event):
    """This is the base of every event in a record's history."""

    record_id: int

    @property
    def subject(self) -> str:
        return f"record {self.record_id}"


def _rename_policy(stored: dict[str, Any]) -> None:
    """Version 1 stored the decision's settings under the name `policy`."""
    stored["settings"] = stored.pop("policy")


class Listed(RecordEvent):
    """Imaging listed the record for the first time, with another change, or after an ending.

    `flags` has the entry of its keyword, if that is a flag. Before format 3 it is None.
    """

    TOPIC = "KeywordSync.Listed"

    record: Record
    flags: Flags | None = None


class Decided(RecordEvent):
    """The record was decided. The inputs are stored too, so that `replay` can decide it again."""

    TOPIC = "KeywordSync.Decided"
    class_version = 2
    upcast_v1_v2 = staticmethod(_rename_policy)

    record: Record
    settings: DecisionSettings
    rules_version: int
    decision: Decision

    @property
    def rules(self) -> tuple[str, ...]:
        return self.decision.rules


class Skipped(RecordEvent):
    """The whole record, or its update for `key`, needs no call.

    `newer` is the id of the record whose value replaces this one's, if that is the reason.
    """

    TOPIC = "KeywordSync.Skipped"

    reason: SkipReason
    rule: str
    key: Key | None
    newer: int | None = None

    @property
    def rules(self) -> tuple[str, ...]:
        return (self.rule,)


class Attempted(RecordEvent):
    """A call is about to leave. This is stored first, so that no crash can hide a call."""

    TOPIC = "KeywordSync.Attempted"

    instruction: Instruction
    possible_duplicate: bool

    @property
    def rules(self) -> tuple[str, ...]:
        return (rules.AT_LEAST_ONCE,) if self.possible_duplicate else ()


class Sent(RecordEvent):
    """OnBase accepted the request. Only synchronous mode yields a handle.

    It is a possible duplicate if an earlier try of this same attempt may have arrived too.
    """

    TOPIC = "KeywordSync.Sent"
    RULES = (rules.UPDATE_MODE,)

    instruction: Instruction
    document_handle: int | None
    possible_duplicate: bool = False


class Interrupted(RecordEvent):
    """A later run found the attempt with no outcome: its run was killed during the call."""

    TOPIC = "KeywordSync.Interrupted"
    RULES = (rules.AT_LEAST_ONCE,)

    instruction: Instruction


class Failed(RecordEvent):
    """Deciding, sending or marking failed.

    A failed call names its instruction, and a failed decision holds the decision's inputs.
    `is_outage` is set if the call failed because of OnBase's state, and not for what it asked.
    """

    TOPIC = "KeywordSync.Failed"
    class_version = 2
    upcast_v1_v2 = staticmethod(_rename_policy)

    step: FailedStep
    cause: str
    delivery: Delivery
    rule: str
    instruction: Instruction | None = None
    record: Record | None = None
    settings: DecisionSettings | None = None
    is_outage: bool = False

    @property
    def rules(self) -> tuple[str, ...]:
        return (self.rule,)


class Held(RecordEvent):
    """The record waits for a later run, since it must not overtake the failed record `behind`."""

    TOPIC = "KeywordSync.Held"
    RULES = (rules.CONFLICT,)

    record: Record
    behind: int


class Overtaken(RecordEvent):
    """The earlier record `by` was sent after this one, so this one went again (format 1 only)."""

    TOPIC = "KeywordSync.Overtaken"
    RULES = (rules.CHANGED_QUEUE,)

    by: int


class Dismissed(RecordEvent):
    """An operator gave the failed record up. The next run marks it without sending it."""

    TOPIC = "KeywordSync.Dismissed"
    RULES = (rules.DISMISSAL,)

    account: str
    reason: str


class Processed(RecordEvent):
    """Imaging confirmed the mark."""

    TOPIC = "KeywordSync.Processed"
    RULES = (rules.MARK_RECORD,)


class Cleared(RecordEvent):
    """Imaging dropped the record, because its person does not exist. Format 1 kept only keys."""

    TOPIC = "KeywordSync.Cleared"
    RULES = (rules.INVALID_PERSON,)

    keys: tuple[Key, ...]
    record: Record | None = None
    flags: Flags | None = None


class Withdrawn(RecordEvent):
    """Imaging stopped listing the record before it was finished.

    If it was `unsent`, it stays a problem until an operator dismisses it.
    """

    TOPIC = "KeywordSync.Withdrawn"
    RULES = (rules.CHANGED_QUEUE,)

    unsent: bool = False


class Acknowledged(RecordEvent):
    """An operator dismissed a record that Imaging had withdrawn unsent."""

    TOPIC = "KeywordSync.Acknowledged"
    RULES = (rules.DISMISSAL,)

    account: str
    reason: str


class StrayReplaced(RecordEvent):
    """Record `newer` has set the keyword on the documents of one of this record's stray calls."""

    TOPIC = "KeywordSync.StrayReplaced"
    RULES = (rules.CHANGED_QUEUE,)

    instruction: Instruction
    newer: int


class StraysDismissed(RecordEvent):
    """An operator has dealt with the calls that went out before Imaging corrected the record."""

    TOPIC = "KeywordSync.StraysDismissed"
    RULES = (rules.DISMISSAL,)

    account: str
    reason: str


class Reopened(RecordEvent):
    """The record is to be sent again. A repair sends its `lost` calls; a resend decides anew."""

    TOPIC = "KeywordSync.Reopened"
    RULES = (rules.RESEND,)

    account: str
    reason: str
    lost: tuple[Instruction, ...] = ()


class Closed(RecordEvent):
    """A resend or a repair is complete. The record keeps its earlier ending, and is not marked."""

    TOPIC = "KeywordSync.Closed"
    RULES = (rules.RESEND,)


# The events with a `record` field. In Failed and Cleared it may be None.
HoldsRecord = Listed | Decided | Held | Failed | Cleared

AnyRecordEvent = (
    Listed
    | Decided
    | Skipped
    | Attempted
    | Sent
    | Interrupted
    | Failed
    | Held
    | Overtaken
    | Dismissed
    | Processed
    | Cleared
    | Withdrawn
    | Acknowledged
    | StrayReplaced
    | StraysDismissed
    | Reopened
    | Closed
)
