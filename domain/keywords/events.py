"""What can happen to one Imaging record."""

from enum import StrEnum

from domain import rules
from domain.journal.history import Delivery, Event, Step
from domain.keys import Key
from domain.keywords.decision import Decision, Policy
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record


class SkipReason(StrEnum):
    SAME_VALUE = "same value"
    NO_DOCUMENTS = "no documents"
    UPDATE_WITHOUT_DOCUMENTS = "update without documents"
    ALREADY_SENT = "already sent"
    NEWER_VALUE = "newer value sent"


class RecordEvent(Event):
    LEAVES_OPEN = True

    record_id: int

    @property
    def subject(self) -> str:
        return f"record {self.record_id}"


class Decided(RecordEvent):
    """Holds all that `decide` was given, so that the journal alone can decide it again."""

    TOPIC = "KeywordSync.Decided"

    record: Record
    policy: Policy
    rules_version: int
    decision: Decision

    @property
    def rules(self) -> tuple[str, ...]:
        return self.decision.rules


class Skipped(RecordEvent):
    """The whole record, or the update for `key`, needs no call."""

    TOPIC = "KeywordSync.Skipped"

    reason: SkipReason
    rule: str
    key: Key | None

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
    """OnBase accepted the request. Only synchronous mode yields a handle."""

    TOPIC = "KeywordSync.Sent"
    RULES = (rules.UPDATE_MODE,)

    instruction: Instruction
    document_handle: int | None


class Failed(RecordEvent):
    """A failed call names its instruction; a failed decision holds the decision's inputs."""

    TOPIC = "KeywordSync.Failed"

    step: Step
    cause: str
    delivery: Delivery
    rule: str
    instruction: Instruction | None = None
    record: Record | None = None
    policy: Policy | None = None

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
    """The earlier record `by` is being sent after this one was, so this one must go again."""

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
    LEAVES_OPEN = False


class Cleared(RecordEvent):
    """Imaging dropped the record, because its person does not exist."""

    TOPIC = "KeywordSync.Cleared"
    RULES = (rules.INVALID_PERSON,)
    LEAVES_OPEN = False

    keys: tuple[Key, ...]


class Withdrawn(RecordEvent):
    """Unfinished, and Imaging no longer lists it."""

    TOPIC = "KeywordSync.Withdrawn"
    RULES = (rules.CHANGED_QUEUE,)
    LEAVES_OPEN = False


AnyRecordEvent = (
    Decided
    | Skipped
    | Attempted
    | Sent
    | Failed
    | Held
    | Overtaken
    | Dismissed
    | Processed
    | Cleared
    | Withdrawn
)
