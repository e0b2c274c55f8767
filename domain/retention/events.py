"""What can happen to one batch of closed claims."""

from datetime import date

from domain import rules
from domain.journal.history import Delivery, Event, FailedStep
from domain.retention.claims import DueClaim


class BatchEvent(Event):
    batch: str

    @property
    def subject(self) -> str:
        return f"batch {self.batch}"


class Planned(BatchEvent):
    TOPIC = "RetentionBatch.Planned"
    RULES = (rules.LISTING_BY_DATE, rules.BATCH_SIZE)

    day: date
    size_limit: int
    claims: tuple[DueClaim, ...]


class BatchAttempted(BatchEvent):
    """Durable before the call leaves. From here on the batch is in doubt until OnBase answers."""

    TOPIC = "RetentionBatch.Attempted"
    RULES = (rules.AT_MOST_ONCE,)

    claim_numbers: tuple[str, ...]


class Archived(BatchEvent):
    TOPIC = "RetentionBatch.Archived"
    RULES = (rules.PLACEHOLDER,)

    document_id: int


class BatchFailed(BatchEvent):
    TOPIC = "RetentionBatch.Failed"

    step: FailedStep
    cause: str
    delivery: Delivery
    rule: str

    @property
    def rules(self) -> tuple[str, ...]:
        return (self.rule,)


class Resolved(BatchEvent):
    """An operator looked in OnBase, and found the placeholder `document_id` or found none."""

    TOPIC = "RetentionBatch.Resolved"
    RULES = (rules.AT_MOST_ONCE,)

    account: str
    reason: str
    document_id: int | None


class Marked(BatchEvent):
    TOPIC = "RetentionBatch.Marked"
    RULES = (rules.MARK_BATCH, rules.AUDIT_USER)

    ids: tuple[int, ...]
    audit_user: str
    was_owed: bool = False  # by an earlier run


class Superseded(BatchEvent):
    """It was never archived, and none of its claims waits for it any more.

    The fields say, by retention id, what became of them. Format 1 did not record that.
    """

    TOPIC = "RetentionBatch.Superseded"
    RULES = (rules.BATCH_FAILURE,)

    taken_over: tuple[int, ...] = ()
    under_legal_hold: tuple[int, ...] = ()
    unlisted: tuple[int, ...] = ()
    not_yet_due: tuple[int, ...] = ()


class BatchWithdrawn(BatchEvent):
    """It was archived, but Imaging no longer lists any of its claims, so there is none to mark."""

    TOPIC = "RetentionBatch.Withdrawn"
    RULES = (rules.ONLY_THE_MARK,)

    may_be_marked: bool = False  # by a mark whose answer was lost


AnyBatchEvent = (
    Planned
    | BatchAttempted
    | Archived
    | BatchFailed
    | Resolved
    | Marked
    | Superseded
    | BatchWithdrawn
)
