"""The RetentionBatch aggregate and its events record what happens to one batch of closed claims.

To "archive" a batch is to store a placeholder document in OnBase that lists its claim numbers.
OnBase then DELETES those claims' documents. To "mark" it is to tell Imaging that this was done.
"""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple, assert_never
from uuid import UUID

from domain import rules
from domain.errors import RuleError
from domain.journal.history import Delivery, Event, FailedStep, JournaledAggregate, stream_id
from domain.journal.standing import NEEDS_PERSON, Cause, Ending, Tally, Trouble
from domain.keys import danger_in
from domain.retention.claims import DueClaim, claim_numbers, split


class BatchEvent(Event):
    """The base of the events of one retention batch."""

    batch: str

    @property
    def subject(self) -> str:
        return f"batch {self.batch}"


class Planned(BatchEvent):
    """A run put these claims, which were due on `day`, into a new batch."""

    TOPIC = "RetentionBatch.Planned"
    RULES = (rules.LISTING_BY_DATE, rules.BATCH_SIZE)

    day: date
    size_limit: int
    claims: tuple[DueClaim, ...]


class BatchAttempted(BatchEvent):
    """The run is about to call OnBase. The batch is in doubt from now until OnBase answers.

    This is stored before the call is sent, so that a crash cannot hide the call.
    """

    TOPIC = "RetentionBatch.Attempted"
    RULES = (rules.AT_MOST_ONCE,)

    claim_numbers: tuple[str, ...]


class Archived(BatchEvent):
    """OnBase accepted the batch, and stored its placeholder as `document_id`."""

    TOPIC = "RetentionBatch.Archived"
    RULES = (rules.PLACEHOLDER,)

    document_id: int


class BatchFailed(BatchEvent):
    """The batch could not be sent or marked. `delivery` says whether the call may have arrived."""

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
    """Imaging accepted the mark for these retention ids."""

    TOPIC = "RetentionBatch.Marked"
    RULES = (rules.MARK_BATCH, rules.AUDIT_USER)

    ids: tuple[int, ...]
    audit_user: str
    was_owed: bool = False  # True if an earlier run archived the batch and left it unmarked


class Superseded(BatchEvent):
    """The batch was never archived, and is closed because each of its claims is accounted for.

    The fields are those of `Fates`. Format 1 did not record them.
    """

    TOPIC = "RetentionBatch.Superseded"
    RULES = (rules.BATCH_FAILURE,)

    taken_over: tuple[int, ...] = ()
    under_legal_hold: tuple[int, ...] = ()
    unlisted: tuple[int, ...] = ()
    not_yet_due: tuple[int, ...] = ()


class BatchWithdrawn(BatchEvent):
    """The batch was archived, but Imaging no longer lists its claims, so it gets no mark."""

    TOPIC = "RetentionBatch.Withdrawn"
    RULES = (rules.ONLY_THE_MARK,)

    may_be_marked: bool = False  # True if an earlier mark may have arrived unanswered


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


class BatchStatus(StrEnum):
    """How far a batch has got on its way to OnBase and its mark."""

    UNKNOWN = "not in the journal"
    PLANNED = "planned"
    IN_DOUBT = "in doubt"
    RETURNED = "not archived"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived, not yet marked"
    MARKED = "archived and marked"
    WITHDRAWN = "archived, and no longer listed by Imaging"


class BatchCause(Cause):
    """These are the ways in which a batch can be in trouble."""

    NOT_ARCHIVED = "batch-not-archived", "The batch was not archived, so its claims still wait."
    MARK_FAILED = "batch-mark-failed", "The batch is archived, and Imaging did not take its mark."
    IN_DOUBT = "batch-in-doubt", "Nobody knows whether OnBase archived the batch.", NEEDS_PERSON
    UNSAFE = "batch-unsafe", "The batch has a claim that must not be sent as it is.", NEEDS_PERSON
    MARK_IGNORED = "batch-mark-ignored", "Imaging ignores the batch's marks.", NEEDS_PERSON


NO_ANSWER = "The run ended during the call, before it could record OnBase's answer."

_OPEN = (BatchStatus.PLANNED, BatchStatus.IN_DOUBT, BatchStatus.RETURNED, BatchStatus.ARCHIVED)
_IN_ONBASE = (BatchStatus.ARCHIVED, BatchStatus.MARKED, BatchStatus.WITHDRAWN)
_MARKS_BEFORE_CHECKING = 2


