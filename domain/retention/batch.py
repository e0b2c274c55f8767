"""The life of one batch of closed claims."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple, assert_never
from uuid import UUID

from domain import rules
from domain.errors import RuleError
from domain.journal.history import Delivery, Event, JournaledAggregate, Step, stream_id
from domain.keys import danger_in
from domain.retention.claims import DueClaim, claim_numbers, split
from domain.retention.events import (
    AnyBatchEvent,
    Archived,
    Attempted,
    Failed,
    Marked,
    Planned,
    Resolved,
    Superseded,
    Withdrawn,
)


class BatchState(StrEnum):
    UNKNOWN = "not in the journal"
    PLANNED = "planned"
    IN_DOUBT = "in doubt"
    RETURNED = "not archived"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived, not yet marked"
    MARKED = "archived and marked"
    WITHDRAWN = "archived, and no longer listed by Imaging"


_IN_ONBASE = (BatchState.ARCHIVED, BatchState.MARKED, BatchState.WITHDRAWN)
_MARKS_TRUSTED = 2


class Fates(NamedTuple):
    """What became of the claims of a batch that was never archived, by retention id."""

    taken_over: tuple[int, ...] = ()
    under_legal_hold: tuple[int, ...] = ()
    unlisted: tuple[int, ...] = ()


class RetentionBatch(JournaledAggregate):
    """A batch is planned, archived in OnBase, and marked in Imaging.

    An archive starts a deletion, so a batch has one attempt. If OnBase certainly did not take
    it, its claims return to a later run, in a new batch. If nobody knows, it is in doubt until
    an operator looks in OnBase and resolves it.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.state = BatchState.UNKNOWN
        self.day = date.min
        self.planned_by: str | None = None
        self.claims: tuple[DueClaim, ...] = ()
        self.document_id: int | None = None
        self.failure: Failed | None = None
        self.marks = 0

    @staticmethod
    def create_id(name: str) -> UUID:
        return stream_id("batch", name)

    @property
    def ids(self) -> set[int]:
        return {claim.id for claim in self.claims}

    @property
    def is_archived(self) -> bool:
        return self.state in _IN_ONBASE

    @property
    def numbers(self) -> tuple[str, ...]:
        return claim_numbers(self.claims)

    @property
    def has_ignored_marks(self) -> bool:
        """If Imaging lists it even now, its word that a mark was made is worth nothing."""
        return self.marks >= _MARKS_TRUSTED

    @property
    def may_be_marked(self) -> bool:
        """Only a mark that Imaging refused is known to have had no effect."""
        return self.failure is None or self.failure.delivery is Delivery.IN_DOUBT

    # Commands

    def plan(self, run: str, day: date, limit: int, claims: Iterable[DueClaim]) -> None:
        self._note(Planned, run, day=day, size_limit=limit, claims=tuple(claims))

    def refuse(self, run: str, danger: RuleError) -> None:
        self.fail(run, Step.DECIDE, str(danger), Delivery.NOT_DELIVERED, danger.rule)

    def attempt(self, run: str, numbers: tuple[str, ...]) -> None:
        self._note(Attempted, run, claim_numbers=numbers)

    def confirm_archived(self, run: str, document_id: int) -> None:
        self._note(Archived, run, document_id=document_id)

    def fail(
        self, run: str, step: Step, cause: str, delivery: Delivery, rule: str = rules.BATCH_FAILURE
    ) -> None:
        self._note(Failed, run, step=step, cause=cause, delivery=delivery, rule=rule)

    def resolve(self, run: str, account: str, reason: str, document_id: int | None) -> None:
        self._note(Resolved, run, account=account, reason=reason, document_id=document_id)

    def confirm_marked(self, run: str, ids: Iterable[int], audit_user: str) -> None:
        self._note(
            Marked, run, ids=tuple(ids), audit_user=audit_user, was_owed=run != self.planned_by
        )

    def supersede(self, run: str, fates: Fates) -> None:
        self._note(Superseded, run, **fates._asdict())

    def withdraw(self, run: str) -> None:
        self._note(Withdrawn, run, may_be_marked=self.may_be_marked)

    def _note(self, event_class: type[Event], run: str, **fields: Any) -> None:
        self._record(event_class, run, batch=self.name, **fields)

    # History

    def objection(self, event: AnyBatchEvent) -> str | None:
        if self.state not in _states_before(event):
            return f"it is {self.state}"
        match event:
            case Planned() if len(split(event.claims, event.size_limit)) != 1:
                return f"its claims are not one batch of up to {event.size_limit}"
            case Attempted() if not self._calls_for(event.claim_numbers):
                return "the claim numbers sent are not those planned"
            case Marked() if not set(event.ids) <= self.ids:
                return "the ids marked are not those planned"
            case Superseded() if not self._accounts_for(event):
                return "the ids accounted for are not those planned"
        return None

    def _accounts_for(self, event: Superseded) -> bool:
        ids = {*event.taken_over, *event.under_legal_hold, *event.unlisted}
        return not ids or ids == self.ids

    def _calls_for(self, numbers: tuple[str, ...]) -> bool:
        return numbers == self.numbers and not any(map(danger_in, numbers))

    def evolve(self, event: AnyBatchEvent) -> None:
        self.failure = event if isinstance(event, Failed) else None
        match event:
            case Planned():
                self.state, self.day, self.claims = BatchState.PLANNED, event.day, event.claims
                self.planned_by = event.run
            case Attempted() | Failed(step=Step.SEND, delivery=Delivery.IN_DOUBT):
                self.state = BatchState.IN_DOUBT
            case Failed(step=Step.MARK):
                self.state = BatchState.ARCHIVED
            case Failed() | Resolved(document_id=None):
                self.state = BatchState.RETURNED
            case Archived() | Resolved():
                self.state, self.document_id = BatchState.ARCHIVED, event.document_id
            case Marked():
                self.state, self.marks = BatchState.MARKED, self.marks + 1
            case Superseded():
                self.state = BatchState.SUPERSEDED
            case Withdrawn():
                self.state = BatchState.WITHDRAWN
            case _:
                assert_never(event)


def _states_before(event: AnyBatchEvent) -> tuple[BatchState, ...]:
    match event:
        case Planned():
            return (BatchState.UNKNOWN,)
        case Attempted() | Failed(step=Step.DECIDE):
            return (BatchState.PLANNED,)
        case Archived() | Resolved() | Failed(step=Step.SEND):
            return (BatchState.IN_DOUBT,)
        case Marked() | Failed():  # Imaging may list a marked claim again
            return _IN_ONBASE
        case Withdrawn():
            return (BatchState.ARCHIVED,)
        case Superseded():
            return (BatchState.RETURNED,)
        case _:
            assert_never(event)
