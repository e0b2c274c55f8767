"""Legal holds that were placed on a claim which OnBase had been asked to archive already."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from application.audit.period.dating import Dated, Place
from application.audit.report.cases import Case
from application.audit.sentences import describe
from domain.journal.history import Delivery, Step
from domain.retention import events as batch
from domain.retention.holds import Lifted, Placed, normalised_claim_number

_BETWEEN = "\0"  # no claim number that was sent can hold it


class _End(NamedTuple):
    order: int
    dated: Dated
    by: str


@dataclass(slots=True)
class _Request:
    order: int
    numbers: str  # joined, since every batch's are kept
    is_archived: bool = False
    end: _End | None = None  # it proved not to be archived


@dataclass(slots=True)
class _Hold:
    order: int
    placed: Placed
    end: _End | None = None


class LateHolds:
    """Each is open until the hold is lifted, or the batch proves not to be archived."""

    def __init__(self, account_of: Callable[[str], str]) -> None:
        self._account_of = account_of
        self._order = count()
        self._requests: dict[str, _Request] = {}
        self._in_force: dict[str, _Hold] = {}
        self._holds: defaultdict[str, list[_Hold]] = defaultdict(list)

    def add(self, dated: Dated) -> None:
        event, order = dated.event, next(self._order)
        match event:
            case batch.Attempted():
                self._requests[event.batch] = _Request(order, _BETWEEN.join(event.claim_numbers))
            case batch.Archived() | batch.Resolved(document_id=int()):
                if request := self._requests.get(event.batch):
                    request.is_archived = True
            case batch.Failed(delivery=Delivery.IN_DOUBT):
                pass
            case batch.Failed(step=Step.SEND) | batch.Resolved():
                if request := self._requests.get(event.batch):
                    account = self._account_of(event.run)
                    by = account if isinstance(event, batch.Resolved) else f"a run, as {account}"
                    request.end = _End(order, dated, by)
            case Placed() if event.number not in self._in_force:
                hold = self._in_force[event.number] = _Hold(order, event)
                self._holds[normalised_claim_number(event.number)].append(hold)
            case Lifted() if event.number in self._in_force:
                self._in_force.pop(event.number).end = _End(order, dated, event.account)

    def cases(self) -> Iterator[Case]:
        """Less those that were closed before the period."""
        for name, request in self._requests.items() if self._holds else ():
            for alike in dict.fromkeys(
                map(normalised_claim_number, request.numbers.split(_BETWEEN))
            ):
                for hold in self._holds.get(alike, ()):
                    if case := _case_of(hold, name, request):
                        yield case


def _case_of(hold: _Hold, name: str, request: _Request) -> Case | None:
    if hold.order < request.order or (request.end and request.end.order < hold.order):
        return None
    cause = (
        f"Its legal hold came too late: batch {name} had gone to OnBase, and is archived."
        if request.is_archived
        else f"Its legal hold may have come too late: batch {name} was in doubt."
    )
    case = Case(hold.placed.subject, hold.placed.timestamp, cause)
    if end := min(filter(None, (hold.end, request.end)), key=lambda e: e.order, default=None):
        if end.dated.place is not Place.WITHIN:
            return None
        case.closed, case.closed_by, case.why = end.dated.time, end.by, describe(end.dated.event)
    return case
