"""Which events make an exception of a record, a call, a batch or a date, and which end one."""

from typing import NamedTuple

from application.audit.sentences import describe
from domain.catalogue import AnyEvent
from domain.journal.run import Adopted
from domain.keywords import events as record
from domain.keywords.readback import events as read_back
from domain.retention import dates
from domain.retention import events as batch

UNANSWERED = "OnBase was asked, and no answer is on record."

_TROUBLES = (
    *(record.Failed, record.Held, record.Interrupted),
    *(read_back.Lost, read_back.Doubled, read_back.Changed),
    *(batch.Failed, dates.Braked, dates.Missed),
)
_TROUBLES_IF_UNSENT = (record.Withdrawn, batch.Resolved)


class Closing(NamedTuple):
    """Without an account, it was the job that closed it."""

    why: str
    account: str | None = None


def is_asking(event: AnyEvent) -> bool:
    return isinstance(event, record.Attempted | batch.Attempted)


def is_answer(event: AnyEvent) -> bool:
    return isinstance(event, record.Sent | record.Failed | batch.Archived | batch.Failed)


def cause_in(event: AnyEvent) -> str | None:
    if isinstance(event, Adopted) and event.causes:  # a stopped job writes nothing itself
        return f"For a time that the journal cannot tell, {'; '.join(event.causes)}."
    if isinstance(event, _TROUBLES_IF_UNSENT):
        is_unsent = event.unsent if isinstance(event, record.Withdrawn) else not event.document_id
        return describe(event) if is_unsent else None
    return describe(event) if isinstance(event, _TROUBLES) else None


def closing_in(event: AnyEvent) -> Closing | None:
    """Asked only while there is an exception to close."""
    match event:
        case record.Dismissed() | record.Acknowledged():
            return Closing(f"Dismissed: {event.reason}", event.account)
        case read_back.Waived():
            return Closing(f"Waived: {event.reason}", event.account)
        case batch.Resolved(document_id=int(found)):  # without one, its claims still wait
            return Closing(f"Resolved as archived, document {found}: {event.reason}", event.account)
        case Adopted():
            return Closing(f"Adopted: {event.reason}", event.account)
        case dates.Approved():
            return Closing(describe(event), event.account)
        case record.Withdrawn(unsent=True):  # it waits for an operator's word
            return None
        case read_back.Doubled() | read_back.Changed():
            return Closing("Reported once. Nothing mends it, and it is not read again.", "nobody")
    return None if event.LEAVES_OPEN else Closing(describe(event))