class Fates(NamedTuple):
    """This says what became of each claim of a batch that was never archived, by retention id."""

    taken_over: tuple[int, ...] = ()  # another batch has them
    under_legal_hold: tuple[int, ...] = ()
    unlisted: tuple[int, ...] = ()  # Imaging no longer lists them
    not_yet_due: tuple[int, ...] = ()  # the batch was planned under a wrong clock


class RetentionBatch(JournaledAggregate):
    """A batch is planned, archived in OnBase, and marked in Imaging.

    An archive starts a deletion, so a batch has one attempt. If OnBase certainly did not take
    it, its claims return to a later run, in a new batch. If nobody knows, it is in doubt until
    an operator looks in OnBase and resolves it.
    """

    KIND = "RetentionBatch"

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self._status = BatchStatus.UNKNOWN
        self.day = date.min
        self.planned_by: str | None = None
        self.claims: tuple[DueClaim, ...] = ()
        self.document_id: int | None = None
        self.failure: BatchFailed | None = None
        self.marks = 0
        self.marked_ids: set[int] = set()
        self.attempted: BatchAttempted | None = None
        self._tally = Tally()

    @staticmethod
    def create_id(name: str) -> UUID:
        return stream_id("batch", name)

    @property
    def status(self) -> BatchStatus:
        return self._status

    @property
    def is_open(self) -> bool:
        return self._status in _OPEN

    @property
    def tally(self) -> Tally:
        return self._tally

    @property
    def trouble(self) -> Trouble | None:
        if failure := self.failure:
            # A legal hold that stops a batch just in time is the system working as it should.
            is_by_hold = failure.rule == rules.LEGAL_HOLD
            return None if is_by_hold else Trouble(self._cause_of(failure), failure.cause)
        if self._status is BatchStatus.IN_DOUBT:
            return Trouble(BatchCause.IN_DOUBT, NO_ANSWER, in_hand_of=self.planned_by)
        if self._status is BatchStatus.RETURNED:
            return Trouble(BatchCause.NOT_ARCHIVED, "An operator found no document in OnBase.")
        return None

    def _cause_of(self, failure: BatchFailed) -> BatchCause:
        if self._status is BatchStatus.IN_DOUBT:
            return BatchCause.IN_DOUBT
        if failure.step is FailedStep.MARK:
            is_ignored = failure.rule == rules.IGNORED_MARK
            return BatchCause.MARK_IGNORED if is_ignored else BatchCause.MARK_FAILED
        return BatchCause.UNSAFE if failure.step is FailedStep.DECIDE else BatchCause.NOT_ARCHIVED

    @property
    def has_left(self) -> bool:
        """Whether OnBase has the batch, or may have it."""
        return self.is_archived or self._status is BatchStatus.IN_DOUBT

    @property
    def ids(self) -> set[int]:
        return {claim.id for claim in self.claims}

    @property
    def is_archived(self) -> bool:
        return self._status in _IN_ONBASE

    @property
    def numbers(self) -> tuple[str, ...]:
        return claim_numbers(self.claims)

    @property
    def has_ignored_marks(self) -> bool:
        """Whether it was marked twice already, so that a further mark must be checked."""
        return self.marks >= _MARKS_BEFORE_CHECKING

    @property
    def may_be_marked(self) -> bool:
        """False only if the last mark is known to have failed, as when Imaging refused it."""
        return self.failure is None or self.failure.delivery is Delivery.IN_DOUBT

    # Commands

    def plan(self, run: str, day: date, limit: int, claims: Iterable[DueClaim]) -> None:
        self._note(Planned, run, day=day, size_limit=limit, claims=tuple(claims))

    def refuse(self, run: str, danger: RuleError) -> None:
        self.fail(run, FailedStep.DECIDE, str(danger), Delivery.NOT_DELIVERED, danger.rule)

    def attempt(self, run: str, numbers: tuple[str, ...]) -> None:
        self._note(BatchAttempted, run, claim_numbers=numbers)

    def confirm_archived(self, run: str, document_id: int) -> None:
        self._note(Archived, run, document_id=document_id)

    def fail(
        self,
        run: str,
        step: FailedStep,
        cause: str,
        delivery: Delivery,
        rule: str = rules.BATCH_FAILURE,
    ) -> None:
        self._note(BatchFailed, run, step=step, cause=cause, delivery=delivery, rule=rule)

    def resolve(self, run: str, account: str, reason: str, document_id: int | None) -> None:
        self._note(Resolved, run, account=account, reason=reason, document_id=document_id)

    def confirm_marked(self, run: str, ids: Iterable[int], audit_user: str) -> None:
        self._note(
            Marked, run, ids=tuple(ids), audit_user=audit_user, was_owed=run != self.planned_by
        )

    def supersede(self, run: str, fates: Fates) -> None:
        self._note(Superseded, run, **fates._asdict())

    def withdraw(self, run: str) -> None:
        self._note(BatchWithdrawn, run, may_be_marked=self.may_be_marked)

    def _note(self, event_class: type[Event], run: str, **fields: Any) -> None:
        self._record(event_class, run, batch=self.name, **fields)

    # History

    def objection(self, event: AnyBatchEvent) -> str | None:
        if self._status not in _states_before(event):
            return f"it is {self._status}"
        match event:
            case Planned() if len(split(event.claims, event.size_limit)) != 1:
                return f"its claims are not one batch of up to {event.size_limit}"
            case BatchAttempted() if not self._may_send(event.claim_numbers):
                return "the claim numbers sent are not those planned"
            case Marked() if not set(event.ids) <= self.ids:
                return "the ids marked are not those planned"
            case Superseded() if not self._accounts_for(event):
                return "the ids accounted for are not those planned"
        return None

    def _accounts_for(self, event: Superseded) -> bool:
        ids = {*event.taken_over, *event.under_legal_hold, *event.unlisted, *event.not_yet_due}
        return not ids or ids == self.ids

    def _may_send(self, numbers: tuple[str, ...]) -> bool:
        return numbers == self.numbers and not any(map(danger_in, numbers))

    def evolve(self, event: AnyBatchEvent) -> None:
        # Imaging may list a marked claim again, and then its batch is owed another mark.
        if not self.is_open and isinstance(event, Planned | Marked | BatchFailed):
            self._tally = self._tally.opening()
        self.failure = event if isinstance(event, BatchFailed) else None
        match event:
            case Planned():
                self._status, self.day, self.claims = BatchStatus.PLANNED, event.day, event.claims
                self.planned_by = event.run
            case BatchAttempted():
                self._status, self.attempted = BatchStatus.IN_DOUBT, event
            case BatchFailed(step=FailedStep.SEND, delivery=Delivery.IN_DOUBT):
                self._status = BatchStatus.IN_DOUBT
            case BatchFailed(step=FailedStep.MARK):
                self._status = BatchStatus.ARCHIVED
            case BatchFailed() | Resolved(document_id=None):
                self._status = BatchStatus.RETURNED
            case Archived() | Resolved():
                self._status, self.document_id = BatchStatus.ARCHIVED, event.document_id
            case Marked():
                self.marks += 1
                self.marked_ids.update(event.ids)
                self._close(BatchStatus.MARKED, Ending.MARKED)
            case Superseded():
                self._close(BatchStatus.SUPERSEDED, Ending.SUPERSEDED)
            case BatchWithdrawn():
                self._close(BatchStatus.WITHDRAWN, Ending.WITHDRAWN)
            case _:
                assert_never(event)

    def _close(self, status: BatchStatus, ending: Ending) -> None:
        self._status, self._tally = status, self._tally.closing(ending)


def _states_before(event: AnyBatchEvent) -> tuple[BatchStatus, ...]:
    match event:
        case Planned():
            return (BatchStatus.UNKNOWN,)
        case BatchAttempted() | BatchFailed(step=FailedStep.DECIDE):
            return (BatchStatus.PLANNED,)
        case Archived() | Resolved() | BatchFailed(step=FailedStep.SEND):
            return (BatchStatus.IN_DOUBT,)
        case Marked() | BatchFailed():  # Imaging may list a marked claim again
            return _IN_ONBASE
        case BatchWithdrawn():
            return (BatchStatus.ARCHIVED,)
        case Superseded():
            return (BatchStatus.RETURNED,)
        case _:
            assert_never(event)
