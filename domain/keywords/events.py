"""What can happen to one Imaging record."""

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
    SAME_VALUE = "same value"
    NO_DOCUMENTS = "no documents"
    UPDATE_WITHOUT_DOCUMENTS = "update without documents"
    ALREADY_SENT = "already sent"
    NEWER_VALUE = "newer value sent"
    NEWER_FOLLOWS = "newer value to follow"
    REPEAT = "unsafe to repeat"

    @property
    def is_for_order(self) -> bool:
        """Whether the decision called for a call, which the order of changes then ruled out."""
        return self in (SkipReason.NEWER_VALUE, SkipReason.NEWER_FOLLOWS, SkipReason.REPEAT)


class RecordEvent(Event):
    record_id: int

    @property
    def subject(self) -> str:
        return f"record {self.record_id}"


def _rename_policy(stored: dict[str, Any]) -> None:
    stored["settings"] = stored.pop("policy")


class Listed(RecordEvent):
    """Imaging listed it for the first time, with another change, or again after an ending.

    `flags` has the entry of its keyword, if that is a flag. Before format 3 it is None.
    """

    TOPIC = "KeywordSync.Listed"

    record: Record
    flags: Flags | None = None


class Decided(RecordEvent):
    """Holds all that `decide` was given, so that the journal alone can decide it again."""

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
    """The whole record, or the update for `key`, needs no call. `newer` has replaced its value."""

    TOPIC = "KeywordSync.Skipped"

    reason: SkipReason
    rule: str
    key: Key | None
    newer: int | None = None

    @property
    def rules(self) -> tuple[str, ...]:
        return (self.rule,)


class Attempted(RecordEvent):
    """Durable before the call leaves."""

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
    """A failed call names its instruction; a failed decision holds the decision's inputs.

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
    """Left for a later run, because it must not overtake the failed record `behind`."""

    TOPIC = "KeywordSync.Held"
    RULES = (rules.CONFLICT,)

    record: Record
    behind: int


class Overtaken(RecordEvent):
    """Only in format 1: the earlier record `by` went after this one, so this one went again."""

    TOPIC = "KeywordSync.Overtaken"
    RULES = (rules.CHANGED_QUEUE,)

    by: int


class Dismissed(RecordEvent):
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
    """Unfinished, and Imaging no longer lists it. An `unsent` one waits for an operator's word."""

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
    """An operator has seen to the calls that went out before Imaging corrected the record."""

    TOPIC = "KeywordSync.StraysDismissed"
    RULES = (rules.DISMISSAL,)

    account: str
    reason: str


class Reopened(RecordEvent):
    """A record goes again: its `lost` calls for a repair, or else decided afresh."""

    TOPIC = "KeywordSync.Reopened"
    RULES = (rules.RESEND,)

    account: str
    reason: str
    lost: tuple[Instruction, ...] = ()


class Closed(RecordEvent):
    """Ends a resend or a repair. The record stands as it ended before; nothing is marked."""

    TOPIC = "KeywordSync.Closed"
    RULES = (rules.RESEND,)


HoldsRecord = Listed | Decided | Held | Failed | Cleared  # the last two may not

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
